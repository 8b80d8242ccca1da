/* The toolkit's programs that read compiled code: nvdisasm and cuobjdump. */
#pragma once

#include "kernels/jit/gpu_code.h"
#include "kernels/support/files.h"

/* Finds a tool in the toolkit, or else on PATH. The error says that `purpose` needs it. */
Error *binary_tool_find(const char *name, const char *purpose, Path *tool);

/* Appends the SASS of one kernel of a CUBIN, or of all if `symbol` is NULL. */
Error *disassemble_cubin(const Text *cubin, const char *symbol, Text *sass);

/* Appends the SASS of the kernels in a shared object that nvcc built. */
Error *disassemble_object(const Text *object, Text *sass);

bool is_fatbin(const Text *bytes);

/* Fills in the newest CUBIN that the GPU can run, and the newest PTX that it can compile. One of
 * them may be missing. The error calls the bytes `name`. */
Error *fatbin_extract(const Text *fatbin, const char *name, int architecture, GpuCode *code);
