/* Maps a program's shape to loaded code: from memory, else from disk, else by compiling it. */
#pragma once

#include "kernels/jit/module.h"

/* Beyond this many of gpush's own programs, the least recently used is unloaded. */
enum { CACHE_MAX_LOADED = 1024 };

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
  uint64_t lookups;
  uint64_t clears;        /* Whoever keeps a module watches this. */
  Path cccl;              /* For whatever names no CCCL of its own. Empty for the toolkit's. */
  Text *transcript;       /* If set, receives the source of each program that is looked up, once. */
  bool transcribes_whole; /* With the files that it includes. */
  bool ignore_disk;       /* Entries are still written. */
  bool warned_of_disk;
} Cache;

/* The module is valid until the cache is cleared, or has loaded CACHE_MAX_LOADED others. */
Error *cache_find(Cache *cache, Device *device, const Program *program, Module **module);

/* The same for a user's code, which stays until the cache is cleared. The architecture and the CCCL
 * are filled in here. */
Error *cache_find_build(Cache *cache, Device *device, Build build, Module **module);

/* The digest of all that decides what a build gives, which names it on disk. */
Error *cache_key(const Build *build, Digest *key);

/* Adds a source to the transcript, if one is being kept and lacks it. */
void cache_transcribe(Cache *cache, const char *source);

/* Unloads everything; no queued work may still need it. Deletes no files. */
void cache_clear(Cache *cache, Device *device);
