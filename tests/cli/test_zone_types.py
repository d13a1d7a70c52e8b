"""A zone type from outside, as a level's content."""

import base64
import json
import os
import struct
import zlib
from pathlib import Path
from xml.etree import ElementTree

import tap
from harness import CommandTest
from levels import CAMERA, Gltf, hall, quad

VOXEL = ["--plugin", Path(os.environ["PCZ_BUILD_ROOT"], "examples/zone_voxel.so")]
SIDES = {"columns": 8, "rows": 8, "layers": 8}
IN_CAVE = ["--eye", "14,4,4", "--dir", "0,0,1"]


def cave(wall=1):
    """A hollow 4 wide in a block 8 wide, with 480 faces. `wall` is the kind of its far side."""
    inner = range(2, 6)
    return bytes(
        0 if x in inner and y in inner and z in inner else wall if z == 6 else 1
        for y in range(8) for z in range(8) for x in range(8)
    )


def png(*rows):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2, 0, 0, 0)
    pixels = b"".join(b"\0" + b"".join(map(bytes, row)) for row in rows)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b"")


class Content(CommandTest):
    def room(self, **extras):
        self.write("the cave.bin", cave())
        level = Gltf().add("mine-room", translation=[10, 0, 0], extras=extras)
        return self.write("mine.gltf", level.text())

    def mine(self, options=None):
        return self.room(pcz_type="voxel", pcz_options=options or {"blocks": "the%20cave.bin", **SIDES})

    def saved_options(self, level, *words):
        self.pcz("convert", level, "saved.gltf", *words)
        scene = json.loads((self.folder / "saved.gltf").read_text())["scenes"][0]
        return {
            zone["name"]: {o.pop("name"): list(o.values())[0] for o in zone.get("options", [])}
            for zone in scene["extras"]["pcz_world"]["zones"]
        }


class Options(Content):
    def test_a_group_text_and_a_data_uri_say_the_same(self):
        data = "data:;base64," + base64.b64encode(cave()).decode()
        for options in (None, 'blocks="the cave.bin" columns = 8\nrows=8 layers=8.0',
                        {"blocks": data, "columns": "8", "rows": 8.0, "layers": 8}):
            level = self.mine(options)
            self.assertEqual(self.answer("info", level, *VOXEL)["triangles"], 960)
            self.assertEqual(self.pcz("check", level, "--strict", *VOXEL).stdout, "")

    def test_the_surface_is_at_the_rooms_node_and_gives_it_a_volume(self):
        level = self.mine()
        self.assertEqual(self.answer("locate", level, "--at", "14,4,4", *VOXEL)["zone"], "mine")
        (hit,) = self.answer("ray", level, "--from", "14.5,3.5,4", "--dir", "0,0,1", *VOXEL)["hits"]
        self.assertEqual((hit["distance"], hit["normal"], hit["feature"]), (2, [0, 0, -1], (3 * 8 + 6) * 8 + 4))

    def test_a_mistake_names_the_room_and_what_its_type_takes(self):
        for options, pattern in (
            ("quadtre=y", r"mine.*no option 'quadtre'.*quadtree \(a string\)"),
            ("huge_size=big", r"mine.*'huge_size' takes a number.*quadtree"),
            ({"quadtree": [1, 2]}, r"mine.*'quadtree' takes a string.*huge_size"),
            ("quadtree", r"mine.*name=value"),
            ('quadtree="y', r"mine.*quote"),
            (7, r"mine.*group of properties"),
        ):
            self.refused(pattern, "info", self.room(pcz_type="octree", pcz_options=options))
        self.refused(r"mine.*'columns' takes an integer", "info", self.mine("columns=1.5"), *VOXEL)

    def test_a_file_must_be_in_the_levels_folder_and_is_never_overwritten(self):
        for uri, pattern in (("../x", "leaves the level's folder"), ("/x", "leaves"), ("absent", "No such file")):
            self.refused(f"mine.*'blocks'.*{pattern}", "info", self.mine({"blocks": uri, **SIDES}), *VOXEL)
        self.write("grain.png", png([(1, 2, 3)]))
        level = self.mine({"blocks": "the cave.bin", "texture": "grain.png", **SIDES})
        self.refused("a file that it names", "render", level, "-o", "grain.png", *VOXEL)

    def test_saving_without_the_plugin_keeps_the_data(self):
        self.pcz("convert", self.mine(), "kept.glb")
        (self.folder / "the cave.bin").unlink()
        self.assertEqual(self.answer("info", "kept.glb", *VOXEL)["triangles"], 960)

    def test_the_command_line_gives_one_zone_or_all_that_have_the_option(self):
        level = self.write("hall.gltf", hall().text())
        words = ["--zone-type", "octree", "--option", "quadtree=y", "--option", "B:quadtree=x"]
        found = {name: options["quadtree"] for name, options in self.saved_options(level, *words).items()}
        self.assertEqual(found, {"default": "y", "A": "y", "B": "x", "C": "y"})
        self.refused(r"no zone's type has the option 'quadtree'; 'default' takes simd", "info", level, "--option", "quadtree=y")
        self.refused(r"no zone 'D'", "info", level, "--option", "D:simd=scalar")
        self.refused(r"'B'.*no option 'size'.*simd", "info", level, "--option", "B:size=1")
        self.refused(r"NAME=VALUE", "info", level, "--option", "simd", status=2)

        self.write("solid", b"\1" * 512)
        self.assertEqual(self.answer("info", self.mine(), "--option", "blocks=solid", *VOXEL)["triangles"], 768)

    def test_a_heightmap_goes_to_the_type_that_is_named(self):
        self.write("h.r16", bytes(32))
        level = self.room(pcz_type="voxel", pcz_heightmap="h.r16")
        self.assertIn("mine (type voxel)", self.pcz("info", level, "--list", *VOXEL).stdout)
        self.assertEqual(self.answer("info", level, *VOXEL)["triangles"], 2 * (2 * 16 + 4 * 4))
        self.refused("mine.*'octree' has no option 'heights'", "info", self.room(pcz_type="octree", pcz_heightmap="h.r16"))

    def test_plugins_lists_each_types_options(self):
        (voxel,) = (line for line in self.lines("plugins", *VOXEL) if line["id"] == "zone_voxel")
        self.assertEqual([voxel["options"]["voxel"][0][key] for key in ("name", "kind")], ["blocks", "bytes"])
        self.assertRegex(self.pcz("plugins").stdout, "options of octree:.* quadtree")
        self.assertRegex(self.pcz("plugins", "--list").stdout, r"\n +quadtree +string +\w")


