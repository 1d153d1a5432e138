add_library(test-support STATIC doctest_main.cpp temp_folder.cpp)
target_include_directories(test-support PUBLIC ..)
target_link_libraries(test-support PUBLIC doctest::doctest npudiag::kit)
target_compile_definitions(test-support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_USE_STD_HEADERS)
target_compile_options(test-support PRIVATE -O0)
set_target_properties(test-support PROPERTIES UNITY_BUILD OFF)

add_library(fuzz-replay STATIC fuzz_replay.cpp)
target_link_libraries(fuzz-replay PRIVATE npudiag::kit)
