"""The files that people really have: each kind opens, and means what its format says."""

import base64
import json
import math
import random
import struct
import zlib

import levels
import puppet
import tap
from harness import CommandTest

FRONT = ["--eye", "0,0,5", "--dir", "0,0,-1"]
RED = puppet.png([[(255, 0, 0, 255)]])
CMYK_RED = base64.b64decode(
    "/9j/7gAOQWRvYmUAZAAAAAAA/9sAQwAIBgYHBgUIBwcHCQkICgwUDQwLCwwZEhMPFB0aHx4dGhwcICQuJyAiLCMcHCg3"
    "KSwwMTQ0NB8nOT04MjwuMzQy/8AAFAgACAAIBEMRAE0RAFkRAEsRAP/EABUAAQEAAAAAAAAAAAAAAAAAAAcI/8QAFBAB"
    "AAAAAAAAAAAAAAAAAAAAAP/aAA4EQwBNAFkASwAAPwB/T+n8/v/Z")
TEXTURED = {"doubleSided": True, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}


def panel(material=None, image=None, node=None, **top):
    """A square from -1 to 1, at z = 0."""
    level = levels.Gltf().add("panel", [levels.quad(0)], uvs=[[(0, 1), (0, 0), (1, 0), (1, 1)]],
                              material=material or TEXTURED, **(node or {}))
    looks = {"images": [{"uri": image or puppet.uri(RED)}], "textures": [{"source": 0}]}
    return level.text(**(looks | top))


def is_red(pixel):
    return pixel[0] > 100 and pixel[0] > 3 * max(pixel[1:])


class FileTest(CommandTest):
    def level(self, text):
        return self.write("level.gltf", text)

    def kinds(self, path, *words, status=0):
        return [(f["kind"], f["subject"]) for f in self.lines("check", path, *words, status=status)]

    def seen(self, path, *words):
        return self.answer("cull", path, *words)["objects"]

    def hits(self, path, origin, *words, way="0,0,-1"):
        lines = self.pcz("ray", path, "--from", origin, "--dir", way, *words).stdout.splitlines()
        return {line.split()[1]: float(line.split()[0]) for line in lines if " in " in line}

    def convert(self, path):
        """Also shows that it saves the same again."""
        said = self.pcz("convert", path, "saved.gltf").stderr
        self.pcz("convert", "saved.gltf", "again.gltf")
        text = (self.folder / "saved.gltf").read_text()
        self.assertEqual(text, (self.folder / "again.gltf").read_text())
        return text, said


