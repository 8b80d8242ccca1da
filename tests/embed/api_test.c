/* gpush.h, as a host uses it. */
#include "tests/embed/fixture.h"

#include <lualib.h>

static void count_release(void *context) { ((Fixture *)context)->releases++; }

static void read_at_release(void *context) {
  Fixture *f = context;
  f->releases++;
  f->last_item_at_release = evaluate(f->owner, "return own[999]");
}

/* As the global x. */
static void lend(Fixture *f, gpush_Release release) {
  OK(gpush_push_buffer(f->L, f->memory, "int32", LENGTH, release, f));
  assert_int_equal(lua_gettop(f->L), 1);
  lua_setglobal(f->L, "x");
}

static int end_loan(lua_State *L) {
  lua_getglobal(L, "x");
  int status = gpush_end_buffer(L, -1);
  lua_remove(L, status == LUA_OK ? -1 : -2);
  return status;
}

static void the_versions_agree(void **state) {
  lua_State *L = ((Fixture *)*state)->L;
  assert_string_equal(gpush_version(), GPUSH_VERSION);
  RUN(L, "assert(gpu.version == '" GPUSH_VERSION "')");
}

static void the_device_is_the_one_that_lua_sees(void **state) {
  lua_State *L = ((Fixture *)*state)->L;
  int gpu = -2;
  void *stream = &gpu;
  OK(gpush_get_device(L, &gpu, &stream));
  OK(gpush_get_device(L, NULL, NULL));
  assert_int_equal(lua_gettop(L), 0);
  assert_int_equal(gpu, evaluate(L, "local device = gpu.device() "
                                    "return device.backend == 'cuda' and device.index or -1"));
  assert_int_equal(stream != NULL, gpu >= 0);
}

static void a_missing_device_is_a_status(void **state) {
  lua_State *L = ((Fixture *)*state)->L;
  RUN(L, "gpu.configure {backend = 'cuda', device = 999}");
  fails(L, gpush_get_device(L, NULL, NULL), "gpush_get_device: ");
  assert_int_equal(lua_gettop(L), 0);
}

static void lua_reads_and_writes_the_hosts_memory(void **state) {
  Fixture *f = *state;
  lend(f, NULL);
  RUN(f->L, "assert(x.type == 'i32' and #x == 1000 and gpu.memory().used == 0)");
  assert_int_equal(evaluate(f->L, "return x:reduce()"), 499500);
  RUN(f->L, "gpu.sequence(x, 0, 2)");
  OK(gpush_sync(f->L));
  assert_int_equal(evaluate(f->owner, "return own:reduce()"), 999000);
}

static void a_buffer_is_described(void **state) {
  Fixture *f = *state;
  lend(f, NULL);
  RUN(f->L, "return x:slice(10, 20):view('( U32, float)'), x:select('x < 7'), x:take(0)");
  void *address = NULL;
  const char *tuple = NULL, *type = NULL;
  int64_t length = -1;
  OK(gpush_get_buffer(f->L, 1, &address, &tuple, &length));
  assert_ptr_equal(address, (int32_t *)f->memory + 10);
  assert_int_equal(length, 10);
  OK(gpush_get_buffer(f->L, -2, NULL, &type, &length));
  assert_int_equal(length, 7);
  OK(gpush_get_buffer(f->L, -1, NULL, NULL, &length));
  assert_int_equal(length, 0);
  assert_int_equal(lua_gettop(f->L), 3);
  lua_settop(f->L, 0);
  lua_gc(f->L, LUA_GCCOLLECT);
  assert_string_equal(tuple, "(u32,f32)");
  assert_string_equal(type, "i32");
}

static void what_is_no_live_buffer_is_refused(void **state) {
  lua_State *L = ((Fixture *)*state)->L;
  RUN(L, "local x = gpu.buffer('i8', 1); x:free(); return x, gpu.counting(), {1}, io.stdout");
  int64_t length = -1;
  fails(L, gpush_get_buffer(L, 1, NULL, NULL, &length),
        "gpush_get_buffer: the buffer has been freed");
  fails(L, gpush_get_buffer(L, 2, NULL, NULL, &length), "collect()");
  fails(L, gpush_get_buffer(L, 3, NULL, NULL, &length), "must be a buffer, got a table");
  fails(L, gpush_get_buffer(L, 4, NULL, NULL, &length), "must be a buffer, got a FILE*");
  fails(L, gpush_get_buffer(L, 5, NULL, NULL, &length), "must be a buffer, got nil");
  assert_int_equal(length, -1);
  assert_int_equal(lua_gettop(L), 4);
}

