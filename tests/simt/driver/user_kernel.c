#include "tests/simt/driver/user_kernel.h"

#include "kernels/jit/cubin.h"
#include "tests/simt/driver/injection.h"
#include "tests/simt/driver/model.h"

#include <elf.h>
#include <stdlib.h>

struct Variable {
  Variable *next;
  char *symbol;
  void *memory;
  size_t bytes;
};

static void add_variable(void *list, CubinVariable found) {
  Variable *variable = malloc(sizeof *variable), **first = list;
  if (!variable) abort();
  *variable = (Variable){*first, strdup(found.symbol), calloc(1, found.bytes), found.bytes};
  *first = variable;
}

bool user_kernel_load(const char *image, Variable **variables) {
  if (memcmp(image, ELFMAG, SELFMAG) != 0) return false;
  cubin_visit_variables(&(Text){.data = (char *)image}, add_variable, variables);
  return true;
}

void user_kernel_unload(Variable *variables) {
  for (Variable *next = NULL; variables; variables = next) {
    next = variables->next;
    free(variables->symbol);
    free(variables->memory);
    free(variables);
  }
}

void *user_kernel_variable(const Variable *variables, const char *name, size_t *bytes) {
  while (variables && strcmp(variables->symbol, name) != 0) variables = variables->next;
  *bytes = variables ? variables->bytes : 0;
  return variables ? variables->memory : NULL;
}

CUresult user_kernel_launch(const Variable *variables, void **parameters) {
  size_t bytes = 0;
  void *echo = user_kernel_variable(variables, "echo", &bytes);
  if (echo) memcpy(echo, parameters[0], bytes);
  return CUDA_SUCCESS;
}

/* Only threads limit how many blocks are resident. */
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                                     size_t shared_bytes) {
  MAY_FAIL();
  *blocks = model_chosen()->threads_per_sm / threads;
  return CUDA_SUCCESS;
}

/* One cluster of up to eight blocks is resident. gpush makes its size the first attribute. */
CUresult cuOccupancyMaxActiveClusters(int *clusters, CUfunction function,
                                      const CUlaunchConfig *config) {
  MAY_FAIL();
  const CUlaunchAttributeValue *value = &config->attrs[0].value;
  *clusters = 1;
  return value->clusterDim.x * value->clusterDim.y * value->clusterDim.z <= 8
             ? CUDA_SUCCESS
             : CUDA_ERROR_INVALID_CLUSTER_SIZE;
}

/* The descriptor starts with the address, as a real one does. */
CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank,
                                void *address, const cuuint64_t *shape, const cuuint64_t *strides,
                                const cuuint32_t *box, const cuuint32_t *steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  MAY_FAIL();
  *map = (CUtensorMap){{(cuuint64_t)address}};
  return CUDA_SUCCESS;
}
