#include "kernels/jit/pool.h"

#include "kernels/support/clock.h"
#include "kernels/support/deep_stack.h"
#include "kernels/support/memory_limit.h"
#include "kernels/support/process.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <utlist.h>

/* How often a thread looks again at a request that waits for memory, or for another process. */
#define POLL_SECONDS 0.05

/* A process that holds a claim for this long may have been suspended, and is not waited for. */
enum { MAX_CLAIM_SECONDS = 60 };

struct BuildPool {
  pthread_mutex_t mutex;
  pthread_cond_t has_queued, has_finished;
  PoolItem *queued, *finished;
  int unfinished;         /* The items that are queued or running. */
  int64_t reserved_bytes; /* For the compilers that are running. */
  bool is_closing;
  int cancel; /* An eventfd: see process_cancel_on. */
  int thread_count, max_threads;
  pthread_t threads[];
};

/* Any user's code may turn out to need nvcc. */
static int64_t bytes_needed(const PoolItem *item) {
  const Build *build = &item->request.build;
  return build->user || build->target == TARGET_CUB ? POOL_NVCC_BYTES : POOL_OTHER_BYTES;
}

/* Returns false if the deadline has passed. */
static bool wait_until(BuildPool *pool, pthread_cond_t *condition, double deadline) {
  time_t whole = (time_t)deadline;
  struct timespec time = {whole, (long)(1e9 * (deadline - (double)whole))};
  return pthread_cond_timedwait(condition, &pool->mutex, &time) == 0;
}

/* One request may always run, as it would without a pool. */
static PoolItem *find_ready(const BuildPool *pool) {
  double now = clock_seconds();
  PoolItem *item = pool->queued;
  while (item && item->not_before > now) item = item->next;
  if (!item || pool->reserved_bytes == 0) return item;
  return pool->reserved_bytes + bytes_needed(item) <= memory_available() ? item : NULL;
}

/* Returns NULL once the pool is closing. */
static PoolItem *wait_for_item(BuildPool *pool) {
  while (!pool->is_closing) {
    PoolItem *item = find_ready(pool);
    if (item) return item;
    if (pool->queued)
      wait_until(pool, &pool->has_queued, clock_seconds() + POLL_SECONDS);
    else
      pthread_cond_wait(&pool->has_queued, &pool->mutex);
  }
  return NULL;
}

/* Returns false if another process is compiling the same image, which will then come from disk. */
static bool try_to_run(PoolItem *item) {
  BuildRequest *request = &item->request;
  request->build.is_in_pool = true;
  if (item->first_tried == 0) request_look_up(request);
  int claim = -1;
  if (request_must_compile(request) && request->uses_disk && !request->ignore_disk) {
    double now = clock_seconds();
    if (item->first_tried == 0) item->first_tried = now;
    item->not_before = now + POLL_SECONDS;
    bool is_ours = store_claim(&request->store, request->key, &claim);
    if (!is_ours && now < item->first_tried + MAX_CLAIM_SECONDS) return false;
    request_read(request);
  }
  request_compile(request);
  if (claim >= 0) close(claim);
  return true;
}

static void run_item(BuildPool *pool, PoolItem *item) {
  DL_DELETE(pool->queued, item);
  pool->reserved_bytes += bytes_needed(item);
  pthread_mutex_unlock(&pool->mutex);
  bool has_run = try_to_run(item);
  pthread_mutex_lock(&pool->mutex);
  pool->reserved_bytes -= bytes_needed(item);
  pool->unfinished -= has_run;
  PoolItem **list = has_run ? &pool->finished : &pool->queued;
  DL_APPEND(*list, item);
  if (has_run) pthread_cond_signal(&pool->has_finished);
}

static void *run_items(void *context) {
  BuildPool *pool = context;
  process_cancel_on(pool->cancel);
  pthread_mutex_lock(&pool->mutex);
  for (PoolItem *item = NULL; (item = wait_for_item(pool));) run_item(pool, item);
  pthread_mutex_unlock(&pool->mutex);
  return NULL;
}

Error *pool_open(int max_threads, BuildPool **pool) {
  int cancel = eventfd(0, EFD_CLOEXEC);
  if (cancel < 0) return error_new("cannot start the builds: %s", strerror(errno));
  *pool = calloc(1, sizeof **pool + (size_t)max_threads * sizeof(pthread_t));
  if (!*pool) {
    close(cancel);
    return error_no_host_memory();
  }
  (*pool)->cancel = cancel;
  (*pool)->max_threads = max_threads;
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_mutex_init(&(*pool)->mutex, NULL);
  pthread_cond_init(&(*pool)->has_queued, &attributes);
  pthread_cond_init(&(*pool)->has_finished, &attributes);
  pthread_condattr_destroy(&attributes);
  return NULL;
}

/* A thread's stack counts against ulimit -v, so a thread is started only if it could get work. */
static bool wants_thread(const BuildPool *pool, const PoolItem *item) {
  int count = pool->thread_count;
  if (count > pool->unfinished || count == pool->max_threads) return false;
  return count == 0 || (count + 1) * bytes_needed(item) <= memory_available();
}

Error *pool_add(BuildPool *pool, PoolItem *item) {
  pthread_mutex_lock(&pool->mutex);
  if (wants_thread(pool, item))
    pool->thread_count += deep_stack_start(&pool->threads[pool->thread_count], run_items, pool);
  if (pool->thread_count > 0) {
    pool->unfinished++;
    DL_APPEND(pool->queued, item);
    pthread_cond_signal(&pool->has_queued);
  }
  pthread_mutex_unlock(&pool->mutex);
  return pool->thread_count > 0 ? NULL : error_new("cannot start a thread for the builds");
}

PoolItem *pool_take(BuildPool *pool, double seconds) {
  double deadline = clock_seconds() + seconds;
  pthread_mutex_lock(&pool->mutex);
  while (!pool->finished && seconds > 0 && wait_until(pool, &pool->has_finished, deadline))
    continue;
  PoolItem *item = pool->finished;
  if (item) DL_DELETE(pool->finished, item);
  pthread_mutex_unlock(&pool->mutex);
  return item;
}

void pool_close(BuildPool *pool) {
  if (!pool) return;
  pthread_mutex_lock(&pool->mutex);
  pool->is_closing = true;
  pthread_cond_broadcast(&pool->has_queued);
  pthread_mutex_unlock(&pool->mutex);
  eventfd_write(pool->cancel, 1);
  for (int i = 0; i < pool->thread_count; i++) pthread_join(pool->threads[i], NULL);
  close(pool->cancel);
  pthread_cond_destroy(&pool->has_queued);
  pthread_cond_destroy(&pool->has_finished);
  pthread_mutex_destroy(&pool->mutex);
  free(pool);
}
