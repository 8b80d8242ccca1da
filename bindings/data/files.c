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

static const char *name_option(lua_State *L, int options) {
  int at = push_option(L, options, "name");
  return at ? check_string(L, at, "name") : NULL;
}

/* Copies `count` items of the input at `from`, from `first` on, into the buffer at `to`. They go to
 * its front, or to the `positions` that the buffer at that index holds, unless that is 0. */
static void copy_range(lua_State *L, int from, int64_t first, int64_t count, int to,
                       int positions) {
  int top = lua_gettop(L);
  Call call;
  call_begin(&call, L, 0);
  const Iterator *in = call_slice(&call, call_input(&call, from), first, count);
  const Iterator *out = call_output(&call, to, in->type);
  if (positions) {
    const Iterator *parts[] = {out, call_input(&call, positions)};
    out = call_node(
        &call, (Iterator){ITERATOR_PERMUTATION, out->type, count, {{out->length}}, 2, parts, NULL});
  }
  call_copy(&call, in, out);
  lua_settop(L, top);
}

static void upload(lua_State *L, const Buffer *to, int64_t first, const void *from, int64_t count) {
  raise_on_error(L, device_upload(instance_engine(L)->device, buffer_address(to, first), from,
                                  count * type_size(to->handle.type)));
}

/* Reads the chunk that starts at `first`, and returns its length. */
static int64_t read_chunk(lua_State *L, ArrayFile *file, int64_t first) {
  int64_t count = min_of(file->chunk_length, file->array.shape.length - first);
  raise_on_error(L, array_file_read(file, first, count));
  return count;
}

static void read_items(lua_State *L, ArrayFile *file, const Buffer *buffer) {
  for (int64_t first = 0; first < file->array.shape.length; first += file->chunk_length)
    upload(L, buffer, first, file->chunk, read_chunk(L, file, first));
}

/* Reads into the buffer at the top of the stack, through a copy on the device. That copy converts
 * the items as any other store does, and moves items in Fortran order to their places. */
static void read_items_by_copy(lua_State *L, ArrayFile *file, Type type) {
  int result = lua_gettop(L), chunk_at = result + 1, positions_at = result + 2;
  Buffer *chunk = buffer_push(L, file->array.layout.type, file->chunk_length, MEMORY_DEVICE);
  Buffer *positions =
      buffer_push(L, type_of(SCALAR_I64), file->positions ? file->chunk_length : 0, MEMORY_DEVICE);
  for (int64_t first = 0; first < file->array.shape.length; first += file->chunk_length) {
    int64_t count = read_chunk(L, file, first);
    upload(L, chunk, 0, file->chunk, count);
    if (file->positions) {
      upload(L, positions, 0, file->positions, count);
      copy_range(L, chunk_at, 0, count, result, positions_at);
    } else {
      buffer_push_view(L, result, first * type_size(type), type, count);
      copy_range(L, chunk_at, 0, count, lua_gettop(L), 0);
      lua_pop(L, 1);
    }
  }
  buffer_release(L, positions);
  buffer_release(L, chunk);
  lua_settop(L, result);
}

/* Refuses an array before its buffer is allocated. The size is checked before the checksum, which
 * takes a pass over all the items. */
static void check_array(lua_State *L, ArrayFile *file, Type type) {
  Type stored = file->array.layout.type;
  const DeviceInfo *device = &instance_engine(L)->device->info;
  if (!type_converts(type, stored))
    raise_error(L, "%s holds items of type %s, which cannot be converted to %s", file->path,
                type_name(stored).text, type_name(type).text);
  if (file->array.shape.length > device->memory / type_size(type))
    raise_error(L, "cannot read %s: out of memory: %I items of %s are more than the %I bytes of %s",
                file->path, (lua_Integer)file->array.shape.length, type_name(type).text,
                (lua_Integer)device->memory, device->name);
  raise_on_error(L, array_file_verify(file));
}

static int load(lua_State *L) {
  expect_options(L, 1, 1, (const char *[]){"type", "name", NULL});
  const char *path = check_path(L, 1), *name = name_option(L, 2);
  int type_at = push_option(L, 2, "type");
  Type type = type_at ? check_type(L, type_at, "type") : (Type){0};
  ArrayFile *file = push_file(L);
  raise_on_error(L, array_file_open(file, path, name, type_at ? &type : NULL));
  if (!type_at) type = file->array.layout.type;
  check_array(L, file, type);
  FileFormat named = format_of_name(path);
  if (file->format == FORMAT_RAW && named != FORMAT_RAW)
    instance_warn(L, path, "%s does not start as %s files do, so it is read as raw items", path,
                  format_ending(named));
  const Buffer *buffer = buffer_push(L, type, file->array.shape.length, MEMORY_DEVICE);
  if (type_equal(type, file->array.layout.type) && !file->positions)
    read_items(L, file, buffer);
  else
    read_items_by_copy(L, file, type);
  return 1;
}

static void write_chunk(lua_State *L, ArrayFile *file, int64_t count, const void *from) {
  instance_download(L, file->chunk, from, count * file->array.layout.size);
  raise_on_error(L, array_file_write(file, count));
}

static void write_buffer(lua_State *L, ArrayFile *file, Buffer *buffer) {
  handle_check_live(L, &buffer->handle);
  int64_t length = file->array.shape.length;
  for (int64_t first = 0; first < length; first += file->chunk_length)
    write_chunk(L, file, min_of(file->chunk_length, length - first), buffer_address(buffer, first));
}

static void write_iterator(lua_State *L, ArrayFile *file, int index) {
  Buffer *chunk = buffer_push(L, file->array.layout.type, file->chunk_length, MEMORY_DEVICE);
  int64_t length = file->array.shape.length;
  for (int64_t first = 0, count = 0; first < length; first += count) {
    count = min_of(file->chunk_length, length - first);
    copy_range(L, index, first, count, lua_gettop(L), 0);
    write_chunk(L, file, count, buffer_address(chunk, 0));
  }
  buffer_release(L, chunk);
}

static int save(lua_State *L) {
  expect_options(L, 2, 2, (const char *[]){"name", NULL});
  Handle *input = handle_check_input(L, 1, "the input");
  const char *path = check_path(L, 2), *name = name_option(L, 3);
  int64_t length = handle_bounded_length(L, input, "the input");
  Type type = call_item_type(L, 1);
  /* Raise any fault now. An input may be empty because of one, and then nothing is downloaded. */
  instance_wait(L);
  ArrayFile *file = push_file(L);
  raise_on_error(L, array_file_create(file, path, name, type, length));
  if (input->kind == ITERATOR_BUFFER)
    write_buffer(L, file, buffer_test(L, 1));
  else
    write_iterator(L, file, 1);
  raise_on_error(L, array_file_commit(file));
  if (format_is_text_name(path))
    instance_warn(
        L, path,
        "%s now holds raw binary items, not text; for text, write x:totable() with Lua's io", path);
  return 0;
}

const luaL_Reg file_functions[] = {{"load", load}, {NULL, NULL}};
const luaL_Reg file_methods[] = {{"save", save}, {NULL, NULL}};