class Geometry(FileTest):
    def test_rays_and_views_follow_skins_morphs_and_visibility(self):
        path = self.level(puppet.text(pointers=True))
        self.assertEqual(self.hits(path, "4,1.9,5"), {})
        self.assertEqual(self.hits(path, "4,1.9,5", "--time", 1), {"puppet": 4})
        far = ["--eye", "4,1.9,3", "--dir", "0,0,-1", "--fov", "10"]
        self.assertEqual((self.seen(path, *far), self.seen(path, *far, "--time", 1)), ([], ["puppet"]))
        aside = ["--eye", "-9,0.5,3", "--dir", "0,0,-1", "--fov", "20"]
        self.assertEqual((self.seen(path, *aside), self.seen(path, *aside, "--time", 1)), ([], ["node6"]))
        self.assertEqual(self.hits(path, "-8.9,0.8,5"), {"node6": 5})

    def test_any_matrix_puts_a_mesh_where_it_says(self):
        chance = random.Random(1)
        for _ in range(12):
            x, y, z = ([chance.uniform(-2, 2) for _ in range(3)] for _ in range(3))
            path = self.level(panel(node={"matrix": [*x, 0, *y, 0, *z, 0, 1, 2, 3, 1]}))
            for u, v, expected in ((0.98, -0.98, {"panel": 7}), (1.02, 0, {}), (0, -1.02, {})):
                start = [o + u * a + v * b + 7 * (i == 2) for i, (o, a, b) in enumerate(zip((1, 2, 3), x, y))]
                self.assertEqual(self.hits(path, ",".join(map(str, start))), expected)

    def test_an_instance_lives_where_it_stands(self):
        model = json.loads(levels.hall().add("rocks", levels.cube((0, 0, 0)), "A").text())
        spots = struct.pack("<9f", 3, 0, 5, 3, 0, -15, 40, 0, 0)
        model["buffers"].append({"byteLength": 36, "uri": puppet.uri(spots)})
        model["bufferViews"].append({"buffer": len(model["buffers"]) - 1, "byteLength": 36})
        model["accessors"].append({"bufferView": len(model["bufferViews"]) - 1, "count": 3,
                                   "componentType": 5126, "type": "VEC3"})
        spread = {"attributes": {"TRANSLATION": len(model["accessors"]) - 1}}
        model["nodes"][-1]["extensions"] = {"EXT_mesh_gpu_instancing": spread}
        listed = self.pcz("info", self.level(json.dumps(model)), "--list").stdout
        for index, zone in enumerate(["A", "C", "default"]):
            self.assertIn(f"rocks/{index} (in {zone})", listed)

    def test_a_camera_ignores_its_scale(self):
        lens = {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}
        level = levels.Gltf().add("panel", [levels.quad(0)])
        level.add("eye", camera=0, translation=[0, 0, 5], scale=[1, 3, -1])
        self.assertEqual(self.seen(self.level(level.text(cameras=[lens]))), ["panel"])

    def test_a_pointer_moves_a_node(self):
        model = puppet.model()
        target = {"KHR_animation_pointer": {"pointer": "/nodes/2/translation"}}
        model["animations"][0]["channels"][0]["target"] = {"path": "pointer", "extensions": target}
        self.assertEqual(self.hits(self.level(json.dumps(model)), "4,1.9,5", "--time", 1), {"puppet": 4})


