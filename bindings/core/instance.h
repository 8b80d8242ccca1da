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

/* The extra run that is in progress (see extra_run.h). Outside one, every field is 0. */
typedef struct ExtraRun {
  lua_State *thread; /* Its coroutine. */
  bool is_in_work;
  uint64_t last_old_serial; /* The serial of the last allocation before the work. */
  bool is_pausing;          /* The error that is being raised stands for a postponed call. */
} ExtraRun;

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
  ExtraRun extra_run;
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

/* Call this before Lua gets anything that the device has computed. If an extra run has left out a
 * call, what Lua would get may be wrong, so this ends that run. */
void instance_check_computed(lua_State *L);

/* Frees an error after which the action can be tried again, and returns true; raises any other. For
 * ERROR_POSTPONED it waits for the build. For the first ERROR_NO_MEMORY it collects garbage. */
bool instance_should_retry(lua_State *L, Error *error, bool *has_collected);

/* Evaluates an action that returns an Error. If that runs out of memory, collects garbage and
 * evaluates it once more. If it is postponed, evaluates it again when its code has been built. */
#define RETRY_AFTER_GC(L, action)                                                                  \
  do {                                                                                             \
    bool has_collected = false;                                                                    \
    while (instance_should_retry(L, action, &has_collected)) continue;                             \
  } while (0)
