"""check, why and map."""

import math
import re
import xml.etree.ElementTree as xml

import levels
import tap
from harness import CommandTest
from levels import CAMERA, Gltf, cube, hall, quad


class Check(CommandTest):
    def faults(self, level, status):
        found = self.lines("check", self.write("a.gltf", level.text()), status=status)
        return [
            (each["severity"], each["kind"], each["subject"], each["message"]) for each in found
        ]

    def only_fault(self, level, severity, kind, subject):
        found = self.faults(level, status=int(severity == "error"))
        self.assertEqual([each[:3] for each in found], [(severity, kind, subject)])
        return found[0][3]

    def test_a_clean_level_is_passed_in_silence(self):
        for level in (
            self.write("a.gltf", levels.sealed_hall().text()),
            self.write("a.proc", levels.proc()),
        ):
            result = self.pcz("check", level, "--strict")
            self.assertEqual(result.stdout + result.stderr, "")

    def test_a_room_scaled_to_zero_is_an_error_before_and_after_saving(self):
        for name in ("cell-room", "cell-bound"):
            level = hall().room("cell", (20, -2, 0), (24, 2, 4))
            next(node for node in level.nodes if node["name"] == name)["scale"] = [0, 0, 0]
            self.only_fault(level, "error", "collapsed-room", "cell")
            self.pcz("convert", "a.gltf", "a.glb")
            self.assertIn("[collapsed-room]", self.pcz("check", "a.glb", status=1).stdout)

    def test_a_room_scaled_flat_is_named(self):
        level = hall().room("cell", (20, -2, 0), (24, 2, 4))
        level.nodes[level.rooms["cell"]]["scale"] = [1, 0, 1]
        found = self.lines("check", self.write("a.gltf", level.text()), "--strict", status=1)
        self.assertIn("cell", [each["subject"] for each in found])

    def test_a_gap_is_measured(self):
        message = self.only_fault(hall(b_starts=-0.2), "warning", "gap", "B-portal")
        self.assertRegex(message, r"0\.2 .*'A' and 'B'")

    def test_strict_fails_on_a_warning(self):
        level = self.write("a.gltf", hall(b_starts=-0.2).text())
        self.assertRegex(
            self.pcz("check", level, "--strict", status=1).stdout, "^warning: B-portal: "
        )

    def test_an_overlap_is_measured(self):
        (fault,) = self.faults(hall(a_ends=-0.3), status=0)
        self.assertEqual(fault[1], "overlap")
        self.assertRegex(f"'{fault[2]}' {fault[3]}", r"('A'.*'B'|'B'.*'A').* 0\.3\.")

    def test_a_room_within_a_room_is_no_overlap(self):
        level = hall().room("booth", (2, -2, 4), (4, 1, 6))
        level.add("A*booth-portal", [quad(4, 2.5, 3.5, -2, 0)], "booth")
        self.assertEqual(self.faults(level, status=0), [])

    def test_a_misfiled_prop_is_named_with_both_rooms(self):
        level = hall().add("vase", cube((3, 0, 2)), "B")
        self.assertRegex(self.only_fault(level, "error", "misfiled-object", "vase"), "'B'.*'A'")

    def test_a_misfiled_prop_is_found_in_a_room_with_no_bound(self):
        level = levels.sealed_hall().remove("B-bound").add("vase", cube((3, 0, 2)), "B")
        found = [each[1:3] for each in self.faults(level, status=1)]
        self.assertIn(("misfiled-object", "vase"), found)

    def test_a_prop_left_outdoors_does_not_stretch_its_room(self):
        level = levels.sealed_hall().remove("A-bound").add("vase", cube((0, 0, 30)), "A")
        message = self.only_fault(level, "error", "misfiled-object", "vase")
        self.assertRegex(message, "'A'.*'default'")
        self.assertEqual(self.answer("locate", "a.gltf", "--at", "0,0,20")["zone"], "default")

    def test_a_light_under_the_wrong_room_is_named(self):
        lamp = {"KHR_lights_punctual": {"light": 0}}
        lights = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
        level = hall().add("lamp", room="A", translation=[3, 0, -5], extensions=lamp)
        level.add("good lamp", room="A", translation=[3, 0, 5], extensions=lamp)
        path = self.write("a.gltf", level.text(extensions=lights, extensionsUsed=list(lights)))
        (fault,) = self.lines("check", path, status=1)
        self.assertEqual((fault["kind"], fault["subject"]), ("misfiled-object", "lamp"))

    def test_a_portal_to_the_outdoors_with_a_room_behind_it_is_misplaced(self):
        level = hall().add("default-portal", [quad(0, 2, 4)], "A")
        message = self.only_fault(level, "error", "misplaced-portal", "default-portal")
        self.assertRegex(message, "'default'.*'B'")

    def test_convert_does_not_overwrite_its_source(self):
        source = hall().text()
        self.refused("level itself", "convert", self.write("a.gltf", source), "./a.gltf")
        self.assertEqual((self.folder / "a.gltf").read_text(), source)

    def test_a_prop_in_a_doorway_or_a_floor_under_its_room_is_no_fault(self):
        level = hall().add("mat", cube((0, 0, 0.1), 0.3), "B")
        level.add("slab", levels.box((-5, -2.4, 0), (5, -2.1, 10)), "A")
        self.assertEqual(self.faults(level, status=0), [])

    def test_a_room_with_no_portal_is_unreachable(self):
        self.only_fault(hall().remove("C-portal"), "warning", "unreachable-room", "C")

    def test_a_portal_in_the_middle_of_a_room_is_misplaced(self):
        level = hall().remove("B-portal").add("B*door-portal", [quad(6)], "A")
        found = [each[:3] for each in self.faults(level, status=1)]
        self.assertIn(("error", "misplaced-portal", "B*door-portal"), found)

    def test_what_the_importer_repaired_is_reported(self):
        level = hall().remove("B-portal").add("door-portal", [quad(0)[::-1]], "A")
        found = self.faults(level, status=0)
        self.assertEqual([(each[0], each[2]) for each in found], [("warning", "door-portal")] * 2)
        self.assertIn("reversed-portal", [each[1] for each in found])
        result = self.pcz("cull", "a.gltf", *CAMERA, "--list")
        self.assertIn("  middle\n", result.stdout)
        self.assertEqual(result.stderr.count("warning: door-portal"), 2)

    def test_compiled_levels_have_no_errors(self):
        for name in ("tdm_lt4", "drap_dm1", "drap_dm4", "drap_dm5", "drap_dm6"):
            found = self.lines("check", self.public(f"levels/proc/{name}.proc"))
            self.assertLessEqual({each["kind"] for each in found}, {"undrawn-wall"}, name)


