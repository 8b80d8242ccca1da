#include "kernels/jit/cache.h"

#include "kernels/jit/compiler.h"
#include "kernels/jit/source.h"
#include "kernels/jit/store.h"
#include "kernels/support/clock.h"

#include <stdlib.h>
#include <string.h>

typedef struct CacheEntry {
  struct CacheEntry *next;
  Digest shape;
  uint64_t used; /* The cache's count of lookups at its last use. */
  bool is_lasting;
  Module module;
} CacheEntry;

/* The way of one program from its shape to a module. */
typedef struct Miss {
  Cache *cache;
  Device *device;
  const Program *program; /* NULL for a user's code, whose build has its source already. */
  Build build;
  Text source, image;
  Digest key;
  Store store;
  Path file;
  bool on_disk; /* Whether `file` can be used. */
} Miss;

static void tell(const Cache *cache, Text *message) {
  if (cache->listener.notice) cache->listener.notice(cache->listener.context, text_string(message));
  text_free(message);
}

/* The disk only saves time, so its failures are told once and are otherwise no error. */
static bool disk_works(Cache *cache, Error *error) {
  if (!error) return true;
  if (!cache->warned_of_disk) {
    Text message = {0};
    text_format(&message,
                "compiled code will not be kept: %s (GPUSH_CACHE_DIR can name another folder)",
                error->message);
    tell(cache, &message);
  }
  cache->warned_of_disk = true;
  error_free(error);
  return false;
}

static void describe(const Program *program, Text *message) {
  text_format(message, "CUB's %s", program->name);
  for (int i = 0; i < program->part_count; i++) {
    if (program->parts[i].kind != PART_ITERATOR) continue;
    text_format(message, " of %s", type_name(program->parts[i].iterator->type).text);
    break;
  }
}

static void announce(const Miss *miss) {
  Text message = {0};
  text_add(&message, "compiling ");
  if (miss->program)
    describe(miss->program, &message);
  else
    text_add(&message, miss->build.user->name);
  text_add(&message, " with nvcc, which takes some seconds");
  tell(miss->cache, &message);
}

static Error *compile(Miss *miss, const Build *build) {
  Cache *cache = miss->cache;
  if (build->target == TARGET_CUB) announce(miss);
  if (cache->stats.compiles == 0) build_folder_remove_abandoned();
  double start = clock_seconds();
  TRY(compiler_for(build->target)->compile(build, &miss->image));
  cache->stats.compiles++;
  cache->stats.compile_seconds += clock_seconds() - start;
  miss->on_disk =
      miss->on_disk && disk_works(cache, store_write(&miss->store, miss->key, &miss->image));
  return NULL;
}

Error *cache_key(const Build *build, Digest *key) {
  Text identity = {0};
  Error *error = compiler_for(build->target)->identify(build, &identity);
  if (build->user) text_join(&identity, build->user->identity);
  *key = digest_extend(digest_of(text_string(&identity), identity.length), build->source,
                       strlen(build->source));
  if (!error) error = text_status(&identity);
  text_free(&identity);
  return error;
}

static Error *locate(Miss *miss, const Build *build) {
  TRY(cache_key(build, &miss->key));
  miss->on_disk = disk_works(miss->cache, store_open(&miss->store)) &&
                  disk_works(miss->cache, store_path(&miss->store, miss->key, &miss->file));
  return NULL;
}

static Error *obtain(Miss *miss, Module *module) {
  Build build = miss->build;
  build.architecture = miss->device->info.architecture;
  if (miss->program) {
    TRY(source_assemble(miss->program, &miss->source));
    build.source = miss->source.data;
  }
  TRY(locate(miss, &build));
  if (miss->on_disk && !miss->cache->ignore_disk &&
      store_read(&miss->file, miss->key, &miss->image))
    miss->cache->stats.disk_hits++;
  else
    TRY(compile(miss, &build));
  return module_load(module, miss->device, &build, &miss->image,
                     miss->on_disk ? &miss->file : NULL);
}

static void link_entry(Cache *cache, CacheEntry *entry) {
  CacheEntry **bucket = &cache->buckets[entry->shape.low % cache->bucket_count];
  entry->next = *bucket;
  *bucket = entry;
}

/* Empties the table, and returns its entries as one list. */
static CacheEntry *unlink_entries(Cache *cache) {
  CacheEntry *list = NULL;
  for (size_t i = 0; i < cache->bucket_count; i++)
    while (cache->buckets[i]) {
      CacheEntry *entry = cache->buckets[i];
      cache->buckets[i] = entry->next;
      entry->next = list;
      list = entry;
    }
  free(cache->buckets);
  cache->buckets = NULL;
  cache->bucket_count = 0;
  return list;
}

