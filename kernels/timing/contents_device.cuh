// The kernels that hash and poison a span of memory (contents.h).
//
// Both take the span as 8-byte words, counted from its start. A digest is the sum of a hash of each
// word with its position, so threads can add their parts in any order.
#include "device/warp.cuh"
#include "timing/contents_layout.h"

INLINE u64 low_bytes(i64 count) { return count >= 8 ? ~0ull : (1ull << 8 * count) - 1; }

// A word with the lowest bit of each lane set.
INLINE u64 lowest_bits(i64 lane_bytes) { return ~0ull / low_bytes(lane_bytes); }

INLINE bool is_whole_word(const u8 *at, i64 bytes_left) {
  return bytes_left >= 8 && u64(at) % 8 == 0;
}

// Bytes beyond the span's end are 0.
INLINE u64 load_word(const u8 *at, i64 bytes_left) {
  if (is_whole_word(at, bytes_left)) return *(const u64 *)at;
  u64 word = 0;
#pragma unroll 1
  for (int i = 0; i < 8 && i < bytes_left; i++) word |= u64(at[i]) << 8 * i;
  return word;
}

INLINE u64 hash_word(u64 word, i64 offset) {
  u64 mixed = (word + u64(offset + 8) * 0x9e3779b97f4a7c15ull) * 0xbf58476d1ce4e5b9ull;
  mixed = (mixed ^ mixed >> 32) * 0x94d049bb133111ebull;
  return mixed ^ mixed >> 29;
}

KERNEL(THREADS) summarize(ARGUMENTS) {
  const u8 *address = arguments.address;
  i64 bytes = arguments.bytes, lane_bytes = arguments.lane_bytes;
  u64 lowest = lowest_bits(lane_bytes), high = lowest << (8 * lane_bytes - 1);
  u64 blank = arguments.has_blank ? u64(arguments.blank) : load_word(address, lane_bytes) * lowest;
  u64 digest = 0, blanks = 0;
  auto add = [&](u64 word, i64 offset, u64 counted_lanes) {
    u64 gap = word ^ blank;
    digest += hash_word(word, offset);
    blanks += __popcll(~(((gap & ~high) + ~high) | gap) & counted_lanes);
  };

  i64 step = i64(gridDim.x) * THREADS * 8, offset = (i64(blockIdx.x) * THREADS + threadIdx.x) * 8;
  for (; is_whole_word(address, bytes - offset - (LOADS - 1) * step); offset += LOADS * step) {
    u64 words[LOADS];
#pragma unroll
    for (int i = 0; i < LOADS; i++) words[i] = *(const u64 *)(address + offset + i * step);
#pragma unroll
    for (int i = 0; i < LOADS; i++) add(words[i], offset + i * step, high);
  }
  for (; offset < bytes; offset += step)
    add(load_word(address + offset, bytes - offset), offset, high & low_bytes(bytes - offset));

  digest = warp_inclusive_sum(digest);
  blanks = warp_inclusive_sum(blanks);
  if (lane_index() != WARP - 1) return;
  Contents *summary = (Contents *)arguments.summary;
  atomicAdd(&summary->digest, digest);
  atomicAdd(&summary->blanks, blanks);
  if (blockIdx.x == 0 && warp_index() == 0) summary->blank = blank;
}

// `mark_step` is 0, 1, or a power of two that is at least 8.
KERNEL(THREADS) poison(ARGUMENTS) {
  i64 bytes = arguments.bytes, last_lane = bytes - arguments.lane_bytes;
  i64 mark_bytes = arguments.mark_step * arguments.lane_bytes;
  u64 marks = arguments.mark_step == 1 ? lowest_bits(arguments.lane_bytes) : 0;
  i64 step = i64(gridDim.x) * THREADS * 8, offset = (i64(blockIdx.x) * THREADS + threadIdx.x) * 8;
  for (; offset < bytes; offset += step) {
    u64 flipped = marks;
    if (mark_bytes && (offset & (mark_bytes - 1)) == 0) flipped |= 1;
    if (mark_bytes && last_lane - offset < 8) flipped |= 1ull << 8 * (last_lane - offset);
    u64 word = u64(arguments.blank) ^ flipped;
    u8 *at = arguments.address + offset;
    if (is_whole_word(at, bytes - offset))
      *(u64 *)at = word;
    else
      for (int i = 0; i < 8 && i < bytes - offset; i++) at[i] = u8(word >> 8 * i);
  }
}