class Why(CommandTest):
    def why(self, name, *words, level=None):
        path = self.write("a.gltf", (level or hall()).text())
        answer = self.answer("why", path, name, *(words or CAMERA))
        self.assertEqual(answer["visible"], answer["kind"] == "visible")
        for portal in answer["portals"][-1:]:
            self.assertIn(f"'{portal}'", answer["reason"])
        return answer["kind"], answer["portals"]

    def test_a_visible_object_has_its_portals(self):
        self.assertEqual(self.why("near"), ("visible", []))
        self.assertEqual(self.why("far"), ("visible", ["B-portal", "C-portal"]))

    def test_the_door_that_an_object_is_beside(self):
        self.assertEqual(self.why("aside"), ("beside-portal", ["B-portal"]))
        self.assertRegex(
            self.pcz("why", "a.gltf", "aside", *CAMERA).stdout, "^aside is hidden: .*B-portal"
        )

    def test_the_door_that_is_shut(self):
        answer = self.why("far", *CAMERA, "--close", "C-portal")
        self.assertEqual(answer, ("portal-shut", ["B-portal", "C-portal"]))

    def test_the_door_that_is_out_of_view(self):
        answer = self.why("far", "--eye", "4,0,2", "--dir", "0,0,-1", "--fov", "120")
        self.assertEqual(answer, ("portal-unseen", ["B-portal", "C-portal"]))

    def test_the_plane(self):
        self.assertEqual(self.why("near", *CAMERA, "--far", "2")[0], "plane")
        self.assertIn("far plane", self.pcz("why", "a.gltf", "near", *CAMERA, "--far", "2").stdout)

    def test_the_occluder(self):
        level = hall().add("screen", [quad(-3)], "B", extras={"pcz_occluder": 1})
        kind, portals = self.why("middle", level=level)
        self.assertEqual((kind, portals[-1]), ("occluder", "screen"))

    def test_a_room_with_no_way_in(self):
        self.assertEqual(self.why("far", level=hall().remove("C-portal"))[0], "unconnected")


