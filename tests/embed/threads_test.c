/* Several Lua states, on several threads at once. */
#include "tests/embed/host.h"

#include <dirent.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

enum { THREADS = 4 };

typedef struct Worker {
  pthread_t thread;
  pthread_barrier_t *start;
  const char *code; /* Finds the worker's number, from 1, in the global `id`. */
  lua_State *L;     /* If NULL, the worker opens and closes its own. */
  int id;
  bool passed;
} Worker;

static void *work(void *argument) {
  Worker *worker = argument;
  pthread_barrier_wait(worker->start);
  lua_State *L = worker->L ? worker->L : host_open();
  lua_pushinteger(L, worker->id);
  lua_setglobal(L, "id");
  worker->passed = host_run(L, worker->code);
  if (!worker->L) lua_close(L);
  return NULL;
}

static void run_side_by_side(const char *code, lua_State **states) {
  Worker workers[THREADS];
  pthread_barrier_t start;
  pthread_barrier_init(&start, NULL, THREADS);
  for (int i = 0; i < THREADS; i++) {
    workers[i] =
        (Worker){.start = &start, .code = code, .L = states ? states[i] : NULL, .id = i + 1};
    assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(workers[i].thread, NULL);
  pthread_barrier_destroy(&start);
  for (int i = 0; i < THREADS; i++) assert_true(workers[i].passed);
}

/* First, so that the threads also race to load the driver and the compiler. */
static void all_compile_the_same_kernels(void **state) {
  (void)state;
  run_side_by_side("gpu.clear_all_caches()\n"
                   "local x = gpu.sequence(gpu.buffer('i32', 50000))\n"
                   "for limit = id, 50000, 997 do\n"
                   "  assert(#x:select(function(v) return v < limit end) == limit)\n"
                   "end\n"
                   "assert(gpu.cache_stats().compiles >= 2)",
                   NULL);
}

static void each_compiles_its_own(void **state) {
  (void)state;
  run_side_by_side("gpu.clear_all_caches()\n"
                   "local scaled = gpu.counting():take(1000):transform('x * ' .. id)\n"
                   "for _ = 1, 50 do assert(scaled:reduce() == 499500 * id) end",
                   NULL);
}

static void faults_and_memory_belong_to_one_state(void **state) {
  (void)state;
  run_side_by_side("local x, divisor = gpu.buffer('i64', id), id % 2\n"
                   "local quotients = x:transform(function(v) return v // divisor end)\n"
                   "for _ = 1, 50 do\n"
                   "  gpu.copy(quotients, x)\n"
                   "  assert(pcall(gpu.sync) == (divisor == 1))\n"
                   "  assert(gpu.memory().used == 8 * id)\n"
                   "end",
                   NULL);
}

static void a_state_moves_between_threads(void **state) {
  (void)state;
  lua_State *states[THREADS];
  for (int i = 0; i < THREADS; i++) {
    states[i] = host_open();
    assert_true(host_run(states[i], "x = gpu.buffer('i32', 1000)"));
  }
  run_side_by_side("gpu.sequence(x, id)", states);
  for (int i = 0; i < THREADS; i++) {
    assert_true(host_run(states[i], "assert(x[999] == id + 999)"));
    lua_close(states[i]);
  }
}

/* On the host, since timers that share a GPU wait for each other. All save to one file. */
static void sweeps_run_and_save(void **state) {
  (void)state;
  lua_State *states[THREADS], *L = host_open();
  assert_true(host_run(L, "path = os.tmpname(); return path .. '.json'"));
  for (int i = 0; i < THREADS; i++) {
    states[i] = host_open();
    lua_pushstring(states[i], lua_tostring(L, -1));
    lua_setglobal(states[i], "path");
  }
  run_side_by_side("gpu.configure {backend = 'host', quiet = true, timeout = 0.01}\n"
                   "local results = gpu.bench {name = 'fill', axes = {{N = {id, 100}}},\n"
                   "  setup = function(p)\n"
                   "    local x = gpu.buffer('i32', p.N)\n"
                   "    return function() gpu.sequence(x) end\n"
                   "  end}\n"
                   "assert(results.rows[1].params.N == id and results.rows[1].time.median > 0)\n"
                   "for _ = 1, 5 do results:save(path); assert(#gpu.results(path).rows == 2) end",
                   states);
  for (int i = 0; i < THREADS; i++) lua_close(states[i]);
  assert_true(host_run(L, "assert(os.remove(path .. '.json')); os.remove(path)"));
  lua_close(L);
}

static int count_open_files(void) {
  DIR *listing = opendir("/proc/self/fd");
  int count = 0;
  while (listing && readdir(listing)) count++;
  if (listing) closedir(listing);
  return count;
}

/* The sanitized build checks the heap. This counts on the host, since a GPU's driver opens files
 * of its own. Those may be closed late, so there may be fewer than before. */
static void closing_leaves_no_file_open(void **state) {
  (void)state;
  int before = count_open_files();
  run_side_by_side("gpu.configure {backend = 'host'}; gpu.clear_all_caches()\n"
                   "kept = gpu.counting():take(9):select('x > 4')",
                   NULL);
  assert_true(before > 0);
  assert_true(count_open_files() <= before);
}

int main(void) {
  const struct CMUnitTest cases[] = {
      cmocka_unit_test(all_compile_the_same_kernels),
      cmocka_unit_test(each_compiles_its_own),
      cmocka_unit_test(faults_and_memory_belong_to_one_state),
      cmocka_unit_test(a_state_moves_between_threads),
      cmocka_unit_test(sweeps_run_and_save),
      cmocka_unit_test(closing_leaves_no_file_open),
  };
  return cmocka_run_group_tests(cases, NULL, NULL);
}