class Showing(Content):
    def test_cull_counts_the_surface_and_an_object_with_no_mesh(self):
        self.pcz("convert", self.mine(), "saved.gltf", *VOXEL)
        level = json.loads((self.folder / "saved.gltf").read_text())
        crate = {"key": 9, "home": 1, "bounds": [-1, -1, -1, 1, 1, 1]}
        level["scenes"][0]["nodes"].append(len(level["nodes"]))
        level["nodes"].append({"name": "crate", "translation": [14, 4, 5], "extras": {"pcz_node": crate}})
        text = self.pcz("cull", self.write("crate.gltf", json.dumps(level)), *IN_CAVE, *VOXEL).stdout
        self.assertRegex(text, r"objects +1 of 1,.*\ntriangles +960 of 960,")

    def test_why_takes_a_zones_name_for_its_surface(self):
        for camera, kind in ((IN_CAVE, "visible"), (["--eye", "14,12,4", "--dir", "0,1,0"], "surface-unseen"),
                             (["--eye", "40,4,4", "--dir", "-1,0,0"], "zone-unseen")):
            answer = self.answer("why", self.mine(), "mine", *camera, *VOXEL)
            self.assertEqual((answer["kind"], answer["visible"]), (kind, kind == "visible"))

    def test_a_map_has_the_walls_of_the_cave(self):
        def lines(*words):
            self.pcz("map", self.mine(), "-o", "plan.svg", *words, *VOXEL)
            paths = ElementTree.parse(self.folder / "plan.svg").findall(".//{*}path[@class='wall']")
            return sum(path.attrib["d"].count("M") for path in paths)

        self.assertEqual((lines(), lines("--height", "6.5")), (2 * (32 + 16), 2 * 32))

    def test_each_block_is_drawn_in_its_material_and_picture(self):
        def middle(kind, *words):
            level = self.mine()
            self.write("the cave.bin", cave(kind))
            return self.picture(level, "--eye", "14.5,4.5,4", "--dir", "0,0,1", *VOXEL, *words)[27][48]

        stone, soil, grass, crystal = map(middle, (1, 2, 3, 4))
        self.assertLess(max(stone) - min(stone), 25)
        self.assertEqual([color.index(max(color)) for color in (soil, grass, crystal)], [0, 1, 2])
        self.write("red.png", png([(255, 0, 0)]))
        red = middle(1, "--option", "texture=red.png")
        self.assertGreater(red[0], 4 * max(red[1:]))
        result = self.pcz("render", self.mine(), *IN_CAVE, "--size", "8x8", "-o", "a.png", "--option", "texture=mine.gltf", *VOXEL)
        self.assertIn("drawn white", result.stderr)

    def test_a_hit_on_terrain_has_its_slope_and_its_cell(self):
        self.write("ramp.r16", struct.pack("<16H", *[0, 21845, 43690, 65535] * 4))
        words = ["--terrain-size", "3,4,3", "--from", "1.5,9,2.25", "--dir", "0,-1,0"]
        (hit,) = self.answer("ray", "ramp.r16", *words)["hits"]
        self.assertEqual((hit["feature"], [round(x, 6) for x in hit["normal"]]), (2 * 3 + 1, [-0.8, 0.6, 0]))

    def test_terrain_has_a_picture_and_a_detail_that_repeats(self):
        self.write("flat.r16", bytes(2 * 17 * 17))
        red, green, blue, white = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
        self.write("land.png", png([red, green], [blue, white]))
        self.write("stripes.png", png([white] * 4 + [(0, 0, 0)] * 4))
        above = ["flat.r16", "--eye", "8,5,8", "--dir", "0,-1,0", "--up", "0,0,-1", "--ortho", "16"]
        picture = self.picture(*above, "--option", "texture=land.png", size="64x64")
        corners = [picture[4][4], picture[4][60], picture[60][4]]
        self.assertEqual([color.index(max(color)) for color in corners], [0, 1, 2])
        words = ["--option", "detail_texture=stripes.png", "--option", "detail_repeats=4"]
        row = self.picture(*above, *words, size="64x64")[30]
        bright = [row[x][1] > (row[4][1] + row[12][1]) / 2 for x in range(4, 64, 8)]
        self.assertEqual(bright, [True, False] * 4)

    def test_only_portals_in_sight_are_outlined(self):
        def picture(level):
            return self.picture(self.write("hall.gltf", level.text()), *CAMERA, "--debug")

        wall = [quad(3, -9, 9, -9, 9)]
        self.assertFalse(picture(hall()) == picture(hall().remove("C-portal")))
        self.assertTrue(picture(hall().add("wall", wall, "A")) == picture(hall().add("wall", wall, "A").remove("B-portal")))


if __name__ == "__main__":
    tap.main()
