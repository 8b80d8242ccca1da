#include "bindings/core/host_limits.h"

#include "kernels/support/memory_limit.h"

#include <pthread.h>

enum { UNCHECKED_BYTES = 1 << 20, STACK_NEEDED = 256 << 10 };

void check_host_memory(lua_State *L, int64_t count, int64_t size) {
  if (count <= UNCHECKED_BYTES / size) return;
  MemoryLimitKind kind = memory_limit_lowest();
  int64_t limit = memory_limit(kind);
  if (count > limit / size)
    raise_error(
        L,
        "out of host memory: %I items of %I bytes wanted, but %s limits this process to %I bytes",
        (lua_Integer)count, (lua_Integer)size, memory_limit_name(kind), (lua_Integer)limit);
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
