#include "kernels/runtime/workspace.h"

#include "kernels/prelude/interface.h"
#include "kernels/support/integers.h"

enum { LAST_EPOCH = (1 << STATUS_EPOCH_BITS) - 1, MIN_DESCRIPTOR_BYTES = 1 << 16 };

/* On the host back end, scratch takes memory from Lua's heap, which cannot ask for it back. */
enum { MAX_KEPT_HOST_BYTES = 16 << 20 };

static void release(Workspace *workspace, KeptMemory *memory) {
  device_release(workspace->device, MEMORY_DEVICE, memory->address);
  *memory = (KeptMemory){0};
  workspace->version++;
}

/* The device's `reclaim` hook. */
static bool release_unless_in_use(void *context) {
  Workspace *workspace = context;
  if (workspace->is_in_use || workspace_kept_bytes(workspace) == 0) return false;
  release(workspace, &workspace->scratch);
  release(workspace, &workspace->descriptors);
  return true;
}

static Error *clear_counters(Workspace *workspace) {
  TRY(device_set_bytes(workspace->device, workspace->counters, 0, sizeof(ZeroedCounters)));
  workspace->counters_are_dirty = false;
  return NULL;
}

Error *workspace_open(Workspace *workspace, Device *device) {
  workspace->device = device;
  device->reclaim = release_unless_in_use;
  device->reclaim_context = workspace;
  TRY(device_allocate(device, MEMORY_DEVICE, sizeof(ZeroedCounters),
                      (void **)&workspace->counters));
  return clear_counters(workspace);
}

void workspace_close(Workspace *workspace) {
  if (!workspace->device) return;
  release_unless_in_use(workspace);
  device_release(workspace->device, MEMORY_DEVICE, workspace->counters);
  workspace->device->reclaim = NULL;
}

static Error *grow(Workspace *workspace, KeptMemory *memory, int64_t bytes) {
  release(workspace, memory);
  TRY(device_allocate(workspace->device, MEMORY_DEVICE, bytes, &memory->address));
  memory->bytes = bytes;
  return NULL;
}

/* Every word of the descriptors is only ever a status, which carries its launch's epoch. So they
 * need clearing only when they are new, and when the epochs run out and start again. */
static Error *reserve_descriptors(Workspace *workspace, WorkspaceNeeds needs) {
  KeptMemory *descriptors = &workspace->descriptors;
  if (needs.descriptor_bytes > descriptors->bytes) {
    workspace->epoch = LAST_EPOCH;
    TRY(grow(workspace, descriptors, max_of(needs.descriptor_bytes, MIN_DESCRIPTOR_BYTES)));
  }
  if (workspace->epoch + needs.epochs <= LAST_EPOCH) return NULL;
  TRY(device_set_bytes(workspace->device, descriptors->address, 0, descriptors->bytes));
  workspace->epoch = 0;
  workspace->version++;
  return NULL;
}

static Error *reserve_all(Workspace *workspace, WorkspaceNeeds needs) {
  if (workspace->counters_are_dirty) TRY(clear_counters(workspace));
  TRY(reserve_descriptors(workspace, needs));
  if (needs.scratch_bytes <= workspace->scratch.bytes) return NULL;
  return grow(workspace, &workspace->scratch, needs.scratch_bytes);
}

static Error *try_to_reserve(Workspace *workspace, WorkspaceNeeds needs) {
  workspace->is_in_use = true;
  Error *error = reserve_all(workspace, needs);
  workspace->is_in_use = !error;
  return error;
}

/* If memory runs out, this releases both the scratch and the descriptors and tries again. One of
 * them may be larger than this plan needs, and so keep the other from growing. */
Error *workspace_reserve(Workspace *workspace, WorkspaceNeeds needs) {
  Error *error = try_to_reserve(workspace, needs);
  if (!error || error->kind != ERROR_NO_MEMORY || !release_unless_in_use(workspace)) return error;
  error_free(error);
  return try_to_reserve(workspace, needs);
}

void workspace_finish(Workspace *workspace, WorkspaceNeeds needs, bool is_complete) {
  workspace->epoch += needs.epochs;
  workspace->turn = (workspace->turn + needs.turns) % 2;
  workspace->counters_are_dirty = !is_complete;
  workspace->is_in_use = false;
  if (!workspace->device->info.is_gpu && workspace->scratch.bytes > MAX_KEPT_HOST_BYTES)
    release(workspace, &workspace->scratch);
}
