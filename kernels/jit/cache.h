/* The cache of loaded modules. It finds the module for a program in memory, and otherwise makes a
 * request (request.h), which reads the code from disk or compiles it, and then loads the result. */
#pragma once

#include "kernels/jit/background.h"
#include "kernels/jit/module.h"
#include "kernels/jit/transcript.h"

/* With more of gpush's own programs loaded than this, the least recently used is unloaded. */
enum { CACHE_MAX_LOADED = 1024 };

typedef struct CacheStats {
  int64_t compiles, memory_hits, disk_hits;
  double compile_seconds;
} CacheStats;

/* Initialize it to {0}, or with a listener. It serves one device, on one thread at a time. */
typedef struct Cache {
  Listener listener;
  CacheStats stats;
  struct CacheEntry *entries; /* A uthash table. */
  uint64_t uses;              /* Counts hits and loads, to order the entries by last use. */
  uint64_t clears; /* Counts calls of cache_clear. When it changes, old modules are invalid. */
  Path cccl;       /* The CCCL of builds that name none. Empty for the toolkit's. */
  Transcript *transcript; /* If set, receives each program that is looked up. */
  bool ignore_disk;       /* Do not read from the disk cache. New code is still written to it. */
  bool warned_of_disk;

  /* While this has a pool, a miss starts a build there and gives ERROR_POSTPONED. */
  Background background;
  const BackgroundBuild *awaited; /* The build that the latest such error waits for. */
  /* If set, the next cache_find_build repeats a call that was postponed for this build. If the
   * user's headers have changed since, the call is postponed for good: `awaited` is NULL. */
  const BackgroundBuild *expected;
} Cache;

/* The CCCL folder of builds that name none, or NULL for the toolkit's. */
static inline const char *cache_cccl(const Cache *cache) {
  return *cache->cccl.text ? cache->cccl.text : NULL;
}

/* Gives the program's module, after compiling and loading it if need be. The module is valid until
 * the cache is cleared, or has loaded CACHE_MAX_LOADED other modules. */
Error *cache_find(Cache *cache, Device *device, const Program *program, Module **module);

/* Like cache_find, for a user's code, whose module is valid until the cache is cleared. The build's
 * architecture is set here, and so is its CCCL if it names none. */
Error *cache_find_build(Cache *cache, Device *device, Build build, Module **module);

/* Makes the request that a miss of cache_find_build would run. It keeps no pointer to the cache. If
 * making it fails, the error is in the request. cache_load or request_free must follow. */
void cache_request_build(const Cache *cache, int architecture, Build build, BuildRequest *request);

/* Takes a request that has run, and frees it. Adds it to the statistics, warns the listener if the
 * disk cache failed, and loads the image unless the cache has that module already. Returns the
 * request's error if it has one. */
Error *cache_load(Cache *cache, Device *device, BuildRequest *request, Module **module);

/* Loads the background builds that have run. If there is none, waits up to `seconds` for one. */
void cache_collect(Cache *cache, Device *device, double seconds);

/* Unloads every module. No queued work may still need one. Deletes no files. */
void cache_clear(Cache *cache, Device *device);
