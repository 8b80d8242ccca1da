# The SIMT shim: stand-ins for the driver and for NVRTC that run the GPU's kernels on the CPU.
# See docs/testing.md.

# Replaces the shim's tests with a SKIP line, which shows in the summary of scripts/test.sh.
macro(skip_shim why)
  add_test(NAME simt COMMAND ${CMAKE_COMMAND} -E echo "SKIP tests/simt: the shim (needs ${why})")
  set_tests_properties(simt PROPERTIES SKIP_REGULAR_EXPRESSION SKIP)
  return()
endmacro()

if(NOT GPUSH_CUDA_ROOT)
  skip_shim("the CUDA Toolkit")
endif()
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 OR NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
  skip_shim("GCC on x86-64")
endif()
include(CheckCSourceCompiles)
set(sanitizers -fsanitize=address,undefined)
set(CMAKE_REQUIRED_LINK_OPTIONS ${sanitizers})
check_c_source_compiles("int main(void) { return 0; }" GPUSH_HAS_SANITIZERS)
if(NOT GPUSH_HAS_SANITIZERS)
  skip_shim("libasan and libubsan")
endif()

set(GPUSH_OLDEST_TOOLKIT "" CACHE PATH "A CUDA Toolkit 12.4, whose NVRTC and driver stub get tested")

