npudiag_add_test(aicpu-persistence
    SOURCES algorithms_test.cpp stream_test.cpp
    LIBRARIES aicpu-persistence-core)
npudiag_add_python_test(aicpu-persistence-tables test_aicpu_tables.py)
npudiag_add_python_test(aicpu-persistence-report test_aicpu_report.py)
npudiag_add_fuzzer(aicpu-records LIBRARIES aicpu-persistence-core)
npudiag_add_fuzzer(aicpu-host-files LIBRARIES aicpu-persistence-core)
