#include "tests/simt/driver/block.h"

#include "kernels/support/clock.h"
#include "tests/simt/driver/collective.h"
#include "tests/simt/driver/fiber.h"
#include "tests/simt/driver/junk.h"
#include "tests/simt/driver/model.h"
#include "tests/simt/driver/random.h"

#include <stdio.h>
#include <sys/mman.h>

/* Far more than a kernel needs, since a sanitizer writes its report on the same stack. The extra
 * 320 bytes keep the stacks out of each other's cache sets. */
enum { STACK_BYTES = 128 * 1024 + 320 };

typedef struct Warp {
  /* Masks of lanes. A lane in none of the last three is at a block barrier, or has returned. */
  unsigned all, ready, yielded, syncing;
  Fiber fibers[WARP];
  LaneCall calls[WARP];
  SimtSite sites[WARP]; /* Where each lane last stopped. */
} Warp;

struct Block {
  const Grid *grid;
  unsigned index, warp_count, unfinished;
  char *stacks;
  void *shared, *static_shared;
  SimtSite barrier;
  unsigned arrivals;
  int votes, last_votes;
  Warp warps[MAX_BLOCK_THREADS / WARP];
};

/* The thread that is running. */
static struct {
  Fiber scheduler;
  Block *block;
  Warp *warp;
  unsigned lane;
  bool descending, progressed;
} now;

static bool same_site(SimtSite a, SimtSite b) {
  return a.line == b.line && (a.file == b.file || strcmp(a.file, b.file) == 0);
}

static SimtSite site_of(const Block *block, unsigned thread) {
  return block->warps[thread / WARP].sites[thread % WARP];
}

_Noreturn void block_fail(const Block *block, const char *problem) {
  fprintf(stderr, "SIMT shim: %s\n", problem);
  for (unsigned first = 0, end = 0; first < block->grid->threads; first = end) {
    SimtSite site = site_of(block, first);
    while (end < block->grid->threads && same_site(site, site_of(block, end))) end++;
    fprintf(stderr, "  block %u, threads %u-%u: %s", block->index, first, end - 1, site.file);
    fprintf(stderr, site.line ? ":%d\n" : "\n", site.line);
  }
  fflush(NULL);
  _Exit(EXIT_FAILURE);
}

/* Picks a ready lane of the current warp to run next, and returns its fiber. */
static Fiber *next_lane(void) {
  Warp *warp = now.warp;
  now.lane = now.descending ? WARP - 1 - __builtin_clz(warp->ready) : __builtin_ctz(warp->ready);
  warp->ready &= ~(1U << now.lane);
  block_machine.thread.x = (unsigned)(warp - now.block->warps) * WARP + now.lane;
  return &warp->fibers[now.lane];
}

/* Suspends the running lane until it is ready again and is picked to run. */
static void suspend(void) {
  Fiber *own = &now.warp->fibers[now.lane];
  Fiber *next = now.warp->ready ? next_lane() : &now.scheduler;
  if (next != own) fiber_switch(own, next);
}

static void yield(SimtSite site) {
  now.warp->sites[now.lane] = site;
  now.warp->yielded |= 1U << now.lane;
  suspend();
}

/* Whether every lane of the mask has reached this operation. A waiting lane may still be in an
 * earlier operation with another mask. */
static bool all_arrived(const Warp *warp, const LaneCall *own) {
  unsigned lanes = own->lanes;
  if ((warp->syncing & lanes) != lanes) return false;
  FOR_EACH_LANE(lane, lanes) {
    const LaneCall *other = &warp->calls[lane];
    if (other->lanes != own->lanes || other->operation != own->operation) return false;
  }
  return true;
}

static long long sync_warp(SimtOperation operation, unsigned lanes, long long value, int source,
                           SimtSite site) {
  Warp *warp = now.warp;
  LaneCall *own = &warp->calls[now.lane];
  warp->sites[now.lane] = site;
  if (!(lanes >> now.lane & 1)) block_fail(now.block, "a lane is missing from its own mask");
  *own = (LaneCall){operation, lanes & warp->all, source, value, 0};
  warp->syncing |= 1U << now.lane;
  if (all_arrived(warp, own)) {
    collective_resolve(warp->calls, own);
    warp->syncing &= ~own->lanes;
    warp->ready |= own->lanes;
  }
  suspend();
  return own->result;
}

