# The native build: the engine as a shared library for C users, and its unit tests. build.sh makes the WebAssembly.
cmake_minimum_required(VERSION 3.21)

foreach(name VERSION_MAJOR VERSION_MINOR VERSION_PATCH ABI_VERSION)
    file(STRINGS c/include/cairn/base.h line REGEX "^#define CN_${name} ")
    string(REGEX MATCH "[0-9]+" cairn_${name} "${line}")
endforeach()
project(cairn VERSION ${cairn_VERSION_MAJOR}.${cairn_VERSION_MINOR}.${cairn_VERSION_PATCH} LANGUAGES C)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS c/include/cairn/base.h)

option(CAIRN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(CAIRN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")
option(CAIRN_LIBFUZZER "Drive the targets of tests/fuzz with libFuzzer, which needs Clang" OFF)

if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    message(FATAL_ERROR "Cairn uses the vector extensions of GCC and Clang")
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(Threads REQUIRED)

# A fused multiply-add rounds differently, and results must be the same bits on every platform.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra)
add_compile_definitions(_DEFAULT_SOURCE)
if(PROJECT_IS_TOP_LEVEL)
    add_compile_options(-Werror)
endif()
if(CAIRN_SANITIZE)
    set(sanitizers ${CAIRN_SANITIZE})
    # GCC leaves this one out of "undefined", and it is where platforms differ.
    if(sanitizers MATCHES "undefined")
        string(APPEND sanitizers ",float-cast-overflow")
    endif()
    add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    # With every kernel inlined and instrumented, the build takes nine times as long.
    add_compile_options(-O1 -g1 -DCN_OPTIMIZE_FOR_SIZE=)
    add_link_options(-fsanitize=${sanitizers})
    if(sanitizers MATCHES "address")
        add_compile_definitions(CN_FENCES)
    endif()
endif()

file(GLOB_RECURSE cairn_sources CONFIGURE_DEPENDS c/*.c)

if(CAIRN_TESTS AND CAIRN_SANITIZE)
    # Sanitizers are slow to compile, so tests/c gives the library the objects of its own copy of the engine.
    add_library(cairn SHARED c/base/memory.c)
else()
    add_library(cairn SHARED ${cairn_sources})
endif()
set_target_properties(cairn PROPERTIES SOVERSION ${cairn_ABI_VERSION} VERSION ${cairn_ABI_VERSION}.${PROJECT_VERSION})
target_include_directories(cairn PRIVATE c INTERFACE c/include)
target_link_libraries(cairn PRIVATE Threads::Threads m)
# Workers live as long as the process, so their code must never be unloaded.
target_link_options(cairn PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)

include(GNUInstallDirs)
install(TARGETS cairn)
install(DIRECTORY c/include/ TYPE INCLUDE)

if(CAIRN_TESTS)
    enable_testing()
    add_subdirectory(tests/c)
    add_subdirectory(tests/fuzz)
    add_subdirectory(tests/golden)
endif()