class Looks(FileTest):
    def middle(self, text, *words):
        return self.picture(self.level(text), *FRONT, "--ortho", "2", *words, size="16x16")[8][8]

    def test_a_fault_in_looks_is_only_a_finding(self):
        self.write("red.png", RED)
        (self.folder / "sub").mkdir()
        wide = {"type": "perspective", "perspective": {"yfov": 4, "znear": 1}}
        for kind, text in [
            ("missing-image", panel(image="../red.png")),
            ("missing-image", panel(image="C:/art/red.png")),
            ("missing-image", panel(image=".")),
            ("missing-image", panel(image=puppet.uri(b"\xabKTX 20\xbb and so on"))),
            ("missing-image", panel(image="data:image/png;base64,*")),
            ("not-drawn", panel(extensionsRequired=["ACME_materials_velvet"])),
            ("bad-material", panel(textures=[{"source": 9}])),
            ("unusable-camera", panel(node={"camera": 0}, cameras=[wide])),
        ]:
            path = self.write("sub/level.gltf", text)
            self.assertEqual([found for found, _ in self.kinds(path)], [kind])
            self.assertEqual(self.seen(path, *FRONT), ["panel"])
            self.assertNotIn(base64.b64encode(RED)[:20].decode(), self.convert(path)[0].split("buffers")[0])

    def test_an_unknown_extension_on_geometry_is_refused(self):
        text = panel(node={"extensions": {"ACME_fold": {}}}, extensionsRequired=["ACME_fold"])
        self.refused("requires the extension ACME_fold", "info", self.level(text))

    def test_every_form_of_image_is_drawn(self):
        text = struct.pack(">I", 3) + b"tEXtk\0v" + struct.pack(">I", zlib.crc32(b"tEXtk\0v"))
        for image in [
            puppet.uri(base64.b64decode(puppet.WEBP), "image/webp"),
            puppet.uri(CMYK_RED),
            puppet.uri(CMYK_RED[:-2]),
            puppet.uri(CMYK_RED[:18] + b"stray" + CMYK_RED[18:]),
            puppet.uri(RED[:33] + 1001 * text + RED[33:]),
            "data:image/png," + "".join(f"%{byte:02x}" for byte in RED),
            puppet.uri(RED).replace("A", "%41"),
        ]:
            self.assertTrue(is_red(self.middle(panel(image=image))), image[:40])

    def test_materials_are_drawn_as_they_say(self):
        black = {"doubleSided": True, "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}
        glowing = black | {"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}
        self.assertTrue(is_red(self.middle(panel(glowing))))
        glass = black | {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}
        self.assertGreater(sum(self.middle(panel(glass))), 4 * sum(self.middle(panel(black))) + 200)
        white = self.middle(panel({"name": "floor/carpet", "doubleSided": True}))
        self.assertLess(max(white) - min(white), 20)
        halves = puppet.uri(puppet.png([[(0, 0, 255, 255), (255, 0, 0, 255)]]))
        sharp = {"textures": [{"source": 0, "sampler": 0}], "samplers": [{"magFilter": 9728}]}
        self.assertTrue(is_red(self.middle(panel(image=halves, **sharp))))
        self.assertFalse(is_red(self.middle(panel(image=halves))))

    def test_a_picture_shows_the_pose(self):
        path = self.level(puppet.text())
        words = ["--eye", "4,1.9,5", "--dir", "0,0,-1", "--ortho", "0.1"]
        sky, cloth = (self.picture(path, *words, "--time", time, size="8x8")[4][4] for time in (0, 1))
        self.assertGreater(sky[1], cloth[1] + 100)

    def test_a_cut_out_casts_the_shadow_of_what_is_left(self):
        def wall_behind(alpha):
            level = levels.Gltf().add("wall", [levels.quad(-2, -9, 9, -9, 9)])
            color = {"baseColorFactor": [1, 1, 1, alpha]}
            level.add("leaf", [levels.quad(0)], material={"alphaMode": "MASK", "pbrMetallicRoughness": color})
            level.add("sun", extensions={"KHR_lights_punctual": {"light": 0}})
            sun = {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}}
            path = self.level(level.text(extensions=sun))
            return sum(self.picture(path, "--eye", "0,0,-1", "--dir", "0,0,-1", size="8x8")[4][4])

        self.assertGreater(wall_behind(0), wall_behind(1) + 60)

    def test_images_past_the_budget_are_saved_but_not_drawn(self):
        header = struct.pack(">IIBBBBB", 4096, 4096, 1, 0, 0, 0, 0)
        large = RED[:16] + header + struct.pack(">I", zlib.crc32(b"IHDR" + header)) + bytes(2100)
        self.write("large.png", large)
        model = json.loads(panel())
        model["images"] = [{"uri": "large.png"}] * 40
        model["textures"] = [{"source": i} for i in range(40)]
        model["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": i}}} for i in range(40)]
        path = self.level(json.dumps(model))
        self.assertEqual(self.kinds(path), [("oversized-image", "large.png")] * 36)
        self.assertTrue(all("bufferView" in image for image in json.loads(self.convert(path)[0])["images"]))


class Saving(FileTest):
    def test_json_that_few_parsers_hold_is_kept_to_the_letter(self):
        odd = ['18446744073709551557', '-123456789012345678901234567890', '9007199254740993', '1e999',
               '"half \\ud83d"', '"\\ufdd1123"', '"a\\\\ud83d"']
        extras = "{" + ",".join(f'"k{i}":{value}' for i, value in enumerate(odd)) + ',"z\\u0000":7}'
        text, said = self.convert(self.level(panel(node={"extras": "@"}).replace('"@"', extras)))
        self.assertEqual(said, "")
        for i, value in enumerate(odd):
            self.assertIn(f'"k{i}": {value},', text)
        self.assertIn('"z\\u0000": 7,', text)

    def test_pointers_follow_what_they_point_at(self):
        model = puppet.model(pointers=True)
        model["scenes"][0]["nodes"].reverse()
        text, said = self.convert(self.level(json.dumps(model)))
        saved = json.loads(text)
        targets = [channel["target"] for channel in saved["animations"][0]["channels"]]
        pointers = [t["extensions"]["KHR_animation_pointer"]["pointer"] for t in targets[2:]]
        self.assertEqual(pointers[0], "/materials/0/emissiveFactor")
        self.assertEqual(pointers[3], "/nodes/0/extensions/KHR_node_visibility/visible")
        self.assertEqual((len(pointers), saved["nodes"][0]["translation"], said), (4, [-9, 0, 0], ""))

    def test_what_cannot_be_carried_is_named(self):
        model = puppet.model()
        model["nodes"][0]["extensions"] = {"MSFT_lod": {"ids": [7]}, "ACME_tag": {"team": 2}}
        model["nodes"][1]["extras"] = "only text"
        model["accessors"][0]["extras"] = {"unit": "cm"}
        model["buffers"][0]["name"] = "everything"
        model["cameras"].append(model["cameras"][0])
        text, said = self.convert(self.level(json.dumps(model)))
        self.assertEqual([line.split(": ")[2] for line in said.splitlines()],
                         ["MSFT_lod", "buffers", "accessors", "cameras"])
        self.assertNotIn("MSFT_lod", text)
        self.assertIn("only text", text)
        self.assertEqual(json.loads(text)["nodes"][0]["extensions"], {"ACME_tag": {"team": 2}})