static void release_all(Block *block) {
  block->last_votes = block->votes;
  block->votes = 0;
  block->arrivals = 0;
  for (unsigned w = 0; w < block->warp_count; w++) block->warps[w].ready = block->warps[w].all;
}

static int sync_block(int vote, SimtSite site) {
  Block *block = now.block;
  now.warp->sites[now.lane] = site;
  if (block->arrivals == 0) block->barrier = site;
  if (!same_site(block->barrier, site))
    block_fail(block, "divergent barrier: threads are at different ones");
  block->votes += vote != 0;
  if (++block->arrivals == block->grid->threads) release_all(block);
  suspend();
  return block->last_votes;
}

static void note_progress(void) { now.progressed = true; }

/* Reading the clock counts as progress, since a wait with a time limit is no deadlock. */
static unsigned long long nanoseconds(void) {
  note_progress();
  return (unsigned long long)(clock_seconds() * 1e9);
}

SimtMachine block_machine = {
    .sync_warp = sync_warp,
    .sync_block = sync_block,
    .yield = yield,
    .note_progress = note_progress,
    .nanoseconds = nanoseconds,
};

static void run_thread(void) {
  const Grid *grid = now.block->grid;
  grid->kernel.enter(grid->kernel.function, grid->arguments);
  now.warp->sites[now.lane] = (SimtSite){"returned", 0};
  now.block->unfinished--;
  note_progress();
  suspend();
}

static void *required(void *memory) {
  if (memory && memory != MAP_FAILED) return memory;
  perror("SIMT shim: cannot start a block");
  abort();
}

Block *block_new(void) {
  Block *block = required(calloc(1, sizeof *block));
  block->stacks =
      required(mmap(NULL, (size_t)MAX_BLOCK_THREADS * STACK_BYTES, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  /* Huge pages would make every stack resident in full, though only its top is used. */
  madvise(block->stacks, (size_t)MAX_BLOCK_THREADS * STACK_BYTES, MADV_NOHUGEPAGE);
  return block;
}

static void add_thread(Block *block, size_t thread) {
  Warp *warp = &block->warps[thread / WARP];
  size_t lane = thread % WARP;
  warp->all = warp->ready = ~0U >> (WARP - 1 - lane);
  warp->sites[lane] = (SimtSite){"not yet stopped", 0};
  fiber_prepare(&warp->fibers[lane], block->stacks + (thread + 1) * STACK_BYTES, run_thread);
}

void block_start(Block *block, const Grid *grid, unsigned index) {
  free(block->shared);
  block->shared = required(junk_allocate(grid->shared_bytes, 16));
  free(block->static_shared);
  block->static_shared = required(junk_allocate(SIMT_STATIC_SHARED_BYTES, 16));
  block->grid = grid;
  block->index = index;
  block->warp_count = (grid->threads + WARP - 1) / WARP;
  block->unfinished = grid->threads;
  for (unsigned thread = 0; thread < grid->threads; thread++) add_thread(block, thread);
}

unsigned block_index(const Block *block) { return block->index; }

static void make_current(Block *block) {
  now.block = block;
  now.progressed = false;
  block_machine.block.x = block->index;
  block_machine.block_size = (SimtDimensions){block->grid->threads, 1, 1};
  block_machine.grid_size = (SimtDimensions){block->grid->blocks, 1, 1};
  block_machine.shared = block->shared;
  block_machine.static_shared = block->static_shared;
}

static Warp *choose_warp(Block *block) {
  unsigned first = random_below(block->warp_count);
  for (unsigned i = 0; i < block->warp_count; i++) {
    Warp *warp = &block->warps[(first + i) % block->warp_count];
    if (warp->ready) return warp;
  }
  block_fail(block, "divergent barrier: threads wait for others that will never come");
}

/* Runs the warp until none of its lanes is ready. True if any of them yielded. */
static bool run_warp(Warp *warp) {
  now.warp = warp;
  now.descending = random_below(2);
  fiber_switch(&now.scheduler, next_lane());
  warp->ready = warp->yielded;
  warp->yielded = 0;
  return warp->ready != 0;
}

Outcome block_take_turn(Block *block) {
  make_current(block);
  while (block->unfinished > 0)
    if (run_warp(choose_warp(block))) return now.progressed ? BLOCK_PROGRESSED : BLOCK_IDLE;
  return BLOCK_FINISHED;
}