static Error *make_room(Cache *cache) {
  if (cache->entry_count < cache->bucket_count) return NULL;
  size_t count = 2 * cache->bucket_count + 16;
  CacheEntry **buckets = calloc(count, sizeof(CacheEntry *));
  if (!buckets) return error_no_host_memory();
  CacheEntry *list = unlink_entries(cache);
  cache->buckets = buckets;
  cache->bucket_count = count;
  for (CacheEntry *next = NULL; list; list = next) {
    next = list->next;
    link_entry(cache, list);
  }
  return NULL;
}

/* Looking at every entry costs far less than the load that follows. */
static void unload_least_used(Cache *cache, Device *device) {
  CacheEntry **oldest = NULL;
  size_t count = 0;
  for (size_t i = 0; i < cache->bucket_count; i++)
    for (CacheEntry **link = &cache->buckets[i]; *link; link = &(*link)->next) {
      if ((*link)->is_lasting) continue;
      count++;
      if (!oldest || (*link)->used < (*oldest)->used) oldest = link;
    }
  if (!oldest || count < CACHE_MAX_LOADED) return;
  CacheEntry *entry = *oldest;
  *oldest = entry->next;
  cache->entry_count--;
  module_unload(&entry->module, device);
  free(entry);
}

static Error *fill_entry(Miss miss, CacheEntry *entry) {
  device_expect_wait(miss.device);
  if (miss.cache->entry_count >= CACHE_MAX_LOADED) unload_least_used(miss.cache, miss.device);
  Error *error = obtain(&miss, &entry->module);
  text_free(&miss.source);
  text_free(&miss.image);
  return error;
}

static Error *add_entry(const Miss *miss, Digest shape, Module **module) {
  Cache *cache = miss->cache;
  TRY(make_room(cache));
  CacheEntry *entry = calloc(1, sizeof *entry);
  if (!entry) return error_no_host_memory();
  Error *error = fill_entry(*miss, entry);
  if (error) {
    free(entry);
    return error;
  }
  entry->shape = shape;
  entry->used = ++cache->lookups;
  /* A user's code has variables to keep, and a CUB object cannot be unloaded. */
  entry->is_lasting = miss->build.user || miss->build.target == TARGET_CUB;
  link_entry(cache, entry);
  cache->entry_count++;
  *module = &entry->module;
  return NULL;
}

static Error *find(Cache *cache, Device *device, const Program *program, Build build, Digest shape,
                   Module **module) {
  if (!build.cccl && *cache->cccl.text) build.cccl = cache->cccl.text;
  if (build.cccl && (build.user || build.target == TARGET_CUB))
    shape = digest_extend(shape, build.cccl, strlen(build.cccl));
  CacheEntry *entry = cache->bucket_count ? cache->buckets[shape.low % cache->bucket_count] : NULL;
  while (entry && !digest_equal(entry->shape, shape)) entry = entry->next;
  if (!entry)
    return add_entry(&(Miss){.cache = cache, .device = device, .program = program, .build = build},
                     shape, module);
  cache->stats.memory_hits++;
  entry->used = ++cache->lookups;
  *module = &entry->module;
  return NULL;
}

void cache_transcribe(Cache *cache, const char *source) {
  if (!cache->transcript || strstr(text_string(cache->transcript), source)) return;
  text_format(cache->transcript, "%s%s", cache->transcript->length ? "\n" : "", source);
}

static void transcribe_program(Cache *cache, const Program *program) {
  Text source = {0};
  if (cache->transcribes_whole)
    error_free(source_assemble(program, &source));
  else
    program_write(program, &source);
  cache_transcribe(cache, text_string(&source));
  cache->transcript->failed |= source.failed;
  text_free(&source);
}

Error *cache_find(Cache *cache, Device *device, const Program *program, Module **module) {
  if (cache->transcript) transcribe_program(cache, program);
  Build build = {.target = program->target, .cccl = program->cccl};
  return find(cache, device, program, build, program_shape(program), module);
}

Error *cache_find_build(Cache *cache, Device *device, Build build, Module **module) {
  const Text *identity = build.user->identity;
  Digest shape = digest_extend(digest_of(build.source, strlen(build.source)), text_string(identity),
                               identity->length);
  return find(cache, device, NULL, build, shape, module);
}

void cache_clear(Cache *cache, Device *device) {
  for (CacheEntry *entry = unlink_entries(cache), *next = NULL; entry; entry = next) {
    next = entry->next;
    module_unload(&entry->module, device);
    free(entry);
  }
  cache->entry_count = 0;
  cache->clears++;
}
