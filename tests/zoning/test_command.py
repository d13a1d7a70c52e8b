"""`pcz find-zones`, and the leaks that `check` and `map` show."""

import base64
import json
import os
import shutil
import struct
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

import tap
from harness import ROOT, TOWN, CommandTest
from levels import Gltf, box, cube

PLASTER = {"name": "plaster"}
THROUGH_DOOR = ["--eye", "2,1.2,2", "--dir", "1,0,0"]


def wall(x, hole=None):
    """Across a row of rooms, with a hole from the floor that starts at that z."""
    if hole is None:
        return box((x - 0.1, 0, 0), (x + 0.1, 3, 4))
    return [
        *box((x - 0.1, 0, 0), (x + 0.1, 3, hole)),
        *box((x - 0.1, 0, hole + 1), (x + 0.1, 3, 4)),
        *box((x - 0.1, 2, hole), (x + 0.1, 3, hole + 1)),
    ]


def two_rooms(authored=False):
    """A hall from x = 0 to 4 and a study to 8, with a doorway from z = 1.5 to 2.5."""
    level = Gltf()
    if authored:
        level.room("hall", (0, 0, 0), (4, 3, 4)).room("study", (4, 0, 0), (8, 3, 4))
    shell = [
        *box((-0.1, -0.2, -0.2), (8.1, 0, 4.2)),
        *box((-0.1, 3, -0.2), (8.1, 3.2, 4.2)),
        *box((-0.1, 0, -0.2), (8.1, 3, 0)),
        *box((-0.1, 0, 4), (8.1, 3, 4.2)),
    ]
    level.add("house", shell + wall(0) + wall(4, 1.5) + wall(8), material=PLASTER)
    level.add("desk", cube((6, 1, 2), 0.4)).add("shelf", cube((4.6, 1, 0.4), 0.3))
    return level.add("coat", cube((1, 1, 3), 0.3))


def sliding(level, node):
    """The level's text, with a node that slides 1.2 along z in a second."""
    saved = json.loads(level.text())
    data = struct.pack("<8f", 0, 1, 0, 0, 0, 0, 0, 1.2)
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    saved["buffers"].append({"byteLength": len(data), "uri": uri})
    saved["bufferViews"].append({"buffer": len(saved["buffers"]) - 1, "byteLength": len(data)})
    keys = {"bufferView": len(saved["bufferViews"]) - 1, "componentType": 5126, "count": 2}
    first = len(saved["accessors"])
    saved["accessors"] += [
        keys | {"type": "SCALAR", "min": [0], "max": [1]},
        keys | {"type": "VEC3", "byteOffset": 8},
    ]
    target = {"node": [each["name"] for each in saved["nodes"]].index(node), "path": "translation"}
    samplers = [{"input": first, "output": first + 1}]
    saved["animations"] = [{"samplers": samplers, "channels": [{"sampler": 0, "target": target}]}]
    return json.dumps(saved)


def compiled_rooms(undrawn):
    """A .proc of two cubes with solid between them, less the faces that are at those x."""
    text = "mapProcFile003\n"
    for area, x in enumerate((0, 200)):
        # A box's faces are anticlockwise from outside, so they are clockwise from its inside.
        faces = box((x, 0, 0), (x + 160, 160, 160))
        faces = [face for face in faces if not any({p[0] for p in face} == {u} for u in undrawn)]
        text += f'model {{ "_area{area}" {len(faces)}\n'
        for face in faces:
            corners = " ".join(f"( {x} {y} {z} 0 0 0 0 1 )" for x, y, z in face)
            text += f'{{ "plaster" 4 6 {corners} 0 1 2 0 2 3 }}\n'
        text += "}\n"
    walls = ["0 1 0 0", "0 -1 0 160", "0 0 1 0", "0 0 -1 160", "1 0 0 0", "-1 0 0 360"]
    tree = "".join(f"( {plane} ) {i + 1} 0\n" for i, plane in enumerate(walls))
    tree += "( 1 0 0 -160 ) 7 -1\n( 1 0 0 -200 ) -2 0\n"
    return text + f"interAreaPortals {{ 2 0 }}\nnodes {{ 8\n{tree}}}\n"


