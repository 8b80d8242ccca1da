/* Buffers: handles over memory. A buffer either owns its allocation, or is a view of another buffer
 * and shares that buffer's allocation. */
#pragma once

#include "bindings/handles/handle.h"

typedef enum VariableKind { VARIABLE_NONE, VARIABLE_CONSTANT, VARIABLE_DEVICE } VariableKind;

/* The memory behind a buffer and its views. For memory that gpush did not allocate, `address` is
 * NULL and `bytes` is 0. */
typedef struct Allocation {
  void *address; /* The items may start a little further on, to be aligned. */
  int64_t bytes;
  uint64_t serial; /* Instance.allocations when this was made, counting this one. */
  MemoryKind memory;
  bool is_released;
  bool is_used_by_side_stream;
  int64_t exports; /* The DLPack tensors over the memory. It stays until they are gone. */

  /* A variable of a user's kernel counts as freed once the engine's cache has another number of
   * clears, since clearing unloads it. */
  VariableKind variable;
  uint64_t cache_clears;

  /* For memory that a host has lent (bindings/embed/loan.h). buffer_release calls this each time,
   * since the memory cannot always be returned at the first try. */
  void (*return_loan)(lua_State *L, void *loan);
  void *loan;
} Allocation;

typedef struct Buffer {
  Handle handle;
  Allocation *allocation;

  /* Freeing a view also frees the views of it, but not its base. */
  struct Buffer *base; /* NULL for the buffer that owns the allocation. */
  bool is_freed, has_views;
  uint64_t freed_views_seen; /* Instance.freed_views when this view was last found to be live. */
} Buffer;

/* The serial for extra_run_skips_write. Memory that gpush did not allocate may be of any age. */
static inline uint64_t buffer_own_serial(const Buffer *buffer) {
  return buffer->allocation->address ? buffer->allocation->serial : 0;
}

/* NULL if the value is no buffer. */
Buffer *buffer_test(lua_State *L, int index);

static inline void *buffer_address(const Buffer *buffer, int64_t position) {
  uint64_t offset = (uint64_t)position * (uint64_t)type_size(buffer->handle.type);
  return (Word){.bits = buffer->handle.words[0].bits + offset}.pointer;
}

/* Pushes a new buffer. Its items are not initialized. */
Buffer *buffer_push(lua_State *L, Type type, int64_t length, MemoryKind memory);

/* Pushes a buffer over device memory that someone else owns. */
Buffer *buffer_push_wrapped(lua_State *L, Word address, Type type, int64_t length);

/* Pushes a view of the buffer at `index` that starts `offset` bytes into it. */
Buffer *buffer_push_view(lua_State *L, int index, int64_t offset, Type type, int64_t length);

/* Raises an error unless `address` is aligned for items of this type. */
void buffer_check_aligned(lua_State *L, Word address, Type type);

/* Frees a buffer, and its memory if it owns that. It may be called more than once. */
void buffer_release(lua_State *L, Buffer *buffer);

/* Counts one export less, and frees the memory if it was only kept for that one. */
void allocation_end_export(lua_State *L, Allocation *allocation);

/* Whether the handle is a buffer that has been freed, or a view of one. */
bool handle_is_freed(lua_State *L, Handle *handle);
void handle_check_live(lua_State *L, Handle *handle);

/* Pushes a block of host memory that holds `count` items from `first` on. Waits for the device. */
const char *buffer_download(lua_State *L, Buffer *buffer, int64_t first, int64_t count);

/* Stores the bytes of one item. */
void buffer_store(lua_State *L, const Buffer *buffer, int64_t position, const void *item);
