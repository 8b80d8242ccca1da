# cmake -S . -B build && cmake --build build && build/embed filter.lua
# For a gpush outside the usual places, add -DCMAKE_PREFIX_PATH=its/prefix to the first command.
cmake_minimum_required(VERSION 3.18)
project(embed LANGUAGES C)

find_package(gpush 0.1 REQUIRED)
add_executable(embed main.c device.c)
target_link_libraries(embed PRIVATE gpush::gpush)

find_package(CUDAToolkit)
if(CUDAToolkit_FOUND)
  target_compile_definitions(embed PRIVATE WITH_CUDA)
  target_link_libraries(embed PRIVATE CUDA::cudart_static)
endif()
