"""The sample that ./run draws."""

import json
import os
import subprocess
import sys

import tap
from harness import ROOT, TOWN, CommandTest


class Town(CommandTest):
    def test_it_is_clean(self):
        result = self.pcz("check", TOWN, "--strict")
        self.assertEqual(result.stdout + result.stderr, "")

    def test_it_is_what_its_script_makes(self):
        made = self.folder / "town.glb"
        script = ROOT / "samples/town/make.py"
        subprocess.run([sys.executable, script, os.environ["PCZ_BUILD_ROOT"], made], check=True)
        self.assertEqual(self.answer("info", made, "--list"), self.answer("info", TOWN, "--list"))
        self.assertTrue(self.picture(made) == self.picture(TOWN))

    def test_its_houses_are_placed_buildings(self):
        self.pcz("convert", TOWN, "town.gltf")
        document = json.loads((self.folder / "town.gltf").read_text())
        world = document["scenes"][0]["extras"]["pcz_world"]
        names = dict(enumerate(node["name"] for node in document["nodes"]))
        street, *rooms = world["zones"]
        self.assertNotIn("carrier", street)
        self.assertEqual(len(rooms), 12 * 4)
        for room in rooms:
            self.assertEqual(names.get(room.get("carrier")), room["name"].split("/")[0])
        outer = [portal for portal in world["portals"] if "outer" in portal.get("flags", [])]
        self.assertEqual(len(outer), 12 * 7)

    def test_its_camera_sees_into_houses_and_leaves_out_most(self):
        seen, whole = self.answer("cull", TOWN), self.answer("info", TOWN)
        self.assertLessEqual({"default", "cafe/shop", "cafe/bedroom"}, set(seen["zones"]))
        self.assertTrue(seen["sky"])
        self.assertLess(len(seen["objects"]), whole["objects"] / 2)

    def test_the_stairs_lead_to_the_upper_storey(self):
        moved = self.answer("move", TOWN, "--from", "8,2,-14.6", "--to", "9,4.5,-14.6")
        self.assertEqual((moved["start"], moved["zone"]), ("cafe/store", "cafe/landing"))
        self.assertEqual(moved["portals"], ["cafe/landing*stairs-portal"])

    def test_it_has_hills_doors_a_mirror_and_a_teleporter(self):
        seen = self.answer("cull", TOWN)
        self.assertGreater(seen["chunks"], 0)
        self.assertLessEqual({"mirror-portal", "town gate-portal"}, set(seen["warps"]))
        self.assertIn("2 of 122 are shut", self.pcz("cull", TOWN).stdout)
        moved = self.answer("move", TOWN, "--from", "12,1.6,-0.9", "--to", "15,1.6,-0.9")
        self.assertGreater(moved["position"][1], 5)

    def test_culling_changes_no_pixel(self):
        self.assert_culling_changes_no_pixel(
            TOWN,
            [
                ("1.5,1.9,0.8", "1,0.1,-0.4"),
                ("5.6,1.6,-12.5", "0.2,0,1"),
                ("16,4.8,9", "-0.2,-0.1,-1"),
                ("-10,25,20", "1,-0.8,-0.7"),
            ],
        )


if __name__ == "__main__":
    tap.main()
