#!/usr/bin/env bash
# Runs a test. cmocka 1.1.5 reports a skip as "not ok", which Meson counts as a failure.
set -o pipefail
"$@" | sed 's/^not \(ok [0-9]* # SKIP\)/\1/'
