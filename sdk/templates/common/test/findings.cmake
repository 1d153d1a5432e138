# Runs the analyzer on sample/, and fails unless its findings are those of expected.txt: FILE:LINE: RULE.
set(output "${CMAKE_CURRENT_BINARY_DIR}/test-run")
file(REMOVE_RECURSE "${output}")
execute_process(
    COMMAND "${NPUDIAG}" run @NAME@ --plugin-dir "${PLUGIN_DIR}" --output "${output}" --format json --fail-on never
        "${CMAKE_CURRENT_LIST_DIR}/../sample"
    OUTPUT_VARIABLE report
    RESULT_VARIABLE status)
if(NOT status EQUAL 0)
    message(FATAL_ERROR "npudiag exited with status ${status}\n${report}")
endif()

set(found "")
string(JSON count LENGTH "${report}" findings)
set(index 0)
while(index LESS count)
    string(JSON finding GET "${report}" findings ${index})
    string(JSON rule GET "${finding}" rule)
    string(JSON file ERROR_VARIABLE no_file GET "${finding}" evidence 0 file)
    string(JSON line ERROR_VARIABLE no_line GET "${finding}" evidence 0 line)
    if(no_file)
        set(file "")
    endif()
    if(no_line)
        set(line 0)
    endif()
    string(APPEND found "${file}:${line}: ${rule}\n")
    math(EXPR index "${index} + 1")
endwhile()

file(READ "${CMAKE_CURRENT_LIST_DIR}/expected.txt" expected)
if(NOT found STREQUAL expected)
    message(FATAL_ERROR "expected:\n${expected}found:\n${found}")
endif()
