/* Moves tensors between DLPack's Python capsules and buffers. */
#include "bindings/embed/dlpack.h"
#include "bindings/python/bridge.h"

#include <lauxlib.h>
#include <stdlib.h>

static const char versioned_name[] = "dltensor_versioned", legacy_name[] = "dltensor";

/* A producer's tensor in either form, and the description of it that gpush gets. */
typedef struct Taken {
  DLManagedTensorVersioned tensor;
  int64_t span;
  DLManagedTensorVersioned *versioned;
  DLManagedTensor *legacy;
} Taken;

static void *pointer_of(PyObject *capsule, const char *name) {
  return PyCapsule_IsValid(capsule, name) ? PyCapsule_GetPointer(capsule, name) : NULL;
}

static void delete_either(DLManagedTensorVersioned *versioned, DLManagedTensor *legacy) {
  if (versioned && versioned->deleter) versioned->deleter(versioned);
  if (legacy && legacy->deleter) legacy->deleter(legacy);
}

static void delete_taken(DLManagedTensorVersioned *tensor) {
  Taken *taken = tensor->manager_ctx;
  int gil = PyGILState_Ensure();
  delete_either(taken->versioned, taken->legacy);
  PyGILState_Release(gil);
  free(taken);
}

static Taken read_capsule(PyObject *capsule) {
  int gil = PyGILState_Ensure();
  Taken taken = {.tensor.major = DLPACK_MAJOR,
                 .versioned = pointer_of(capsule, versioned_name),
                 .legacy = pointer_of(capsule, legacy_name)};
  PyGILState_Release(gil);
  if (taken.versioned) taken.tensor.major = taken.versioned->major;
  if (taken.versioned && taken.tensor.major == DLPACK_MAJOR) taken.tensor = *taken.versioned;
  if (taken.legacy) taken.tensor.dl_tensor = taken.legacy->dl_tensor;
  return taken;
}

/* Puts a strided tensor's axes in the table at the top of the stack, and describes it as the
 * contiguous span from its lowest item to its highest. */
static void widen_to_span(lua_State *L, Taken *taken) {
  DLTensor *tensor = &taken->tensor.dl_tensor;
  int64_t lowest = 0, highest = 0, count = 0;
  lua_newtable(L);
  for (int axis = tensor->ndim - 1; axis >= 0; axis--) {
    int64_t last_offset = (tensor->shape[axis] - 1) * tensor->strides[axis];
    *(last_offset < 0 ? &lowest : &highest) += last_offset;
    lua_pushinteger(L, tensor->shape[axis]);
    lua_rawseti(L, -2, ++count);
    lua_pushinteger(L, tensor->strides[axis]);
    lua_rawseti(L, -2, ++count);
  }
  lua_setfield(L, -2, "axes");
  lua_pushinteger(L, -lowest);
  lua_setfield(L, -2, "first");
  taken->span = highest - lowest + 1;
  tensor->byte_offset += (uint64_t)(lowest * (tensor->dtype.bits / 8));
  tensor->ndim = 1;
  tensor->strides = NULL;
}

/* take(capsule, any_strides): gives a buffer; with `any_strides`, a gpush.HostTensor. */
int bridge_take_capsule(lua_State *L) {
  PyObject *capsule = bridge_to_object(L, 1);
  bool any_strides = lua_toboolean(L, 2);
  Taken found = read_capsule(capsule);
  if (!found.versioned && !found.legacy)
    return luaL_error(L, "__dlpack__ gave no DLPack capsule, or one that has been used");
  lua_newtable(L);
  lua_pushboolean(L, (found.tensor.flags & DLPACK_READ_ONLY) != 0);
  lua_setfield(L, -2, "is_read_only");
  if (any_strides && !dlpack_is_contiguous(&found.tensor.dl_tensor)) widen_to_span(L, &found);
  Taken *taken = malloc(sizeof *taken);
  if (!taken) return luaL_error(L, "out of host memory");
  *taken = found;
  taken->tensor.manager_ctx = taken;
  taken->tensor.deleter = delete_taken;
  if (taken->span) taken->tensor.dl_tensor.shape = &taken->span;
  if (gpush_push_dlpack(L, &taken->tensor) != LUA_OK) {
    free(taken);
    return lua_error(L);
  }
  int gil = PyGILState_Ensure();
  PyCapsule_SetName(capsule, found.legacy ? "used_dltensor" : "used_dltensor_versioned");
  PyGILState_Release(gil);
  if (any_strides) lua_setfield(L, -2, "span");
  return 1;
}

static void delete_legacy(DLManagedTensor *legacy) {
  delete_either(legacy->manager_ctx, NULL);
  free(legacy);
}

/* A consumer renames the capsule, so this deletes only a tensor that nobody has taken. */
static void destroy_capsule(PyObject *capsule) {
  delete_either(pointer_of(capsule, versioned_name), pointer_of(capsule, legacy_name));
}

/* Takes over the tensor. Returns NULL if there is no memory. */
static PyObject *new_capsule(DLManagedTensorVersioned *tensor, bool is_versioned) {
  DLManagedTensor *legacy = is_versioned ? NULL : malloc(sizeof *legacy);
  PyObject *capsule = NULL;
  int gil = PyGILState_Ensure();
  if (is_versioned) capsule = PyCapsule_New(tensor, versioned_name, destroy_capsule);
  if (legacy) {
    *legacy = (DLManagedTensor){tensor->dl_tensor, tensor, delete_legacy};
    capsule = PyCapsule_New(legacy, legacy_name, destroy_capsule);
  }
  if (!capsule) {
    PyErr_Clear();
    free(legacy);
    tensor->deleter(tensor);
  }
  PyGILState_Release(gil);
  return capsule;
}

/* give(buffer, is_versioned): gives a capsule, and the type and number of its device. */
int bridge_give_capsule(lua_State *L) {
  bool is_versioned = lua_toboolean(L, 2);
  PyObject **capsule = bridge_push_slot(L);
  DLManagedTensorVersioned *tensor = NULL;
  if (gpush_get_dlpack(L, 1, &tensor) != LUA_OK) return lua_error(L);
  if (!is_versioned && tensor->flags & DLPACK_READ_ONLY) {
    tensor->deleter(tensor);
    return luaL_error(L, "the buffer is read-only, which needs a consumer of DLPack 1");
  }
  lua_pushinteger(L, tensor->dl_tensor.device.device_type);
  lua_pushinteger(L, tensor->dl_tensor.device.device_id);
  *capsule = new_capsule(tensor, is_versioned);
  return *capsule ? 3 : luaL_error(L, "out of host memory");
}
