#!/usr/bin/env bash
# Runs a command on an X server of its own. Unlike xvfb-run, several can start at once.
set -euo pipefail

exec {numbers}< <(exec Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 640x480x24 2>/dev/null)
server=$!
trap 'kill "$server"' EXIT
if ! read -ru "$numbers" display; then
    echo "$0: Xvfb did not start" >&2
    exit 1
fi
DISPLAY=:$display "$@"
