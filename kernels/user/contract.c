#include "kernels/user/contract.h"

#include "kernels/jit/cubin.h"
#include "kernels/user/declared.h"

#include <jansson.h>

/* Triton may append two pointers to a kernel's parameters: to scratch memory for tensor
 * descriptors, and for its profiler. Each is null if the kernel does not use it. */
enum { TRITON_HIDDEN_MAX = 2 };

typedef struct Triton {
  int hidden_min, hidden_max;
  json_int_t scratch_bytes; /* For each block. */
} Triton;

static bool holds(const Text *bytes, const char *part, size_t length) {
  return memmem(text_string(bytes), bytes->length, part, length);
}

/* Triton's cache has NAME.json beside NAME.cubin and NAME.ptx. Returns whether the recipe's
 * metadata is such a file, and describes this kernel. */
static bool read_metadata(const Recipe *recipe, const char *symbol, Contract *contract,
                          Triton *triton) {
  static const char *const scratch_keys[] = {"global_scratch_size", "profile_scratch_size"};
  json_t *root = json_loads(text_string(&recipe->metadata), JSON_ALLOW_NUL, NULL);
  const char *name = NULL;
  int shared = 0, warps = 0;
  bool is_for_kernel = root &&
                       json_unpack(root, "{s:s, s:i, s:i}", "name", &name, "shared", &shared,
                                   "num_warps", &warps) == 0 &&
                       strcmp(name, symbol) == 0;
  for (int i = 0; is_for_kernel && i < COUNT_OF(scratch_keys); i++) {
    const json_t *size = json_object_get(root, scratch_keys[i]);
    triton->hidden_min = triton->hidden_max += size != NULL;
    if (json_integer_value(size) > 0) triton->scratch_bytes = json_integer_value(size);
  }
  if (is_for_kernel) contract->shared_bytes = shared;
  json_decref(root);
  return is_for_kernel;
}

/* Without its metadata, Triton's code is known by a fixed block and the line table of a Python
 * file. Its dynamic shared memory has one name in PTX, and a section in a CUBIN. */
static Triton recognize_triton(const Recipe *recipe, const Module *module, Contract *contract) {
  Triton triton = {0};
  const Text *cubin = &module->code.cubin;
  if (read_metadata(recipe, module_symbol(module, 0), contract, &triton)) return triton;
  bool names_python = holds(cubin, ".py", sizeof ".py") || holds(&module->code.ptx, ".py\"", 4);
  int block[3];
  cubin_required_block(cubin, module_symbol(module, 0), block);
  if (!block[0] || !names_python) return triton;
  contract->needs_shared = cubin_has_shared_memory(cubin, module_symbol(module, 0));
  return (Triton){.hidden_max = TRITON_HIDDEN_MAX};
}

static Error *wrong_count(const Recipe *recipe, const int *sizes, int count, Triton triton,
                          int given) {
  Text text = {0};
  for (int i = 0; i < count; i++)
    text_format(&text, "%s%d", i == 0 ? ", of " : i + 1 < count ? ", " : " and ", sizes[i]);
  if (count > 0) text_add(&text, " bytes");
  if (triton.hidden_max > 0) text_add(&text, " (Triton's scratch pointers come last)");
  if (given > 0)
    text_format(&text, ", and the option parameters lists %d", given);
  else
    text_add(&text, "; give their types, as in parameters = {\"const f32*\", \"f32*\", \"i32\"}");
  Error *error = error_new("%s has %d parameter%s%s", text_string(&recipe->name), count,
                           count == 1 ? "" : "s", text_string(&text));
  text_free(&text);
  return error;
}

/* A C++ symbol also tells a pointer from a number of the same size. */
static Error *check_types(const Recipe *recipe, const UserSignature *signature, const char *symbol,
                          const int *sizes, int count) {
  UserSignature real;
  bool is_known = declared_by_symbol(&real, symbol, sizes, count);
  const char *type = text_string(&recipe->parameters), *name = text_string(&recipe->name);
  for (int i = 0; i < signature->count && i < count; i++, type += strlen(type) + 1) {
    const Parameter *given = &signature->parameters[i];
    if (parameter_size(given) != sizes[i])
      return error_new("parameter %d of %s has %d bytes, and parameters[%d], '%s', has %d", i + 1,
                       name, sizes[i], i + 1, type, parameter_size(given));
    if (is_known && parameter_is_pointer(&real.parameters[i]) && given->kind == GPUSH_SCALAR)
      return error_new("parameter %d of %s is a pointer, and parameters[%d] is '%s'", i + 1, name,
                       i + 1, type);
  }
  return NULL;
}

static bool can_be_hidden(const int *sizes, int count, int given, Triton triton) {
  if (count - given < triton.hidden_min || count - given > triton.hidden_max) return false;
  for (int i = given; i < count; i++)
    if (sizes[i] != sizeof(void *)) return false;
  return true;
}

Error *contract_read(const Recipe *recipe, const Module *module, Device *device, void *kernel,
                     UserSignature *signature, Contract *contract) {
  const char *symbol = module_symbol(module, 0), *name = text_string(&recipe->name);
  int sizes[MAX_PARAMETERS + 1], count = COUNT_OF(sizes);
  TRY(device->backend->measure_parameters(device, kernel, sizes, &count));
  if (count > MAX_PARAMETERS)
    return error_new("%s can have at most %d parameters", name, MAX_PARAMETERS);
  *contract = (Contract){0};
  Triton triton = recognize_triton(recipe, module, contract);
  if (recipe->parameters.length == 0 && declared_by_symbol(signature, symbol, sizes, count))
    return NULL;
  *signature = (UserSignature){0};
  FOR_EACH_STRING(type, &recipe->parameters) TRY(declared_add(signature, type));
  int given = signature->count;
  if (given != count && !can_be_hidden(sizes, count, given, triton))
    return wrong_count(recipe, sizes, count, triton, given);
  if (given != count && triton.scratch_bytes > 0)
    return error_new("%s needs %lld bytes of scratch for each block; add \"void*\" to parameters "
                     "for each of its last %d, and pass buffers",
                     name, triton.scratch_bytes, count - given);
  contract->null_count = count - given;
  return check_types(recipe, signature, symbol, sizes, count);
}

Error *contract_apply(const Contract *contract, const char *name, Grid *grid, void **rest) {
  static void *const null = NULL;
  if (grid->shared_bytes == 0) grid->shared_bytes = contract->shared_bytes;
  if (grid->shared_bytes < contract->shared_bytes)
    return error_new("shared must be at least %d bytes for %s, got %d", contract->shared_bytes,
                     name, grid->shared_bytes);
  if (grid->shared_bytes == 0 && contract->needs_shared)
    return error_new("%s uses dynamic shared memory; give shared, which is metadata.shared in "
                     "Triton, or keep Triton's .json file beside the code",
                     name);
  for (int i = 0; i < contract->null_count; i++) rest[i] = (void *)&null;
  return NULL;
}
