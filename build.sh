#!/bin/sh
# Builds the package into dist/, first installing the npm packages and Emscripten if they are missing. Only what has
# changed is rebuilt, and builds that run at once take turns.
#
#   CAIRN_ONLY=node    build only the Node bundle, and leave the rest of dist/ as it is
#   CAIRN_NAMES=1      keep the names of C functions, for profiles and stack traces
#   CAIRN_CFLAGS=...   more flags for the C compiler, such as -DCN_VALIDATE
set -eu

if ! command -v node >/dev/null; then
    echo "cairn: the build needs Node 20.19 or later" >&2
    exit 1
fi
exec node "$(dirname "$0")/scripts/build/main.js"