static void a_bad_loan_is_refused_and_not_released(void **state) {
  Fixture *f = *state;
  lua_State *L = f->L;
  char *memory = f->memory;
  fails(L, gpush_push_buffer(L, memory, "i33", 1, count_release, f), "did you mean");
  fails(L, gpush_push_buffer(L, memory, NULL, 1, count_release, f), "gpush_push_buffer: the type");
  fails(L, gpush_push_buffer(L, memory, "i32", -1, count_release, f), "the length");
  fails(L, gpush_push_buffer(L, memory, "i32", INT64_MAX / 2, count_release, f), "items");
  fails(L, gpush_push_buffer(L, memory + 1, "i32", 1, count_release, f), "aligned");
  fails(L, gpush_push_buffer(L, NULL, "i32", 1, count_release, f), "null");
  assert_int_equal(lua_gettop(L), 0);
  lua_close(L);
  f->L = NULL;
  assert_int_equal(f->releases, 0);
}

static void ending_a_loan_ends_all_that_was_made_of_it(void **state) {
  Fixture *f = *state;
  lend(f, read_at_release);
  RUN(f->L, "view, backwards = x:slice(1):slice(1), x:reverse(); assert(view[0] == 2)"
            "function at(i) return x[i] end; gpu.sequence(x, 0, 3)");
  OK(end_loan(f->L));
  assert_int_equal(f->last_item_at_release, 2997);
  lua_fails(f->L, "return x[0]", "freed");
  lua_fails(f->L, "return view[0]", "freed");
  lua_fails(f->L, "return backwards:collect()", "freed");
  lua_fails(f->L, "return gpu.counting():take(1):transform(at):collect()", "freed");
  OK(end_loan(f->L));
  RUN(f->L, "x, view, backwards = nil; collectgarbage()");
  assert_int_equal(f->releases, 1);
}

static void only_a_loan_can_be_ended(void **state) {
  Fixture *f = *state;
  lend(f, count_release);
  RUN(f->L, "return x:slice(1), gpu.buffer('i8', 1), 7");
  fails(f->L, gpush_end_buffer(f->L, 1), "only a view");
  fails(f->L, gpush_end_buffer(f->L, 2), "not one from gpush_push_buffer");
  fails(f->L, gpush_end_buffer(f->L, 3), "got 7");
  assert_int_equal(f->releases, 0);
}

static void freeing_releases(void **state) {
  Fixture *f = *state;
  lend(f, read_at_release);
  RUN(f->L, "x:slice(1):free()");
  assert_int_equal(f->releases, 0);
  RUN(f->L, "gpu.sequence(x, 1); x:free(); x:free()");
  assert_int_equal(f->releases, 1);
  assert_int_equal(f->last_item_at_release, 1000);
}

static void collection_releases_when_the_last_view_is_gone(void **state) {
  Fixture *f = *state;
  lend(f, count_release);
  RUN(f->L, "x = x:slice(1):reverse(); collectgarbage(); assert(x[0] == 999)");
  assert_int_equal(f->releases, 0);
  RUN(f->L, "x = nil; collectgarbage()");
  assert_int_equal(f->releases, 1);
}

static void closing_releases(void **state) {
  Fixture *f = *state;
  lend(f, read_at_release);
  RUN(f->L, "gpu.sequence(x, 5)");
  lua_close(f->L);
  f->L = NULL;
  assert_int_equal(f->releases, 1);
  assert_int_equal(f->last_item_at_release, 1004);
}

static int lend_when_called(lua_State *L) {
  Fixture *f = lua_touserdata(L, lua_upvalueindex(1));
  return gpush_push_buffer(L, f->memory, "i32", LENGTH, count_release, f) ? lua_error(L) : 1;
}

