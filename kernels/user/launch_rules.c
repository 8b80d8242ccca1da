#include "kernels/user/launch_rules.h"

#include "kernels/jit/cubin.h"
#include "kernels/jit/ptx.h"
#include "kernels/support/integers.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

/* Whether a kernel may never reach its grid.sync(), of which `trap` is a part. It may if it returns
 * before the trap, or if two branches jump past it: one such branch is grid.sync()'s own test. */
static bool may_avoid(const char *start, const char *trap) {
  int avoiding = 0;
  for (const char *at = start; (at = strstr(at + 1, "bra")) && at < trap;) {
    if (!isspace((unsigned char)at[-1])) continue;
    const char *target = at + strcspn(at, "$;");
    char label[64];
    (void)snprintf(label, sizeof label, "\n%.*s:", (int)strcspn(target, ";"), target);
    avoiding += !memmem(start, (size_t)(trap - start), label, strlen(label));
  }
  return avoiding > 1 || memmem(start, (size_t)(trap - start), "ret;", strlen("ret;"));
}

/* Only a cooperative launch puts the address of the grid's barrier in %envreg1 and %envreg2, and
 * grid.sync() traps without it. */
static GridSync find_grid_sync(const char *ptx, const char *symbol) {
  PtxEntry kernel;
  if (!ptx_find_kernel(ptx, symbol, &kernel)) return GRID_SYNC_NEVER;
  const char *read = strstr(kernel.name, "%envreg1;"), *trap = read ? strstr(read, "trap;") : NULL;
  if (!trap || trap >= kernel.end) return GRID_SYNC_NEVER;
  return may_avoid(kernel.name, trap) ? GRID_SYNC_MAYBE : GRID_SYNC_ALWAYS;
}

Demands launch_demands(const Module *module) {
  const GpuCode *code = &module->code;
  const char *symbol = module_symbol(module, 0);
  Demands demands = {.counts_clusters = cubin_counts_clusters(&code->cubin, symbol),
                     .grid_sync = find_grid_sync(text_string(&code->ptx), symbol)};
  cubin_required_block(&code->cubin, symbol, demands.threads);
  return demands;
}

/* Three dimensions as a user writes them: "256", or "{16, 16}". */
typedef struct Extent {
  char text[48];
} Extent;

static Extent extent_of(const int *sizes) {
  Extent extent;
  if (sizes[2] != 1)
    (void)snprintf(extent.text, sizeof extent.text, "{%d, %d, %d}", sizes[0], sizes[1], sizes[2]);
  else if (sizes[1] != 1)
    (void)snprintf(extent.text, sizeof extent.text, "{%d, %d}", sizes[0], sizes[1]);
  else
    (void)snprintf(extent.text, sizeof extent.text, "%d", sizes[0]);
  return extent;
}

/* No overflow: a grid has under 2^31 x 2^16 x 2^16 blocks. */
static int64_t volume_of(const int *sizes) { return (int64_t)sizes[0] * sizes[1] * sizes[2]; }

static bool is_same(const int *a, const int *b) { return memcmp(a, b, 3 * sizeof *a) == 0; }

/* Blocks */

/* The largest block whose registers fit in an SM. On every GPU from sm_75 on, an SM has four
 * partitions of 16,384 registers, and a thread's registers are allocated in eights. */
static int max_threads_by_registers(int registers) {
  enum { PARTITIONS = 4, PARTITION_REGISTERS = 16384, WARP = 32, GRANULE = 8 };
  int per_warp = (int)max_of(divide_up(registers, GRANULE), 1) * GRANULE * WARP;
  return PARTITION_REGISTERS / per_warp * PARTITIONS * WARP;
}

/* The driver gives only the lowest of three limits on a block, so the cause is found by ruling out
 * the other two. The compiler fits the registers to a launch bound, so those two can be equal. */
static Error *block_too_large(const UserKernel *kernel, long long threads) {
  enum { MAX_BLOCK_THREADS = 1024 };
  const KernelFacts *facts = &kernel->facts;
  const char *name = kernel->name;
  int limit = facts->max_threads;
  if (limit >= MAX_BLOCK_THREADS)
    return error_new("block must be at most %d threads on this GPU, got %lld", limit, threads);
  if (limit < max_threads_by_registers(facts->registers))
    return error_new("block must be at most %d threads for %s, which has __launch_bounds__(%d); "
                     "got %lld",
                     limit, name, limit, threads);
  bool may_be_bound = strstr(kernel->source, "__launch_bounds__");
  return error_new("block must be at most %d threads for %s, which has %d registers a thread%s; "
                   "got %lld",
                   limit, name, facts->registers,
                   may_be_bound ? " (and check its __launch_bounds__)" : "", threads);
}

Error *launch_check_block(const UserKernel *kernel, const DeviceInfo *info, Grid grid) {
  const int *required = kernel->demands.threads;
  int shared = info->shared_per_block - kernel->facts.shared_bytes;
  if (required[0] && !is_same(grid.threads, required))
    return error_new("block must be %s for %s, which was built for that size; got %s",
                     extent_of(required).text, kernel->name, extent_of(grid.threads).text);
  if (volume_of(grid.threads) > kernel->facts.max_threads)
    return block_too_large(kernel, volume_of(grid.threads));
  if (grid.shared_bytes > shared)
    return error_new("shared must be at most %d bytes for %s on this GPU, got %d", shared,
                     kernel->name, grid.shared_bytes);
  return NULL;
}

