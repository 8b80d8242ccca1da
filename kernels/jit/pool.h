/* A pool of threads that run build requests (request.h), in the order in which they were added.
 * A request starts only when memory has room for its compiler. One thread owns the pool, and makes
 * all of these calls. */
#pragma once

#include "kernels/jit/request.h"

/* The memory that is allowed for nvcc at its peak, and for the other compilers. */
enum { POOL_NVCC_BYTES = 1536 << 20, POOL_OTHER_BYTES = 384 << 20 };

typedef struct BuildPool BuildPool;

/* A request while a pool has it. Initialize it with its first two fields. */
typedef struct PoolItem {
  BuildRequest request;
  void *owner; /* For the caller. */
  struct PoolItem *prev, *next;
  double first_tried; /* When its claim (store_claim) was first tried, or 0. */
  double not_before;  /* When to try the claim again. */
} PoolItem;

Error *pool_open(int max_threads, BuildPool **pool);

/* The item must stay where it is until pool_take returns it, or the pool is closed. */
Error *pool_add(BuildPool *pool, PoolItem *item);

/* Returns an item whose request has run, or NULL if there is none within `seconds`. */
PoolItem *pool_take(BuildPool *pool, double seconds);

/* Starts no more requests, kills the compilers that are running, and waits for the threads. Frees
 * the pool but no item. Accepts NULL. */
void pool_close(BuildPool *pool);
