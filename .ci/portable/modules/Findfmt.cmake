# Debian has no static fmt.
if(NOT TARGET fmt::fmt)
    add_library(fmt::fmt INTERFACE IMPORTED)
    target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
    # A false alarm of GCC 14 in fmt 9.
    target_compile_options(fmt::fmt INTERFACE -Wno-array-bounds -Wno-stringop-overflow)
endif()
set(fmt_FOUND TRUE)