class Map(CommandTest):
    def draw(self, level, *words):
        self.result = self.answer("map", self.write("a.gltf", level.text()), "-o", "a.svg", *words)
        self.page = xml.parse(self.folder / "a.svg")

    def shapes(self, style):
        """The points of each path that has the class, by its title."""
        return {
            path.findtext("{*}title"): [
                (float(x), float(y))
                for x, y in re.findall(r"[ML](\S+) ([-\d.]+)", path.attrib["d"])
            ]
            for path in self.page.iterfind(".//{*}path[@class]")
            if style in path.attrib["class"].split() and len(path)
        }

    def in_hall(self, points):
        """From the page to the hall's x and z, by where room A is drawn."""
        xs, ys = zip(*self.shapes("zone")["A"])
        scale = (max(xs) - min(xs)) / 10
        return {
            (round((x - min(xs)) / scale - 5, 1), round((y - min(ys)) / scale, 1))
            for x, y in points
        }

    def test_rooms_and_portals_are_to_scale_and_named(self):
        self.draw(hall(), "--close", "C-portal")
        self.assertEqual(
            self.in_hall(self.shapes("zone")["C"]), {(x, z) for x in (-5, 5) for z in (-10, -20)}
        )
        self.assertEqual(self.in_hall(self.shapes("open")["B-portal"]), {(-1, 0), (1, 0)})
        self.assertEqual(list(self.shapes("shut")), ["C-portal"])
        self.assertLessEqual(set("ABC"), {label.text for label in self.page.iterfind(".//{*}text")})
        self.assertEqual(self.shapes("beam"), {})

    def test_a_beam_spreads_from_the_eye_through_the_door(self):
        self.draw(hall(), *CAMERA, "--far", "15")
        self.assertEqual(
            self.in_hall(self.shapes("beam")["B-portal"]), {(-1, 0), (1, 0), (-3, -10), (3, -10)}
        )
        self.assertEqual(list(self.shapes("culled")), ["aside", "far"])

    def test_a_turned_room_is_drawn_turned(self):
        level = Gltf().room("A", (-5, -2, 0), (5, 2, 10)).room("B", (-1, -2, -1), (1, 2, 1))
        eighth = [0, math.sin(math.pi / 8), 0, math.cos(math.pi / 8)]
        level.nodes[level.rooms["B"]].update(rotation=eighth, translation=[10, 0, 0])
        self.draw(level)
        corners = {(8.6, 0), (11.4, 0), (10, -1.4), (10, 1.4)}
        self.assertEqual(self.in_hall(self.shapes("zone")["B"]), corners)

    def test_a_storey_is_chosen_by_number_height_or_camera(self):
        level = hall().room("attic", (-5, 2, 0), (5, 6, 10))
        for words, rooms in [
            (["--storey", "0"], list("ABC")),
            (["--storey", "1"], ["attic"]),
            (["--height", "5"], ["attic"]),
            (["--eye", "0,4,5", "--dir", "1,0,0"], ["attic"]),
        ]:
            self.draw(level, *words)
            self.assertCountEqual(self.shapes("zone"), rooms)
            self.assertEqual(len(self.result["storeys"]), 2)
        self.refused("no storey 2.*0 to 1", "map", "a.gltf", "-o", "a.svg", "--storey", "2")

    def test_names_stay_text(self):
        self.draw(Gltf().room('<g x="1">&\x01', (0, 0, 0), (5, 3, 5)))
        self.assertEqual(list(self.shapes("zone")), ['<g x="1">&\ufffd'])

    def test_a_level_with_no_rooms_has_a_plan_of_its_objects(self):
        self.draw(Gltf().add("crate", cube((0, 0, 0), 1)))
        self.assertEqual(list(self.shapes("wall")), ["crate"])

    def test_every_room_of_a_compiled_level_is_on_some_storey(self):
        level, drawn = self.public("levels/proc/drap_dm1.proc"), set()
        for storey, _ in enumerate(self.answer("map", level, "-o", "a.svg")["storeys"]):
            self.pcz("map", level, "-o", "a.svg", "--storey", storey)
            self.page = xml.parse(self.folder / "a.svg")
            drawn |= set(self.shapes("zone"))
        self.assertEqual(drawn, {f"area{i}" for i in range(10)})


if __name__ == "__main__":
    tap.main()