class FindZones(CommandTest):
    def zoned(self, text):
        return self.answer("find-zones", self.write("bare.gltf", text), "zoned.gltf")

    def seen(self, *words):
        return self.answer("cull", "zoned.gltf", *THROUGH_DOOR, *words)["objects"]

    def test_a_bare_model_becomes_a_level_that_culls(self):
        text = two_rooms().text()
        found = self.zoned(text)
        self.assertEqual((found["added_zones"], found["portals"]), (2, 1))
        self.assertLess(found["drawn"], found["in_frustum"])
        self.assertIn("desk", self.seen())
        self.assertNotIn("shelf", self.seen())
        self.assertEqual(self.lines("check", "zoned.gltf"), [])
        self.assertEqual((self.folder / "bare.gltf").read_text(), text)
        before, after = (self.answer("info", name) for name in ("bare.gltf", "zoned.gltf"))
        self.assertEqual(before["triangles"], after["triangles"])
        said = self.pcz("find-zones", "bare.gltf", "again.gltf", "--threads", "1").stdout
        self.assertRegex(said, r"found 2 zones and 1 portal\b(.|\n)*now culls [\d.]+%")
        self.assertEqual(*((self.folder / n).read_bytes() for n in ("zoned.gltf", "again.gltf")))

    def test_names_materials_properties_and_instances_survive(self):
        bare = json.loads(two_rooms().text())
        bare["nodes"][0]["extras"] = {"storey": 1}
        bare["nodes"] += [{"name": "next door", "mesh": 0, "translation": [0, 0, 9]}]
        bare["nodes"] += [{"name": "twin desk", "mesh": 1, "translation": [0, 0, 9]}]
        bare["scenes"][0]["nodes"] += [4, 5]
        self.assertEqual(self.zoned(json.dumps(bare))["added_zones"], 4)
        self.assertEqual(self.lines("check", "zoned.gltf"), [])  # though each house is sealed
        saved = json.loads((self.folder / "zoned.gltf").read_text())
        nodes = {node["name"]: node for node in saved["nodes"]}
        self.assertEqual(nodes["house"]["extras"]["storey"], 1)
        self.assertEqual(nodes["desk"]["mesh"], nodes["twin desk"]["mesh"])
        chunks = [saved["nodes"][i] for i in nodes["house"]["children"]]
        self.assertGreater(len(chunks), 2)
        for chunk in chunks:
            self.assertEqual(chunk["mesh"], nodes[chunk["name"].replace("house", "next door")]["mesh"])
            (primitive,) = saved["meshes"][chunk["mesh"]]["primitives"]
            self.assertEqual(saved["materials"][primitive["material"]]["name"], "plaster")

    def test_doors_and_glass_are_no_walls(self):
        leaf = box((3.98, 0, 1.5), (4.02, 2, 2.5))
        glass = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.2]}}
        self.assertEqual(self.zoned(two_rooms().add("pane", leaf, material=glass).text())["doors"], 0)
        self.assertIn("desk", self.seen())
        self.assertEqual(self.zoned(two_rooms().add("Study_Door", leaf).text())["doors"], 1)
        self.assertIn("desk", self.seen())
        shut = self.seen("--close", "Study_Door portal")
        self.assertIn("Study_Door", shut)
        self.assertNotIn("desk", shut)

    def test_an_animated_leaf_shuts_its_portal_only_if_it_fills_it(self):
        self.zoned(sliding(two_rooms().add("panel", box((3.98, 0, 1.5), (4.02, 2, 2.5))), "panel"))
        self.assertIn("panel", self.seen())
        self.assertNotIn("desk", self.seen())
        self.assertIn("desk", self.seen("--time", "1"))
        short = box((3.98, 0.03, 1.5), (4.02, 2, 2.5))
        self.assertEqual(self.zoned(sliding(two_rooms().add("panel", short), "panel"))["doors"], 1)
        self.assertIn("desk", self.seen())

    def test_a_great_hall_is_not_taken_for_a_room_in_decimetres(self):
        halls = json.loads(two_rooms().text())
        halls["nodes"][0]["scale"] = [9, 8, 9]
        self.assertEqual(self.zoned(json.dumps(halls))["metre"], 1)

    def edit_zoned(self, change):
        saved = json.loads((self.folder / "zoned.gltf").read_text())
        change(saved)
        self.write("zoned.gltf", json.dumps(saved))

    def test_chunks_keep_their_bounds_when_an_optimiser_rescales_them(self):
        def quantize(saved):
            """Moves each mesh to coordinates of its own, and undoes that in its node."""
            data = bytearray(base64.b64decode(saved["buffers"][0]["uri"].split(",")[1]))
            for node in (each for each in saved["nodes"] if "mesh" in each):
                (primitive,) = saved["meshes"][node["mesh"]]["primitives"]
                accessor = saved["accessors"][primitive["attributes"]["POSITION"]]
                layout = f"<{3 * accessor['count']}f"
                start = saved["bufferViews"][accessor["bufferView"]]["byteOffset"]
                values = struct.unpack_from(layout, data, start)
                struct.pack_into(layout, data, start, *((x - 4) / 8 for x in values))
                node.update(translation=[4, 4, 4], scale=[8, 8, 8])
            saved["buffers"][0]["uri"] = "data:;base64," + base64.b64encode(data).decode()
            saved["extensionsUsed"] = ["KHR_mesh_quantization"]

        self.zoned(two_rooms().text())
        before = self.seen(), self.seen("--fov", "20")
        self.edit_zoned(quantize)
        self.assertEqual((self.seen(), self.seen("--fov", "20")), before)

    def test_check_passes_over_a_pinhole_but_not_a_reversed_doorway(self):
        def add_pinhole(saved):
            portals = saved["scenes"][0]["extras"]["pcz_world"]["portals"]
            corners = [2, 1, 2, 2, 1.002, 2, 2, 1.002, 2.002, 2, 1, 2.002]
            portals.append(portals[0] | {"name": "pinhole", "shape": {"corners": corners}})

        def reverse(saved):
            doorway = saved["scenes"][0]["extras"]["pcz_world"]["portals"][0]
            doorway.update(zone=doorway["target"], target=doorway["zone"])

        self.zoned(two_rooms().text())
        self.edit_zoned(add_pinhole)
        self.assertEqual(self.lines("check", "zoned.gltf"), [])
        self.edit_zoned(reverse)
        faults = self.lines("check", "zoned.gltf", status=1)
        self.assertEqual([fault["kind"] for fault in faults], ["reversed-portal"])

    def test_the_extras_of_a_bounds_mesh_are_named_as_lost(self):
        level = json.loads(two_rooms(authored=True).text())
        level["meshes"][0]["extras"] = {"surveyed": True}
        said = self.pcz("find-zones", self.write("in.gltf", json.dumps(level)), "zoned.gltf").stderr
        self.assertRegex(said, r"^[^\n]*hall-bound: saving keeps only the shape of its mesh[^\n]*\n$")

    def test_it_says_when_zones_would_not_help(self):
        for level in (Gltf(), Gltf().add("crate", cube((0, 0, 0), 2))):
            said = self.pcz("find-zones", self.write("bare.gltf", level.text()), "zoned.glb").stdout
            self.assertIn("zones would not help", said)
            self.assertEqual(self.answer("info", "zoned.glb")["portals"], 0)

    def test_it_refuses_to_replace_its_input_or_to_start_in_vain(self):
        text = two_rooms().text()
        self.refused("the level itself", "find-zones", self.write("a.gltf", text), "a.gltf")
        self.refused("saved as .gltf or .glb", "find-zones", "a.gltf", "a.obj")
        self.refused("metre", "find-zones", "a.gltf", "b.glb", "--metre", "-1")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a.gltf"])
        self.assertEqual((self.folder / "a.gltf").read_text(), text)

    def test_a_leak_is_reported_marked_and_mended(self):
        level = self.write("bare.gltf", two_rooms(authored=True).text())
        (leak,) = [f for f in self.lines("check", level, status=1) if f["severity"] == "error"]
        self.assertEqual(leak["kind"], "leak")
        for part in ("1 by 2 at 4,1,2", "'hall'", "'study'", "find-zones"):
            self.assertIn(part, leak["message"])
        self.pcz("map", level, "-o", "plan.svg")
        self.assertRegex((self.folder / "plan.svg").read_text(), "leak between (hall|study) and")
        found = self.answer("find-zones", level, "zoned.gltf")
        self.assertEqual((found["added_zones"], found["added_portals"], found["leaks"]), (0, 1, 1))
        self.assertEqual(self.lines("check", "zoned.gltf"), [])
        self.assertIn("desk", self.seen())

    def test_a_gap_beside_a_portal_is_a_leak_and_one_before_it_is_not(self):
        def leaks(x, width, status):
            corners = [[x, 0, 1.5], [x, 2, 1.5], [x, 2, 1.5 + width], [x, 0, 1.5 + width]]
            level = two_rooms(authored=True).add("study-portal", [corners], "hall")
            faults = self.lines("check", self.write("in.gltf", level.text()), status=status)
            return [fault["kind"] for fault in faults].count("leak")

        self.assertEqual(leaks(3.85, 1, status=0), 0)
        self.assertEqual(leaks(4, 0.94, status=1), 1)

    def test_a_leak_in_a_placed_building_is_mended_on_its_carrier(self):
        self.pcz("convert", TOWN, "town.gltf")
        town = json.loads((self.folder / "town.gltf").read_text())
        portals = town["scenes"][0]["extras"]["pcz_world"]["portals"]
        gone = portals.pop()
        self.write("town.gltf", json.dumps(town))
        self.assertEqual(self.answer("find-zones", "town.gltf", "zoned.gltf")["added_portals"], 1)
        zoned = json.loads((self.folder / "zoned.gltf").read_text())
        added = zoned["scenes"][0]["extras"]["pcz_world"]["portals"][-1]
        self.assertEqual([added[key] for key in ("zone", "flags")], [gone["zone"], ["outer"]])
        self.assertEqual(self.lines("check", "zoned.gltf"), [])

    def test_a_room_that_shows_through_undrawn_walls_is_given_portals(self):
        level = self.write("in.proc", compiled_rooms(undrawn=(160, 200)))
        (fault,) = self.lines("check", level)
        self.assertEqual((fault["kind"], fault["severity"]), ("undrawn-wall", "warning"))
        self.assertGreater(self.answer("measure", level, "--views", "20")["missed"], 0)
        found = self.answer("find-zones", level, "zoned.gltf")
        self.assertEqual((found["added_zones"], found["added_portals"]), (0, 2))
        measured = self.answer("measure", "zoned.gltf", "--views", "20", "--metre", "40")
        self.assertEqual(measured["missed"], 0)
        self.assertEqual(self.lines("check", "zoned.gltf"), [])
        self.assertEqual(self.answer("find-zones", "zoned.gltf", "again.gltf")["added_portals"], 0)

    def test_undrawn_walls_that_show_nothing_are_left_alone(self):
        level = self.write("in.proc", compiled_rooms(undrawn=(0, 160, 360)))
        self.assertEqual(self.lines("check", level), [])
        self.assertEqual(self.answer("find-zones", level, "zoned.gltf")["added_portals"], 0)

    def test_the_forgotten_portals_of_the_public_house_are_leaks(self):
        self.assertEqual(self.lines("check", self.public("faults/levels/house.glb")), [])
        for name in ("no_door_portal", "slid_portal"):
            faults = self.lines("check", self.public(f"faults/levels/{name}.glb"), status=1)
            self.assertIn("leak", [fault["kind"] for fault in faults])

    @unittest.skipUnless(shutil.which("blender"), "Blender is not installed")
    def test_found_zones_survive_blender(self):
        self.zoned(sliding(two_rooms().add("panel", box((3.98, 0, 1.5), (4.02, 2, 2.5))), "panel"))
        before = [sorted(self.seen("--time", time)) for time in ("0", "1")]
        # Debian's Blender takes its libraries from the first Python on the path.
        path = os.pathsep.join([os.path.dirname(shutil.which("blender") or ""), os.environ["PATH"]])
        subprocess.run(
            ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P"]
            + [str(ROOT / "tests/io/blender_trip.py"), "--", "zoned.gltf", "trip.glb"],
            cwd=self.folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            check=True,
        )
        self.pcz("convert", "trip.glb", "zoned.gltf")
        self.assertEqual([sorted(self.seen("--time", time)) for time in ("0", "1")], before)


if __name__ == "__main__":
    tap.main()
