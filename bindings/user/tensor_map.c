#include "bindings/user/tensor_map.h"

#include "bindings/core/api.h"
#include "kernels/backend/tensor.h"

#define TENSOR_MAP_NAME "gpush.tensor_map"

enum { VALUE_BUFFER = 1, VALUE_COPY, VALUE_COUNT = VALUE_COPY };

typedef struct TensorMap {
  char descriptor[TENSOR_MAP_BYTES];
  Tensor tensor;
} TensorMap;

const void *tensor_map_test(lua_State *L, int index) {
  const TensorMap *map = luaL_testudata(L, index, TENSOR_MAP_NAME);
  return map ? map->descriptor : NULL;
}

Buffer *tensor_map_push_buffer(lua_State *L, int index) {
  lua_getiuservalue(L, index, VALUE_BUFFER);
  return lua_touserdata(L, -1);
}

void *tensor_map_address(lua_State *L, int index) {
  lua_getiuservalue(L, index, VALUE_COPY);
  Buffer *copy = buffer_test(L, -1);
  lua_pop(L, 1);
  return copy && !handle_is_freed(L, &copy->handle) ? buffer_address(copy, 0) : NULL;
}

/* The copy is marked as used by a side stream, since a later launch may be on one. */
void tensor_map_upload(lua_State *L, int index) {
  if (tensor_map_address(L, index)) return;
  Buffer *copy = buffer_push(L, type_of(SCALAR_U8), TENSOR_MAP_BYTES, MEMORY_DEVICE);
  copy->allocation->is_used_by_side_stream = true;
  raise_on_error(L, device_upload_unobserved(instance_engine(L)->device, buffer_address(copy, 0),
                                             tensor_map_test(L, index), TENSOR_MAP_BYTES));
  lua_setiuservalue(L, index, VALUE_COPY);
}

/* Reads a number or a list of numbers, and returns how many there are: 0 if it is not given. */
static int read_list(lua_State *L, const char *name, int64_t *values) {
  int index = push_option(L, 2, name);
  if (!index) return 0;
  if (!lua_istable(L, index)) {
    if (!to_whole(L, index, values)) raise_expected(L, index, name, "a list of whole numbers");
    return 1;
  }
  lua_Integer count = (lua_Integer)lua_rawlen(L, index);
  if (count < 1 || count > TENSOR_MAX_RANK)
    raise_error(L, "%s must have 1 to %d dimensions, got %I", name, TENSOR_MAX_RANK, count);
  for (int i = 0; i < count; i++) {
    const char *what = lua_pushfstring(L, "%s[%d]", name, i + 1);
    lua_rawgeti(L, index, i + 1);
    values[i] = check_whole(L, lua_gettop(L), what);
    lua_pop(L, 2);
  }
  return (int)count;
}

static void check_rank(lua_State *L, const char *name, int count, int rank) {
  if (count != rank)
    raise_error(L, "%s must have a number for each of the shape's %d dimensions, got %d", name,
                rank, count);
}

static int64_t read_bytes(lua_State *L, const char *name) {
  int64_t bytes = 0;
  int index = push_option(L, 2, name);
  if (index && !to_whole(L, index, &bytes))
    raise_expected(L, index, name, "a number of bytes, such as 128");
  return bytes;
}

static Tensor read_tensor(lua_State *L, const Buffer *buffer, int64_t length) {
  Tensor tensor = {.address = buffer_address(buffer, 0), .type = buffer->handle.type};
  tensor.rank = read_list(L, "shape", tensor.shape);
  if (tensor.rank == 0) tensor.shape[tensor.rank++] = length;
  check_rank(L, "box", read_list(L, "box", tensor.box), tensor.rank);
  int stride_count = read_list(L, "strides", tensor.strides);
  tensor.has_strides = stride_count > 0;
  if (tensor.has_strides) check_rank(L, "strides", stride_count, tensor.rank);
  tensor.swizzle = read_bytes(L, "swizzle");
  tensor.l2_promotion = read_bytes(L, "l2_promotion");
  return tensor;
}

static void push_extents(lua_State *L, const int64_t *extents, int rank) {
  for (int i = 0; i < rank; i++)
    lua_pushfstring(L, i > 0 ? " x %I" : "%I", (lua_Integer)extents[i]);
  lua_concat(L, rank);
}

static int tensor_map_tostring(lua_State *L) {
  const TensorMap *map = luaL_testudata(L, 1, TENSOR_MAP_NAME);
  if (!map) raise_expected(L, 1, "the value", "a tensor map");
  lua_pushfstring(L, "tensor map of %s, shape ", type_name(map->tensor.type).text);
  push_extents(L, map->tensor.shape, map->tensor.rank);
  lua_pushliteral(L, ", box ");
  push_extents(L, map->tensor.box, map->tensor.rank);
  lua_concat(L, 4);
  return 1;
}

/* The arguments are checked before the back end is, so that mistakes show on a machine with no GPU
 * too. */
static int tensor_map(lua_State *L) {
  expect_options(L, 1, 1,
                 (const char *[]){"shape", "box", "strides", "swizzle", "l2_promotion", NULL});
  Buffer *buffer = buffer_test(L, 1);
  if (!buffer) raise_expected(L, 1, "the first argument", "a buffer");
  int64_t length = handle_length(L, &buffer->handle);
  TensorMap map = {.tensor = read_tensor(L, buffer, length)};
  handle_check_live(L, &buffer->handle);
  raise_on_error(L, tensor_check(&map.tensor, &length));
  raise_on_error(L, tensor_encode(instance_gpu_engine(L)->device, &map.tensor, map.descriptor));
  *(TensorMap *)lua_newuserdatauv(L, sizeof map, VALUE_COUNT) = map;
  buffer_push_view(L, 1, 0, buffer->handle.type, length);
  lua_setiuservalue(L, -2, VALUE_BUFFER);
  if (luaL_newmetatable(L, TENSOR_MAP_NAME))
    register_functions(L, (const luaL_Reg[]){{"__tostring", tensor_map_tostring}, {NULL, NULL}});
  lua_setmetatable(L, -2);
  return 1;
}

const luaL_Reg tensor_map_functions[] = {{"tensor_map", tensor_map}, {NULL, NULL}};
