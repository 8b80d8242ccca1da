// How a host loop is called: it returns an error message, or null.
#pragma once

#define HOST_ENTRY                                                                                 \
  static void run(const Arguments arguments, const Guard guard, Services &services);               \
  extern "C" __attribute__((visibility("default"))) const char *gpush_entry(                       \
      const Arguments *arguments, Services *services) {                                            \
    run(*arguments, guard_for(*arguments), *services);                                             \
    return nullptr;                                                                                \
  }                                                                                                \
  static void run(const Arguments arguments, const Guard guard, Services &services)
