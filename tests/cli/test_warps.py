"""Mirrors and teleporters in files, and `pcz path`."""

import tap
from harness import CommandTest
from levels import hall, quad, warped_hall


class Warps(CommandTest):
    def test_they_load_save_and_carry_a_node(self):
        level = self.write("hall.gltf", warped_hall().text())
        self.assertEqual(self.pcz("check", level, "--strict").stdout, "")
        self.pcz("convert", level, "saved.glb")
        self.pcz("convert", "saved.glb", "again.gltf")
        for each in (level, "saved.glb", "again.gltf"):
            moved = self.answer("move", each, "--from", "-3.5,0.5,1", "--to", "-3.5,0.5,-2")
            self.assertEqual((moved["zone"], moved["portals"]), ("C", ["in-portal"]))
            self.assertEqual((moved["position"], moved["relocated"]), ([-2.5, 0.5, -18], False))
            seen = self.answer("cull", each, "--eye", "0,0,5", "--dir", "0,0,-1", "--fov", "80")
            self.assertLessEqual({"glass-portal", "in-portal"}, set(seen["warps"]))

    def test_a_teleporter_that_cannot_be_linked_is_reported_and_the_level_opens(self):
        for name, why in (("none", "no portal has"), ("x-portal", "itself"), ("glass-portal", "a mirror"), ("out-portal", "another")):
            level = warped_hall().add("x-portal", [quad(-10, 2, 4)], "B", extras={"pcz_warp": name})
            result = self.pcz("check", self.write("hall.gltf", level.text()), status=1)
            self.assertRegex(result.stdout, f'x-portal.*"{name}", but .*{why}')

    def test_a_mirror_on_a_wall_that_faces_the_wrong_way_is_turned(self):
        level = hall().add("glass-portal", [quad(0, 2, 4)[::-1]], "A", extras={"pcz_mirror": True})
        path = self.write("hall.gltf", level.text())
        self.assertIn("turned round", self.pcz("check", path).stdout)
        self.assertEqual(self.answer("cull", path, "--eye", "3,0,5", "--dir", "0,0,-1")["warps"], ["glass-portal"])


class Paths(CommandTest):
    def way(self, *words):
        return self.answer("path", self.write("hall.gltf", hall().text()), "--from", "4,0,4", "--to", "4,0,-14", *words)

    def test_it_goes_round_the_door_frames(self):
        self.assertEqual(self.way(), {"reachable": True, "length": 20, "portals": ["B-portal", "C-portal"]})

    def test_a_shut_door_stops_feet_and_muffles_sound(self):
        self.assertEqual(self.way("--close", "C-portal"), {"reachable": False, "length": None, "portals": []})
        heard = self.way("--close", "C-portal", "--sound")
        self.assertEqual((heard["reachable"], heard["portals"]), (True, ["B-portal", "C-portal"]))
        for ours, expected in zip([heard["gain"], *heard["direction"]], [0.2, -0.6, 0, -0.8]):
            self.assertAlmostEqual(ours, expected)

    def test_what_cannot_be_heard_has_a_gain_of_zero(self):
        level = self.write("hall.gltf", hall().text())
        words = ["path", level, "--from", "0,0,4", "--to", "0,50,0"]
        self.assertEqual(self.answer(*words, "--sound")["gain"], 0)
        self.assertEqual(self.pcz(*words).stdout, "there is no way\n")


if __name__ == "__main__":
    tap.main()
