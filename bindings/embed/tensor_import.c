#include "bindings/embed/tensor_import.h"

#include "bindings/handles/buffer.h"

static const char *push_place(lua_State *L, DLDevice device) {
  if (device.device_type == DLPACK_CPU) return lua_pushliteral(L, "the CPU");
  if (device.device_type == DLPACK_CUDA || device.device_type == DLPACK_CUDA_MANAGED)
    return lua_pushfstring(L, "GPU %d", (int)device.device_id);
  return lua_pushfstring(L, "a device of DLPack's type %d", (int)device.device_type);
}

static void check_device(lua_State *L, DLDevice given) {
  const DeviceInfo *info = &instance_engine(L)->device->info;
  DLDevice own = {info->is_gpu ? DLPACK_CUDA : DLPACK_CPU, info->index};
  bool is_own =
      given.device_type == own.device_type && (!info->is_gpu || given.device_id == own.device_id);
  bool is_shared = given.device_type == DLPACK_CUDA_PINNED ||
                   (given.device_type == DLPACK_CUDA_MANAGED && info->is_gpu);
  if (is_own || is_shared) return;
  const char *place = push_place(L, given);
  raise_error(L, "the tensor is on %s, and gpush runs on %s", place, push_place(L, own));
}

/* A complex number is a pair, as it is in an array file. */
static Type item_type(lua_State *L, DLDataType given) {
  enum { FIRST_FLOAT8 = 7, LAST_FLOAT4 = 17 };
  bool is_pair = given.code == DLPACK_COMPLEX;
  int code = is_pair ? DLPACK_FLOAT : given.code, bits = is_pair ? given.bits / 2 : given.bits;
  for (Scalar scalar = 0; scalar < SCALAR_COUNT && given.lanes == 1; scalar++) {
    if (scalar_traits(scalar)->dlpack_code != code || 8 * scalar_size(scalar) != bits) continue;
    return is_pair ? (Type){2, true, {(uint8_t)scalar, (uint8_t)scalar}} : type_of(scalar);
  }
  if (code >= FIRST_FLOAT8 && code <= LAST_FLOAT4)
    raise_error(L, "gpush has no type for floats of %d bits; view the tensor as uint8", bits);
  raise_error(L, "gpush has no type for the tensor's items (DLPack's code %d, %d bits, %d lanes)",
              given.code, given.bits, given.lanes);
}

static int64_t item_count(lua_State *L, const DLTensor *tensor) {
  int64_t count = 1;
  bool is_valid = tensor->ndim == 0 || (tensor->ndim > 0 && tensor->shape);
  for (int axis = 0; is_valid && axis < tensor->ndim; axis++)
    is_valid =
        tensor->shape[axis] >= 0 && !__builtin_mul_overflow(count, tensor->shape[axis], &count);
  if (!is_valid) raise_error(L, "the tensor's shape is invalid");
  return count;
}

void tensor_import(lua_State *L, const DLManagedTensorVersioned *managed) {
  if (!managed) raise_error(L, "the tensor is null");
  if (managed->major != DLPACK_MAJOR)
    raise_error(L, "the tensor is of DLPack %d, and gpush knows DLPack %d", (int)managed->major,
                DLPACK_MAJOR);
  const DLTensor *tensor = &managed->dl_tensor;
  check_device(L, tensor->device);
  Type type = item_type(L, tensor->dtype);
  int64_t count = item_count(L, tensor);
  if (!dlpack_is_contiguous(tensor))
    raise_error(L, "the tensor is strided, and a buffer cannot be; pass a contiguous copy");
  Word address = {.bits = (uintptr_t)tensor->data + tensor->byte_offset};
  Buffer *buffer = buffer_push_wrapped(L, count > 0 ? address : (Word){0}, type, count);
  buffer->handle.writable = !(managed->flags & DLPACK_READ_ONLY);
  if (tensor->device.device_type == DLPACK_CUDA_PINNED) buffer->allocation->memory = MEMORY_PINNED;
}
