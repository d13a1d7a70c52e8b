"""The fuzzer's target, on its seeds and on each of them cut short or with a digit changed."""

import os
import re
import subprocess
import tempfile
import unittest

import tap
from seeds import seeds


class Replay(unittest.TestCase):
    def replay(self, data):
        """Returns whether it loaded."""
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(os.environ["PCZ_REPLAY"], input=data, cwd=folder, capture_output=True)
            self.assertEqual(done.returncode, 0, (done.stderr, data))
            return "saved.glb" in os.listdir(folder)

    def test_every_seed_loads(self):
        for name, data in seeds().items():
            self.assertTrue(self.replay(data), name)

    def test_damaged_seeds_load_whole_or_are_refused(self):
        outcomes = set()
        for data in seeds().values():
            digits = [found.start() for found in re.finditer(rb"\d", data)]
            for at in digits[:: len(digits) // 8 + 1]:
                outcomes |= {self.replay(data[:at]), self.replay(data[:at] + b"9" + data[at + 1 :])}
        self.assertEqual(outcomes, {True, False})


if __name__ == "__main__":
    tap.main()
