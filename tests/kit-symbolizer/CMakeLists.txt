add_executable(symbolize symbolize.cpp)
target_link_libraries(symbolize PRIVATE npudiag::kit-symbolizer)
target_compile_options(symbolize PRIVATE -O0)
