# The program in which precompile runs NVRTC. kernels/jit/nvrtc_process.c embeds it in the library.

set(nvrtc_program_sources jit/nvrtc_program.c jit/nvrtc_call.c support/atomic_file.c
    support/deep_stack.c support/error.c support/files.c support/library.c support/text.c)
list(TRANSFORM nvrtc_program_sources PREPEND kernels/)
add_executable(nvrtc_program ${nvrtc_program_sources})
target_include_directories(nvrtc_program SYSTEM PRIVATE ${GPUSH_CUDA_INCLUDE})
target_link_libraries(nvrtc_program PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
target_link_options(nvrtc_program PRIVATE -s)
# A generator expression keeps multi-configuration generators from adding a folder.
set_target_properties(nvrtc_program PROPERTIES SKIP_BUILD_RPATH ON
                      RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/generated>")

add_dependencies(gpush_kernels nvrtc_program)
set(nvrtc_program_file "${PROJECT_BINARY_DIR}/generated/nvrtc_program")
set_source_files_properties(kernels/jit/nvrtc_process.c PROPERTIES
                            COMPILE_DEFINITIONS "GPUSH_NVRTC_PROGRAM=\"${nvrtc_program_file}\""
                            OBJECT_DEPENDS "${nvrtc_program_file}")
