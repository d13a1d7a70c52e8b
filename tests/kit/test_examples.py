"""The examples that stand on the kit, as their users run them."""

import os
import re
import subprocess
import unittest
from pathlib import Path

import tap


class Examples(unittest.TestCase):
    def output(self, name, *words):
        program = Path(os.environ["PCZ_BUILD_ROOT"], "examples", name, name)
        if not program.exists():
            self.skipTest(f"the library that {name} needs is absent")
        # The mixer is to open no device of this machine's.
        quiet = os.environ | {"ALSOFT_DRIVERS": "null"}
        return subprocess.run([program, *words], env=quiet, stdout=subprocess.PIPE, text=True, check=True).stdout

    def test_tiles_and_buildings_come_and_go_within_the_budget(self):
        rows = re.findall(r"(\d+) tiles and (\d+) buildings in ([\d.]+) MB; sees (\d+).* wants (\d+)", self.output("flyover"))
        self.assertEqual(len(rows), 10)
        for tiles, buildings, megabytes, chunks, wanted in rows:
            self.assertEqual((buildings, wanted), (tiles, "0"))
            self.assertTrue(20 < float(megabytes) <= 48 and int(chunks) > 10)

    def test_every_ball_rolls_through_both_doors_and_no_wall(self):
        text = self.output("physics")
        self.assertNotIn("through a wall", text)
        for room in ("middle", "bottom"):
            self.assertEqual(len(set(re.findall(rf"ball (\d+) rolls into {room}", text))), 12)
        ((tested, possible),) = re.findall(r"tested ([\d.]+) pairs a step, of (\d+)", text)
        self.assertLess(float(tested), int(possible) / 4)

    def test_a_hum_is_heard_from_the_doorway_and_more_quietly_as_the_door_shuts(self):
        found = re.findall(r"left ([\d.]+) right ([\d.]+)", self.output("sound", "--measure"))
        wide, half, shut = [(float(left), float(right)) for left, right in found]
        self.assertGreater(wide[0], 2 * wide[1])
        self.assertAlmostEqual(half[0] / wide[0], 0.6, delta=0.02)
        self.assertAlmostEqual(shut[0] / wide[0], 0.2, delta=0.02)


if __name__ == "__main__":
    tap.main()
