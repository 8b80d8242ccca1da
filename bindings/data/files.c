/* gpu.load and x:save. Items pass through one chunk of host memory, however many there are. */
#include "bindings/calls/call.h"
#include "bindings/core/api.h"
#include "bindings/core/objects.h"
#include "bindings/handles/buffer.h"
#include "bindings/handles/handle_arguments.h"
#include "kernels/formats/array_file.h"
#include "kernels/support/integers.h"

static int close_file(lua_State *L) {
  array_file_close(lua_touserdata(L, 1));
  return 0;
}

/* Pushes a file that is closed when the running function ends. If that is in a coroutine that dies,
 * the file's __gc closes it. */
static ArrayFile *push_file(lua_State *L) {
  ArrayFile *file = push_owner(L, sizeof *file, close_file);
  lua_toclose(L, -1);
  return file;
}

static const char *check_path(lua_State *L, int index) {
  const char *path = check_string(L, index, "the path");
  if (!*path) raise_expected(L, index, "the path", "the name of a file");
  return path;
}

/* Copies `count` items of the input at `from`, from `first` on, into the buffer at `to`. */
static void copy_range(lua_State *L, int from, int64_t first, int64_t count, int to) {
  int top = lua_gettop(L);
  Call call;
  call_begin(&call, L, 0);
  const Iterator *in = call_slice(&call, call_input(&call, from), first, count);
  call_copy(&call, in, call_output(&call, to, in->type));
  lua_settop(L, top);
}

static void upload_chunk(lua_State *L, ArrayFile *file, int64_t count, void *to) {
  int64_t bytes = count * type_size(file->layout.type);
  raise_on_error(L, array_file_read(file, count));
  raise_on_error(L, device_upload(instance_engine(L)->device, to, file->chunk, bytes));
}

static void read_items(lua_State *L, ArrayFile *file, const Buffer *buffer) {
  for (int64_t first = 0; first < file->length; first += file->chunk_length)
    upload_chunk(L, file, min_of(file->chunk_length, file->length - first),
                 buffer_address(buffer, first));
}

/* Reads into the buffer at the top of the stack. A copy on the device converts the items, so they
 * follow the same rules as in any other store. */
static void read_converted_items(lua_State *L, ArrayFile *file, Type type) {
  int result = lua_gettop(L), chunk_at = result + 1, view_at = result + 2;
  Buffer *chunk = buffer_push(L, file->layout.type, file->chunk_length, MEMORY_DEVICE);
  for (int64_t first = 0; first < file->length; first += file->chunk_length) {
    int64_t count = min_of(file->chunk_length, file->length - first);
    upload_chunk(L, file, count, buffer_address(chunk, 0));
    buffer_push_view(L, result, first * type_size(type), type, count);
    copy_range(L, chunk_at, 0, count, view_at);
    lua_pop(L, 1);
  }
  buffer_release(L, chunk);
  lua_pop(L, 1);
}

static int load(lua_State *L) {
  expect_options(L, 1, 1, (const char *[]){"type", NULL});
  const char *path = check_path(L, 1);
  int type_at = push_option(L, 2, "type");
  Type type = type_at ? check_type(L, type_at, "type") : (Type){0};
  ArrayFile *file = push_file(L);
  raise_on_error(L, array_file_open(file, path, type_at ? &type : NULL));
  Type stored = file->layout.type;
  if (!type_at) type = stored;
  if (type.count != stored.count)
    raise_error(L, "%s holds items of type %s, which cannot be converted to %s", path,
                type_name(stored).text, type_name(type).text);
  const Buffer *buffer = buffer_push(L, type, file->length, MEMORY_DEVICE);
  if (type_equal(type, stored))
    read_items(L, file, buffer);
  else
    read_converted_items(L, file, type);
  return 1;
}

static void write_chunk(lua_State *L, ArrayFile *file, int64_t count, const void *from) {
  instance_download(L, file->chunk, from, count * file->layout.size);
  raise_on_error(L, array_file_write(file, count));
}

static void write_buffer(lua_State *L, ArrayFile *file, Buffer *buffer) {
  handle_check_live(L, &buffer->handle);
  for (int64_t first = 0; first < file->length; first += file->chunk_length)
    write_chunk(L, file, min_of(file->chunk_length, file->length - first),
                buffer_address(buffer, first));
}

static void write_iterator(lua_State *L, ArrayFile *file, int index) {
  Buffer *chunk = buffer_push(L, file->layout.type, file->chunk_length, MEMORY_DEVICE);
  for (int64_t first = 0, count = 0; first < file->length; first += count) {
    count = min_of(file->chunk_length, file->length - first);
    copy_range(L, index, first, count, lua_gettop(L));
    write_chunk(L, file, count, buffer_address(chunk, 0));
  }
  buffer_release(L, chunk);
}

static int save(lua_State *L) {
  expect_arguments(L, 2);
  Handle *input = handle_check_input(L, 1, "the input");
  const char *path = check_path(L, 2);
  int64_t length = handle_bounded_length(L, input, "the input");
  Type type = call_item_type(L, 1);
  /* Raise any fault now. An input may be empty because of one, and then nothing is downloaded. */
  instance_wait(L);
  ArrayFile *file = push_file(L);
  raise_on_error(L, array_file_create(file, path, type, length));
  if (input->kind == ITERATOR_BUFFER)
    write_buffer(L, file, buffer_test(L, 1));
  else
    write_iterator(L, file, 1);
  raise_on_error(L, array_file_commit(file));
  if (array_file_has_text_name(path))
    instance_warn(
        L, path,
        "%s now holds raw binary items, not text; for text, write x:totable() with Lua's io", path);
  return 0;
}

const luaL_Reg file_functions[] = {{"load", load}, {NULL, NULL}};
const luaL_Reg file_methods[] = {{"save", save}, {NULL, NULL}};
