option(NPUDIAG_FUZZ "Link the fuzz targets with libFuzzer (needs clang)" OFF)

find_package(doctest REQUIRED)
# The system's interpreter comes first: it is the one that has the system's numpy.
find_program(NPUDIAG_PYTHON python3 HINTS /usr/bin REQUIRED)

set(NPUDIAG_BINARY "${PROJECT_BINARY_DIR}/bin/npudiag")

# npudiag_add_test(<name> SOURCES <file>... [LIBRARIES <target>...]): a doctest program, test-<name>.
function(npudiag_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    add_executable(test-${name} ${test_SOURCES})
    target_link_libraries(test-${name} PRIVATE test-support ${test_LIBRARIES})
    # Optimising the tests themselves would double the time to build them.
    target_compile_options(test-${name} PRIVATE -O0)
    add_test(NAME ${name} COMMAND test-${name})
    set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 600)
endfunction()

# npudiag_add_python_test(<name> <file>): a pytest file that drives the built command; see conftest.py.
function(npudiag_add_python_test name file)
    add_test(NAME ${name}
        COMMAND "${NPUDIAG_PYTHON}" -B -m pytest -q -ra -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
    set_tests_properties(${name} PROPERTIES LABELS command TIMEOUT 900 ENVIRONMENT "NPUDIAG=${NPUDIAG_BINARY}")
endfunction()

# npudiag_add_fuzzer(<name> LIBRARIES <target>...): fuzz-<name>, from fuzz/<name>.cpp with seeds in fuzz/<name>/.
# Without libFuzzer it is a test that replays the seeds, each also cut short at many places.
function(npudiag_add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "" "LIBRARIES")
    add_executable(fuzz-${name} fuzz/${name}.cpp)
    target_link_libraries(fuzz-${name} PRIVATE ${fuzzer_LIBRARIES})
    set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/fuzz")
    if(NPUDIAG_FUZZ)
        target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_link_libraries(fuzz-${name} PRIVATE fuzz-replay)
        add_test(NAME fuzz-${name} COMMAND fuzz-${name} "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/${name}")
        set_tests_properties(fuzz-${name} PROPERTIES LABELS unit TIMEOUT 300)
    endif()
endfunction()

npudiag_add_subdirectories(.)
