#!/usr/bin/env bash
# Builds gpush, and makes a tarball of it and, where there is dpkg, a .deb.
# usage: scripts/package.sh [-DCMAKE_OPTION=VALUE ...] [FOLDER]
set -euo pipefail
# shellcheck source=scripts/dev/setup.sh
source "$(dirname "$0")/dev/setup.sh"

split_folder_argument "$build/packages" "$@"

generators=TGZ
if has_program dpkg; then
  need_packages dpkg-dev file
  generators+=";DEB"
fi
configure -DGPUSH_SANITIZE=OFF "${cmake_options[@]}"
build_targets gpush gpush_module gpush_python

# CPack leaves its own files beside the packages.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cpack --config "$build/CPackConfig.cmake" -G "$generators" -B "$work" >&2
mkdir -p "$folder"
for package in "$work"/gpush*; do
  mv "$package" "$folder"
  echo "$folder/${package##*/}"
done
