/* The interface of the three compilers. Each turns one self-contained source text into an image,
 * the bytes that get loaded: a CUBIN from NVRTC, and a shared object from nvcc or the host's
 * compiler. */
#pragma once

#include "kernels/expr/program.h"
#include "kernels/jit/gpu_code.h"
#include "kernels/support/files.h"

enum { BUILD_SYMBOLS = 2 };

typedef struct Compiler Compiler;

/* Receives notices for the user, such as that a compile will take some seconds. */
typedef struct Listener {
  void (*notice)(void *context, const char *message);
  void *context;
} Listener;

/* Passes the message to the listener, if there is one, and frees it. */
static inline void listener_notify(const Listener *listener, Text *message) {
  if (listener && listener->notice) listener->notice(listener->context, text_string(message));
  text_free(message);
}

/* The extra inputs for a user's code, which is compiled with CUDA's defaults instead of gpush's
 * options. */
typedef struct UserBuild {
  const char *name;
  const Text *options;    /* A list of strings (text.h). */
  const Text *identity;   /* Identifies the options, and the user's files that the build reads. */
  const char *own_folder; /* Optional: the option -I for the folder of a kernel's source. */
  /* Optional: the headers that get a wrapper (wrappers.h), as a list of strings, and the directives
   * with which a wrapper starts and ends. */
  const Text *foreign_headers;
  const char *hide, *restore;
  /* For compile_gpu: the addresses of kernels, in C++. The first is the one to run. If that is
   * NULL, only the PTX is wanted. */
  const char *symbols[BUILD_SYMBOLS];
  /* Optional: makes the image in place of the target's compiler, from its own context. */
  const Compiler *builder;
  const void *context;
  /* Optional: makes a copy that owns all that it points to, for a build on another thread, or gives
   * NULL. Only the copy has `release`, which frees it. */
  const struct UserBuild *(*copy)(const struct UserBuild *user);
  void (*release)(const struct UserBuild *copy);
} UserBuild;

/* The inputs of one compile. */
typedef struct Build {
  Target target;
  int architecture; /* 90 for sm_90. Unused for the host. */
  const char *source;
  const char *cccl;         /* A folder, or NULL for the toolkit's CCCL. */
  const UserBuild *user;    /* NULL for gpush's own code. */
  bool splits_compile;      /* As in Program. */
  bool is_in_pool;          /* Other builds run beside it, and it may be cancelled. */
  const Listener *listener; /* Optional. */
} Build;

struct Compiler {
  /* Appends everything but the source that affects the image: the compiler, options and headers. */
  Error *(*identify)(const Build *build, Text *identity);
  /* `image` starts empty. */
  Error *(*compile)(const Build *build, Text *image);
  /* NVRTC and nvcc only: compiles the device code alone. `code` starts empty, and gets the log even
   * if this fails. */
  Error *(*compile_gpu)(const Build *build, GpuCode *code);
};

extern const Compiler host_compiler, nvrtc_compiler, nvcc_compiler;

/* Finds the C++ compiler of the host back end. */
Error *compiler_find_host_cxx(Path *path);

/* Returns an error unless nvcc, and the C++ compiler that nvcc needs, are installed. */
Error *compiler_check_nvcc(Path *nvcc);

/* Also checks that the CCCL will do for impl = "cub". NULL stands for the toolkit's. */
Error *compiler_check_cub(const char *cccl);

/* Tells the listener that `what` is about to be compiled with nvcc. */
void nvcc_announce(const Listener *listener, const char *what);

/* Makes the code's CUBIN from its PTX, with the build's options, and appends to its log. */
Error *nvcc_assemble(const Build *build, GpuCode *code);

/* Links the code's CUBIN, if it is relocatable (-rdc=true). */
Error *nvcc_link(const Build *build, GpuCode *code);

/* What follows the number in the architecture's name. From sm_90 on, users' code is built for a
 * name such as "sm_90a", which instructions such as wgmma need. */
static inline const char *architecture_suffix(const Build *build) {
  return build->user && build->architecture >= 90 ? "a" : "";
}
