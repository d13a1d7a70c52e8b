"""Saved levels in other programs: the Khronos validator, and Blender."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import tap
from command import DATA, pcz

HERE = Path(__file__).resolve().parent
TOWN = HERE.parents[1] / "samples" / "town.glb"


def has_validator():
    probe = ["node", "-e", "require('gltf-validator')"]
    return shutil.which("node") and not subprocess.run(probe, capture_output=True, cwd=HERE).returncode


def saved_world(path):
    """The zones and portals of a saved .gltf, with each node's name in place of its key."""
    saved = json.loads(path.read_text())
    world, names = saved["scenes"][0]["extras"]["pcz_world"], [n["name"] for n in saved["nodes"]]
    for owner in world["zones"] + [z.get("volume", {}) for z in world["zones"]] + world["portals"]:
        owner.update({key: names[owner[key]] for key in ("node", "carrier") if key in owner})
    return world


class OtherTools(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def validate(self, *paths):
        done = subprocess.run(["node", HERE / "validate.js", *paths], capture_output=True,
                              text=True, check=True)
        return done.stdout.splitlines()

    @unittest.skipUnless(has_validator(), "npm's gltf-validator is not installed")
    def test_saved_levels_pass_the_khronos_validator(self):
        saved = []
        for index, level in enumerate([TOWN, TOWN, HERE / "format1.gltf",
                                       *sorted(DATA.glob("gltf-samples/**/*.gl[bt]*")),
                                       *sorted(DATA.glob("levels/*/*.gl[bt]*")),
                                       *sorted(DATA.glob("levels/*/*.proc"))]):
            saved.append(self.folder / f"{index}-{level.stem}.{'glb' if index % 2 else 'gltf'}")
            pcz("convert", level, saved[-1])
        self.assertEqual(self.validate(*saved), [])
        saved[1].write_bytes(saved[1].read_bytes()[:-40])
        self.assertNotEqual(self.validate(saved[1]), [])

    def assert_survives_blender(self, level, eye):
        ours, theirs, again = (self.folder / name for name in ("a.gltf", "b.glb", "c.gltf"))
        pcz("convert", level, ours)
        # Debian's Blender takes its libraries from the first Python on the path.
        path = os.pathsep.join([os.path.dirname(shutil.which("blender") or ""), os.environ["PATH"]])
        done = subprocess.run(["blender", "-b", "--factory-startup", "--python-exit-code", "1",
                               "-P", HERE / "blender_trip.py", "--", ours, theirs],
                              capture_output=True, text=True, check=False,
                              env={**os.environ, "PATH": path})
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        pcz("convert", theirs, again)
        self.assertTrue(saved_world(ours)["portals"])
        self.assertEqual(saved_world(ours), saved_world(again))
        # Blender drops triangles that are repeated or have no area.
        self.assertEqual(*({**pcz("info", path), "triangles": 0} for path in (ours, theirs)))
        for direction in ("1,0,0.1", "-0.1,0,1", "-1,0,-0.1", "0.1,0,-1"):
            views = [pcz("cull", path, "--eye", eye, "--dir", direction) for path in (ours, theirs)]
            self.assertTrue(views[0]["objects"])
            # A node that has a mesh and a light becomes two, so lights may change their names.
            self.assertEqual(len(views[0]["lights"]), len(views[1]["lights"]))
            for key in ("zones", "objects"):
                self.assertCountEqual(views[0][key], views[1][key])

    @unittest.skipUnless(shutil.which("blender"), "Blender is not installed")
    def test_zones_and_portals_survive_blender(self):
        self.assert_survives_blender(TOWN, "0.3,1.6,0.2")
        for level in DATA.glob("levels/proc/drap_dm1.proc"):
            self.assert_survives_blender(level, "438,13,323")


if __name__ == "__main__":
    tap.main()
