/* What gpush keeps for one lua_State: its settings and, from first use, its device. */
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

  int64_t used;        /* Bytes in live buffers. */
  int64_t collect_at;  /* The `used` beyond which garbage is collected first. */
  uint64_t frees;      /* Views with views of their own that were freed by hand. */
  uint64_t seed_calls; /* Default seeds handed out since the last setup. */
  int site_count;
} Instance;

void instance_create(lua_State *L);
Instance *instance_of(lua_State *L);

/* Opens the device if this is its first use. */
Engine *instance_engine(lua_State *L);
/* The same, but raises "unsupported:" on the host back end. */
Engine *instance_gpu_engine(lua_State *L);

/* Names the running function and the Lua line that called it, for a fault that shows later. */
int instance_site(lua_State *L);

/* Follows every wait: raises the first fault of the work that is now done. */
void instance_raise_fault(lua_State *L);

/* Touches no device if none is open. */
void instance_wait(lua_State *L);

/* Waits, and raises any fault. */
void instance_download(lua_State *L, void *to, const void *from, int64_t bytes);

/* Whether `error` was for want of memory. If so, frees it and collects garbage; if not, raises. */
bool instance_collected_after(lua_State *L, Error *error);

/* Runs an action that returns an Error, and once more if garbage was in its way. */
#define RUN_WITH_MEMORY(L, action)                                                                 \
  do {                                                                                             \
    if (instance_collected_after(L, action)) raise_on_error(L, action);                            \
  } while (0)
