// The entry point of a CUB program. It calls the program's `run`, lets no exception out, and
// returns an error message or null. prelude/interface.h describes its two calls.
#pragma once

#include <cuda_runtime.h>
#include <stdexcept>
#include <string>

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// What a program's `run` is given. `run` must do all of its work through a single call of call_cub
// or call_thrust.
struct Context {
  const Guard guard;
  const cudaStream_t stream;
  EntryContext *const entry;

  // `algorithm(storage, bytes)` follows CUB's convention: with null storage it only sets `bytes`.
  template <class Algorithm> void call_cub(Algorithm algorithm) const {
    size_t bytes = entry->scratch_bytes;
    check(algorithm(entry->is_sizing ? nullptr : entry->scratch, bytes));
    entry->scratch_bytes = bytes ? bytes : 1;
  }

  // For an algorithm that takes no storage from its caller.
  template <class Algorithm> void call_thrust(Algorithm algorithm) const {
    if (!entry->is_sizing) algorithm();
  }
};

static void run(const Arguments &arguments, const Context &context);

extern "C" const char *gpush_entry(const Arguments *arguments, EntryContext *entry) {
  static thread_local std::string message;
  try {
    run(*arguments, {guard_for(*arguments), cudaStream_t(entry->stream), entry});
    return nullptr;
  } catch (const std::exception &exception) {
    message = exception.what();
  } catch (...) {
    message = "unknown exception";
  }
  return message.c_str();
}
