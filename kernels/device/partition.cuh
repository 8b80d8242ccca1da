// A select that keeps the failing items too. They are staged backwards behind the passing ones,
// which is how they lie at the back of the output, so both parts leave by the same wide stores.
#include "device/compact.cuh"

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  TileShare share = own_share(arguments.length);
  TileItems items = get_runs(arguments.in, share, guard);
  Choices choices = choose_by(arguments.keep, share, items, guard);

  Staging &staging = *(Staging *)shared_memory();
  u32 ranks[RUNS];
  int kept = rank_in_tile(staging, choices, ranks), length = tile_length(arguments.length);
  i64 kept_before = stage_and_look_back(arguments, staging, kept, [&] {
    FOR_EACH_RUN(r, TileShare) {
      u32 failing = ~choices.runs[r] & ((1u << share.count(r)) - 1);
      int failed_before = offset_in_tile() + r * TileShare::STRIDE - ranks[r];
      stage_run(staging.items + ranks[r], items.runs[r], choices.runs[r]);
      if (failing)
        stage_run<-1>(staging.items + (length - 1 - failed_before), items.runs[r], failing);
    }
  });
  write_kept(arguments, staging.items, kept, kept_before);
  i64 failed_so_far = tile_start() + length - (kept_before + kept);
  write_staged(arguments, staging.items, kept, length - kept, arguments.length - failed_so_far);
}
