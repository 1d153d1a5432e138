npudiag_add_kit_part(kit-logs
    file_reader.cpp headers.cpp look_back.cpp pieces.cpp process.cpp read_logs.cpp sources.cpp speakers.cpp wrappers.cpp)
target_link_libraries(npudiag-kit-logs PUBLIC npudiag::kit)
