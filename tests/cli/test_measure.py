"""`pcz measure`, on levels whose faults are known."""

import os
from pathlib import Path

import tap
from harness import TOWN, CommandTest
from levels import Gltf, cube, hall, proc, quad, sealed_hall

QUICK = ["--views", "40", "--rays", "300"]


def stranger(name):
    return ["--plugin", Path(os.environ["PCZ_BUILD_ROOT"], f"tests/cli/zone_{name}.so")]


class Measure(CommandTest):
    def measure(self, level, *words):
        return self.answer("measure", self.write("level.gltf", level.text()), *words)

    def cameras(self, *lines):
        return ["--cameras", self.write("cameras", "\n".join(lines))]

    def test_a_sealed_level_has_no_misses_with_its_doors_open_or_shut(self):
        for words in (list[str](), ["--close", "B-portal"]):
            found = self.measure(sealed_hall(), *QUICK, *words)
            self.assertEqual((found["views"], found["missed"]), (40, 0))
            self.assertTrue(0 < found["drawn_with_occlusion"] <= found["drawn"] < 0.9)

    def test_the_town_has_none(self):
        found = self.answer("measure", TOWN, *QUICK)
        self.assertEqual((found["views"], found["missed"]), (40, 0))
        self.assertGreater(len(found["zones"]), 20)

    def test_each_miss_is_a_camera_from_which_why_says_hidden(self):
        found = self.measure(sealed_hall().remove("C-portal"), "--views", "150", "--rays", "300")
        self.assertEqual(found["missed"], len(found["misses"]))
        self.assertIn("far", {miss["object"] for miss in found["misses"]})
        for miss in found["misses"][:6]:
            self.assertAlmostEqual(miss["eye"][1], -0.4)
            self.assertFalse(self.answer("why", "level.gltf", miss["object"], *miss["camera"].split())["visible"])

    def test_what_shows_through_the_back_of_a_wall_is_counted_apart(self):
        wall = quad(0.5, 1, 5, -2, 2)
        for face, wanted in ((wall, ["aside"]), (wall[::-1], list[str]())):
            found = self.measure(hall().add("wall", [face], "A", material={}), *self.cameras("0 0 5 0 0 -1 0 1 0"))
            self.assertEqual((found["missed"], found["missed_through_backs"]), (0, len(wanted)))
            self.assertEqual([miss["object"] for miss in found["back_misses"]], wanted)

    def test_a_speck_is_found_through_glass_but_not_through_a_wall(self):
        glass = {"doubleSided": True, "alphaMode": "BLEND"}
        for material, wanted in ((glass, ["speck"]), ({"doubleSided": True}, [])):
            level = hall().remove("aside").add("speck", cube((3, 0, -5), 0.001), "B")
            level.add("pane", [quad(0.5, 1, 5, -2, 2)], "A", material=material)
            found = self.measure(level, *self.cameras("0 0 5 0 0 -1 0 1 0"))
            self.assertEqual((found["views"], [miss["object"] for miss in found["misses"]]), (1, wanted))

    def test_the_share_drawn_is_that_of_cull(self):
        found = self.measure(sealed_hall(), *self.cameras("0 0 5 0 0 1 0 1 0", "0 0 5 0 0 -1 0 1 0"))
        seen = sum(view["triangles"] for view in self.lines("cull", "level.gltf", "--cameras", "cameras"))
        self.assertAlmostEqual(found["drawn"], seen / 2 / self.answer("info", "level.gltf")["triangles"])

    def test_occlusion_pays_behind_a_wall_and_not_before_it(self):
        level = Gltf().add("wall", [quad(0, -50, 50, -50, 50)])
        for i in range(3000):
            level.add(f"box {i}", cube((i % 60 / 10 - 3, i // 60 / 20 - 1, -5), 0.02))
        behind = self.measure(level, *self.cameras("0 0 5 0 0 -1 0 1 0"))
        self.assertEqual((behind["missed"], behind["drawn"]), (0, 1))
        self.assertLess(behind["drawn_with_occlusion"], 0.001)
        self.assertEqual(behind["occlusion_pays"], behind["cull_us_with_occlusion"] - behind["cull_us"] < 3000 * (1 + 12 * 0.002))
        before = self.answer("measure", "level.gltf", *self.cameras("0 0 -1 0 0 1 0 1 0"))
        self.assertFalse(before["occlusion_pays"])

    def test_a_strangers_type_is_timed_and_the_winners_are_saved(self):
        plugins = [*stranger("slow"), *stranger("forgetful")]
        found = self.measure(sealed_hall(), *QUICK, *plugins, "--zone-type", "slow", "-o", "best.glb")
        types = {each["type"]: each for each in found["types"]}
        self.assertEqual(set(types), {"default", "octree", "bsp", "terrain", "slow", "forgetful"})
        self.assertEqual(max(types, key=lambda name: float(types[name]["us"])), "slow")
        self.assertEqual([name for name in types if types[name]["loses_objects"]], ["forgetful"])
        saved = self.pcz("info", "best.glb", "--list", *plugins).stdout
        for zone in found["zones"]:
            if zone["zone"] != "default":
                self.assertNotIn(zone["type"], ("slow", "forgetful"))
                self.assertIn(f"{zone['zone']} (type {zone['type']})", saved)

    def test_a_type_that_loses_objects_has_misses(self):
        self.assertGreater(self.measure(sealed_hall(), *QUICK, *stranger("forgetful"), "--zone-type", "forgetful")["missed"], 30)

    def test_terrain_inches_and_nothing_at_all(self):
        self.write("flat.r16", bytes(2 * 65 * 65))
        found = self.answer("measure", "flat.r16", *QUICK, "-o", "flat.glb")
        self.assertEqual((found["views"], found["missed"], found["zones"][0]["type"]), (40, 0, "terrain"))
        self.assertEqual(self.answer("measure", self.write("two.proc", proc()), *QUICK)["views"], 40)
        self.assertEqual(self.answer("measure", self.write("empty.gltf", '{"asset": {"version": "2.0"}}'), *QUICK)["drawn"], 0)

    def test_refusals(self):
        level = self.write("level.gltf", sealed_hall().text())
        self.refused("the level itself", "measure", level, "-o", level)
        self.refused(r"\.glb or \.gltf", "measure", level, "-o", "out.png", status=2)
        self.refused("above zero", "measure", level, "--views", "0", status=2)
        self.refused("limits", "measure", level, "--views", "4000000000")
        self.refused("not a workload.*pcz measure", "bench", level)


if __name__ == "__main__":
    tap.main()
