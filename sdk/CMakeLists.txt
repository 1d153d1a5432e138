include(cmake/NpudiagPlugin.cmake)

add_library(npudiag-sdk INTERFACE)
add_library(npudiag::sdk ALIAS npudiag-sdk)
set_target_properties(npudiag-sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(npudiag-sdk INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:include>)
target_compile_features(npudiag-sdk INTERFACE cxx_std_17)
install(TARGETS npudiag-sdk EXPORT npudiag)

# Makes the static library npudiag-<part>, known as npudiag::<part>.
function(npudiag_add_kit_part part)
    add_library(npudiag-${part} STATIC ${ARGN})
    add_library(npudiag::${part} ALIAS npudiag-${part})
    set_target_properties(npudiag-${part} PROPERTIES
        EXPORT_NAME ${part}
        ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
    target_link_libraries(npudiag-${part} PUBLIC npudiag::sdk)
    install(TARGETS npudiag-${part} EXPORT npudiag ARCHIVE DESTINATION lib)
endfunction()

npudiag_add_subdirectories(kit)
include(cmake/InstallSdk.cmake)