static void a_loan_made_while_closing_is_released(void **state) {
  Fixture *f = *state;
  lua_pushlightuserdata(f->L, f);
  lua_pushcclosure(f->L, lend_when_called, 1);
  lua_setglobal(f->L, "lend");
  RUN(f->L, "last = setmetatable({}, {__gc = function() x = lend() end})");
  lua_close(f->L);
  f->L = NULL;
  assert_int_equal(f->releases, 1);
}

static void a_fault_comes_from_sync_and_outlasts_the_loan(void **state) {
  Fixture *f = *state;
  lend(f, count_release);
  RUN(f->L, "x:transform('1 // x'):collect()");
  OK(end_loan(f->L));
  assert_int_equal(f->releases, 1);
  fails(f->L, gpush_sync(f->L), "division");
  OK(gpush_sync(f->L));
}

static void a_bare_state_gets_the_module(void **state) {
  Fixture *f = *state;
  lua_State *L = luaL_newstate();
  OK(gpush_sync(L));
  OK(gpush_push_buffer(L, f->memory, "i32", LENGTH, NULL, NULL));
  lua_setglobal(L, "x");
  assert_int_equal(evaluate(L, "return x[7]"), 7);
  lua_close(L);
}

static void *allocate_until_spent(void *allowance, void *block, size_t old_size, size_t size) {
  int *left = allowance;
  if (size == 0) {
    free(block);
    return NULL;
  }
  bool grows = !block || size > old_size;
  return grows && (*left)-- <= 0 ? NULL : realloc(block, size);
}

/* An error that escaped would abort the process, since nothing here is protected. */
static void no_memory_at_any_step_is_a_status(void **state) {
  Fixture *f = *state;
  int status = LUA_ERRMEM, allowed = 0;
  for (; status != LUA_OK; allowed++) {
    int left = INT_MAX;
    lua_State *L = lua_newstate(allocate_until_spent, &left);
    luaL_requiref(L, "gpush", luaopen_gpush, false);
    lua_setglobal(L, "gpu");
    OK(gpush_get_device(L, NULL, NULL));
    left = allowed;
    f->releases = 0;
    status = gpush_push_buffer(L, f->memory, "i32", LENGTH, count_release, f);
    bool lent = status == LUA_OK;
    if (lent) status = gpush_get_buffer(L, -1, NULL, NULL, NULL);
    assert_true(status == LUA_OK || status == LUA_ERRMEM);
    left = INT_MAX;
    lua_close(L);
    assert_int_equal(f->releases, lent);
  }
  assert_true(allowed > 3);
}

static int translate_within(int allowed) {
  int left = INT_MAX;
  lua_State *L = lua_newstate(allocate_until_spent, &left);
  luaL_openlibs(L);
  luaL_requiref(L, "gpush", luaopen_gpush, false);
  lua_setglobal(L, "gpu");
  RUN(L, "gpu.configure {backend = 'host'}; gpu.device(); x = gpu.counting():transform('x + 1')");
  OK(luaL_loadstring(L, "return x.type"));
  left = allowed;
  int status = lua_pcall(L, 0, 0, 0);
  left = INT_MAX;
  lua_close(L);
  return status;
}

/* Only a sanitized build would see a leak here. */
static void no_memory_during_a_translation_leaks_nothing(void **state) {
  (void)state;
  int allowed = 0;
  while (allowed < 1000 && translate_within(allowed) != LUA_OK) allowed++;
  assert_in_range(allowed, 1, 999);
}

/* An interpreter answers Ctrl-C with such a hook. */
static void interrupt_when_due(lua_State *L, lua_Debug *event) {
  (void)event;
  int *events_left = *(int **)lua_getextraspace(L);
  if ((*events_left)-- == 0) luaL_error(L, "interrupted");
}

static void an_interrupted_loan_is_not_released(void **state) {
  Fixture *f = *state;
  int status = LUA_ERRRUN, allowed = 0, left = 0;
  *(int **)lua_getextraspace(f->L) = &left;
  for (; status != LUA_OK; allowed++) {
    left = allowed;
    lua_sethook(f->L, interrupt_when_due, LUA_MASKCALL | LUA_MASKRET, 0);
    status = gpush_push_buffer(f->L, f->memory, "i32", LENGTH, count_release, f);
    lua_sethook(f->L, NULL, 0, 0);
    lua_settop(f->L, 0);
    lua_gc(f->L, LUA_GCCOLLECT);
    assert_int_equal(f->releases, status == LUA_OK);
  }
  assert_true(allowed > 3);
}

