/* Users' own CUDA: gpu.kernel and gpu.native. */
#include "bindings/core/api.h"
#include "bindings/core/closing.h"
#include "bindings/core/extra_run.h"
#include "bindings/core/instance.h"
#include "bindings/core/objects.h"
#include "bindings/handles/item.h"
#include "bindings/user/grid.h"
#include "bindings/user/parameters.h"
#include "bindings/user/recipe.h"
#include "bindings/user/stream.h"
#include "bindings/user/symbols.h"
#include "kernels/user/listing.h"

#define KERNEL_NAME "gpush.kernel"
#define NATIVE_NAME "gpush.native"

/* Another object's finalizer can still use a routine that has been finalized. */
static Routine *check_alive(lua_State *L, Routine *routine) {
  if (routine->recipe.name.length > 0) return routine;
  raise_error(L, "the %s has been collected",
              routine->recipe.target == TARGET_DEVICE ? KERNEL_NAME : NATIVE_NAME);
}

static Routine *check_routine(lua_State *L, const char *type) {
  Routine *routine = luaL_testudata(L, 1, type);
  if (!routine) raise_expected(L, 1, "the first argument", lua_pushfstring(L, "a %s", type));
  return check_alive(L, routine);
}

/* Loads the routine's code. That takes device memory, so garbage may have to be collected first. */
static Engine *prepare(lua_State *L, Routine *routine) {
  Engine *engine = instance_gpu_engine(L);
  RETRY_AFTER_GC(L, routine_prepare(check_alive(L, routine), engine));
  return engine;
}

/* One try at a launch. Each try checks the arguments anew, because the second follows a garbage
 * collection, whose finalizers may have freed them. */
static Error *try_launch(lua_State *L, Routine *routine, Grid grid) {
  prepare(L, routine);
  parameters_announce(L, 3, routine);
  Engine *engine = prepare(L, routine);
  Stream *side = lua_isnil(L, 2) ? NULL : stream_check(L, 2, "stream");
  RoutineArguments arguments;
  parameters_convert(L, 3, routine, &arguments);
  if (side) parameters_mark_side_stream(L, 3, routine);
  return routine_launch(routine, engine, grid, side, &arguments);
}

/* A launch that may never reach the kernel's grid.sync() is cooperative only if it can be. */
static bool chooses_cooperative(lua_State *L, Routine *routine, Grid grid) {
  if (routine->demands.grid_sync != GRID_SYNC_MAYBE || push_option(L, 2, "cooperative"))
    return grid.is_cooperative;
  Device *device = prepare(L, routine)->device;
  Error *refusal = routine_check_launch(routine, device, grid);
  error_free(refusal);
  grid.is_cooperative = false;
  if (!refusal) return true;
  raise_on_error(L, routine_check_launch(routine, device, grid));
  instance_warn(L, routine_name(routine),
                "this grid is too large to be cooperative, so %s will fault if it reaches its "
                "grid.sync(); if it does not, say cooperative = false",
                routine_name(routine));
  return false;
}

/* The stream replaces the configuration on the stack. That keeps the stream alive even if a
 * metamethod has only just made it. */
static int launch(lua_State *L) {
  Routine *routine = check_routine(L, KERNEL_NAME);
  Grid grid = grid_read(L, routine->demands.grid_sync != GRID_SYNC_NEVER);
  int top = lua_gettop(L);
  grid.is_cooperative = chooses_cooperative(L, routine, grid);
  lua_settop(L, top);
  lua_getfield(L, 2, "stream");
  lua_replace(L, 2);
  if (extra_run_skips_write(L, ANY_BUFFER)) return 0;
  RETRY_AFTER_GC(L, try_launch(L, routine, grid));
  return 0;
}

static int occupancy(lua_State *L) {
  expect_arguments(L, 2);
  Routine *routine = check_routine(L, KERNEL_NAME);
  Grid grid = grid_read_block(L);
  const DeviceInfo *info = &prepare(L, routine)->device->info;
  Occupancy found;
  raise_on_error(L, routine_occupancy(routine, info, grid, &found));
  lua_pushnumber(L, found.share);
  lua_pushstring(L, occupancy_limit_name(found.limit));
  lua_pushinteger(L, found.blocks);
  return 3;
}

static int symbol(lua_State *L) {
  expect_arguments(L, 3);
  Routine *routine = check_routine(L, KERNEL_NAME);
  const char *name = check_string(L, 2, "the name");
  Type type = check_type(L, 3, "the type");
  prepare(L, routine);
  symbol_push(L, routine, name, type);
  return 1;
}

