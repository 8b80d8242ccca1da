/* The functions of gpush.h that take a Lua state. Each has a body that raises errors as the Lua API
 * does, and runs it in protected mode: a long jump would skip a C++ host's destructors. */
#include "bindings/core/objects.h"
#include "bindings/core/version.h"
#include "bindings/data/buffers.h"
#include "bindings/embed/loan.h"
#include "bindings/embed/tensor_export.h"
#include "bindings/embed/tensor_import.h"
#include "bindings/gpush.h"
#include "bindings/handles/buffer.h"
#include "bindings/handles/handle_arguments.h"

typedef struct Request {
  const char *name;
  lua_CFunction body; /* Gets the host's value, and then this request. */
  int index;          /* The stack index of that value; 0 if there is none. */
  int results;

  void *address, *stream;
  const char *type;
  int64_t length;
  int gpu;
  DLManagedTensorVersioned *tensor;
} Request;

enum { VALUE = 1, REQUEST = 2 };

static const char type_names_key = 0;

/* Opens the module, and calls the request's body as a closure that holds its name. Making the
 * closure allocates, so this too runs in protected mode. */
static int dispatch(lua_State *L) {
  const Request *request = lua_touserdata(L, REQUEST);
  lua_pushcfunction(L, luaopen_gpush);
  lua_call(L, 0, 0);
  lua_pushstring(L, request->name);
  lua_pushcclosure(L, request->body, 1);
  lua_insert(L, 1);
  lua_call(L, 2, request->results);
  return request->results;
}

static int run(lua_State *L, Request *request) {
  int status = version_check(L);
  if (status != LUA_OK) return status;
  if (request->index != 0 && !lua_isnone(L, request->index))
    lua_pushvalue(L, request->index);
  else
    lua_pushnil(L);
  lua_pushcfunction(L, dispatch);
  lua_insert(L, -2);
  lua_pushlightuserdata(L, request);
  return lua_pcall(L, 2, request->results, 0);
}

static int get_device(lua_State *L) {
  Request *request = lua_touserdata(L, REQUEST);
  Device *device = instance_engine(L)->device;
  request->gpu = device->info.is_gpu ? device->info.index : -1;
  if (!device->info.is_gpu) return 0;
  raise_on_error(L, device->backend->enter(device, &request->stream));
  /* The host may be about to queue work of its own, so the timer must not think the device idle. */
  device->activity.queued++;
  device->activity.foreign++;
  return 0;
}

int gpush_get_device(lua_State *L, int *gpu, void **stream) {
  Request request = {.name = __func__, .body = get_device};
  int status = run(L, &request);
  if (status != LUA_OK) return status;
  if (gpu) *gpu = request.gpu;
  if (stream) *stream = request.stream;
  return LUA_OK;
}

static int push_buffer(lua_State *L) {
  const Request *request = lua_touserdata(L, REQUEST);
  lua_settop(L, 0);
  lua_pushlightuserdata(L, request->address);
  lua_pushstring(L, request->type);
  lua_pushinteger(L, request->length);
  buffer_wrap(L);
  loan_begin(L);
  return 1;
}

/* A debug hook can raise an error even as the body returns. So the loan is given `release` only
 * after the body has succeeded, and a failed call never calls `release`. */
int gpush_push_buffer(lua_State *L, void *address, const char *type, int64_t length,
                      gpush_Release release, void *context) {
  Request request = {.name = __func__,
                     .body = push_buffer,
                     .results = 1,
                     .address = address,
                     .type = type,
                     .length = length};
  int status = run(L, &request);
  if (status == LUA_OK) loan_set_release(L, release, context);
  return status;
}

/* Returns a type's name. A table keeps the string alive for as long as the Lua state lives. */
static const char *lasting_name(lua_State *L, Type type) {
  push_private_table(L, &type_names_key);
  if (lua_getfield(L, -1, type_name(type).text) == LUA_TSTRING) return lua_tostring(L, -1);
  const char *name = lua_pushstring(L, type_name(type).text);
  lua_setfield(L, -3, name);
  return name;
}

static Handle *check_buffer(lua_State *L) {
  if (luaL_testudata(L, VALUE, ITERATOR_NAME))
    raise_error(L, "an iterator has no address; collect() makes a buffer of it");
  if (!buffer_test(L, VALUE)) raise_expected(L, VALUE, "the value", "a buffer");
  return handle_check(L, VALUE, "the value");
}

static int get_buffer(lua_State *L) {
  Request *request = lua_touserdata(L, REQUEST);
  Handle *buffer = check_buffer(L);
  request->length = handle_length(L, buffer);
  request->address = buffer->words[0].pointer;
  request->type = lasting_name(L, buffer->type);
  return 0;
}

int gpush_get_buffer(lua_State *L, int index, void **address, const char **type, int64_t *length) {
  Request request = {.name = __func__, .body = get_buffer, .index = index};
  int status = run(L, &request);
  if (status != LUA_OK) return status;
  if (address) *address = request.address;
  if (type) *type = request.type;
  if (length) *length = request.length;
  return LUA_OK;
}

static int push_dlpack(lua_State *L) {
  tensor_import(L, ((const Request *)lua_touserdata(L, REQUEST))->tensor);
  loan_begin(L);
  return 1;
}

static void delete_tensor(void *context) {
  DLManagedTensorVersioned *tensor = context;
  if (tensor->deleter) tensor->deleter(tensor);
}

int gpush_push_dlpack(lua_State *L, DLManagedTensorVersioned *tensor) {
  Request request = {.name = __func__, .body = push_dlpack, .results = 1, .tensor = tensor};
  int status = run(L, &request);
  if (status == LUA_OK) loan_set_release(L, delete_tensor, tensor);
  return status;
}

static int get_dlpack(lua_State *L) {
  Request *request = lua_touserdata(L, REQUEST);
  tensor_forget_deleted(L);
  check_buffer(L);
  request->tensor = tensor_export(L, VALUE);
  return 0;
}

int gpush_get_dlpack(lua_State *L, int index, DLManagedTensorVersioned **tensor) {
  Request request = {.name = __func__, .body = get_dlpack, .index = index};
  int status = run(L, &request);
  if (status != LUA_OK || !tensor) return status;
  tensor_hand_out(request.tensor);
  *tensor = request.tensor;
  return LUA_OK;
}

static int end_buffer(lua_State *L) {
  tensor_forget_deleted(L);
  loan_end(L, VALUE);
  return 0;
}

int gpush_end_buffer(lua_State *L, int index) {
  return run(L, &(Request){.name = __func__, .body = end_buffer, .index = index});
}

static int sync_all(lua_State *L) {
  tensor_forget_deleted(L);
  instance_wait(L);
  return 0;
}

int gpush_sync(lua_State *L) { return run(L, &(Request){.name = __func__, .body = sync_all}); }
