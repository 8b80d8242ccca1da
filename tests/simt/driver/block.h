/* One block's threads, run as fibers, with their barriers and warp-level operations.
 *
 * A warp runs as far as it can before another starts, and so does a lane within its warp. That is
 * the order in which a missing barrier is most likely to show. */
#pragma once

#include "tests/simt/kernel/interface.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Kernel {
  void (*function)(void);
  void (*enter)(void (*function)(void), const void *arguments);
} Kernel;

typedef struct Grid {
  Kernel kernel;
  const void *arguments;
  unsigned blocks, threads;
  size_t shared_bytes;
} Grid;

typedef struct Block Block;

typedef enum Outcome { BLOCK_IDLE, BLOCK_PROGRESSED, BLOCK_FINISHED } Outcome;

/* The running thread's view of the device. Every loaded module gets a pointer to it. */
extern SimtMachine block_machine;

/* Allocates a block with stacks for the most threads. A finished block can be started again. */
Block *block_new(void);
void block_start(Block *block, const Grid *grid, unsigned index);
unsigned block_index(const Block *block);

/* Runs the block until a thread yields or all have returned. */
Outcome block_take_turn(Block *block);

/* Prints the problem and the line at which each thread waits, and ends the process. */
_Noreturn void block_fail(const Block *block, const char *problem);
