#include "bindings/calls/call.h"

#include "bindings/calls/closure.h"
#include "bindings/core/extra_run.h"
#include "bindings/core/host_limits.h"
#include "bindings/core/objects.h"
#include "bindings/handles/buffer.h"
#include "bindings/handles/handle_arguments.h"
#include "bindings/handles/item.h"
#include "bindings/handles/watch.h"
#include "kernels/algorithms/copy/copy.h"
#include "kernels/jit/cccl.h"
#include "kernels/runtime/checks.h"
#include "kernels/runtime/runner.h"

#include <assert.h>
#include <string.h>

/* Trying a translation of a function builds the iterators that it captures, which tries the
 * translations of their functions in turn. This bounds the time that such nesting can take. */
enum { MAX_NODES_VISITED = 1 << 18 };

/* Resolved paths are kept in a table, which keeps them alive and saves a repeated call the lookup
 * in the file system. */
static const char *resolve_cccl(lua_State *L, const char *folder) {
  static const char folders_key = 0;
  push_private_table(L, &folders_key);
  if (lua_getfield(L, -1, folder) == LUA_TSTRING) return lua_tostring(L, -1);
  Path resolved;
  raise_on_error(L, cccl_resolve(folder, &resolved));
  const char *kept = lua_pushstring(L, resolved.text);
  lua_setfield(L, -3, folder);
  return kept;
}

/* Reads the option `impl`. For "cub@DIR", also sets `folder`. */
static bool wants_cub(lua_State *L, int options, const char **folder) {
  static const char prefix[] = "cub@";
  int index = options ? push_option(L, options, "impl") : 0;
  if (!index) return false;
  const char *impl = check_string(L, index, "impl");
  if (text_starts_with(impl, prefix)) *folder = impl + strlen(prefix);
  return *folder || check_choice(L, index, "impl", (const char *[]){"gpush", "cub", NULL}) == 1;
}

void call_begin(Call *call, lua_State *L, int options) {
  check_c_stack(L);
  int top = lua_gettop(L);
  const char *folder = NULL;
  bool use_cub = wants_cub(L, options, &folder);
  bool check_bounds = options ? boolean_option(L, options, "check_bounds", !use_cub) : true;
  Engine *engine = instance_engine(L);
  if (use_cub && !engine->device->info.is_gpu)
    raise_on_error(L, error_of_kind(ERROR_UNSUPPORTED,
                                    "impl = \"cub\" needs a GPU, and this is the host back end"));
  const char *cccl = folder ? resolve_cccl(L, folder) : NULL;
  lua_settop(L, top);
  call->L = L;
  call->job =
      (Job){engine, use_cub ? TARGET_CUB : own_target(engine), cccl, .check_bounds = check_bounds};
  call->function_depth = 0;
  call->nodes_visited = 0;
  call->writes_new = false;
  call->used = (CallUsage){0};
}

static int reserve(const Call *call, int *used, int count, int limit) {
  if (*used + count > limit)
    raise_error(call->L,
                "one call can involve at most %d iterators and %d captured values; collect() a "
                "part of them first",
                CALL_MAX_NODES, PROGRAM_MAX_WORDS);
  *used += count;
  return *used - count;
}

const Iterator **call_links(Call *call, int count) {
  return call->links + reserve(call, &call->used.links, count, CALL_MAX_NODES);
}

Word *call_values(Call *call, int count) {
  return call->values + reserve(call, &call->used.values, count, PROGRAM_MAX_WORDS);
}

const Closure *call_keep_closure(Call *call, Closure closure) {
  Closure *kept = call->closures + reserve(call, &call->used.closures, 1, CALL_MAX_NODES);
  *kept = closure;
  return kept;
}

static Iterator *add_node(Call *call, Handle *handle, Iterator node) {
  if (++call->nodes_visited > MAX_NODES_VISITED)
    raise_error(call->L, "functions and the iterators that they read are nested in too many ways; "
                         "collect() a part of them first");
  int slot = reserve(call, &call->used.nodes, 1, CALL_MAX_NODES);
  call->handles[slot] = handle;
  call->nodes[slot] = node;
  return &call->nodes[slot];
}

