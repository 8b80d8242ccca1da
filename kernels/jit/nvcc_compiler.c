/* nvcc, for CUB and Thrust, whose device-wide algorithms NVRTC cannot compile. */
#include "kernels/jit/compiler.h"

#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define OPTIONS                                                                                    \
  "-std=c++17", "-O3", "-w", "--fmad=false", "-shared", "-Xcompiler=-fPIC,-ffp-contract=off",      \
      "-Xlinker=--version-script=exports.map", "-o", "program.so", "program.cu"

static Error *find_nvcc(Path *path) {
  if (compiler_find_in_toolkit("bin/nvcc", path)) return NULL;
  return error_of_kind(ERROR_UNSUPPORTED,
                       "CUB needs nvcc; install the CUDA Toolkit, or set CUDA_HOME to it");
}

/* A sum, since a folder lists its files in no fixed order. */
static void identify_tree(char *root, Text *identity) {
  Digest sum = {0};
  FTS *tree = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
  for (FTSENT *entry = NULL; tree && (entry = fts_read(tree));) {
    if (entry->fts_info != FTS_F) continue;
    const struct stat *status = entry->fts_statp;
    int64_t facts[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
    Digest file =
        digest_extend(digest_of(facts, sizeof facts), entry->fts_path, entry->fts_pathlen);
    sum = (Digest){sum.low + file.low, sum.high + file.high};
  }
  if (tree) fts_close(tree);
  text_append(identity, &sum, sizeof sum);
}

static Error *identify(const Build *build, Text *identity) {
  Path nvcc, headers;
  TRY(find_nvcc(&nvcc));
  compiler_identify_file(nvcc.text, identity);
  compiler_identify_options((const char *[]){OPTIONS, NULL}, identity);
  text_format(identity, "sm_%d\n", build->architecture);
  if (compiler_find_in_toolkit("include/cccl", &headers)) identify_tree(headers.text, identity);
  return NULL;
}

static Error *compile(const Build *build, Text *image) {
  Path nvcc;
  TRY(find_nvcc(&nvcc));
  char machine[64];
  (void)snprintf(machine, sizeof machine, "-gencode=arch=compute_%d,code=sm_%d",
                 build->architecture, build->architecture);
  return compiler_run((const char *[]){nvcc.text, machine, OPTIONS, NULL}, "program.cu",
                      build->source, image);
}

const Compiler nvcc_compiler = {"nvcc", identify, compile};
