"""Runs the generator, `pcz bench` and the scorer in a scratch folder."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "bench"
BUILD = Path(os.environ["PCZ_BUILD_ROOT"])
PCZ = [BUILD / "cli/pcz", "bench"]
TRUTH = [BUILD / "bench/truth"]
GENERATE = [sys.executable, BENCH / "generate"]

# Object 0 is in the camera's room, 1 is seen through the door, 2 is behind the wall, and 3 walks
# from behind the camera to beyond the door, where it overlaps 1.
TWO_ROOMS = """\
workload 1 two-rooms 4
zone 0 default 0 0 0 10 3 10
zone 1 octree 10 0 0 20 3 10
portal 0 1 10 0 4 10 0 6 10 2 6 10 2 4
object 0 0 8 1 5 0.5 0.5 0.5
object 1 1 15 1 5 0.5 0.5 0.5
object 2 1 12 1 8.5 0.5 0.5 0.5
object 3 0 1.5 1 5 0.25 0.25 0.25
mover 3 4 0 2 1.5 1 5 15.5 1 5
camera door 0 4 1 5 1 0 0 60 1.7778 0.1 100
camera away 0 4 1 5 -1 0 0 60 1.7778 0.1 100
ray 0 4 1 5 1 0 0
ray 0 4 1 8.5 1 0 0
sphere 0 9.5 1 5 5.25
box 0 9.5 1 8.5 3 1 1
box 1 14 1 6 3 1 3
pairs
"""


def run(*command):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.dump = self.folder / "ids"

    def write(self, text, name="workload.txt"):
        path = self.folder / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def output(self, *command):
        done = run(*command)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def generate(self, arguments):
        return self.write(self.output(*GENERATE, *arguments.split()))

    def phases(self, *command):
        lines = [json.loads(line) for line in self.output(*command).splitlines()]
        return {line["phase"]: line for line in lines}

    def assert_fails(self, command, message, status=1):
        done = run(*command)
        self.assertIn(message, done.stderr)
        self.assertEqual(done.returncode, status, done.stderr)
