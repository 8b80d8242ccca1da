/* Maps a program's shape to loaded code: from memory, else from disk, else by compiling it. */
#pragma once

#include "kernels/jit/module.h"

typedef struct CacheStats {
  int64_t compiles, memory_hits, disk_hits;
  double compile_seconds;
} CacheStats;

/* Receives what a person should hear of, such as a compile that takes seconds. */
typedef struct Listener {
  void (*notice)(void *context, const char *message);
  void *context;
} Listener;

/* Start one as {0}, with a listener if wanted. It serves one device. */
typedef struct Cache {
  Listener listener;
  CacheStats stats;
  struct CacheEntry **buckets;
  size_t bucket_count, entry_count;
  bool ignore_disk; /* Entries are still written. */
  bool warned_of_disk;
} Cache;

/* The module is valid until the cache is cleared. */
Error *cache_find(Cache *cache, Device *device, const Program *program, Module **module);

/* Unloads everything; no queued work may still need it. Deletes no files. */
void cache_clear(Cache *cache, Device *device);