# Makes a folder for CUDA_HOME that is like the toolkit in `root`, except that its NVRTC is the
# shim's. The real one is its lib/real_nvrtc. Makes nothing if the toolkit has no NVRTC.
function(mirror_toolkit name root)
  set(mirror "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(REMOVE_RECURSE "${mirror}")
  gpush_find_in_toolkit(libraries "${root}" lib64 libnvrtc-builtins.so.*)
  if(NOT libraries)
    gpush_find_in_toolkit(libraries "${root}" lib libnvrtc-builtins.so.*)
  endif()
  file(GLOB builtins RELATIVE "${libraries}" "${libraries}/libnvrtc-builtins.so.*.*")
  if(NOT builtins MATCHES "libnvrtc-builtins\\.so\\.([0-9]+)\\.[0-9]+")
    return()
  endif()
  set(nvrtc libnvrtc.so.${CMAKE_MATCH_1})
  gpush_find_in_toolkit(headers "${root}" include cuda.h)
  file(MAKE_DIRECTORY "${mirror}/lib")
  file(CREATE_LINK "${libraries}/${CMAKE_MATCH_0}" "${mirror}/lib/${CMAKE_MATCH_0}" SYMBOLIC)
  file(CREATE_LINK "${libraries}/${nvrtc}" "${mirror}/lib/real_nvrtc" SYMBOLIC)
  file(CREATE_LINK ../../libnvrtc.so.0 "${mirror}/lib/${nvrtc}" SYMBOLIC)
  file(CREATE_LINK "${root}/bin" "${mirror}/bin" SYMBOLIC)
  if(headers)
    file(CREATE_LINK "${headers}" "${mirror}/include" SYMBOLIC)
  endif()
endfunction()

mirror_toolkit(toolkit "${GPUSH_CUDA_ROOT}")
if(NOT EXISTS "${CMAKE_CURRENT_BINARY_DIR}/toolkit")
  skip_shim("NVRTC")
endif()
if(GPUSH_OLDEST_TOOLKIT)
  mirror_toolkit(oldest_toolkit "${GPUSH_OLDEST_TOOLKIT}")
  if(NOT EXISTS "${CMAKE_CURRENT_BINARY_DIR}/oldest_toolkit")
    message(FATAL_ERROR "GPUSH_OLDEST_TOOLKIT, ${GPUSH_OLDEST_TOOLKIT}, has no NVRTC.")
  endif()
endif()

function(add_stand_in name version folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(simt_${name} MODULE ${sources} ${ARGN})
  target_include_directories(simt_${name} SYSTEM PRIVATE ${GPUSH_CUDA_INCLUDE})
  # The scheduler is not under test, and would be the slowest part of a sanitized build.
  target_compile_options(simt_${name} PRIVATE -Wno-unused-parameter -fno-sanitize=all)
  target_link_libraries(simt_${name} PRIVATE gpush_kernels)
  set_target_properties(simt_${name} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${version})
endfunction()

gpush_embed(simt_sources tests/simt/kernel *)
add_stand_in(cuda 1 driver)
add_stand_in(nvrtc 0 nvrtc ${simt_sources})
# The compiler that links the program also compiles the kernels, so their sanitizers match.
target_compile_definitions(simt_nvrtc PRIVATE SIMT_COMPILER="${CMAKE_C_COMPILER}")

# gpush's objects again, linked with the sanitizers. Preloading those instead would also put them
# into every compiler that gpush starts.
get_target_property(program_libraries gpush LINK_LIBRARIES)
add_executable(simt_gpush $<TARGET_OBJECTS:gpush>)
target_link_libraries(simt_gpush PRIVATE ${program_libraries})
target_link_options(simt_gpush PRIVATE ${sanitizers})
set_target_properties(simt_gpush PROPERTIES OUTPUT_NAME gpush)
add_dependencies(simt_gpush gpush simt_cuda simt_nvrtc)

set(run "${CMAKE_CURRENT_BINARY_DIR}/run")
configure_file(run.sh "${run}" COPYONLY)

# These test files run on the shim too, as "simt/FOLDER/NAME". A case that cannot skips itself.
file(GLOB shared_tests CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/tests"
     ../algorithms/*_test.lua ../data/*_test.lua ../*/checking_test.lua ../results/origin_test.lua
     ../user/arguments_test.lua ../user/launch_test.lua ../user/symbol_test.lua
     ../user/tensor_map_test.lua ../measure/precompile_test.lua)
foreach(file IN LISTS shared_tests)
  gpush_add_test(simt/${file} "${run}" tests/run.lua tests/${file})
endforeach()

function(add_nvrtc_test name architecture)
  gpush_add_test(simt/nvrtc_${name} ${CMAKE_COMMAND} -E env GPUSH_SIMT_NVRTC=1 ${ARGN}
                 GPUSH_SIMT_ARCH=${architecture} "${run}" tests/run.lua tests/simt/nvrtc_test.lua)
endfunction()

# The oldest NVRTC takes over sm_75 and a part of sm_90, so it adds no compiles at full depth.
if(GPUSH_OLDEST_TOOLKIT)
  set(oldest GPUSH_SIMT_TOOLKIT=oldest_toolkit)
  set(shared GPUSH_TEST_SHARES_SM_90=1)
  add_nvrtc_test(oldest_sm_90 sm_90 ${oldest})
  gpush_find_in_toolkit(stubs "${GPUSH_OLDEST_TOOLKIT}" lib/stubs libcuda.so)
  if(stubs)
    list(APPEND test_environment "GPUSH_TEST_OLDEST_DRIVER=${stubs}/libcuda.so")
  endif()
endif()
add_nvrtc_test(sm_75 sm_75 ${oldest})
add_nvrtc_test(sm_90 sm_90 ${shared})
add_nvrtc_test(sm_120 sm_120)

# The code is never run, so nvcc need not optimize it.
gpush_add_test(simt/nvcc ${CMAKE_COMMAND} -E env "NVCC_APPEND_FLAGS=--Ofast-compile=max -Xcompiler=-O0"
               "${run}" tests/run.lua tests/simt/nvcc_test.lua)
gpush_add_test(simt/nvcc_ptx ${CMAKE_COMMAND} -E env "NVCC_APPEND_FLAGS=--Ofast-compile=max -ptx"
               "${run}" tests/run.lua tests/simt/nvcc_test.lua)
gpush_add_test(simt/fuzz/calls "${run}" tests/run.lua tests/fuzz/calls_test.lua "on the shim")
gpush_add_test(simt/messages "${run}" tests/run.lua tests/simt/messages_test.lua)
gpush_add_test(simt/toolkits "${run}" tests/run.lua tests/simt/toolkits_test.lua)
gpush_add_test(simt/mutation "${run}" tests/run.lua tests/simt/mutation_test.lua)

# Adds a cmocka program that loads the shim in place of the driver.
function(add_c_test name)
  set(target simt_${name}_test)
  add_executable(${target} ${name}_test.c)
  target_compile_options(${target} PRIVATE -Wno-unused-parameter)
  target_include_directories(${target} SYSTEM PRIVATE ${GPUSH_CUDA_INCLUDE})
  target_link_libraries(${target} PRIVATE ${ARGN} PkgConfig::CMOCKA)
  target_link_options(${target} PRIVATE ${sanitizers})
  add_dependencies(${target} simt_cuda simt_nvrtc)
  gpush_add_test(simt/${name} "${run}" --program $<TARGET_FILE:${target}>)
endfunction()

add_c_test(driver gpush_kernels Threads::Threads)
add_c_test(runner gpush_kernels Threads::Threads)
add_c_test(faults gpush_bindings PkgConfig::LUA)

# These are the longest tests. They start first, so that no core idles at the end.
get_directory_property(shim_tests TESTS)
set_tests_properties(${shim_tests} PROPERTIES COST 100)