static void the_hosts_globals_are_not_kept_alive(void **state) {
  (void)state;
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  RUN(L, "local held = {}; list, callback = {}, function() return held end\n"
         "alive = setmetatable({list, held}, {__mode = 'v'})");
  OK(gpush_sync(L));
  RUN(L, "list, callback = nil; collectgarbage(); assert(next(alive) == nil, 'one is alive')");
  lua_close(L);
}

static void skip_without_gpu(lua_State *L) {
  if (evaluate(L, "local device = gpu.device() "
                  "return device.backend == 'cuda' and not device.name:find('SIMT') and 1") == 0)
    skip();
}

/* Spins until it is told to stop, or for 2^34 cycles if the test has failed. */
static const char hold_x_on_a_side_stream[] =
    "hold = gpu.kernel([[__global__ void hold(int *items, volatile int *stop) {\n"
    "  for (long long start = clock64(); !*stop && clock64() - start < 1LL << 34;) {}\n"
    "  items[999] = 77; }]], {name = 'hold'})\n"
    "stop, side = gpu.buffer('i32', 1, {memory = 'pinned'}), gpu.stream()\n"
    "hold:launch({grid = 1, block = 1, stream = side}, x, stop)";

static void a_side_stream_puts_the_release_off(void **state) {
  Fixture *f = *state;
  skip_without_gpu(f->L);
  lend(f, read_at_release);
  RUN(f->L, hold_x_on_a_side_stream);
  fails(f->L, end_loan(f->L), "side stream");
  RUN(f->L, "x:free(); x = nil; collectgarbage(); collectgarbage()");
  assert_int_equal(f->releases, 0);
  RUN(f->L, "stop[0] = 1; side:sync(); collectgarbage(); collectgarbage()");
  assert_int_equal(f->releases, 1);
  assert_int_equal(f->last_item_at_release, 77);
}

static int ask_for_the_stream(lua_State *L) {
  void *stream = NULL;
  return gpush_get_device(L, NULL, &stream) == LUA_OK ? 0 : lua_error(L);
}

static void work_that_asks_for_the_stream_is_timed_on_the_gpu(void **state) {
  lua_State *L = ((Fixture *)*state)->L;
  skip_without_gpu(L);
  lua_register(L, "work", ask_for_the_stream);
  RUN(L, "local mode = gpu.timeit(function() work() end, {timeout = 0.05}).mode "
         "assert(mode ~= 'wall', mode)");
}

int main(void) {
  const struct CMUnitTest cases[] = {
      CASE(the_versions_agree),
      CASE(the_device_is_the_one_that_lua_sees),
      CASE(a_missing_device_is_a_status),
      CASE(lua_reads_and_writes_the_hosts_memory),
      CASE(a_buffer_is_described),
      CASE(what_is_no_live_buffer_is_refused),
      CASE(a_bad_loan_is_refused_and_not_released),
      CASE(ending_a_loan_ends_all_that_was_made_of_it),
      CASE(only_a_loan_can_be_ended),
      CASE(freeing_releases),
      CASE(collection_releases_when_the_last_view_is_gone),
      CASE(closing_releases),
      CASE(a_loan_made_while_closing_is_released),
      CASE(a_fault_comes_from_sync_and_outlasts_the_loan),
      CASE(a_bare_state_gets_the_module),
      CASE(no_memory_at_any_step_is_a_status),
      CASE(no_memory_during_a_translation_leaks_nothing),
      CASE(an_interrupted_loan_is_not_released),
      CASE(the_hosts_globals_are_not_kept_alive),
      CASE(a_side_stream_puts_the_release_off),
      CASE(work_that_asks_for_the_stream_is_timed_on_the_gpu),
  };
  /* A GPU's context would otherwise be made anew for each case, which takes a second. */
  lua_State *keeper = host_open();
  int failed = host_run(keeper, "gpu.device()") ? cmocka_run_group_tests(cases, NULL, NULL) : 1;
  lua_close(keeper);
  return failed;
}
