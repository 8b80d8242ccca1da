/* A request gets the image for one build: from the disk cache, or else by compiling the source and
 * writing the image to that cache. It uses no Device, Cache or Lua state, so any thread can run it,
 * and many can run at once. cache.h makes requests, and loads their images. */
#pragma once

#include "kernels/jit/compiler.h"
#include "kernels/jit/store.h"

typedef struct BuildRequest {
  /* Inputs. The request owns all of them but `build.user`, which must outlive it. */
  Build build; /* Its strings point into `source` and `cccl`. */
  Text source, cccl;
  Digest shape;           /* The key under which the Cache will keep the loaded module. */
  bool ignore_disk;       /* Compile even if the image is on disk. */
  bool removes_abandoned; /* Before compiling, remove the build folders of killed processes. */

  /* Results. */
  bool uses_disk; /* Whether `store` and `file` are valid. */
  enum { IMAGE_MISSING, IMAGE_FROM_DISK, IMAGE_COMPILED } origin;
  Text image;
  double compile_seconds;
  Error *error;      /* Once this is set, the remaining steps do nothing. */
  Error *disk_error; /* Why the disk cache could not be used. The request goes on without it. */
  Digest key;
  Store store;
  Path file; /* The image's entry in the store. */
} BuildRequest;

/* Runs both of the steps below. */
void request_run(BuildRequest *request);

/* Computes the key, and reads the image from disk if it is there. */
void request_look_up(BuildRequest *request);

/* Tries again to read a missing image, which another process may have written by now. */
void request_read(BuildRequest *request);

/* Compiles the image and writes it to disk, if request_must_compile. */
void request_compile(BuildRequest *request);

/* After request_look_up: whether the image is still missing, and nothing has failed. */
static inline bool request_must_compile(const BuildRequest *request) {
  return !request->error && request->origin == IMAGE_MISSING;
}

void request_free(BuildRequest *request);

const Compiler *compiler_for(Target target);

/* The key of a build in the disk cache: a digest of everything that affects its image. */
Error *build_key(const Build *build, Digest *key);
