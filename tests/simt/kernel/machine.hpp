// The functions that kernels/device/machine.cuh leaves to the tests. It follows builtins.hpp.

inline void *shared_memory() { return simt->shared; }
inline uint4 load_streaming(const uint4 *from) { return *from; }
template <class T> inline void store_whole(T *to, T value) { *to = value; }

inline unsigned long long load_relaxed(const unsigned long long *from, SIMT_SITE) {
  simt->yield({file, line});
  return *from;
}

// Other blocks may act on the value before this one does anything more.
inline void store_relaxed(unsigned long long *to, unsigned long long value, SIMT_SITE) {
  *to = value;
  simt->note_progress();
  simt->yield({file, line});
}

inline void fence() {}
inline void back_off(SIMT_SITE) { simt->yield({file, line}); }
inline unsigned long long nanoseconds() { return simt->nanoseconds(); }
inline unsigned long long cycles() { return simt->nanoseconds(); }
inline void forget_origin(unsigned &) {}
