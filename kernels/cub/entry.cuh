// How a CUB adapter is called: it returns an error message, or null, and lets no exception out.
#pragma once

#include <cuda_runtime.h>
#include <stdexcept>
#include <string>

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

struct Context {
  const Guard guard;
  const cudaStream_t stream;
  Services *const services;

  template <class T> T *scratch(size_t count) const {
    void *memory = services->scratch(services, count ? count * sizeof(T) : 1);
    if (!memory) throw std::bad_alloc();
    return (T *)memory;
  }

  // CUB's two calls: one to size its temporary storage, one to work.
  template <class Algorithm> void run(Algorithm algorithm) const {
    size_t bytes = 0;
    check(algorithm(nullptr, bytes));
    check(algorithm(scratch<char>(bytes), bytes));
  }
};

static void run(const Arguments &arguments, const Context &context);

extern "C" const char *gpush_entry(const Arguments *arguments, Services *services) {
  static thread_local std::string message;
  try {
    run(*arguments, {guard_for(*arguments), cudaStream_t(services->stream), services});
    return nullptr;
  } catch (const std::exception &exception) {
    message = exception.what();
  } catch (...) {
    message = "unknown exception";
  }
  return message.c_str();
}
