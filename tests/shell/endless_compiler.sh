#!/bin/sh
# A compiler for repl_test.c that only Ctrl-C ends.
echo busy >/dev/tty
exec sleep 600
