cmake_minimum_required(VERSION 3.22)
project(npudiag VERSION 1.1.0 LANGUAGES C CXX DESCRIPTION "Diagnoses failures on Huawei Ascend NPUs from logs and dumps")

option(BUILD_TESTING "Build the tests" ON)
option(NPUDIAG_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on: a crashed analyzer is better than a wrong diagnosis.
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_CXX_FLAGS_RELEASE -O2)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Members left out of a designated initializer take their defaults, as meant.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${NPUDIAG_WERROR}>:-Werror>)
# Each worker loads its plugin anew, and pays for every symbol of the kit that was linked in vain.
add_compile_options(-ffunction-sections -fdata-sections)
add_link_options("LINKER:--gc-sections,--as-needed")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
    # GCC bug 105329: a false alarm on any "literal" + std::string.
    add_compile_options(-Wno-restrict)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # libstdc++ 12 trips over its own deprecation in stable_sort.
    add_compile_options(-Wno-deprecated-declarations)
endif()

# The build tree has the layout of an installation, so the host finds its parts in one way.
set(NPUDIAG_PLUGIN_DIR lib/npudiag/plugins)
set(NPUDIAG_TOOLS_DIR lib/npudiag/tools)
set(NPUDIAG_DATA_DIR share/npudiag)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)

# Adds each folder under `parent` that has a CMakeLists.txt.
function(npudiag_add_subdirectories parent)
    file(GLOB lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        get_filename_component(folder "${list}" DIRECTORY)
        add_subdirectory("${folder}")
    endforeach()
endfunction()

add_subdirectory(sdk)
add_subdirectory(plugins)
add_subdirectory(configs)
add_subdirectory(host)
add_subdirectory(sdk/tools)
add_subdirectory(host/packaging)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
