# The static libarchive, with what its tar and zip readers need.
if(NOT TARGET LibArchive::LibArchive)
    add_library(LibArchive::LibArchive INTERFACE IMPORTED)
    target_link_libraries(LibArchive::LibArchive INTERFACE
        archive zstd lzma bz2 z "${NPUDIAG_PORTABLE}/shipped/libnettle.so.8")
endif()
set(LibArchive_FOUND TRUE)
