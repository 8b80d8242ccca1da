// Calls a user's host function with arguments that are given by address. Like a CUB adapter, the
// call returns an error message or null, and catches every exception.
#pragma once

#include "prelude/signature.cuh"

#include <cstdio>
#include <exception>
#include <new>
#include <type_traits>
#include <utility>

namespace gpush_user {

// A parameter that is a reference gets a copy of the argument.
template <class P> using Plain = std::remove_cv_t<std::remove_reference_t<P>>;

// Whether a T can be made from its bytes. Host code would crash on a std::vector made that way.
template <class T, class = void> constexpr bool is_passable = false;
template <class T>
constexpr bool is_passable<T, std::enable_if_t<std::is_object_v<T> && sizeof(T) != 0>> =
    std::is_trivially_destructible_v<T> && !std::is_polymorphic_v<T> &&
    std::is_move_constructible_v<std::remove_all_extents_t<T>> &&
    alignof(T) <= GPUSH_MAX_ALIGNMENT && sizeof(T) <= GPUSH_MAX_BYTES;

template <class P>
using DescribeParameter =
    std::conditional_t<is_passable<Plain<P>>, Describe<Plain<P>>, Code<GPUSH_OTHER>>;

template <class R>
constexpr bool is_returnable =
    std::is_void_v<R> || !std::is_reference_v<R> && is_passable<std::remove_cv_t<R>>;

template <class R>
using DescribeResult = std::conditional_t<
    std::is_same_v<R, cudaError_t>, Code<GPUSH_STATUS>,
    std::conditional_t<is_returnable<R>, Describe<std::remove_cv_t<R>>, Code<GPUSH_OTHER>>>;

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

template <class P> static P &&argument(void *address) {
  return static_cast<P &&>(*static_cast<Plain<P> *>(address));
}

template <class R, class... P, size_t... i>
static cudaError_t invoke(R (*function)(P...), GpushNativeCall *call, std::index_sequence<i...>) {
  if constexpr (std::is_same_v<R, cudaError_t>)
    return function(argument<P>(call->arguments[i])...);
  else if constexpr (std::is_void_v<R>)
    function(argument<P>(call->arguments[i])...);
  else
    ::new (call->result) R(function(argument<P>(call->arguments[i])...));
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

template <int... code> static void list_codes(Codes<code...>, GpushNativeCall *call) {
  static const int codes[] = {code...};
  call->codes = codes;
  call->code_count = sizeof...(code);
}

// The entry point. It must compile even for unsupported types, so that gpush can say which
// parameter is at fault.
template <class R, class... P>
static const char *enter(R (*function)(P...), GpushNativeCall *call) {
  using All = Join<typename DescribeResult<R>::type, typename DescribeParameter<P>::type...>;
  gpush_user::list_codes(typename All::type(), call);
  if constexpr ((is_returnable<R> && ... && is_passable<Plain<P>>))
    if (call->arguments) return gpush_user::run(function, call);
  return nullptr;
}

} // namespace gpush_user