class IdTech(FileTest):
    def open(self, *entities):
        """The model "leaf" fills the portal at x = 0, and "half" the side of it where y > 8."""

        def model(name, low):
            corners = "".join(f"( 0 {y} {z} 0 0 1 0 0 ) " for y, z in ((low, 0), (32, 0), (32, 96), (low, 96)))
            return f'model {{ "{name}" 1 {{ "wood" 4 6 {corners} 0 1 2 0 2 3 }} }}\n'

        blocks = ["{ " + " ".join(f'"{k}" "{v}"' for k, v in e.items()) + " }" for e in entities]
        self.write("two.map", "Version 2\n" + "\n".join(blocks))
        return self.write("two.proc", levels.proc() + model("leaf", -32) + model("half", 8))

    def view(self, *entities, eye="-100,0,48", way="1,0,0"):
        return self.answer("cull", self.open(*entities), "--eye", eye, "--dir", way)

    def test_a_portal_is_shut_only_if_all_its_doors_are(self):
        door = {"classname": "atdm:mover_door", "name": "door", "model": "leaf"}
        self.assertEqual(self.view(door)["zones"], ["area0"])
        self.assertEqual(self.view(door | {"open": "0.5"})["zones"], ["area0"])
        for key in ("transparent", "Open", "hide", "start_rotate"):
            other = door | {"name": "other", "model": "half", key: "1 0 0"}
            for pair in ((door, other), (other, door)):
                self.assertEqual(self.view(*pair)["zones"], ["area0", "area1"], key)
        self.assertNotIn("door", self.view(door | {"hide": "1"})["objects"])

    def test_a_sliding_door_slides_by_its_angle(self):
        door = {"classname": "func_door", "name": "door", "model": "leaf", "angle": "90"}

        def is_hit(entity, y):
            return "door" in self.hits(self.open(entity), f"-100,{y},48", way="1,0,0")

        self.assertEqual([is_hit(door, 10), is_hit(door | {"movedir": "0"}, 10)], [True, False])
        self.assertEqual([is_hit(door | {"start_open": "1"}, y) for y in (23, 25)], [False, True])

    def test_a_light_reaches_all_that_the_engine_lights(self):
        def is_seen(**keys):
            light = {"classname": "light", "name": "l", "origin": "-200 0 48", **keys}
            return self.view(light, eye="-30,0,48")["lights"] == ["l"]

        spot = {"light_target": "99 0 0", "light_right": "0 9 0", "light_up": "0 0 9"}
        for keys in ({"light_radius": "50 50 50"}, {"light": "50"}, spot):
            self.assertFalse(is_seen(**keys), keys)
        for keys in (
            {"light_radius": "110 110 110", "_color": "1 1 1 1"},
            {"light": "20", "light_origin": "-20 0 48"},
            spot | {"light_end": "190 0 0"},
            spot | {"light_target": "0 -190 0", "light_right": "9 0 0", "angle": "90"},
            spot | {"light_target": "-190 0 0", "light_rotation": "-1 0 0 0 -1 0 0 0 1"},
        ):
            self.assertTrue(is_seen(**keys), keys)
        self.assertFalse(is_seen(light_target="190 0 0"))


