"""info, locate, cull, move and ray."""

import levels
import tap
from harness import CommandTest
from levels import CAMERA


class Hall(CommandTest):
    def setUp(self):
        super().setUp()
        self.level = self.write("hall.gltf", levels.hall().text())

    def test_info_counts_a_pair_of_portals_once_and_no_empty_default_zone(self):
        info = self.answer("info", self.level, "--list")
        counts = [info[key] for key in ("zones", "portals", "objects", "lights", "triangles")]
        self.assertEqual(counts, [3, 2, 4, 0, 48])
        self.assertCountEqual(info["zone_names"], "ABC")
        self.assertCountEqual(info["portal_names"], ["B-portal", "C-portal"])

    def test_info_counts_a_default_zone_that_holds_something(self):
        level = self.write("b.gltf", levels.hall().add("tree", levels.cube((20, 0, 0))).text())
        self.assertEqual(self.answer("info", level)["zones"], 4)

    def test_an_aspect_may_be_a_fraction(self):
        words = ["cull", self.level, "--eye", "0,0,5", "--dir", "0,0,-1", "--aspect"]
        for aspect, seen in (("16/9", True), ("16:9", True), ("9/16", False), ("0.56", False)):
            self.assertEqual("near" in self.answer(*words, aspect)["objects"], seen, aspect)
        self.refused("finite", *words, "16/0")
        self.refused("16/9", *words, "16/", status=2)

    def test_locate(self):
        for point, zone in (("0,0,5", "A"), ("4,1,-12", "C"), ("0,50,0", "default")):
            self.assertEqual(self.answer("locate", self.level, "--at", point), {"zone": zone})

    def test_cull_lists_what_shows_through_the_doors_with_every_zone_type(self):
        for kind in ("default", "octree"):
            seen = self.answer("cull", self.level, *CAMERA, "--zone-type", kind)
            self.assertCountEqual(seen["objects"], ["near", "middle", "far"])
            rest = [seen[key] for key in ("start", "zones", "lights", "sky", "triangles", "exact")]
            self.assertEqual(rest, ["A", ["A", "B", "C"], [], False, 36, True])

    def test_the_zone_type_is_given_to_every_zone(self):
        text = self.pcz("info", self.level, "--list", "--zone-type", "octree").stdout
        self.assertEqual(text.count("(type octree)"), 3)

    def test_cull_as_text_says_what_was_culled(self):
        self.assertIn("objects    3 of 4, 25% culled", self.pcz("cull", self.level, *CAMERA).stdout)

    def test_doors_are_set_in_the_order_given(self):
        def zones(*words):
            return "".join(self.answer("cull", self.level, *CAMERA, *words)["zones"])

        self.assertEqual(zones("--close", "C-portal"), "AB")
        self.assertEqual(zones("--close", "C-portal", "--open", "B-portal=0"), "A")
        self.assertEqual(zones("--close", "B-portal", "--open", "B-portal=0.1"), "ABC")
        self.assertEqual(zones("--open", "B-portal", "--close", "B-portal"), "A")

    def test_each_option_of_the_lens_counts(self):
        def objects(*words):
            return sorted(self.answer("cull", self.level, *CAMERA[:4], *words)["objects"])

        self.assertEqual(objects(), ["far", "middle", "near"])
        self.assertEqual(objects("--far", "15"), ["middle", "near"])
        self.assertEqual(objects("--near", "12"), ["far"])
        self.assertEqual(objects("--fov", "10"), ["far", "middle"])
        self.assertEqual(objects("--aspect", "0.2"), ["far", "middle"])
        self.assertEqual(objects("--aspect", "0.2", "--up", "1,0,0"), ["far", "middle", "near"])
        self.assertEqual(objects("--ortho", "1"), ["far", "middle"])
        self.assertEqual(objects("--zone", "C"), ["far"])

    def test_with_no_camera_the_levels_own_is_used(self):
        lens = {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}
        level = levels.hall().add("eye", camera=0, translation=[0, 0, -12])
        seen = self.answer("cull", self.write("b.gltf", level.text(cameras=[lens])))
        self.assertEqual((seen["start"], seen["objects"]), ("C", ["far"]))
        self.assertIn(self.answer("cull", self.level)["start"], list("ABC"))

    def test_a_file_of_cameras_gives_a_line_each(self):
        text = "\ufeff0 0 5 0 0 1 0 1 0\r\n\r\n# a remark\n0,0,-5, 0,0,-1, 0,1,0"
        for source in (self.write("cameras.txt", text), "-"):
            answers = self.lines("cull", self.level, "--cameras", source, text=text)
            self.assertEqual([each["zones"] for each in answers], [["A"], ["B", "C"]])

    def test_move_lists_the_portals_in_order(self):
        moved = self.answer("move", self.level, "--from", "0,0,-15", "--to", "0.5,0,5")
        self.assertEqual(
            [moved[key] for key in ("zone", "portals", "position", "relocated")],
            ["A", ["C-portal", "B-portal"], [0.5, 0, 5], False],
        )

    def test_move_through_a_wall_crosses_no_portal(self):
        moved = self.answer("move", self.level, "--from", "3,0,1", "--to", "3,0,-5")
        self.assertEqual((moved["zone"], moved["portals"], moved["relocated"]), ("B", [], True))

    def test_ray_hits_nearest_first_and_stops_at_shut_doors(self):
        def hits(*words):
            found = self.answer("ray", self.level, "--from", "0,0,5", "--dir", "0,0,-9", *words)
            return [(h["object"], h["zone"], round(h["distance"], 4)) for h in found["hits"]]

        self.assertEqual(hits(), [("middle", "B", 9.9), ("far", "C", 19.9)])
        self.assertEqual(hits("--far", "15"), [("middle", "B", 9.9)])
        self.assertEqual(hits("--close", "B-portal"), [])

    def test_ray_tests_triangles_and_not_bounds(self):
        level = self.write("b.gltf", levels.sealed_hall().text())
        hits = self.answer("ray", level, "--from", "0,0,5", "--dir", "1,0,0")["hits"]
        self.assertEqual(hits, [{"object": "walls of A", "zone": "A", "distance": 5}])


