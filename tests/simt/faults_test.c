/* Fails calls of each driver function in turn while faults_script.lua runs. The script checks the
 * messages, the saved states, the gate and later results. This file checks for leaks. */
#include "bindings/gpush.h"
#include "kernels/support/files.h"
#include "tests/simt/driver/injection.h"

#include "kernels/backend/cuda_driver.h"

#include <dlfcn.h>
#include <lauxlib.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* To save time, only a few evenly spread calls of a function are failed. At full depth a transient
 * error is injected into every call, since each has its own cleanup path, unless the function is
 * called more than MANY_CALLS times. */
enum { QUICK_SAMPLED_CALLS = 3, FULL_SAMPLED_CALLS = 4, MANY_CALLS = 100 };

static const char *const functions[] = {
#define X(name) #name,
    DRIVER_FUNCTIONS(X)
#undef X
};

static Injection *injection;
static Path folder, json;

typedef struct Plan {
  CUresult result;
  bool repeats;
  const char *expected[3];
  int max_failures; /* How many of the script's steps may fail. */
} Plan;

static int has_failed(lua_State *L) {
  lua_pushboolean(L, injection->has_failed);
  return 1;
}

static int gate_is_closed(lua_State *L) {
  lua_pushboolean(L, injection->gate && !*injection->gate);
  return 1;
}

/* Stops a repeating error. Returns whether an error has been injected and the device is still
 * usable. An error that has not been injected yet stays pending. */
static int recover(lua_State *L) {
  injection->repeats = false;
  lua_pushboolean(L, injection->has_failed && injection->result != CUDA_ERROR_ILLEGAL_ADDRESS);
  return 1;
}

static int run_script(lua_State *L) {
  static const luaL_Reg view[] = {
      {"has_failed", has_failed}, {"gate_is_closed", gate_is_closed}, {"recover", recover}, {0}};
  const Plan *plan = lua_touserdata(L, 1);
  luaL_openlibs(L);
  luaL_requiref(L, "gpush", luaopen_gpush, false);
  if (luaL_loadfile(L, "tests/simt/faults_script.lua") != LUA_OK) lua_error(L);
  luaL_newlib(L, view);
  lua_newtable(L);
  for (int i = 0; plan->expected[i]; i++) {
    lua_pushstring(L, plan->expected[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_pushstring(L, json.text);
  lua_call(L, 3, 1);
  return 1;
}

/* Runs the script with one call of `function` failing, or none if `call` is 0. Returns how often
 * the function was called. */
static long fail_call(const Plan *plan, const char *function, long call) {
  *injection = (Injection){.failing_call = call, .repeats = plan->repeats, .result = plan->result};
  snprintf(injection->function, sizeof injection->function, "%s", function);
  lua_State *L = luaL_newstate();
  lua_pushcfunction(L, run_script);
  lua_pushlightuserdata(L, (void *)plan);
  if (lua_pcall(L, 1, 1, 0) != LUA_OK)
    fail_msg("call %ld of %s: %s", call, function, lua_tostring(L, -1));
  if (lua_tointeger(L, -1) > plan->max_failures)
    fail_msg("call %ld of %s: %lld steps failed", call, function, lua_tointeger(L, -1));
  lua_close(L);
  if (injection->live != 0)
    fail_msg("call %ld of %s: %ld things leak", call, function, injection->live);
  return injection->calls;
}

static long count_calls(const char *function) {
  static long counts[COUNT_OF(functions)];
  int i = 0;
  while (strcmp(functions[i], function) != 0) i++;
  if (!counts[i]) counts[i] = fail_call(&(Plan){0}, function, 0);
  return counts[i];
}

static void fail_calls(const Plan *plan, const char *function) {
  long count = count_calls(function);
  const char *depth = getenv("GPUSH_TEST_DEPTH");
  bool is_full = depth && strcmp(depth, "full") == 0;
  bool fails_all = getenv("GPUSH_TEST_ALL_CALLS") ||
                   (is_full && plan->result == CUDA_ERROR_UNKNOWN && count <= MANY_CALLS);
  long sampled = is_full ? FULL_SAMPLED_CALLS : QUICK_SAMPLED_CALLS;
  long step = fails_all ? 1 : (count + sampled - 1) / sampled;
  if (count == 0) fail_msg("the script does not call %s", function);
  for (long call = 1; call <= count; call += step) fail_call(plan, function, call);
}

static bool is_left_out(const char *function) {
  static const char *const left_out[] = {
      "cuGetErrorString",        /* It explains the others' errors. */
      "cuLaunchKernelEx",        /* It counts as cuLaunchKernel. */
      "cuMemAlloc", "cuMemFree", /* Only a GPU without pools leads to these. */
      /* Only users' code, which cannot run here, leads to these. */
      "cuStreamWaitEvent", "cuCtxSynchronize", "cuCtxResetPersistingL2Cache",
      "cuPointerGetAttribute", "cuModuleGetGlobal", "cuOccupancyMaxActiveBlocksPerMultiprocessor",
      "cuOccupancyMaxActiveClusters", "cuTensorMapEncodeTiled", "cuFuncGetParamInfo"};
  for (int i = 0; i < COUNT_OF(left_out); i++)
    if (strcmp(function, left_out[i]) == 0) return true;
  return false;
}

static void fail_every_function(const Plan *plan) {
  for (int i = 0; i < COUNT_OF(functions); i++)
    if (!is_left_out(functions[i])) fail_calls(plan, functions[i]);
}

static void a_transient_error_fails_one_step(void **state) {
  fail_every_function(
      &(Plan){CUDA_ERROR_UNKNOWN, false, {"an injected error", "no working NVIDIA driver"}, 1});
}

static void a_fatal_error_asks_for_a_restart(void **state) {
  fail_every_function(&(Plan){
      CUDA_ERROR_ILLEGAL_ADDRESS, false, {"the GPU has faulted", "no working NVIDIA driver"}, 4});
}

static const char *const need_memory[] = {"cuMemAllocFromPoolAsync", "cuModuleLoadData",
                                          "cuModuleGetFunction", "cuLaunchKernel"};

static void memory_that_the_pool_holds_is_given_up(void **state) {
  for (int i = 0; i < COUNT_OF(need_memory); i++)
    fail_calls(&(Plan){.result = CUDA_ERROR_OUT_OF_MEMORY}, need_memory[i]);
}

static void a_lack_of_memory_has_a_remedy(void **state) {
  const Plan plan = {CUDA_ERROR_OUT_OF_MEMORY, true, {"; free some "}, 4};
  for (int i = 0; i < COUNT_OF(need_memory); i++) fail_calls(&plan, need_memory[i]);
  fail_calls(&plan, "cuMemHostAlloc");
}

static int set_up(void **state) {
  injection = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "simt_injection");
  return !injection || folder_make_temporary(&folder) ||
         path_format(&json, "%s/sweep.json", folder.text);
}

static int tear_down(void **state) {
  folder_remove(folder.text);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_transient_error_fails_one_step),
      cmocka_unit_test(a_fatal_error_asks_for_a_restart),
      cmocka_unit_test(memory_that_the_pool_holds_is_given_up),
      cmocka_unit_test(a_lack_of_memory_has_a_remedy),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
