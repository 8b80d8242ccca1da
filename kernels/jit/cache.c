#include "kernels/jit/cache.h"

#include "kernels/jit/digest_table.h"
#include "kernels/jit/source.h"

#include <stdlib.h>
#include <string.h>

typedef struct CacheEntry {
  UT_hash_handle hh;
  Digest shape;
  uint64_t last_use; /* The cache's `uses` at that time. */
  bool stays_loaded; /* Until the cache is cleared. */
  Module module;
} CacheEntry;

/* The table */

/* The build's CCCL folder, or NULL for the toolkit's. */
static const char *cccl_of(const Cache *cache, const Build *build) {
  return build->cccl ? build->cccl : cache_cccl(cache);
}

/* An entry's key: the digest of its code, and of the CCCL folder if the code can include CCCL. */
static Digest shape_of(const Cache *cache, const Build *build, Digest code) {
  const char *cccl = build->user || build->target == TARGET_CUB ? cccl_of(cache, build) : NULL;
  return cccl ? digest_extend(code, cccl, strlen(cccl)) : code;
}

static Digest digest_of_user_code(const Build *build) {
  const Text *identity = build->user->identity;
  return digest_extend(digest_of(build->source, strlen(build->source)), text_string(identity),
                       identity->length);
}

static bool find_loaded(Cache *cache, Digest shape, Module **module) {
  CacheEntry *entry = NULL;
  HASH_FIND(hh, cache->entries, &shape, sizeof shape, entry);
  if (!entry) return false;
  entry->last_use = ++cache->uses;
  *module = &entry->module;
  return true;
}

static void free_entry(CacheEntry *entry, Device *device) {
  module_unload(&entry->module, device);
  free(entry);
}

/* Scans every entry, which costs far less than the load that follows. */
static void unload_oldest_if_full(Cache *cache, Device *device) {
  if (HASH_COUNT(cache->entries) < CACHE_MAX_LOADED) return;
  CacheEntry *oldest = NULL;
  int count = 0;
  for (CacheEntry *entry = cache->entries; entry; entry = entry->hh.next) {
    if (entry->stays_loaded) continue;
    count++;
    if (!oldest || entry->last_use < oldest->last_use) oldest = entry;
  }
  if (!oldest || count < CACHE_MAX_LOADED) return;
  HASH_DEL(cache->entries, oldest);
  free_entry(oldest, device);
}

static Error *add_entry(Cache *cache, Device *device, const BuildRequest *request,
                        Module **module) {
  const Build *build = &request->build;
  device_expect_wait(device);
  unload_oldest_if_full(cache, device);
  CacheEntry *entry = malloc(sizeof *entry);
  if (!entry) return error_no_host_memory();
  /* A user's code may have variables to keep, and an object from nvcc cannot be unloaded. */
  *entry = (CacheEntry){.shape = request->shape,
                        .last_use = ++cache->uses,
                        .stays_loaded = build->user || build->target == TARGET_CUB};
  Error *error = module_load(&entry->module, device, build, &request->image,
                             request->uses_disk ? &request->file : NULL);
  if (error) {
    free(entry);
    return error;
  }
  HASH_ADD(hh, cache->entries, shape, sizeof entry->shape, entry);
  if (!entry->hh.tbl) { /* uthash ran out of memory. */
    free_entry(entry, device);
    return error_no_host_memory();
  }
  *module = &entry->module;
  return NULL;
}

void cache_clear(Cache *cache, Device *device) {
  CacheEntry *entry = cache->entries;
  HASH_CLEAR(hh, cache->entries); /* Frees the buckets. The entries stay linked to each other. */
  for (CacheEntry *next = NULL; entry; entry = next) {
    next = entry->hh.next;
    free_entry(entry, device);
  }
  cache->clears++;
}

/* Notices */

/* The disk cache only saves time, so its failures are not errors. Only the first is reported. */
static void warn_of_disk(Cache *cache, const Error *disk_error) {
  if (!disk_error || cache->warned_of_disk) return;
  cache->warned_of_disk = true;
  Text message = {0};
  text_format(&message,
              "compiled code will not be kept: %s (GPUSH_CACHE_DIR can name another folder)",
              disk_error->message);
  listener_notify(&cache->listener, &message);
}

/* `program` is NULL for a user's code. */
static void announce(const Cache *cache, const Program *program, const Build *build) {
  Text what = {0};
  if (program) {
    text_format(&what, "CUB's %s", program->title);
    if (program->subject) text_format(&what, " of %s", type_name(program->subject->type).text);
  }
  nvcc_announce(&cache->listener, program ? text_string(&what) : build->user->name);
  text_free(&what);
}

/* Requests */

static Build build_of(const Program *program) {
  return (Build){
      .target = program->target, .cccl = program->cccl, .splits_compile = program->splits_compile};
}

/* Fills in the inputs of a request that holds only its source so far. */
static void complete_request(const Cache *cache, int architecture, Build build, Digest code,
                             BuildRequest *request) {
  const char *cccl = cccl_of(cache, &build);
  if (cccl) text_add(&request->cccl, cccl);
  if (request->source.failed || request->cccl.failed) request->error = error_no_host_memory();
  request->build = build;
  request->build.architecture = architecture;
  request->build.source = request->source.data;
  request->build.cccl = request->cccl.data;
  request->shape = shape_of(cache, &build, code);
  request->ignore_disk = cache->ignore_disk;
  request->removes_abandoned = cache->stats.compiles == 0 && cache->background.added == 0;
}

