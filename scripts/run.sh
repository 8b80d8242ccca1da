#!/usr/bin/env bash
# Builds gpush, with its Lua module and Python package, and runs the select sweep.
# usage: scripts/run.sh [-DCMAKE_OPTION=VALUE ...] [gpush options]
set -euo pipefail
# shellcheck source=scripts/dev/setup.sh
source "$(dirname "$0")/dev/setup.sh"

split_arguments "$@"
configure "${cmake_options[@]}"
build_targets gpush gpush_module gpush_python
exec "$build/gpush" "$root/scripts/sweep_select.lua" "${other_arguments[@]}"
