#!/usr/bin/env bash
# Makes a folder that runs gpush and its tests on a machine with no Lua, CMake, cmocka or network.
# That machine needs a glibc no older than this one's, a C++ compiler, and CUDA for the GPU.
# usage: scripts/bundle.sh [-DCMAKE_OPTION=VALUE ...] [FOLDER]
set -euo pipefail
# shellcheck source=scripts/dev/setup.sh
source "$(dirname "$0")/dev/setup.sh"

split_folder_argument "$build/bundle" "$@"
bundle=$(realpath -m "$folder")
marker=$bundle/.gpush-bundle

# The folder is replaced, so it must hold nothing but an earlier bundle.
if [[ -e $bundle && ! -e $marker && -n $(ls -A "$bundle") ]]; then
  echo "$bundle exists and is not a bundle: name a new or empty folder." >&2
  exit 2
fi

configure -DGPUSH_TESTS=ON "${cmake_options[@]}"
build_targets all bundle_gpush bundle_python
rm -rf "$bundle"
mkdir -p "$bundle"
touch "$marker"
cmake --install "$build" --component bundle --prefix "$bundle" --strip >/dev/null
echo "Made $bundle ($(du -sh "$bundle" | cut -f1)). Copy it anywhere; run its gpush or run-tests."
