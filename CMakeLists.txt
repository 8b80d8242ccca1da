# Builds the gpush program, its shared library (which is also the Lua module) and the tests.
cmake_minimum_required(VERSION 3.18)

file(STRINGS bindings/gpush.h version REGEX "^#define GPUSH_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS bindings/gpush.h)
project(gpush VERSION ${version} DESCRIPTION "Lua shell for GPU benchmarking" LANGUAGES C)

option(GPUSH_WERROR "Treat compiler warnings as errors" OFF)
option(GPUSH_CUDA "Build the CUDA back end if the CUDA Toolkit is found" ON)
option(GPUSH_TESTS "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    $<$<BOOL:${GPUSH_WERROR}>:-Werror>)
# Assertions guard fixed-size tables and cost nothing measurable, so every build keeps them.
add_compile_options(-UNDEBUG)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})

include(cmake/Dependencies.cmake)
include(cmake/Toolkit.cmake)
include(cmake/Embed.cmake)
include(cmake/Sanitize.cmake)

# kernels/: knows nothing of Lua.
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS kernels/*.c)
list(FILTER kernel_sources EXCLUDE REGEX "/nvrtc_program\\.c$")
if(NOT GPUSH_CUDA_ROOT)
  list(FILTER kernel_sources EXCLUDE REGEX "/(cuda|nvrtc)[a-z_]*\\.c$")
endif()
gpush_embed(runtime_sources kernels *.cuh *.hpp *_layout.h prelude/*.h)
add_library(gpush_kernels STATIC ${kernel_sources} ${runtime_sources})
target_link_libraries(gpush_kernels PRIVATE PkgConfig::XXHASH
                      PUBLIC PkgConfig::JANSSON PkgConfig::ZIP ${CMAKE_DL_LIBS} Threads::Threads m)
if(GPUSH_CUDA_ROOT)
  target_compile_definitions(gpush_kernels PRIVATE GPUSH_CUDA_ROOT="${GPUSH_CUDA_ROOT}")
  # CUPTI's cupti_profiler_host.h is C, but includes C++'s <string>. It gets an empty one.
  file(CONFIGURE OUTPUT generated/for_cupti/string CONTENT "")
  target_include_directories(gpush_kernels SYSTEM PRIVATE ${GPUSH_CUDA_INCLUDE}
                             "${PROJECT_BINARY_DIR}/generated/for_cupti")
  include(cmake/NvrtcProgram.cmake)
endif()

# bindings/: compiled against Lua's headers but not linked to Lua, which the host provides.
file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS bindings/*.c)
list(FILTER binding_sources EXCLUDE REGEX "/bindings/python/[^/]*$")
gpush_embed(lua_sources bindings/lua *.lua)
add_library(gpush_bindings OBJECT ${binding_sources} ${lua_sources})
target_include_directories(gpush_bindings SYSTEM PUBLIC ${LUA_INCLUDE_DIRS})
target_link_libraries(gpush_bindings PUBLIC gpush_kernels)
target_compile_options(gpush_bindings PRIVATE "SHELL:-include bindings/core/newer_lua.h")

# One shared library serves both C hosts and, through a symbolic link, Lua's `require`. A process
# that loads it in both ways gets one copy.
add_library(gpush_module SHARED)
target_link_libraries(gpush_module PRIVATE gpush_bindings)
# Finalizers and the driver's threads can outlive the host's dlclose.
target_link_options(gpush_module PRIVATE LINKER:-z,nodelete)
# The soname changes only if C hosts must be rebuilt, and not with the version.
set_target_properties(gpush_module PROPERTIES OUTPUT_NAME gpush EXPORT_NAME gpush SOVERSION 0)
set(library_file libgpush.so.0)
file(CREATE_LINK ${library_file} "${PROJECT_BINARY_DIR}/gpush.so" SYMBOLIC)

# Adds a shell program. The program exports the functions of gpush.h, so any C module that it loads
# uses the program's copy of the library.
function(gpush_add_program target)
  file(GLOB_RECURSE shell_sources CONFIGURE_DEPENDS shell/*.c)
  add_executable(${target} ${ARGN} ${shell_sources})
  target_link_libraries(${target} PRIVATE gpush_bindings PkgConfig::LUA PkgConfig::READLINE)
  target_link_options(${target} PRIVATE LINKER:--export-dynamic)
endfunction()
gpush_add_program(gpush)

include(cmake/Install.cmake)
include(cmake/Python.cmake)
include(cmake/Package.cmake)

if(GPUSH_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tests/embed)
  include(cmake/Bundle.cmake)
endif()
