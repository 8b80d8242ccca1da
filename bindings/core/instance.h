/* An instance is what gpush keeps for one Lua state: its choice of device and, from first use, the
 * engine on that device. */
#pragma once

#include "bindings/core/arguments.h"
#include "kernels/runtime/engine.h"

typedef enum BackendChoice {
  BACKEND_UNSET = -1,
  BACKEND_AUTO,
  BACKEND_CUDA,
  BACKEND_HOST
} BackendChoice;
extern const char *const backend_names[];

typedef struct Instance {
  Engine engine; /* Its device is NULL before first use. */
  BackendChoice backend;
  int device_index; /* -1 unless one was asked for. */
  bool closed;

  int64_t used;         /* Bytes in live buffers. */
  int64_t collect_at;   /* Garbage is collected before `used` grows beyond this. */
  uint64_t freed_views; /* Counts the frees of views that have views of their own. */
  uint64_t next_seed;   /* The number of the next default seed. */
  uint64_t allocations; /* Buffers allocated or wrapped so far. */
  bool is_watched;      /* See bindings/handles/watch.h. */
  int site_count;
} Instance;

void instance_create(lua_State *L);
Instance *instance_of(lua_State *L);

/* Opens the device if this is its first use. */
Engine *instance_engine(lua_State *L);
/* The same, but raises "unsupported:" on the host back end. */
Engine *instance_gpu_engine(lua_State *L);

/* Returns the site: a number that stands for the running function and the Lua line that called it.
 * A fault that is raised later carries the site, so that its error can name both. */
int instance_site(lua_State *L);

/* Prints a warning on stderr, placed as raise_error places an error. A site gives each warning once
 * for each `subject`, and a repeat makes no string. Takes lua_pushfstring's formats. */
void instance_warn(lua_State *L, const char *subject, const char *format, ...);

/* Call this after every wait. It raises the first fault of the work that has finished. */
void instance_raise_fault(lua_State *L);

/* Waits for the device, and raises any fault. Does nothing if no device is open yet. */
void instance_wait(lua_State *L);

/* Downloads the bytes, which waits, and raises any fault. */
void instance_download(lua_State *L, void *to, const void *from, int64_t bytes);

/* If `error` is ERROR_NO_MEMORY, frees it, collects garbage and returns true. Raises any other
 * error. */
bool instance_collected_after(lua_State *L, Error *error);

/* Evaluates an action that returns an Error. If that runs out of memory, collects garbage and
 * evaluates it once more. */
#define RETRY_AFTER_GC(L, action)                                                                  \
  do {                                                                                             \
    if (instance_collected_after(L, action)) raise_on_error(L, action);                            \
  } while (0)
