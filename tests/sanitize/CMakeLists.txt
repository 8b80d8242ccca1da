# How the tests of a sanitized build are run. Adds to `test_environment`, and replaces `test_lua`.

include(CheckCSourceRuns)
set(CMAKE_REQUIRED_FLAGS -fsanitize=address)
check_c_source_runs("int main(void) { return 0; }" GPUSH_CAN_CHECK_LEAKS)
set(detect_leaks 1)
if(NOT GPUSH_CAN_CHECK_LEAKS)
  message(WARNING "Leaks will not be checked: that needs ptrace, which is forbidden here")
  set(detect_leaks 0)
endif()

# Tests expect status 1 from ordinary errors, so a sanitizer's report exits with 99. The CUDA driver
# maps memory into the shadow gap. GCC 12's sanitizer guesses where a library's thread-local storage
# lies, and a wrong guess crashes the leak checker.
set(common exitcode=99:allocator_may_return_null=1)
list(APPEND test_environment
     "ASAN_OPTIONS=${common}:detect_leaks=${detect_leaks}:protect_shadow_gap=0:intercept_tls_get_addr=0"
     "UBSAN_OPTIONS=${common}:print_stacktrace=1")

add_library(forget_preload MODULE forget_preload.c)
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
configure_file(preload.sh preload @ONLY)
configure_file(lua.sh lua @ONLY)

list(APPEND test_environment "GPUSH_TEST_PRELOAD=${CMAKE_CURRENT_BINARY_DIR}/preload")
set(test_environment "${test_environment}" PARENT_SCOPE)
set(test_lua "${CMAKE_CURRENT_BINARY_DIR}/lua" PARENT_SCOPE)
