# npudiag_add_plugin(<name> SOURCES <file>... [LIBRARIES <target>...])
#
# Makes the target <name>, which builds <name>.so with npudiag_plugin_entry as its only export.
function(npudiag_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "" "" "SOURCES;LIBRARIES")
    if(plugin_UNPARSED_ARGUMENTS OR NOT plugin_SOURCES)
        message(FATAL_ERROR "usage: npudiag_add_plugin(<name> SOURCES <file>... [LIBRARIES <target>...])")
    endif()
    add_library(${name} MODULE ${plugin_SOURCES})
    target_link_libraries(${name} PRIVATE npudiag::sdk ${plugin_LIBRARIES})
    # Hidden visibility alone still exports the standard library's templates.
    set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
    target_link_options(${name} PRIVATE "LINKER:--version-script=${exports}")
    # A sanitizer's symbols come from the host.
    if(NOT "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fsanitize=")
        target_link_options(${name} PRIVATE "LINKER:-z,defs")
    endif()
    set_target_properties(${name} PROPERTIES
        PREFIX ""
        C_VISIBILITY_PRESET hidden
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON
        LINK_DEPENDS "${exports}")
endfunction()

# npudiag_embed(<target> <name> <file>)
#
# Compiles a text file, such as a table, into a C++ target. Declare it as
#     namespace embedded { extern const std::string_view <name>; }
function(npudiag_embed target name file)
    get_filename_component(file "${file}" ABSOLUTE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(READ "${file}" content)
    string(LENGTH "${content}" size)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp")
    file(WRITE "${source}.new" "#include <string_view>\nnamespace embedded {\nextern const std::string_view ${name};\n"
        "const std::string_view ${name}{R\"npudiag_embed(${content})npudiag_embed\", ${size}};\n}\n")
    configure_file("${source}.new" "${source}" COPYONLY)
    target_sources(${target} PRIVATE "${source}")
    set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
