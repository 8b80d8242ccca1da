/* The timer and the statistics, as the embedded Lua sees them: its module "timer". */
#include "bindings/core/api.h"
#include "bindings/core/closing.h"
#include "bindings/core/fields.h"
#include "bindings/core/instance.h"
#include "bindings/core/objects.h"
#include "kernels/backend/stream.h"
#include "kernels/support/clock.h"
#include "kernels/timing/profiler.h"
#include "kernels/timing/sampler.h"
#include "kernels/timing/statistics.h"
#include "kernels/timing/stray_work.h"

static const char *const modes[] = {
    [MODE_GATED] = "gated", [MODE_SYNC] = "sync", [MODE_WALL] = "wall", NULL};
static const char *const flushes[] = {
    [FLUSH_READ] = "read", [FLUSH_WRITE] = "write", [FLUSH_NONE] = "none", NULL};
static const char *const work_kinds[] = {[WORK_IDLE] = "idle",
                                         [WORK_QUEUED] = "queued",
                                         [WORK_WAITED] = "waited",
                                         [WORK_LOADED] = "loaded"};
static const char *const verdicts[] = {[VERDICT_UNSURE] = "UNSURE",
                                       [VERDICT_SAME] = "SAME",
                                       [VERDICT_FAST] = "FAST",
                                       [VERDICT_SLOW] = "SLOW"};

static const char timer_key = 0;

typedef struct Timer {
  Sampler sampler;
  bool busy; /* Some work is running. */
  bool closed;
} Timer;

static int close_timer(lua_State *L) {
  Timer *timer = lua_touserdata(L, 1);
  sampler_close(&timer->sampler);
  timer->closed = true;
  return 0;
}

/* The timer is newer than the instance, so Lua finalizes it while the device is still open. */
static void create_timer(lua_State *L, Engine *engine) {
  Timer *timer = push_owner(L, sizeof *timer, close_timer);
  timer->sampler.engine = engine;
  closing_watch(L);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &timer_key);
}

static Timer *timer_of(lua_State *L) {
  Engine *engine = instance_engine(L);
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &timer_key) == LUA_TNIL) create_timer(L, engine);
  lua_rawgetp(L, LUA_REGISTRYINDEX, &timer_key);
  Timer *timer = lua_touserdata(L, -1);
  lua_pop(L, 2);
  if (timer->closed) raise_error(L, "the timer has been closed along with its Lua state");
  return timer;
}

void preload_timer(lua_State *L) {
  Sampler *sampler = &timer_of(L)->sampler;
  RETRY_AFTER_GC(L, timer_kernels_prepare(&sampler->kernels, sampler->engine, FLUSH_NONE));
}

static Timer *idle_timer(lua_State *L) {
  Timer *timer = timer_of(L);
  if (timer->busy) raise_error(L, "work that is being timed cannot time other work");
  return timer;
}

/* Calls the work, which is the first argument. On failure the error is left on the stack, for the
 * caller to raise once it has cleaned up. */
static bool run_work(lua_State *L, Timer *timer, int result_count) {
  lua_pushvalue(L, 1);
  timer->busy = true;
  int status = lua_pcall(L, 0, result_count, 0);
  timer->busy = false;
  return status == LUA_OK;
}

static void push_traffic(lua_State *L, const Engine *engine, Activity before) {
  Traffic traffic = engine->traffic;
  Activity now = engine->device->activity;
  lua_newtable(L);
  set_integer(L, "elements", traffic.elements);
  set_integer(L, "bytes", traffic.bytes);
  set_boolean(L, "overwrites_input", traffic.overwrites_input);
  set_integer(L, "written_bytes", traffic.written_bytes);
  set_string(L, "work_kind", work_kinds[work_kind_since(engine->device, before)]);
  set_boolean(L, "has_queued", now.queued != before.queued);
  set_boolean(L, "is_foreign", now.foreign != before.foreign);
  set_boolean(L, "has_users_code",
              now.foreign != before.foreign || now.user_launches != before.user_launches);
}

/* observe(work): runs the work untimed, and waits. Gives its traffic and kind, and then its
 * results. */
static int observe(lua_State *L) {
  lua_settop(L, 1);
  Timer *timer = idle_timer(L);
  Engine *engine = timer->sampler.engine;
  Activity before = engine->device->activity;
  engine->traffic = (Traffic){.counting = true};
  bool ran = run_work(L, timer, LUA_MULTRET);
  engine->traffic.counting = false;
  if (!ran) return lua_error(L);
  luaL_checkstack(L, LUA_MINSTACK, "too many results");
  push_traffic(L, engine, before);
  lua_replace(L, 1);
  instance_wait(L);
  return lua_gettop(L);
}

/* sample(work, mode, flush): gives the seconds, the kind of the work, the SM clock's rate if
 * known, and whether the work may have used other streams. */
static int sample(lua_State *L) {
  Mode mode = check_choice(L, 2, "mode", modes);
  Flush flush = check_choice(L, 3, "flush", flushes);
  Timer *timer = idle_timer(L);
  RETRY_AFTER_GC(L, sampler_begin(&timer->sampler, mode, flush));
  if (!run_work(L, timer, 0)) {
    sampler_abandon(&timer->sampler);
    return lua_error(L);
  }
  Sample taken;
  raise_on_error(L, sampler_end(&timer->sampler, &taken));
  if (mode != MODE_WALL) instance_raise_fault(L);
  lua_pushnumber(L, taken.seconds);
  lua_pushstring(L, work_kinds[taken.work_kind]);
  if (taken.hertz == 0)
    lua_pushnil(L);
  else
    lua_pushnumber(L, taken.hertz);
  lua_pushboolean(L, taken.is_foreign);
  return 4;
}

