/* One call of an algorithm: where it runs, and how its program gets there. */
#pragma once

#include "kernels/runtime/engine.h"

typedef struct Job {
  Engine *engine;
  bool use_cub;
  bool check_bounds;
  int site;         /* Comes back with a fault. */
  const char *cccl; /* The folder of impl = "cub@DIR", or NULL. */
} Job;

Target job_target(const Job *job);

/* Begins a program for the job's target, with what every program needs to report faults. */
void job_begin(const Job *job, Program *program, const char *folder, const char *name);

/* Adds what kernels/device/look_back.cuh needs for one launch: `bytes` for each tile. */
Error *job_add_descriptors(const Job *job, Program *program, int64_t tiles, int bytes);

/* Queues a kernel of a program for TARGET_DEVICE. */
Error *job_launch(const Job *job, const Program *program, const char *kernel, Launch launch);

/* Calls the entry point of a program for another target. */
Error *job_call(const Job *job, const Program *program);

/* Adds to the traffic, if that is being counted. */
void job_count_traffic(const Job *job, int64_t elements, int64_t bytes);

/* Reads a counter for job_count_traffic. The timer does not take this for the work's own wait. */
Error *job_peek_counter(const Job *job, const int64_t *counter, int64_t *value);
