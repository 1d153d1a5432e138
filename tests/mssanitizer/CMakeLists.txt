# The example is no part of this build. Its sources are compiled here so that warnings, lint and the fuzzer see them.
set(example "${PROJECT_SOURCE_DIR}/sdk/examples/mssanitizer")
file(GLOB example_sources CONFIGURE_DEPENDS "${example}/*.cpp")
add_library(mssanitizer-example STATIC ${example_sources})
set_target_properties(mssanitizer-example PROPERTIES CXX_STANDARD 17)
target_compile_definitions(mssanitizer-example PRIVATE MSSANITIZER_VERSION="0")
target_include_directories(mssanitizer-example PUBLIC "${example}")
target_link_libraries(mssanitizer-example PUBLIC npudiag::kit)

npudiag_add_fuzzer(mssanitizer LIBRARIES mssanitizer-example)
npudiag_add_python_test(mssanitizer test_mssanitizer.py)
