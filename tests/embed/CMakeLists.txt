# C hosts of the library. installed.lua is not among these tests: .ci/install runs it.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
get_directory_property(test_environment DIRECTORY .. DEFINITION test_environment)

function(add_host name)
  set(target embed_${name})
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/bindings")
  target_link_libraries(${target} PRIVATE gpush_module PkgConfig::LUA Threads::Threads)
endfunction()

set(bundled_hosts embed_api_test embed_dlpack_test embed_threads_test embed_example embed_plugin)

foreach(name api dlpack threads)
  add_host(${name}_test ${name}_test.c host.c)
  target_link_libraries(embed_${name}_test PRIVATE PkgConfig::CMOCKA)
  gpush_add_test(embed/${name} embed_${name}_test)
endforeach()

set(example "${PROJECT_SOURCE_DIR}/examples/embed")
add_host(example "${example}/main.c" "${example}/device.c")
gpush_add_test(embed/example gpush tests/run.lua tests/embed/example_test.lua)

add_library(embed_plugin MODULE plugin.c)
target_include_directories(embed_plugin PRIVATE "${PROJECT_SOURCE_DIR}/bindings")
target_include_directories(embed_plugin SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_link_libraries(embed_plugin PRIVATE gpush_module)
set_target_properties(embed_plugin PROPERTIES OUTPUT_NAME plugin PREFIX "")
gpush_add_test(embed/plugin gpush tests/run.lua tests/embed/plugin_test.lua)

find_library(GPUSH_CUDART cudart_static HINTS "${GPUSH_CUDA_ROOT}" PATH_SUFFIXES lib64 lib)
if(GPUSH_CUDA_ROOT AND GPUSH_CUDART)
  target_compile_definitions(embed_example PRIVATE WITH_CUDA)
  target_include_directories(embed_example SYSTEM PRIVATE ${GPUSH_CUDA_INCLUDE})
  target_link_libraries(embed_example PRIVATE ${GPUSH_CUDART} ${CMAKE_DL_LIBS} rt)
endif()

if(NOT TARGET simt_cuda)
  return()
endif()

gpush_add_test(embed/toolkit gpush tests/run.lua tests/embed/toolkit_test.lua)

function(add_shim_host name)
  add_host(shim_${name} ${ARGN})
  target_link_options(embed_shim_${name} PRIVATE -fsanitize=address,undefined)
  add_dependencies(embed_shim_${name} simt_cuda simt_nvrtc)
endfunction()

set(on_shim ${CMAKE_COMMAND} -E env "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/simt"
            "CUDA_HOME=${PROJECT_BINARY_DIR}/tests/simt/toolkit"
            GPUSH_BACKEND=cuda ASAN_OPTIONS=detect_leaks=0)

foreach(name api dlpack)
  add_shim_host(${name} ${name}_test.c host.c)
  target_link_libraries(embed_shim_${name} PRIVATE PkgConfig::CMOCKA)
  # The shim gives times only while an error is planned. This one is never reached.
  gpush_add_test(simt/embed/${name} ${on_shim} GPUSH_SIMT_FAIL=cuLaunchKernel:1000000000:700
                 $<TARGET_FILE:embed_shim_${name}>)
endforeach()

add_shim_host(example "${example}/main.c" "${example}/device.c" shim_runtime.c)
# CMake would turn the shim's path into -lcuda, which only a real driver or its stub provides.
target_link_directories(embed_shim_example PRIVATE $<TARGET_FILE_DIR:simt_cuda>)
target_link_libraries(embed_shim_example PRIVATE -l:$<TARGET_FILE_NAME:simt_cuda>)
target_compile_definitions(embed_shim_example PRIVATE WITH_CUDA)
target_include_directories(embed_shim_example SYSTEM PRIVATE ${GPUSH_CUDA_INCLUDE})
gpush_add_test(simt/embed/example ${on_shim} GPUSH_TEST_EXAMPLE=$<TARGET_FILE:embed_shim_example>
               $<TARGET_FILE:simt_gpush> tests/run.lua tests/embed/example_test.lua)
