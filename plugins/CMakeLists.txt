# npudiag_bundle_plugin(<name> [FOLDER <of the sources>] SOURCES <file>... [LIBRARIES <target>...])
#
# Builds and installs <name>.so from plugin.cpp and the static library <name>-core, which holds SOURCES.
# Tests and fuzzers link that library, and need no host.
function(npudiag_bundle_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "" "FOLDER" "SOURCES;LIBRARIES")
    get_filename_component(folder "${plugin_FOLDER}" ABSOLUTE)
    list(TRANSFORM plugin_SOURCES PREPEND "${folder}/")
    add_library(${name}-core STATIC ${plugin_SOURCES})
    target_include_directories(${name}-core PUBLIC "${folder}")
    target_link_libraries(${name}-core PUBLIC npudiag::kit fmt::fmt ${plugin_LIBRARIES})
    npudiag_add_plugin(${name} SOURCES "${folder}/plugin.cpp" LIBRARIES ${name}-core)
    target_compile_definitions(${name} PRIVATE NPUDIAG_VERSION="${PROJECT_VERSION}")
    # Half as many segments for each worker to map. It is the default on aarch64.
    target_link_options(${name} PRIVATE "LINKER:-z,noseparate-code")
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${NPUDIAG_PLUGIN_DIR}")
    install(TARGETS ${name} LIBRARY DESTINATION ${NPUDIAG_PLUGIN_DIR})
    file(GLOB catalogues CONFIGURE_DEPENDS "${folder}/*zh.po")
    if(catalogues)
        npudiag_add_catalogue(${name} zh ${catalogues} DESTINATION ${NPUDIAG_PLUGIN_DIR})
    endif()
endfunction()

npudiag_add_subdirectories(.)
