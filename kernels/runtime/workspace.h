/* The device memory that jobs borrow while they run: scratch, look-back descriptors, and counters
 * that start at zero.
 *
 * Allocating, releasing and clearing are queued work, which would add to every call's time. So on a
 * GPU the memory is kept between jobs, however large, and released only if the device runs out. */
#pragma once

#include "kernels/backend/device.h"

typedef struct KeptMemory {
  void *address;
  int64_t bytes;
} KeptMemory;

/* Counters that are zero between launches, with no memset to clear them. */
typedef struct ZeroedCounters {
  uint64_t self_clearing;  /* A kernel that uses this sets it back to zero. */
  uint64_t alternating[2]; /* Jobs use these in turn, and each clears the other. */
} ZeroedCounters;

typedef struct Workspace {
  Device *device;
  KeptMemory scratch, descriptors;
  int64_t epoch; /* The epoch of the latest launch that looked back. */

  ZeroedCounters *counters; /* On the device. */
  int turn;                 /* The alternating counter that is zero. */
  bool counters_are_dirty;

  bool is_in_use;   /* Between workspace_reserve and workspace_finish. */
  uint64_t version; /* Changes whenever memory moves or the epochs restart. */
} Workspace;

/* What one plan uses. */
typedef struct WorkspaceNeeds {
  int64_t scratch_bytes, descriptor_bytes;
  int epochs, turns;
} WorkspaceNeeds;

/* Close the workspace even if this fails. */
Error *workspace_open(Workspace *workspace, Device *device);
void workspace_close(Workspace *workspace);

/* Enlarges the workspace, if need be, to what a plan needs. If this changes the version, the plan's
 * addresses and epochs are out of date. Unless it fails, workspace_finish must follow. */
Error *workspace_reserve(Workspace *workspace, WorkspaceNeeds needs);

/* Call this after queueing the plan's steps. `is_complete` says whether all of them were queued. */
void workspace_finish(Workspace *workspace, WorkspaceNeeds needs, bool is_complete);

/* The bytes that the workspace would release for an allocation that needed them. */
static inline int64_t workspace_kept_bytes(const Workspace *workspace) {
  return workspace->scratch.bytes + workspace->descriptors.bytes;
}
