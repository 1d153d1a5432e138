# All of this folder is the installation's data.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
list(REMOVE_ITEM files CMakeLists.txt)
list(FILTER files EXCLUDE REGEX "^packages/")
foreach(file IN LISTS files)
    configure_file("${file}" "${PROJECT_BINARY_DIR}/${NPUDIAG_DATA_DIR}/${file}" COPYONLY)
    get_filename_component(folder "${file}" DIRECTORY)
    install(FILES "${file}" DESTINATION "${NPUDIAG_DATA_DIR}/${folder}")
endforeach()
