#!/bin/sh
# The stock interpreter, able to load a sanitized gpush.so.
exec "@CMAKE_CURRENT_BINARY_DIR@/preload" "@GPUSH_LUA@" "$@"
