"""The README's program prints what the README says."""

import os
import subprocess
import unittest
from pathlib import Path

import tap

README = Path(__file__).resolve().parents[2] / "README.md"


class Hello(unittest.TestCase):
    def test_only_the_crate_past_the_door_is_drawn(self):
        printed = subprocess.check_output([os.environ["PCZ_HELLO"]], text=True)
        self.assertEqual(printed, "draw crate 1\n")
        self.assertIn(f"`{printed.strip()}`", README.read_text())


if __name__ == "__main__":
    tap.main()
