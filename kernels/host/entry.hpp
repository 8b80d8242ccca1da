// The entry point of a host program. Each macro is followed by the body of a function that has
// `arguments`, `guard` and `scratch`. prelude/interface.h describes the entry point's two calls.
#pragma once

// `bytes` is an expression in `arguments` that gives the size of `scratch`.
#define HOST_ENTRY_WITH_SCRATCH(bytes)                                                             \
  static void run(const Arguments arguments, const Guard guard, void *scratch);                    \
  extern "C" __attribute__((visibility("default"))) const char *gpush_entry(                       \
      const Arguments &arguments, EntryContext *entry) {                                           \
    if (entry->is_sizing)                                                                          \
      entry->scratch_bytes = (bytes);                                                              \
    else                                                                                           \
      run(arguments, guard_for(arguments), entry->scratch);                                        \
    return nullptr;                                                                                \
  }                                                                                                \
  static void run(const Arguments arguments, const Guard guard, void *scratch)

#define HOST_ENTRY HOST_ENTRY_WITH_SCRATCH(0)
