find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(spdlog REQUIRED)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_library(lzma_LIBRARY lzma REQUIRED)
find_library(zstd_LIBRARY zstd REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
find_library(unistring_LIBRARY unistring REQUIRED)

# Each folder is one job of the host; tests link the library too.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(host-core STATIC ${sources})
target_include_directories(host-core PUBLIC .)
target_include_directories(host-core SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(host-core
    PUBLIC npudiag::kit fmt::fmt
    PRIVATE Boost::program_options spdlog::spdlog npudiag::kit-yaml SQLite::SQLite3 ZLIB::ZLIB
        BZip2::BZip2 ${lzma_LIBRARY} ${zstd_LIBRARY} ${unistring_LIBRARY} ${CMAKE_DL_LIBS})
# See system/libarchive.hpp. The portable build has it as a static library.
if(LibArchive_LIBRARY MATCHES "\\.so$")
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${LibArchive_LIBRARY} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "libarchive\\.so\\.[0-9]+" soname "${headers}")
    target_include_directories(host-core SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS})
    target_compile_definitions(host-core PRIVATE NPUDIAG_LIBARCHIVE_FILE="${soname}")
else()
    target_link_libraries(host-core PRIVATE LibArchive::LibArchive)
endif()
target_compile_definitions(host-core PRIVATE
    BOOST_DLL_USE_STD_FS
    NPUDIAG_VERSION="${PROJECT_VERSION}"
    NPUDIAG_PLUGIN_DIR="${NPUDIAG_PLUGIN_DIR}"
    NPUDIAG_TOOLS_DIR="${NPUDIAG_TOOLS_DIR}"
    NPUDIAG_DATA_DIR="${NPUDIAG_DATA_DIR}")
npudiag_embed(host-core store_schema store/schema.sql)
npudiag_embed(host-core store_schema_2 store/schema-2.sql)
foreach(file frame.html style.css charts.js finding.js list.js)
    get_filename_component(name ${file} NAME_WE)
    npudiag_embed(host-core page_${name} report/page/${file})
endforeach()

configure_file(language/zh.po "${PROJECT_BINARY_DIR}/${NPUDIAG_DATA_DIR}/languages/npudiag.zh.po" COPYONLY)
install(FILES language/zh.po DESTINATION ${NPUDIAG_DATA_DIR}/languages RENAME npudiag.zh.po)

add_executable(npudiag main.cpp)
target_link_libraries(npudiag PRIVATE host-core)
# Or each worker would look the same symbols up again.
target_link_options(npudiag PRIVATE "LINKER:-z,now")
set_target_properties(npudiag PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS npudiag RUNTIME DESTINATION bin)
