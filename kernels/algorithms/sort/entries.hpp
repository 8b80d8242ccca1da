// A stable, bottom-up merge sort on the host, of keys with their positions. Even if `less` is no
// valid order, it stays within its arrays and loses no item.
#pragma once

struct Entry {
  In::Item key;
  i64 origin; // The key's position in the input.
};

template <class Less>
static void merge(const Entry *from, Entry *to, i64 middle, i64 end, Less less) {
  for (i64 i = 0, left = 0, right = middle; i < end; i++) {
    bool takes_right = left == middle || (right < end && less(from[right].key, from[left].key));
    to[i] = from[takes_right ? right++ : left++];
  }
}

// Leaves the result in `entries`, which it may exchange with `spare`.
template <class Less>
static void merge_sort(Entry *&entries, Entry *&spare, i64 length, Less less) {
  for (i64 width = 1; width < length; width *= 2) {
    for (i64 start = 0; start < length; start += 2 * width)
      merge(entries + start, spare + start, smaller(width, length - start),
            smaller(2 * width, length - start), less);
    Entry *merged = spare;
    spare = entries;
    entries = merged;
  }
}
