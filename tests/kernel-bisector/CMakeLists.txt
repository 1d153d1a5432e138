npudiag_add_test(kernel-bisector
    SOURCES formats_test.cpp journal_test.cpp kernel_test.cpp search_test.cpp trace_test.cpp
    LIBRARIES kernel-bisector-core)
target_compile_definitions(test-kernel-bisector PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}")
set_target_properties(test-kernel-bisector PROPERTIES UNITY_BUILD ON)

# Prints the table of wrong answers in docs/analyzers/kernel-bisector.md.
add_executable(bisector-odds odds.cpp)
target_link_libraries(bisector-odds PRIVATE kernel-bisector-core)

npudiag_add_python_test(kernel-bisector-search test_bisector_search.py)
npudiag_add_python_test(kernel-bisector-safety test_bisector_safety.py)
npudiag_add_python_test(kernel-bisector-passive test_bisector_passive.py)

npudiag_add_fuzzer(trace LIBRARIES kernel-bisector-core)
npudiag_add_fuzzer(kernel-statements LIBRARIES kernel-bisector-core)
npudiag_add_fuzzer(bisect-files LIBRARIES kernel-bisector-core)
