#include "bindings/core/host_limits.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

enum { UNCHECKED_BYTES = 1 << 20, STACK_NEEDED = 256 << 10 };

static uint64_t host_memory_limit(void) {
  uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
  struct rlimit cap;
  return getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur < physical ? cap.rlim_cur : physical;
}

void check_host_memory(lua_State *L, int64_t count, int64_t size) {
  if (count <= UNCHECKED_BYTES / size) return;
  uint64_t limit = host_memory_limit();
  if ((uint64_t)count > limit / (uint64_t)size)
    raise_error(L, "out of host memory: %I items of %I bytes wanted, and there are %I bytes in all",
                (lua_Integer)count, (lua_Integer)size, (lua_Integer)limit);
}

void *push_host_memory(lua_State *L, int64_t count, int64_t size) {
  check_host_memory(L, count, size);
  return lua_newuserdatauv(L, (size_t)(count * size), 0);
}

/* The lowest address of this thread's stack, or 1 if that is unknown. */
static uintptr_t find_stack_end(void) {
  pthread_attr_t attributes;
  void *lowest = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 1;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return lowest ? (uintptr_t)lowest : 1;
}

/* A fiber's stack lies outside the thread's. The unsigned distance to `end` is then large, so the
 * check passes. */
void check_c_stack(lua_State *L) {
  static _Thread_local uintptr_t end; /* Kept, since finding it reads a file. */
  if (!end) end = find_stack_end();
  if ((uintptr_t)__builtin_frame_address(0) - end < STACK_NEEDED)
    raise_error(L,
                "C stack overflow: a call needs %d KiB of it; do metamethods or finalizers call "
                "gpush recursively, or is this thread's stack small?",
                STACK_NEEDED >> 10);
}