class Heightmaps(FileTest):
    def test_a_format_can_be_named_and_a_wrong_guess_is_doubted(self):
        hills = [0.5 + 0.4 * math.sin(x / 9) * math.cos(z / 7) for z in range(33) for x in range(33)]
        whole = [round(height * 65535) for height in hills]
        size = ["--terrain-size", "32,10,32"]
        for name, data in (("u16", struct.pack("<1089H", *whole)), ("u16be", struct.pack(">1089H", *whole)),
                           ("f32", struct.pack("<1089f", *hills)), ("f32be", struct.pack(">1089f", *hills))):
            path = self.write("land.raw", data)
            doubts = [f["message"] for f in self.lines("check", path)]
            self.assertEqual([f"33 by 33 of {name};" in doubt for doubt in doubts], [True] * (name != "u16"))
            said = self.pcz("ray", path, "--from", "14,20,2", "--dir", "0,-1,0", "--terrain-format", name, *size)
            self.assertAlmostEqual(float(said.stdout.split()[0]), 20 - 10 * hills[2 * 33 + 14], 2)
            self.assertEqual(said.stderr, "")
        self.assertEqual(self.kinds(self.write("noise.raw", random.Random(1).randbytes(2178))), [])
        self.refused("takes u8", "info", path, "--terrain-format", "u7", status=2)


class Causes(FileTest):
    def test_a_misspelt_name_is_blamed_and_nothing_else(self):
        for right, wrong in (("B-room", "B-rom"), ("B-room", "B_room"), ("B-room", "B"),
                             ("C-portal", "C_portal"), ("C-portal", "C-protal"), ("C-bound", "C bounds")):
            path = self.level(levels.sealed_hall().text().replace(f'"{right}"', f'"{wrong}"'))
            self.assertEqual(self.kinds(path), [("misspelt-name", wrong)])
            self.assertIn("far", self.seen(path, *levels.CAMERA))

    def test_ordinary_names_are_left_alone(self):
        level = levels.sealed_hall().add("table_round", levels.cube((0, 0, 3)), "A")
        level.add("B_portal", levels.cube((3, 0, 3)), "A").add("magic_portal", [levels.quad(4)], "A")
        self.assertEqual(self.kinds(self.level(level.text())), [])

    def test_ground_under_a_room_is_blamed(self):
        level = levels.sealed_hall().remove("A-bound").remove("B-bound").remove("C-bound")
        level.add("ground", levels.box((-50, -3, -50), (50, -2, 50)), "B")
        self.assertEqual(self.kinds(self.level(level.text())), [("misfiled-object", "ground")])

    def test_bounds_that_miss_part_of_a_room_are_blamed_once(self):
        level = levels.sealed_hall().remove("B-bound")
        level.add("B-bound", levels.box((-5, -2, -7), (5, 2, -3)), "B")
        self.assertEqual(self.kinds(self.level(level.text()), status=1), [("short-bound", "B")])

    def test_rooms_in_a_heap_are_each_named_once(self):
        level = levels.Gltf()
        for i in range(30):
            level.room(f"r{i}", (0, 0, 0), (1, 1, 1))
        subjects = [name for kind, name in self.kinds(self.level(level.text())) if kind == "overlap"]
        self.assertEqual((len(subjects), len(set(subjects))), (29, 29))

    def test_namesakes_are_told_apart_by_their_parents(self):
        level = levels.sealed_hall().add("near", levels.cube((0, 0, 5)), "C")
        (fault,) = self.lines("check", self.level(level.text()), status=1)
        self.assertEqual(fault["subject"], "near#2")
        self.assertIn("under 'C-room'", fault["message"])

    def test_a_door_that_leans_a_little_is_no_hatch(self):
        def hatches(angle):
            level = levels.hall().remove("B-portal")
            turn = [math.sin(angle / 2), 0, 0, math.cos(angle / 2)]
            level.add("B-portal", [levels.quad(0)], "A", rotation=turn)
            self.pcz("map", self.level(level.text()), "-o", "plan.svg")
            return (self.folder / "plan.svg").read_text().count(' hatch"')

        self.assertEqual((hatches(1e-4), hatches(1.2)), (0, 1))


if __name__ == "__main__":
    tap.main()
