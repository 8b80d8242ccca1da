#include "kernels/runtime/traffic.h"

static bool is_fresh(const Traffic *traffic, ByteRange bytes) {
  for (int i = 0; i < traffic->fresh_count; i++)
    if (traffic->fresh[i].low <= bytes.low && bytes.high <= traffic->fresh[i].high) return true;
  return false;
}

void traffic_note_fresh(Traffic *traffic, ByteRange bytes) {
  if (traffic->counting && traffic->fresh_count < TRAFFIC_MAX_FRESH && !is_fresh(traffic, bytes))
    traffic->fresh[traffic->fresh_count++] = bytes;
}

void traffic_note_in_place(Traffic *traffic, ByteRange bytes) {
  traffic->overwrites_input |= !is_fresh(traffic, bytes);
}
