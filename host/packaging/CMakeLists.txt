# What an installation has besides npudiag, its plugins and the SDK, and the .deb.
configure_file(npudiag.1.in "${PROJECT_BINARY_DIR}/share/man/man1/npudiag.1" @ONLY)
foreach(command npudiag-msaccucmp npudiag-msaicerr npudiag-npuchk-report)
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/share/man/man1/${command}.1" CONTENT ".so man1/npudiag.1\n")
    configure_file(stand-ins/${command} "${PROJECT_BINARY_DIR}/bin/${command}" COPYONLY)
    install(PROGRAMS stand-ins/${command} DESTINATION bin)
endforeach()
configure_file(stand-ins/compat.sh "${PROJECT_BINARY_DIR}/${NPUDIAG_DATA_DIR}/compat.sh" COPYONLY)
install(FILES stand-ins/compat.sh DESTINATION ${NPUDIAG_DATA_DIR})
configure_file(completion.bash "${PROJECT_BINARY_DIR}/share/bash-completion/completions/npudiag" COPYONLY)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/man" "${PROJECT_BINARY_DIR}/share/bash-completion" DESTINATION share)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" DESTINATION share/doc/npudiag)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The npudiag project")
set(CPACK_PACKAGE_DESCRIPTION "npudiag reads the logs and dumps of a failed job, and says what failed first,
where, why and what to do. The package has the command, its analyzers and the
SDK for plugins.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# It is loaded on demand, so the tool does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarchive13 | libarchive13t64")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, g++")
include(CPack)
