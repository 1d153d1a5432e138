npudiag_add_test(sdk SOURCES json_test.cpp kit_test.cpp)
