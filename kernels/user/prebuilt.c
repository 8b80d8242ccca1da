#include "kernels/user/prebuilt.h"

#include "kernels/jit/binary_tools.h"
#include "kernels/jit/cubin.h"
#include "kernels/user/assembly.h"
#include "kernels/user/kernel_names.h"
#include "kernels/user/tokens.h"

/* ptxas compiles PTX, and not the driver, so that there is a log and a CUBIN to show. */
static Error *assemble(const Build *build, const char *origin, GpuCode *code) {
  code->ptx.length = strlen(text_string(&code->ptx)); /* NVRTC's PTX ends with a zero byte. */
  Error *failure = nvcc_assemble(build, code);
  if (!failure) return NULL;
  Error *error =
      error_of_kind(failure->kind, "cannot compile the PTX of %s for this GPU, which is sm_%d: %s",
                    origin, build->architecture, failure->message);
  error_free(failure);
  return error;
}

static Error *make_code(const Build *build, const Recipe *recipe, KernelList *kernels,
                        GpuCode *code) {
  const char *origin = recipe_origin(recipe), *symbol = NULL;
  if (is_fatbin(&recipe->binary))
    TRY(fatbin_extract(&recipe->binary, origin, build->architecture, code));
  else
    text_join(text_is_ptx(text_string(&recipe->binary)) ? &code->ptx : &code->cubin,
              &recipe->binary);
  if (code->ptx.length > 0 && code->cubin.length == 0) TRY(assemble(build, origin, code));
  TRY(text_status(&code->cubin));
  TRY(cubin_check(&code->cubin, origin, build->architecture));
  cubin_list_kernels(&code->cubin, &kernels->symbols);
  TRY(kernel_choose(kernels, recipe->is_unnamed ? NULL : text_string(&recipe->name), origin,
                    &symbol, &code->name));
  text_add_item(&code->symbols, symbol);
  return nvcc_link(build, code);
}

static Error *compile(const Build *build, Text *image) {
  const Assembled *assembled = build->user->context;
  GpuCode code = {0};
  KernelList kernels = {0};
  Error *error = make_code(build, assembled->recipe, &kernels, &code);
  if (!error) error = gpu_code_pack(&code, image);
  kernel_list_free(&kernels);
  gpu_code_free(&code);
  return error;
}

/* A CUBIN needs no nvcc, so a missing nvcc is part of the identity. */
static Error *identify(const Build *build, Text *identity) {
  text_format(identity, "prebuilt, sm_%d\n", build->architecture);
  error_free(nvcc_compiler.identify(build, identity));
  return NULL;
}

const Compiler prebuilt_builder = {.identify = identify, .compile = compile};
