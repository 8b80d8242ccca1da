#include "tests/simt/driver/grid.h"

#include "tests/simt/driver/random.h"

enum {
  /* A look-back only needs its second round when more than 32 tiles are in flight. */
  RESIDENT_BLOCKS = 48,
  /* Now and then a block misses some turns, so that later blocks get far ahead of it. */
  STALL_ODDS = 128,
  STALLED_TURNS = 16,
  MAX_TURNS_WITHOUT_PROGRESS = 50000,
};

typedef struct Slot {
  Block *block; /* Kept from launch to launch, with its stacks. */
  int turns_to_miss;
} Slot;

/* The first `resident` slots are in use. */
static Slot slots[RESIDENT_BLOCKS];
static unsigned resident;

static void admit(const Grid *grid, unsigned index) {
  Slot *slot = &slots[resident++];
  if (!slot->block) slot->block = block_new();
  slot->turns_to_miss = 0;
  block_start(slot->block, grid, index);
}

static void retire(Slot *slot) {
  Slot last = slots[--resident];
  slots[resident] = *slot;
  *slot = last;
}

static Slot *choose_slot(void) {
  for (;;) {
    Slot *slot = &slots[random_below(resident)];
    if (random_below(STALL_ODDS) == 0) slot->turns_to_miss = STALLED_TURNS;
    if (slot->turns_to_miss == 0) return slot;
    slot->turns_to_miss--;
  }
}

static const Block *oldest_block(void) {
  const Block *oldest = slots[0].block;
  for (unsigned i = 1; i < resident; i++)
    if (block_index(slots[i].block) < block_index(oldest)) oldest = slots[i].block;
  return oldest;
}

void grid_run(const Grid *grid) {
  unsigned started = 0, idle_turns = 0;
  while (started < grid->blocks || resident > 0) {
    while (started < grid->blocks && resident < RESIDENT_BLOCKS) admit(grid, started++);
    Slot *slot = choose_slot();
    Outcome outcome = block_take_turn(slot->block);
    if (outcome == BLOCK_FINISHED) retire(slot);
    idle_turns = outcome == BLOCK_IDLE ? idle_turns + 1 : 0;
    if (idle_turns > MAX_TURNS_WITHOUT_PROGRESS)
      block_fail(oldest_block(), "deadlock: blocks wait for something that none of them does");
  }
}
