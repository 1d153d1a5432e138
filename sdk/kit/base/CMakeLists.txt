npudiag_add_kit_part(kit encoding.cpp files.cpp json_parse.cpp parallel.cpp text.cpp)
target_link_libraries(npudiag-kit PUBLIC Threads::Threads PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