/* The node for a handle, with its parts still to be filled in. */
static Iterator *start_node(Call *call, int index, const Iterator ***parts) {
  Handle *handle = lua_touserdata(call->L, index);
  luaL_checkstack(call->L, LUA_MINSTACK + handle->part_count, NULL);
  handle_check_live(call->L, handle);
  int64_t length = handle_max_length(call->L, handle);
  *parts = call_links(call, handle->part_count);
  if (handle->kind == ITERATOR_BUFFER)
    return add_node(call, handle, iterator_buffer(handle->type, handle->words[0].pointer, length));
  Iterator node = {handle->kind, handle->type, length, .part_count = handle->part_count,
                   .parts = *parts};
  memcpy(node.words, handle->words, sizeof node.words);
  return add_node(call, handle, node);
}

static int push_part(const Call *call, int index, int part) {
  luaL_checkstack(call->L, 1, NULL);
  lua_getiuservalue(call->L, index, part + 1);
  return lua_gettop(call->L);
}

static Type zipped_type(lua_State *L, const Iterator *zip) {
  Type type = {0};
  for (int i = 0; i < zip->part_count; i++)
    raise_on_error(L, type_append(&type, zip->parts[i]->type));
  return type;
}

static void finish_node(lua_State *L, Iterator *node) {
  if (node->kind == ITERATOR_ZIP) node->type = zipped_type(L, node);
  if (node->type.count == 0 && node->part_count > 0) node->type = node->parts[0]->type;
  if (node->kind != ITERATOR_PERMUTATION) return;
  assert(node->part_count == 2);
  raise_on_error(L, check_scalars(node->parts[1], "a permutation's indices", false));
}

static void bind_function(Call *call, int index, Iterator *node, Signature signature) {
  node->closure = closure_bind(call, push_part(call, index, node->part_count), signature);
}

static void type_transform(Call *call, int index, Iterator *node) {
  assert(node->part_count == 1);
  bind_function(call, index, node, signature_over(node->parts[0]));
  Type result = node->closure->function->result;
  if (node->type.count == 0) node->type = result;
  if (!type_converts(node->type, result))
    raise_error(call->L, "a transform to %s needs %d results from its function, got %d",
                type_name(node->type).text, node->type.count, result.count);
}

const Iterator *call_input(Call *call, int index) {
  index = lua_absindex(call->L, index);
  const Iterator **parts = NULL;
  Iterator *node = start_node(call, index, &parts);
  for (int i = 0; i < node->part_count; i++) parts[i] = call_input(call, push_part(call, index, i));
  if (node->kind == ITERATOR_TRANSFORM) type_transform(call, index, node);
  finish_node(call->L, node);
  return node;
}

/* How many fields an output takes, or 0 if it takes whatever is written. */
static int fields_taken(Call *call, int index) {
  const Handle *handle = lua_touserdata(call->L, index);
  if (handle->kind == ITERATOR_BUFFER) return handle->type.count;
  if (handle->kind == ITERATOR_DISCARD || handle->kind == ITERATOR_TRANSFORM_OUTPUT) return 0;
  if (handle->kind != ITERATOR_ZIP) return fields_taken(call, push_part(call, index, 0));
  int total = 0;
  bool open = false;
  for (int i = 0; i < handle->part_count; i++) {
    int fields = fields_taken(call, push_part(call, index, i));
    open |= fields == 0;
    total += fields;
  }
  return open ? 0 : total;
}

/* Divides the written fields among a zip's parts. A part that takes whatever is written, such as a
 * discard, gets one field. The last such part also gets all that are left over. */
static void bind_zipped_outputs(Call *call, int index, const Iterator **parts, int count,
                                Type written) {
  int fields[HANDLE_MAX_NODES], left = written.count, last_open = -1;
  for (int i = 0; i < count; i++) {
    fields[i] = fields_taken(call, push_part(call, index, i));
    if (fields[i] == 0) fields[last_open = i] = 1;
    left -= fields[i];
  }
  if (left < 0 || (left > 0 && last_open < 0))
    raise_error(call->L, "items of type %s cannot be stored in a zip of %d fields",
                type_name(written).text, written.count - left);
  if (last_open >= 0) fields[last_open] += left;
  for (int i = 0, first = 0; i < count; first += fields[i++])
    parts[i] = call_output(call, push_part(call, index, i), type_part(written, first, fields[i]));
}

