npudiag_add_test(aicerr-collector SOURCES decode_test.cpp files_test.cpp messages_test.cpp
    LIBRARIES aicerr-collector-core)
npudiag_add_python_test(aicerr-incidents test_aicerr_incidents.py)
npudiag_add_python_test(aicerr-files test_aicerr_files.py)
npudiag_add_python_test(aicerr-source test_aicerr_source.py)
npudiag_add_python_test(aicerr-report test_aicerr_report.py)
npudiag_add_fuzzer(aicerr-logs LIBRARIES aicerr-collector-core)
npudiag_add_fuzzer(aicerr-files LIBRARIES aicerr-collector-core)
