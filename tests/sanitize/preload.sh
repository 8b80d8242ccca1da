#!/bin/sh
# Runs a program that was built without the sanitizers, so that it can load a sanitized gpush.so.
# usage: build/tests/sanitize/preload PROGRAM [arguments]
export LD_PRELOAD="@runtime@:libforget_preload.so"
# Unlike LD_PRELOAD, this may hold spaces.
export LD_LIBRARY_PATH="@CMAKE_CURRENT_BINARY_DIR@${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "$@"