/* The text's owner is made before the module is loaded, since a finalizer could unload it. */
static int push_code(lua_State *L, TranscriptForm form) {
  expect_arguments(L, 1);
  Routine *routine = check_routine(L, KERNEL_NAME);
  Text *code = push_text(L);
  lua_toclose(L, -1);
  device_expect_wait(prepare(L, routine)->device);
  raise_on_error(L, listing_of_kernel(&routine->recipe, routine->module, form, code));
  lua_pushlstring(L, text_string(code), code->length);
  return 1;
}

static int ptx(lua_State *L) { return push_code(L, TRANSCRIPT_PTX); }
static int sass(lua_State *L) { return push_code(L, TRANSCRIPT_SASS); }

static int kernel_field(lua_State *L) {
  static const char *const fields[] = {"registers", "shared", "local_bytes", "log",    "ptx",
                                       "sass",      "launch", "occupancy",   "symbol", NULL};
  Routine *routine = check_routine(L, KERNEL_NAME);
  const KernelFacts *facts = &routine->facts;
  const int values[] = {facts->registers, facts->shared_bytes, facts->local_bytes};
  int field = check_choice(L, 2, "field", fields);
  if (field < COUNT_OF(values))
    lua_pushinteger(L, values[field]);
  else if (field == COUNT_OF(values))
    lua_pushstring(L, text_string(&routine->recipe.log));
  else
    luaL_getmetafield(L, 1, fields[field]);
  return 1;
}

static int call_native(lua_State *L) {
  Routine *routine = check_routine(L, NATIVE_NAME);
  if (extra_run_skips_write(L, ANY_BUFFER)) {
    if (routine->signature.result.kind == GPUSH_SCALAR) instance_check_computed(L);
    return 0;
  }
  prepare(L, routine);
  parameters_announce(L, 2, routine);
  Engine *engine = prepare(L, routine);
  RoutineArguments arguments;
  Wide result = 0;
  parameters_convert(L, 2, routine, &arguments);
  raise_on_error(L, routine_call(routine, engine, &arguments, &result));
  if (routine->signature.result.kind != GPUSH_SCALAR) return 0;
  item_push(L, type_of(routine->signature.result.scalar), &result);
  return 1;
}

static Routine *test_routine(lua_State *L) {
  Routine *routine = luaL_testudata(L, 1, KERNEL_NAME);
  return routine ? routine : luaL_testudata(L, 1, NATIVE_NAME);
}

static int routine_tostring(lua_State *L) {
  const Routine *routine = test_routine(L);
  if (!routine) raise_expected(L, 1, "the value", "a kernel or a native function");
  lua_pushfstring(L, "%s %s", routine->recipe.target == TARGET_DEVICE ? "kernel" : "native",
                  parameters_push_declaration(L, routine));
  return 1;
}

static int finalize(lua_State *L) {
  Routine *routine = test_routine(L);
  if (routine) recipe_free(&routine->recipe);
  return 0;
}

typedef struct Event {
  const char *key, *name; /* The name is what errors call it. */
  lua_CFunction function;
} Event;

static void push_metatable(lua_State *L, const char *type, const Event *events) {
  if (!luaL_newmetatable(L, type)) return;
  register_functions(
      L, (const luaL_Reg[]){{"__gc", finalize}, {"__tostring", routine_tostring}, {NULL, NULL}});
  for (; events->key; events++) {
    lua_pushstring(L, events->name);
    lua_pushcclosure(L, events->function, 1);
    lua_setfield(L, -2, events->key);
  }
}

/* Builds the routine at the top of the stack, and returns it. */
static int build_routine(lua_State *L) {
  prepare(L, lua_touserdata(L, -1));
  return 1;
}

/* The arguments are checked before the back end is, so that mistakes show on a machine with no GPU
 * too. */
static int push_routine(lua_State *L, Target target, const char *type, const Event *events) {
  Routine *routine = lua_newuserdatauv(L, sizeof *routine, 0);
  *routine = (Routine){.recipe.target = target};
  push_metatable(L, type, events);
  lua_setmetatable(L, -2);
  closing_watch(L);
  recipe_read(L, &routine->recipe);
  return extra_run_call(L, build_routine);
}

static int kernel(lua_State *L) {
  static const Event events[] = {{"__index", "kernel", kernel_field},
                                 {"launch", "launch", launch},
                                 {"occupancy", "occupancy", occupancy},
                                 {"symbol", "symbol", symbol},
                                 {"ptx", "ptx", ptx},
                                 {"sass", "sass", sass},
                                 {0}};
  recipe_expect_arguments(L, TARGET_DEVICE);
  return push_routine(L, TARGET_DEVICE, KERNEL_NAME, events);
}

static int native(lua_State *L) {
  static const Event events[] = {{"__call", "native", call_native}, {0}};
  recipe_expect_arguments(L, TARGET_CUB);
  return push_routine(L, TARGET_CUB, NATIVE_NAME, events);
}

const luaL_Reg user_functions[] = {{"kernel", kernel}, {"native", native}, {NULL, NULL}};
