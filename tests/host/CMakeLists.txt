npudiag_add_test(host
    SOURCES file_table_test.cpp line_search_test.cpp protocol_test.cpp shared_search_test.cpp sniff_test.cpp
    LIBRARIES host-core)
npudiag_add_fuzzer(protocol LIBRARIES host-core)
npudiag_add_fuzzer(line-search LIBRARIES host-core)
npudiag_add_fuzzer(saved-forms LIBRARIES host-core)
npudiag_add_fuzzer(compressed LIBRARIES host-core)

# Builds <name>.so alone in test-plugins/<name>/, so that a test picks plugins by folder.
function(add_test_plugin name source)
    npudiag_add_plugin(test-plugin-${name} SOURCES plugins/${source})
    target_compile_definitions(test-plugin-${name} PRIVATE ${ARGN})
    target_compile_options(test-plugin-${name} PRIVATE -O0)
    set_target_properties(test-plugin-${name} PROPERTIES
        OUTPUT_NAME ${name}
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-plugins/${name}")
endfunction()

add_test_plugin(probe probe.cpp)
target_link_libraries(test-plugin-probe PRIVATE npudiag::kit)
add_test_plugin(rogue rogue.cpp)
add_test_plugin(tiny tiny.c)

foreach(topic command_line configuration isolation input archives own_output limits faults merge stored_formats
        reading_once)
    npudiag_add_python_test(host-${topic} test_${topic}.py)
endforeach()
