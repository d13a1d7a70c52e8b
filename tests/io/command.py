"""Runs the pcz command that PCZ_COMMAND names."""

import json
import os
import subprocess
from pathlib import Path

DATA = Path(os.environ.get("PCZ_TEST_DATA", "absent"))


def pcz_lines(*arguments):
    done = subprocess.run([os.environ["PCZ_COMMAND"], *arguments, "--json"],
                          capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def pcz(*arguments):
    (line,) = pcz_lines(*arguments)
    return line
