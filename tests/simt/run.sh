#!/usr/bin/env bash
# Runs gpush on the SIMT shim. The build copies this beside the shim, as tests/simt/run.
# usage: build/tests/simt/run [--program FILE] [gpush's arguments]
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
program=$here/gpush
if [[ ${1:-} == --program ]]; then
  program=$2
  shift 2
fi

export CUDA_HOME=$here/${GPUSH_SIMT_TOOLKIT:-toolkit}
# The real NVRTC opens a library in its own folder, which AddressSanitizer's dlopen would not search.
export LD_LIBRARY_PATH=$here:$CUDA_HOME/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export GPUSH_BACKEND=cuda GPUSH_TEST_PROGRAM=$here/gpush
export GPUSH_CACHE_DIR=${GPUSH_CACHE_DIR:-$here/cache}
# The leak checker needs ptrace, which containers often forbid. Recording a longer stack for each of
# Lua's allocations would slow the tests down.
defaults=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=5
export ASAN_OPTIONS=$defaults:${ASAN_OPTIONS:-}
# NVRTC allocates so often that tracking its freed memory would add half to its time.
if [[ -v GPUSH_SIMT_NVRTC ]]; then ASAN_OPTIONS+=:quarantine_size_mb=1; fi
export UBSAN_OPTIONS=print_stacktrace=1:${UBSAN_OPTIONS:-}
# Each loaded module holds a file open.
ulimit -Sn hard

# These two variables change what a compile does but not its cache key, so they get an empty cache.
if [[ -v GPUSH_SIMT_REPLACE || -v GPUSH_SIMT_NVRTC ]]; then
  GPUSH_CACHE_DIR=$(mktemp -d)
  trap 'rm -rf "$GPUSH_CACHE_DIR"' EXIT
  "$program" "$@"
else
  exec "$program" "$@"
fi
