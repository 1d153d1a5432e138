npudiag_add_kit_part(kit
    cpp_name.cpp dump_mapping.cpp dump_name.cpp encoding.cpp files.cpp find_part.cpp json_parse.cpp kernel_name.cpp
    parallel.cpp text.cpp)
target_link_libraries(npudiag-kit PUBLIC Threads::Threads)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
target_include_directories(npudiag-kit SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
