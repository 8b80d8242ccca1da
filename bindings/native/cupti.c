/* CUPTI's trace and counters, as the embedded Lua sees them: its module "cupti". Where CUPTI cannot
 * do something, a function gives nil and the reason. */
#include "bindings/core/api.h"
#include "bindings/core/fields.h"
#include "bindings/core/instance.h"
#include "bindings/core/objects.h"
#include "bindings/native/reason.h"
#include "kernels/backend/occupancy.h"
#include "kernels/support/demangle.h"
#include "kernels/timing/counters.h"
#include "kernels/timing/cupti_library.h"
#include "kernels/timing/trace.h"

#include <stdlib.h>

static const char *const kinds[] = {[TRACED_KERNEL] = "kernel",
                                    [TRACED_MEMSET] = "memset",
                                    [TRACED_COPY] = "copy",
                                    [TRACED_UPLOAD] = "upload",
                                    [TRACED_DOWNLOAD] = "download"};

static Error *find_gpu(lua_State *L, Device **device) {
  *device = instance_engine(L)->device;
  return (*device)->info.is_gpu ? NULL : error_new("the host back end has none; they need a GPU");
}

static void set_dimensions(lua_State *L, const char *name, const int sizes[3]) {
  lua_createtable(L, 3, 0);
  for (int i = 0; i < 3; i++) {
    lua_pushinteger(L, sizes[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setfield(L, -2, name);
}

static void set_kernel_fields(lua_State *L, const DeviceInfo *info, const TracedWork *kernel) {
  const int *threads = kernel->grid.threads;
  set_string(L, "symbol", kernel->name ? kernel->name : "?");
  set_dimensions(L, "grid", kernel->grid.blocks);
  set_dimensions(L, "block", threads);
  set_integer(L, "registers", kernel->registers);
  set_integer(L, "shared", kernel->grid.shared_bytes);
  set_boolean(L, "is_in_graph", kernel->is_in_graph);
  BlockResources block = {.registers = kernel->registers,
                          .threads = threads[0] * threads[1] * threads[2],
                          .shared_bytes = kernel->grid.shared_bytes};
  Occupancy occupancy;
  Error *unknown = occupancy_of(info, block, &occupancy);
  error_free(unknown);
  if (unknown) return;
  set_integer(L, "resident_blocks", occupancy.blocks);
  set_number(L, "max_occupancy", occupancy.share);
  set_string(L, "limit", occupancy_limit_name(occupancy.limit));
}

typedef struct Records {
  lua_State *L;
  const DeviceInfo *info;
  const TracedWork *work;
  int64_t count;
  int status;
} Records;

static int push_records(lua_State *L) {
  const Records *records = lua_touserdata(L, 1);
  lua_createtable(L, (int)records->count, 0);
  for (int64_t i = 0; i < records->count; i++) {
    const TracedWork *work = &records->work[i];
    lua_newtable(L);
    set_string(L, "kind", kinds[work->kind]);
    set_integer(L, "began", (int64_t)work->start);
    set_integer(L, "ended", (int64_t)work->end);
    set_integer(L, "stream", work->stream);
    set_integer(L, "call", work->call);
    if (work->kind == TRACED_KERNEL)
      set_kernel_fields(L, records->info, work);
    else
      set_integer(L, "bytes", work->bytes);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

/* Pushes the records in protected mode, since an error would leave trace_end half done. */
static void visit_records(void *context, const TracedWork *work, int64_t count) {
  Records *records = context;
  if (records->status != LUA_OK) return;
  records->work = work;
  records->count = count;
  lua_pushcfunction(records->L, push_records);
  lua_pushlightuserdata(records->L, records);
  records->status = lua_pcall(records->L, 1, 1, 0);
}

/* trace(run, is_serial): gives a record of each launch that `run` makes, in no order. `run` must
 * wait for its launches. */
static int trace(lua_State *L) {
  Device *device = NULL;
  TraceMode mode = lua_toboolean(L, 2) ? TRACE_SERIAL : TRACE_CONCURRENT;
  lua_settop(L, 1);
  TRY_OR_GIVE_REASON(L, find_gpu(L, &device));
  TRY_OR_GIVE_REASON(L, trace_begin(mode));
  Records records = {.L = L, .info = &device->info, .status = lua_pcall(L, 0, 0, 0)};
  trace_end(visit_records, &records);
  return records.status == LUA_OK ? 1 : lua_error(L);
}

static int close_counting(lua_State *L) {
  counting_close(lua_touserdata(L, 1));
  return 0;
}

/* The first two arguments are the chip and the list of names. */
static Counting *push_counting(lua_State *L) {
  size_t count = lua_rawlen(L, 2);
  const char *chip = luaL_checkstring(L, 1);
  const char **names = push_string_array(L, 2);
  Counting *counting = push_owner(L, sizeof *counting, close_counting);
  lua_toclose(L, -1);
  counting->set = (CounterSet){.chip = chip, .names = names, .count = count};
  return counting;
}

static int push_values(lua_State *L, const Counting *counting) {
  size_t kernels = 0;
  TRY_OR_GIVE_REASON(L, counting_kernels(counting, &kernels));
  double *values = lua_newuserdatauv(L, counting->set.count * sizeof *values, 0);
  lua_newtable(L);
  for (size_t kernel = 0; kernel < kernels; kernel++) {
    TRY_OR_GIVE_REASON(L, counting_values(counting, kernel, values));
    lua_newtable(L);
    for (size_t i = 0; i < counting->set.count; i++)
      set_number(L, counting->set.names[i], values[i]);
    lua_rawseti(L, -2, (lua_Integer)kernel + 1);
  }
  return 1;
}

static void call_argument(lua_State *L, int index) {
  lua_pushvalue(L, index);
  lua_call(L, 0, 0);
}

/* count(chip, names, max_kernels, prepare, run): calls `prepare` and `run` for each pass, and gives
 * a table of values by name for each kernel of `run`. Both must wait for their launches. */
static int count(lua_State *L) {
  Device *device = NULL;
  TRY_OR_GIVE_REASON(L, find_gpu(L, &device));
  Counting *counting = push_counting(L);
  counting->max_kernels = (size_t)check_count(L, 3, "max_kernels");
  TRY_OR_GIVE_REASON(L, counting_open(counting, device));
  for (bool was_last = false; !was_last;) {
    call_argument(L, 4);
    TRY_OR_GIVE_REASON(L, counting_begin_pass(counting));
    call_argument(L, 5);
    TRY_OR_GIVE_REASON(L, counting_end_pass(counting, &was_last));
  }
  return push_values(L, counting);
}

/* passes(chip, names): how many runs it takes to collect these counters. */
static int passes(lua_State *L) {
  CounterSet *set = &push_counting(L)->set;
  TRY_OR_GIVE_REASON(L, counter_set_open(set));
  lua_pushinteger(L, set->passes);
  return 1;
}

/* names(chip, base): a list of the base's suffixes, or with no base of the chip's bases. */
static int names(lua_State *L) {
  const char *chip = luaL_checkstring(L, 1), *base = luaL_optstring(L, 2, NULL);
  Text *list = push_text(L);
  lua_toclose(L, -1);
  TRY_OR_GIVE_REASON(L, counter_names(chip, base, list));
  lua_newtable(L);
  lua_Integer length = 0;
  FOR_EACH_STRING(name, list) {
    lua_pushstring(L, name);
    lua_rawseti(L, -2, ++length);
  }
  return 1;
}

static int chip(lua_State *L) {
  Device *device = NULL;
  const char *name = NULL;
  TRY_OR_GIVE_REASON(L, find_gpu(L, &device));
  TRY_OR_GIVE_REASON(L, counters_chip(device, &name));
  lua_pushstring(L, name);
  return 1;
}

/* wait_for_all(seconds): waits at most that long for every stream, even one that gpush has never
 * heard of. Gives whether the whole device is idle. */
static int wait_for_all(lua_State *L) {
  Device *device = instance_engine(L)->device;
  double limit = check_number(L, 1, "seconds"), waited = 0;
  lua_pushboolean(L, !device->info.is_gpu || device->backend->wait_for_all(device, limit, &waited));
  return 1;
}

/* detach(): the whole device must be idle. */
static int detach(lua_State *L) {
  if (instance_engine(L)->device->info.is_gpu) cupti_detach();
  return 0;
}

/* demangle(symbol): gives a plain name back as it is. */
static int demangle_symbol(lua_State *L) {
  const char *symbol = luaL_checkstring(L, 1);
  char *name = demangle(symbol);
  lua_pushstring(L, name ? name : symbol);
  free(name);
  return 1;
}

int open_cupti(lua_State *L) {
  static const luaL_Reg functions[] = {{"trace", trace},   {"count", count},
                                       {"passes", passes}, {"names", names},
                                       {"chip", chip},     {"wait_for_all", wait_for_all},
                                       {"detach", detach}, {"demangle", demangle_symbol},
                                       {NULL, NULL}};
  push_module(L, functions, "inspect");
  return 1;
}
