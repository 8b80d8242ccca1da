# Each *_test.lua and *_test.c below is one test, named like "data/buffer" and run from the root.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Threads REQUIRED)
find_program(GPUSH_LUA NAMES lua5.4 lua54 lua-5.4 lua REQUIRED)

set(test_environment
    "GPUSH_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache"
    "GPUSH_TEST_PROGRAM=${PROJECT_BINARY_DIR}/gpush")
set(test_lua "${GPUSH_LUA}")
if(GPUSH_SANITIZE)
  add_subdirectory(sanitize)
endif()
list(APPEND test_environment "GPUSH_TEST_LUA=${test_lua}")

function(gpush_add_test file)
  string(REGEX REPLACE "_test\\.[a-z]+$" "" name "${file}")
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 1200)
endfunction()

file(GLOB lua_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.lua)
list(FILTER lua_tests EXCLUDE REGEX "^(embed|simt)/")
foreach(file IN LISTS lua_tests)
  gpush_add_test(${file} gpush tests/run.lua tests/${file})
endforeach()
# DRAM's counters count the traffic of every process.
set_tests_properties(inspect/gpu PROPERTIES RUN_SERIAL ON)

file(GLOB c_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
     unit/*_test.c shell/*_test.c fuzz/*_test.c)
foreach(file IN LISTS c_tests)
  get_filename_component(folder ${file} DIRECTORY)
  get_filename_component(program ${file} NAME_WE)
  set(target ${folder}_${program})
  add_executable(${target} ${file})
  # Before glibc 2.34, forkpty is in libutil.
  target_link_libraries(${target} PRIVATE gpush_kernels PkgConfig::CMOCKA Threads::Threads util)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${program}
                                             RUNTIME_OUTPUT_DIRECTORY ${folder})
  gpush_add_test(${file} ${target})
  list(APPEND bundled_programs ${target})
endforeach()

add_subdirectory(simt)
