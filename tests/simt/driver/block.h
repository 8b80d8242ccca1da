/* One block's threads, as fibers, and the ways in which they wait for each other.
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

/* What every module is given. */
extern SimtMachine block_machine;

/* Room for a block of any size. It can be started again once it has finished. */
Block *block_new(void);
void block_start(Block *block, const Grid *grid, unsigned index);
unsigned block_index(const Block *block);

/* Runs the block until a thread yields or all have returned. */
Outcome block_take_turn(Block *block);

/* Tells the problem and where the block's threads are, and ends the process. */
_Noreturn void block_fail(const Block *block, const char *problem);
