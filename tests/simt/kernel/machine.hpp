// CPU versions of the PTX wrappers in kernels/device/machine.cuh. Compiled after builtins.hpp.

inline void *shared_memory() { return simt->shared; }

// An object gets its place in every block's static shared memory when it is first used.
static unsigned static_shared_bytes;
template <class T> static T &static_shared_memory() {
  constexpr unsigned BYTES = (sizeof(T) + 15) / 16 * 16;
  static unsigned end;
  if (end == 0) end = static_shared_bytes += BYTES;
  if (end > SIMT_STATIC_SHARED_BYTES) __builtin_trap();
  return *(T *)((char *)simt->static_shared + (end - BYTES));
}

template <class T> inline T load_whole(const T *from) { return *from; }
template <class T> inline void store_whole(T *to, T value) { *to = value; }

template <class T> inline T load_relaxed(const T *from, SIMT_SITE) {
  simt->yield({file, line});
  return *from;
}

// Yields after the store, so other blocks may act on the value before this block continues.
template <class T> inline void store_relaxed(T *to, decltype(T()) value, SIMT_SITE) {
  *to = value;
  simt->note_progress();
  simt->yield({file, line});
}

template <class T> inline void add_relaxed(T *to, decltype(T()) value, SIMT_SITE) {
  atomicAdd(to, value, file, line);
}

inline unsigned match_byte(unsigned word, int k, SIMT_SITE) {
  return __match_any_sync(~0u, word >> 8 * k & 255, file, line);
}

inline void fence() {}
inline void acquire_fence() {}
inline void back_off(SIMT_SITE) { simt->yield({file, line}); }
inline unsigned long long nanoseconds() { return simt->nanoseconds(); }
inline unsigned long long cycles() { return simt->nanoseconds(); }
inline void hide_from_optimizer(unsigned &) {}
template <class T> inline T load_if(unsigned wanted, const T *from) { return wanted ? *from : 0; }
inline void add_if(unsigned wanted, unsigned &sum, unsigned constant) {
  sum += wanted ? constant : 0;
}

template <class T, int DIRECTION> struct Appender {
  T *to;
  Appender(T *first) : to(first) {}
  void add_if(unsigned wanted, T value) {
    if (wanted) __builtin_memcpy(to, &value, sizeof value), to += DIRECTION;
  }
};

template <class T> inline void copy_async(T *to, const T *from) { *to = *from; }
inline void await_copies() {}

inline void let_next_launch_start() {}
inline void await_previous_launch() {}

// Touches both ends, so that a hint that strays outside a buffer is caught.
inline void prefetch_bytes(const volatile unsigned char *from, unsigned bytes) {
  (void)(from[0] + from[bytes - 1]);
}

inline unsigned permute_bytes(unsigned low, unsigned high, unsigned order) {
  unsigned result = 0;
  for (int n = 0; n < 4; n++, order >>= 4) {
    result |= ((1ull * high << 32 | low) >> (order & 15) * 8 & 255) << 8 * n;
  }
  return result;
}

template <class T> inline int extract_integer(unsigned word, int k) {
  return T(word >> 8 * sizeof(T) * k);
}
