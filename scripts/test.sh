#!/usr/bin/env bash
# Builds gpush and runs the tests. --full runs them with more seeds, types and sizes, as CI does.
# usage: scripts/test.sh [--full] [-DCMAKE_OPTION=VALUE ...] [ctest options, such as -R select]
set -euo pipefail
# shellcheck source=scripts/dev/setup.sh
source "$(dirname "$0")/dev/setup.sh"

arguments=()
for argument; do
  if [[ $argument == --full ]]; then export GPUSH_TEST_DEPTH=full; else arguments+=("$argument"); fi
done
split_arguments "${arguments[@]}"
configure -DGPUSH_TESTS=ON "${cmake_options[@]}"
build_targets all

cd "$build"
log=Testing/Temporary/LastTest.log
rm -f "$log"
status=0
ctest --parallel "$(nproc)" --output-on-failure --no-tests=error "${other_arguments[@]}" ||
  status=$?
# ctest counts files, and hides the output of those that pass, skipped cases included.
if [[ -f $log ]]; then awk -f "$root/tests/summary.awk" "$log"; fi
exit "$status"