class Proc(CommandTest):
    def test_names_and_the_up_axis(self):
        level = self.write("A.PROC", "\ufeff" + levels.proc().replace("\n", "\r\n"))
        camera = ["--eye", "-200,0,64", "--dir", "1,0,0"]
        seen = self.answer("cull", level, *camera)
        self.assertEqual(seen["zones"], ["area0", "area1"])
        self.assertCountEqual(seen["objects"], ["area0/0", "area1/0", "area1/1"])
        tall = self.answer(
            "cull", level, *camera, "--fov", "100", "--aspect", "0.01", "--close", "portal0"
        )
        self.assertEqual(tall["objects"], ["area0/0"])

    def test_a_converted_proc_has_y_up_and_still_remembers_z(self):
        self.pcz("convert", self.write("a.proc", levels.proc()), "b.glb")
        self.pcz("convert", "b.glb", "c.gltf")
        for name in ("b.glb", "c.gltf"):
            self.assertEqual(self.pcz("locate", name, "--at", "-200,120,-9").stdout, "area0\n")
            seen = self.answer("cull", name, "--eye", "-200,64,0", "--dir", "1,0,0")
            self.assertEqual(seen["zones"], ["area0", "area1"])
        self.assertRegex((self.folder / "c.gltf").read_text(), r'"up": ?"z"')

    def test_the_doors_and_entities_of_a_map_can_be_left_out(self):
        level = self.public("levels/proc/tdm_lt4.proc")
        words = ["cull", level, "--eye", "1085,-1049,-504", "--dir", "1,0,0"]
        self.assertEqual(self.answer(*words)["zones"], ["area3"])
        self.assertIn("area7", self.answer(*words, "--open-doors")["zones"])
        self.assertEqual(self.answer("info", level, "--no-entities")["triangles"], 38879)

    def test_the_public_levels_open(self):
        for name, zones, portals, point, area in [
            ("tdm_lt4", 33, 37, "1888,-1264,-288", 0),
            ("drap_dm1", 10, 18, "438,-323,-23", 4),
            ("drap_dm4", 4, 5, "1064,184,-16", 3),
            ("drap_dm5", 10, 21, "-1390,366,-28", 5),
            ("drap_dm6", 1, 0, "-131,25,-31", 0),
        ]:
            level = self.public(f"levels/proc/{name}.proc")
            info = self.answer("info", level)
            self.assertEqual((info["zones"], info["portals"]), (zones, portals), name)
            self.assertEqual(self.answer("locate", level, "--at", point)["zone"], f"area{area}")


if __name__ == "__main__":
    tap.main()