/* Clusters */

/* No launch takes a larger cluster, although the driver's count of resident blocks does. */
enum { MAX_CLUSTER = 16 };

/* Gives the grid the kernel's own cluster, if it has one. */
static Error *choose_cluster(const UserKernel *kernel, const DeviceInfo *info, Grid *grid) {
  const int *own = kernel->facts.cluster;
  if (grid->cluster[0] && info->architecture < HOPPER)
    return error_of_kind(ERROR_UNSUPPORTED, "clusters need sm_%d or later, and %s is sm_%d", HOPPER,
                         info->name, info->architecture);
  if (own[0] && grid->cluster[0] && !is_same(grid->cluster, own))
    return error_new("cluster must be %s for %s, which has __cluster_dims__; got %s",
                     extent_of(own).text, kernel->name, extent_of(grid->cluster).text);
  if (own[0]) memcpy(grid->cluster, own, sizeof grid->cluster);
  if (grid->cluster[0] || !kernel->facts.needs_cluster) return NULL;
  return error_new("%s has __cluster_dims__ with no size, so its launch needs the option cluster",
                   kernel->name);
}

static Error *check_divides(const UserKernel *kernel, Grid grid) {
  for (int i = 0; grid.cluster[0] && i < 3; i++)
    if (grid.blocks[i] % grid.cluster[i] != 0)
      return error_new("grid must be a multiple of %s's cluster of %s in each dimension, got %s",
                       kernel->name, extent_of(grid.cluster).text, extent_of(grid.blocks).text);
  return NULL;
}

/* Tries smaller clusters, since the driver's own figure for the largest ignores launch bounds. */
static Error *cluster_too_large(const UserKernel *kernel, Device *device, Grid grid) {
  if (kernel->facts.cluster[0])
    return error_new("%s has a cluster of %s, which is more than this GPU can run with this block "
                     "and shared memory",
                     kernel->name, extent_of(grid.cluster).text);
  int64_t wanted = volume_of(grid.cluster), resident = 0;
  int limit = (int)min_of(wanted - 1, MAX_CLUSTER);
  for (; limit > 1; limit--) {
    memcpy(grid.cluster, (int[]){limit, 1, 1}, sizeof grid.cluster);
    memcpy(grid.blocks, grid.cluster, sizeof grid.blocks);
    TRY(device->backend->count_resident(device, kernel->handle, grid, &resident));
    if (resident > 0) break;
  }
  return error_new("cluster must be at most %d blocks for %s, given its launch bounds, this block "
                   "and shared memory, and this GPU; got %" PRId64,
                   limit, kernel->name, wanted);
}

/* Grids */

static Error *check_resident(const UserKernel *kernel, Device *device, Grid grid) {
  int64_t limit = 0;
  if (volume_of(grid.cluster) <= MAX_CLUSTER)
    TRY(device->backend->count_resident(device, kernel->handle, grid, &limit));
  if (limit == 0 && grid.cluster[0]) return cluster_too_large(kernel, device, grid);
  if (!grid.is_cooperative || volume_of(grid.blocks) <= limit) return NULL;
  return error_new("grid must be at most %" PRId64 " blocks, got %" PRId64 ": the launch is "
                   "cooperative%s, so all its blocks must be resident at once, and no more of this "
                   "size fit on %d SMs",
                   limit, volume_of(grid.blocks),
                   kernel->demands.grid_sync ? " because the kernel calls grid.sync()" : "",
                   device->info.sm_count);
}

/* Under __block_size__, a launch's grid counts clusters. */
static Error *count_blocks(const UserKernel *kernel, Grid *grid) {
  for (int i = 0; kernel->demands.counts_clusters && grid->cluster[0] && i < 3; i++) {
    if (grid->blocks[i] > (i == 0 ? INT32_MAX : UINT16_MAX) / grid->cluster[i])
      return error_new("grid has too many clusters of %s for %s", extent_of(grid->cluster).text,
                       kernel->name);
    grid->blocks[i] *= grid->cluster[i];
  }
  return NULL;
}

Error *launch_check(const UserKernel *kernel, Device *device, Grid grid) {
  enum { MAX_LOCAL_BYTES = 512 << 10 };
  if (kernel->facts.local_bytes > MAX_LOCAL_BYTES)
    return error_new("%s has %d bytes of local memory for each thread, and can have at most %d",
                     kernel->name, kernel->facts.local_bytes, MAX_LOCAL_BYTES);
  TRY(launch_check_block(kernel, &device->info, grid));
  TRY(choose_cluster(kernel, &device->info, &grid));
  if (volume_of(grid.blocks) == 0) return NULL;
  TRY(count_blocks(kernel, &grid));
  TRY(check_divides(kernel, grid));
  return grid.is_cooperative || grid.cluster[0] ? check_resident(kernel, device, grid) : NULL;
}
