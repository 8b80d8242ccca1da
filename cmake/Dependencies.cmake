# Finds the system's libraries.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
pkg_check_modules(READLINE REQUIRED IMPORTED_TARGET readline>=8.0)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.11)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip>=1.7)

# uthash is only headers, with no pkg-config file. Older versions exit when they run out of memory.
find_path(UTHASH_INCLUDE uthash.h REQUIRED)
file(STRINGS "${UTHASH_INCLUDE}/uthash.h" uthash_version REGEX "^#define UTHASH_VERSION ")
string(REGEX MATCH "[0-9.]+" uthash_version "${uthash_version}")
if(uthash_version VERSION_LESS 2.1)
  message(FATAL_ERROR "gpush needs uthash 2.1 or later, and found ${uthash_version}.")
endif()
include_directories(SYSTEM "${UTHASH_INCLUDE}")