static void note_output(Call *call, Handle *handle) {
  handle->was_output = true;
  if (handle->kind != ITERATOR_BUFFER) return;
  uint64_t serial = buffer_own_serial((const Buffer *)handle);
  extra_run_skips_write(call->L, serial);
  call->writes_new |= serial > instance_of(call->L)->extra_run.last_old_serial;
}

const Iterator *call_output(Call *call, int index, Type written) {
  index = lua_absindex(call->L, index);
  const Iterator **parts = NULL;
  Iterator *node = start_node(call, index, &parts);
  note_output(call, lua_touserdata(call->L, index));
  if (node->kind == ITERATOR_DISCARD || node->kind == ITERATOR_TRANSFORM_OUTPUT)
    node->type = written;
  if (node->kind == ITERATOR_TRANSFORM_OUTPUT) {
    bind_function(call, index, node, (Signature){1, {written}, 0});
    written = node->closure->function->result;
  }
  if (node->kind == ITERATOR_ZIP)
    bind_zipped_outputs(call, index, parts, node->part_count, written);
  else if (node->part_count > 0)
    parts[0] = call_output(call, push_part(call, index, 0), written);
  if (node->kind == ITERATOR_PERMUTATION) parts[1] = call_input(call, push_part(call, index, 1));
  finish_node(call->L, node);
  if (node->kind == ITERATOR_TRANSFORM_OUTPUT)
    raise_on_error(call->L, check_storable(written, parts[0]));
  return node;
}

const Iterator *call_bounded_input(Call *call, int index, const char *what) {
  Handle *input = handle_check_input(call->L, index, what);
  raise_on_error(call->L, check_length(handle_bounded_length(call->L, input, what)));
  return call_input(call, index);
}

const Iterator *call_node(Call *call, Iterator node) {
  const Iterator **parts = call_links(call, node.part_count);
  for (int i = 0; i < node.part_count; i++) parts[i] = node.parts[i];
  node.parts = parts;
  return add_node(call, NULL, node);
}

const Iterator *call_slice(Call *call, const Iterator *source, int64_t first, int64_t length) {
  return call_node(call,
                   (Iterator){ITERATOR_SLICE, source->type, length, {{first}}, 1, &source, NULL});
}

const Iterator *call_prefix(Call *call, const Iterator *source, int64_t length) {
  Iterator prefix = *source;
  prefix.length = length;
  return call_node(call, prefix);
}

int call_site(Call *call) {
  luaL_checkstack(call->L, LUA_MINSTACK, NULL);
  if (call->job.site == 0) call->job.site = instance_site(call->L);
  return call->job.site;
}

Job *call_job(Call *call) {
  call_site(call);
  for (int i = 0; i < call->used.nodes; i++)
    if (call->handles[i]) handle_check_live(call->L, call->handles[i]);
  return &call->job;
}

/* A job that fails its checks is not reported. The runner makes the same checks, and refuses it. */
void call_watch(Call *call) {
  if (!instance_of(call->L)->is_watched) return;
  Job job = *call_job(call);
  Error *error = check_job(&job);
  Footprint footprint;
  footprint_begin(&footprint);
  if (!error) job_footprint(&job, &footprint);
  error_free(error);
  watch_footprint(call->L, &footprint);
}

void call_run(Call *call) {
  call_watch(call);
  RETRY_AFTER_GC(call->L, runner_run(call_job(call)));
  if (call->writes_new) instance_check_computed(call->L);
}

void call_copy(Call *call, const Iterator *in, const Iterator *out) {
  call->job = copy_job(&call->job, in, out);
  call_run(call);
}

Type call_item_type(lua_State *L, int index) {
  int top = lua_gettop(L);
  Call call;
  call_begin(&call, L, 0);
  Type type = call_input(&call, index)->type;
  lua_settop(L, top);
  return type;
}

Type call_type_to_store(lua_State *L, int value, int out) {
  const Handle *handle = lua_touserdata(L, out);
  return handle->readable ? call_item_type(L, out) : item_natural_type(L, value, "the value");
}
