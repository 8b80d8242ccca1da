/* A user's kernel as a compiler leaves it, and its form as one image in the cache. */
#pragma once

#include "kernels/support/text.h"

/* Initialize it to {0}. */
typedef struct GpuCode {
  Text cubin;
  Text ptx;     /* Empty if the kernel came as a CUBIN. */
  Text log;     /* The compiler's messages. */
  Text name;    /* The kernel's name, as a user would give it. */
  Text symbols; /* A list of strings (text.h): the mangled names of a UserBuild's symbols. */
} GpuCode;

/* The image starts with the CUBIN, so the driver can load it as it is. */
Error *gpu_code_pack(const GpuCode *code, Text *image);
Error *gpu_code_unpack(const Text *image, GpuCode *code);

/* Moves the CUBIN to `cubin`, which must be empty, and frees the rest of the code. */
void gpu_code_take_cubin(GpuCode *code, Text *cubin);

/* Leaves the code empty. */
void gpu_code_free(GpuCode *code);