/* evict(flush, leaves_pinned): evicts L2, and waits. */
static int evict(lua_State *L) {
  Flush flush = check_choice(L, 1, "flush", flushes);
  Sampler *sampler = &idle_timer(L)->sampler;
  RETRY_AFTER_GC(L, timer_kernels_prepare(&sampler->kernels, sampler->engine, flush));
  raise_on_error(L, lua_toboolean(L, 2) ? timer_kernels_evict_unpinned(&sampler->kernels, flush)
                                        : timer_kernels_evict_l2(&sampler->kernels, flush));
  instance_wait(L);
  return 0;
}

static int mark_search(lua_State *L) {
  raise_on_error(L, stray_search_mark(&idle_timer(L)->sampler));
  return 0;
}

/* find_stray_work(action): calls the action within a search (kernels/timing/stray_work.h), and
 * gives a StrayWork's fields. The action takes the samples, and calls mark_search between them. */
static int find_stray_work(lua_State *L) {
  Sampler *sampler = &idle_timer(L)->sampler;
  lua_settop(L, 1);
  if (sampler->tail) raise_error(L, "work that is being timed cannot time other work");
  StrayWork stray;
  RETRY_AFTER_GC(L, stray_search_begin(sampler, &stray));
  int status = lua_pcall(L, 0, 0, 0);
  stray_search_end(sampler, &stray);
  if (status != LUA_OK) return lua_error(L);
  lua_newtable(L);
  set_boolean(L, "was_traced", stray.was_traced);
  set_boolean(L, "has_work", stray.has_work);
  set_boolean(L, "is_early", stray.is_early);
  set_boolean(L, "is_late", stray.is_late);
  return 1;
}

/* settle(seconds): waits at most that long for other streams, and gives whether they are idle. */
static int settle(lua_State *L) {
  lua_pushboolean(L, streams_settle(instance_engine(L)->device, check_number(L, 1, "seconds")));
  return 1;
}

static int pause_for(lua_State *L) {
  clock_pause(check_number(L, 1, "seconds"));
  return 0;
}

static int begin_range(lua_State *L) {
  profiler_begin_range(luaL_checkstring(L, 1));
  return 0;
}

static int end_range(lua_State *L) {
  (void)L;
  profiler_end_range();
  return 0;
}

static int now(lua_State *L) {
  lua_pushnumber(L, clock_seconds());
  return 1;
}

static Summary summarize_list(lua_State *L, int index) {
  luaL_checktype(L, index, LUA_TTABLE);
  int64_t count = (int64_t)lua_rawlen(L, index);
  if (count == 0) raise_error(L, "there are no samples");
  double *samples = lua_newuserdatauv(L, 2 * (size_t)count * sizeof *samples, 0);
  for (int64_t i = 0; i < count; i++) {
    lua_rawgeti(L, index, i + 1);
    samples[i] = check_number(L, -1, "each sample");
    lua_pop(L, 1);
  }
  return statistics_summarize(samples, count, samples + count);
}

static int summarize(lua_State *L) {
  Summary summary = summarize_list(L, 1);
  lua_newtable(L);
  set_number(L, "median", summary.median.value);
  set_number(L, "ci", summary.ci);
  set_number(L, "mean", summary.mean);
  set_number(L, "stdev", summary.stdev);
  set_number(L, "min", summary.min);
  set_number(L, "q1", summary.q1);
  set_number(L, "q3", summary.q3);
  set_number(L, "max", summary.max);
  return 1;
}

/* sampling_ci(samples): gives the part of their `ci` that more samples can shrink, and their
 * median. */
static int sampling_ci(lua_State *L) {
  Summary summary = summarize_list(L, 1);
  lua_pushnumber(L, summary.sampling_ci);
  lua_pushnumber(L, summary.median.value);
  return 2;
}

/* compare(baseline's samples, variant's samples, threshold, whether they are a GPU's times): gives
 * speed-up, low, high, verdict, and whether a narrower interval could give a clearer verdict. */
static int compare(lua_State *L) {
  double threshold = check_number(L, 3, "threshold");
  bool on_gpu = lua_toboolean(L, 4);
  Estimate baseline = summarize_list(L, 1).median, variant = summarize_list(L, 2).median;
  Estimate speedup = statistics_speedup(baseline, variant);
  double shorter = speedup.value > 1 ? variant.value : baseline.value;
  Verdict verdict = on_gpu ? statistics_gpu_verdict(speedup, threshold, shorter)
                           : statistics_verdict(speedup, threshold);
  lua_pushnumber(L, speedup.value);
  lua_pushnumber(L, speedup.low);
  lua_pushnumber(L, speedup.high);
  lua_pushstring(L, verdicts[verdict]);
  lua_pushboolean(L,
                  statistics_verdict(speedup, threshold) == VERDICT_UNSURE ||
                      (verdict == VERDICT_UNSURE && !statistics_is_within_bias(speedup, shorter)));
  return 5;
}

int open_timer(lua_State *L) {
  static const luaL_Reg functions[] = {{"observe", observe},
                                       {"sample", sample},
                                       {"evict", evict},
                                       {"find_stray_work", find_stray_work},
                                       {"mark_search", mark_search},
                                       {"settle", settle},
                                       {"now", now},
                                       {"summarize", summarize},
                                       {"compare", compare},
                                       {"sampling_ci", sampling_ci},
                                       {"pause", pause_for},
                                       {"begin_range", begin_range},
                                       {"end_range", end_range},
                                       {NULL, NULL}};
  push_module(L, functions, "timing");
  return 1;
}
