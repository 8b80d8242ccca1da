// Calls a user's host function with arguments that are given by address. Like a CUB adapter, the
// call returns an error message or null, and catches every exception.
#pragma once

#include "prelude/signature.cuh"

#include <cstdio>
#include <exception>
#include <type_traits>
#include <utility>

namespace gpush_user {

template <> struct Value<cudaError_t, true> : Code<GPUSH_STATUS> {};

static const char *error_message(const char *what, const char *detail) {
  static thread_local char message[4096];
  std::snprintf(message, sizeof message, "%s: %s", what, detail);
  return message;
}

// A failed launch shows only in the runtime's last error, so this reads and clears that too.
static const char *error_message(cudaError_t returned) {
  cudaError_t last = cudaGetLastError(), status = returned == cudaSuccess ? last : returned;
  if (status == cudaSuccess) return nullptr;
  return error_message(cudaGetErrorName(status), cudaGetErrorString(status));
}

template <class R, class... P, size_t... i>
static cudaError_t invoke(R (*function)(P...), GpushNativeCall *call, std::index_sequence<i...>) {
  if constexpr (std::is_same_v<R, cudaError_t>)
    return function(*static_cast<P *>(call->arguments[i])...);
  else if constexpr (std::is_void_v<R>)
    function(*static_cast<P *>(call->arguments[i])...);
  else
    *static_cast<R *>(call->result) = function(*static_cast<P *>(call->arguments[i])...);
  return cudaSuccess;
}

template <class R, class... P>
static const char *run(R (*function)(P...), GpushNativeCall *call) try {
  return error_message(gpush_user::invoke(function, call, std::index_sequence_for<P...>()));
} catch (const std::exception &exception) {
  cudaGetLastError();
  return error_message("an exception was thrown", exception.what());
} catch (...) {
  cudaGetLastError();
  return "an exception was thrown that is no std::exception";
}

// The entry point. It must compile even for unsupported types, so that gpush can say which
// parameter is at fault.
template <class R, class... P>
static const char *enter(R (*function)(P...), GpushNativeCall *call) {
  static const int codes[] = {Describe<R>::code, Describe<P>::code...};
  call->codes = codes;
  call->code_count = 1 + sizeof...(P);
  if constexpr (((Describe<R>::code != GPUSH_OTHER) && ... && (Describe<P>::code != GPUSH_OTHER)))
    if (call->arguments) return gpush_user::run(function, call);
  return nullptr;
}

} // namespace gpush_user
