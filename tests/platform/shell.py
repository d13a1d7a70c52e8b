"""Running commands as a user would: with none of the test harness's environment."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HARNESS_PREFIXES = ("PCZ_", "LD_LIBRARY_PATH", "MESON_", "GIT_", "DESTDIR")


def run(*command, cwd=None, **variables):
    """Returns the standard output, and fails the test unless the command succeeds."""
    clean = {k: v for k, v in os.environ.items() if not k.startswith(HARNESS_PREFIXES)}
    result = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=clean | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        raise AssertionError(f"{result.args} failed:\n{result.stdout[-3000:]}{result.stderr}")
    return result.stdout


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            raise unittest.SkipTest(f"needs {program}")
