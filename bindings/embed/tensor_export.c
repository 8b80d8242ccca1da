#include "bindings/embed/tensor_export.h"

#include "bindings/core/closing.h"
#include "bindings/core/objects.h"
#include "bindings/handles/buffer.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct Export {
  DLManagedTensorVersioned tensor;
  int64_t shape[2], strides[2];
  atomic_int holders; /* The Lua state and the consumer. The last to let go frees this. */
} Export;

/* A userdata. The table of exports maps it to its buffer, and so keeps both alive. */
typedef struct Hold {
  Export *export;
  Allocation *allocation;
} Hold;

static const char exports_key = 0;

static void let_go(DLManagedTensorVersioned *tensor) {
  Export *export = tensor->manager_ctx;
  if (atomic_fetch_sub(&export->holders, 1) == 1) free(export);
}

static void end_hold(lua_State *L, Hold *hold) {
  if (!hold->export) return;
  let_go(&hold->export->tensor);
  hold->export = NULL;
  allocation_end_export(L, hold->allocation);
}

static int finalize_hold(lua_State *L) {
  end_hold(L, lua_touserdata(L, 1));
  return 0;
}

void tensor_forget_deleted(lua_State *L) {
  push_private_table(L, &exports_key);
  int exports = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, exports); lua_settop(L, exports + 1)) {
    Hold *hold = lua_touserdata(L, -2);
    if (hold->export && atomic_load(&hold->export->holders) > 1) continue;
    end_hold(L, hold);
    lua_pushvalue(L, -2);
    lua_pushnil(L);
    lua_rawset(L, exports);
  }
  lua_pop(L, 1);
}

static DLDevice device_of(lua_State *L, const Buffer *buffer) {
  const DeviceInfo *info = &instance_engine(L)->device->info;
  if (!info->is_gpu) return (DLDevice){DLPACK_CPU, 0};
  if (buffer->allocation->memory == MEMORY_PINNED) return (DLDevice){DLPACK_CUDA_PINNED, 0};
  return (DLDevice){DLPACK_CUDA, info->index};
}

/* A tuple's fields are a second axis. */
static void describe(lua_State *L, const Buffer *buffer, Export *export) {
  const Handle *handle = &buffer->handle;
  const ScalarTraits *scalar = scalar_traits(handle->type.fields[0]);
  export->shape[0] = handle->length;
  export->shape[1] = export->strides[0] = handle->type.count;
  export->strides[1] = 1;
  export->tensor = (DLManagedTensorVersioned){
      .major = DLPACK_MAJOR,
      .manager_ctx = export,
      .deleter = let_go,
      .flags = handle->writable ? 0 : DLPACK_READ_ONLY,
      .dl_tensor = {.data = handle->length > 0 ? handle->words[0].pointer : NULL,
                    .device = device_of(L, buffer),
                    .ndim = handle->type.tuple ? 2 : 1,
                    .dtype = {(uint8_t)scalar->dlpack_code, (uint8_t)(8 * scalar->size), 1},
                    .shape = export->shape,
                    .strides = export->strides}};
}

static void check_exportable(lua_State *L, const Buffer *buffer) {
  Type type = buffer->handle.type;
  for (int i = 1; i < type.count; i++)
    if (type.fields[i] != type.fields[0])
      raise_error(L,
                  "a tensor's items have one type, and these are %s; export each field by itself",
                  type_name(type).text);
  if (buffer->allocation->variable)
    raise_error(L, "a kernel's variable lasts only as long as its code; collect() makes a copy");
}

DLManagedTensorVersioned *tensor_export(lua_State *L, int index) {
  Buffer *buffer = lua_touserdata(L, index);
  check_exportable(L, buffer);
  handle_length(L, &buffer->handle);
  push_private_table(L, &exports_key);
  Hold *hold = push_owner(L, sizeof *hold, finalize_hold);
  closing_watch(L);
  lua_pushvalue(L, index);
  lua_rawset(L, -3);
  handle_check_live(L, &buffer->handle); /* A finalizer may have freed it by now. */
  Export *export = malloc(sizeof *export);
  if (!export) raise_error(L, "out of host memory");
  atomic_init(&export->holders, 1);
  describe(L, buffer, export);
  *hold = (Hold){export, buffer->allocation};
  buffer->allocation->exports++;
  return &export->tensor;
}

void tensor_hand_out(DLManagedTensorVersioned *tensor) {
  atomic_fetch_add(&((Export *)tensor->manager_ctx)->holders, 1);
}