static void request_program(const Cache *cache, int architecture, const Program *program,
                            BuildRequest *request) {
  *request = (BuildRequest){0};
  request->error = source_assemble(program, &request->source);
  complete_request(cache, architecture, build_of(program), program_shape(program), request);
}

void cache_request_build(const Cache *cache, int architecture, Build build, BuildRequest *request) {
  *request = (BuildRequest){0};
  text_add(&request->source, build.source);
  complete_request(cache, architecture, build, digest_of_user_code(&build), request);
}

Error *cache_load(Cache *cache, Device *device, BuildRequest *request, Module **module) {
  cache->stats.disk_hits += request->origin == IMAGE_FROM_DISK;
  cache->stats.compiles += request->origin == IMAGE_COMPILED;
  cache->stats.compile_seconds += request->compile_seconds;
  warn_of_disk(cache, request->disk_error);
  Error *error = request->error;
  request->error = NULL;
  if (!error && !find_loaded(cache, request->shape, module))
    error = add_entry(cache, device, request, module);
  request_free(request);
  return error;
}

/* Handles a miss on the calling thread. `program` is NULL for a user's code. The request's two
 * steps are run separately, so that the user hears of a slow compile before it starts. */
static Error *build_and_load(Cache *cache, Device *device, const Program *program, Build build,
                             Module **module) {
  device_expect_wait(device); /* The timer's gate must not stay closed during a compile. */
  BuildRequest request;
  if (program)
    request_program(cache, device->info.architecture, program, &request);
  else
    cache_request_build(cache, device->info.architecture, build, &request);
  request_look_up(&request);
  warn_of_disk(cache, request.disk_error);
  if (build.target == TARGET_CUB && request_must_compile(&request))
    announce(cache, program, &build);
  request.build.listener = &cache->listener;
  request_compile(&request);
  return cache_load(cache, device, &request, module);
}

/* Background builds */

/* Returns NULL if the build has to be made on this thread. */
static BackgroundBuild *start_build(Cache *cache, int architecture, const Program *program,
                                    Build build) {
  BuildRequest request;
  if (program) {
    request_program(cache, architecture, program, &request);
  } else {
    build.user = build.user->copy ? build.user->copy(build.user) : NULL;
    if (!build.user) return NULL;
    cache_request_build(cache, architecture, build, &request);
  }
  return background_add(&cache->background, &request);
}

static Error *postpone(Cache *cache, Device *device, const BackgroundBuild *build) {
  device_expect_wait(device);
  cache->awaited = build;
  return error_of_kind(ERROR_POSTPONED, "the code has not been built yet");
}

/* If loading fails, the next miss tries again, from disk, and reports the error. */
void cache_collect(Cache *cache, Device *device, double seconds) {
  Background *background = &cache->background;
  BackgroundBuild *build = background_take(background, seconds);
  for (; build; build = background_take(background, 0)) {
    Module *module = NULL;
    bool has_failed = build->item->request.error != NULL;
    Error *error = cache_load(cache, device, &build->item->request, &module);
    background_end(background, build, has_failed ? error : NULL);
    if (!has_failed) error_free(error);
  }
}

/* Finding */

static Error *find(Cache *cache, Device *device, const Program *program, const Build *build,
                   Digest code, Module **module) {
  Digest shape = shape_of(cache, build, code);
  if (find_loaded(cache, shape, module)) {
    cache->stats.memory_hits++;
    return NULL;
  }
  const BackgroundBuild *started = background_find(&cache->background, shape);
  if (!started && cache->background.pool)
    started = start_build(cache, device->info.architecture, program, *build);
  if (started && started->item) return postpone(cache, device, started);
  if (started && started->failure) return error_new("%s", started->failure->message);
  return build_and_load(cache, device, program, *build, module);
}

static void transcribe(Cache *cache, Device *device, const Program *program) {
  Transcript *transcript = cache->transcript;
  Build build = build_of(program);
  if (!transcript_lacks(transcript, shape_of(cache, &build, program_shape(program)))) return;
  if (transcript_wants_source(transcript)) {
    Text source = {0};
    if (transcript->form == TRANSCRIPT_WHOLE_SOURCE)
      error_free(source_assemble(program, &source));
    else
      program_write(program, &source);
    transcript_add(transcript, &source, NULL);
    text_free(&source);
    return;
  }
  device_expect_wait(device);
  BuildRequest request;
  request_program(cache, device->info.architecture, program, &request);
  transcript_add_request(transcript, &request);
}

Error *cache_find(Cache *cache, Device *device, const Program *program, Module **module) {
  if (cache->transcript) transcribe(cache, device, program);
  Build build = build_of(program);
  return find(cache, device, program, &build, program_shape(program), module);
}

Error *cache_find_build(Cache *cache, Device *device, Build build, Module **module) {
  Digest code = digest_of_user_code(&build);
  const BackgroundBuild *expected = cache->expected;
  cache->expected = NULL;
  if (expected && !digest_equal(expected->shape, shape_of(cache, &build, code)))
    return postpone(cache, device, NULL);
  return find(cache, device, NULL, &build, code, module);
}
