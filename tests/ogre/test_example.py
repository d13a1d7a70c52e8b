"""The example is a plain Ogre program, and walks the sample town."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import tap

PROGRAM = Path(os.environ["PCZ_BUILD_ROOT"], "engines/ogre/example/ogre-town")
TOWN = Path(__file__).resolve().parents[2] / "samples/town.glb"


class Example(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def run_on(self, level):
        home = {name: str(self.folder) for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME")}
        # Ogre 1.12's PNG codec frees with delete[] what it took from malloc.
        lenient = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":alloc_dealloc_mismatch=0"}
        return subprocess.run([PROGRAM, level, "town.png"], cwd=self.folder, text=True,
                              env=os.environ | home | lenient, capture_output=True, check=False)

    def test_it_draws_the_town(self):
        done = self.run_on(TOWN)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertGreater(int(re.findall(r"town.png: (\d+) batches", done.stdout)[0]), 100)
        self.assertGreater((self.folder / "town.png").stat().st_size, 50000)  # so it is not blank

    def test_it_names_a_missing_level(self):
        done = self.run_on("absent.glb")
        self.assertEqual(done.returncode, 1)
        self.assertIn("absent.glb", done.stderr)

    def test_it_links_nothing_of_ours(self):
        self.assertNotIn(b"libpcz", PROGRAM.read_bytes())


tap.main()
