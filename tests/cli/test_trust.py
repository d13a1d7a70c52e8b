"""With default settings, no file is lost and nothing visible is hidden."""

import base64
import json
import os
import stat
import struct

import tap
from harness import CommandTest
from levels import CAMERA, Gltf, box, cube, hall, quad, sealed_hall, warped_hall


def animated(level, name, path, start, end):
    """The level's text, in which one property of a node goes from start to end in a second."""
    file = json.loads(level.text())
    data = struct.pack("<8f", 0, 1, *start, *end)
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    file["buffers"].append({"byteLength": len(data), "uri": uri})
    file["bufferViews"].append({"buffer": len(file["buffers"]) - 1, "byteLength": len(data)})
    keys = {"bufferView": len(file["bufferViews"]) - 1, "componentType": 5126, "count": 2}
    file["accessors"].append(keys | {"type": "SCALAR", "min": [0], "max": [1]})
    file["accessors"].append(keys | {"type": "VEC3", "byteOffset": 8})
    node = [each["name"] for each in file["nodes"]].index(name)
    sampler = {"input": len(file["accessors"]) - 2, "output": len(file["accessors"]) - 1}
    channel = {"sampler": 0, "target": {"node": node, "path": path}}
    return json.dumps(file | {"animations": [{"samplers": [sampler], "channels": [channel]}]})


def node_named(level, name):
    return next(node for node in level.nodes if node["name"] == name)


class Outputs(CommandTest):
    def test_none_replaces_a_file_that_the_level_was_read_from(self):
        heights = self.write("hills.r16", bytes(range(18)))
        level = Gltf().room("land", (0, 0, 0), (9, 9, 9), pcz_heightmap="hills.r16", pcz_size=[9, 1, 9])
        path = self.write("level.gltf", level.text())
        before = [heights.read_bytes(), path.read_bytes()]
        for number, source in enumerate([heights, path]):
            for command, suffix in ("render", "png"), ("map", "svg"), ("convert", "glb"):
                os.symlink(source, self.folder / f"soft{number}.{suffix}")
                os.link(source, self.folder / f"hard{number}.{suffix}")
                for name in f"soft{number}.{suffix}", f"./hard{number}.{suffix}":
                    words = [name] if command == "convert" else ["-o", name]
                    self.refused("level", command, path, *words)
        self.assertEqual([heights.read_bytes(), path.read_bytes()], before)

    def test_each_is_written_through_a_link_and_keeps_its_mode(self):
        level = self.write("hall.gltf", hall().text())
        for words in ["map", level, "-o", "a.svg"], ["convert", level, "a.glb"], ["render", level, "--size", "8x8", "-o", "a.png"]:
            real = self.write(f"real-{words[-1]}", "old")
            real.chmod(0o600)
            os.symlink(real.name, self.folder / str(words[-1]))
            self.pcz(*words)
            self.assertTrue((self.folder / str(words[-1])).is_symlink())
            self.assertNotEqual(real.read_bytes(), b"old")
            self.assertEqual(stat.S_IMODE(real.stat().st_mode), 0o600)


class Rooms(CommandTest):
    def test_outer_walls_are_seen_and_hit_from_outdoors_unless_there_is_a_shell(self):
        outside = ["--eye", "30,1,-5", "--dir", "-1,0,0", "--fov", "90"]
        self.pcz("convert", self.write("bare.gltf", sealed_hall().text()), "saved.glb")
        for level in "bare.gltf", "saved.glb":
            self.assertCountEqual(self.answer("cull", level, *outside)["objects"], [f"walls of {name}" for name in "ABC"])
            self.assertEqual(self.answer("ray", level, "--from", "30,1,-5", "--dir", "-1,0,0")["hits"][0]["object"], "walls of B")
        shelled = sealed_hall().add("shell", box((-5.2, -2.2, -20.2), (5.2, 2.2, 10.2)))
        self.assertEqual(self.answer("cull", self.write("shelled.gltf", shelled.text()), *outside)["objects"], ["shell"])

    def test_an_l_shaped_room_does_not_take_in_its_neighbour(self):
        level = Gltf().room("L", (0, 0, 0), (1, 1, 1)).remove("L-bound")
        level.add("long arm", box((0, 0, 0), (10, 3, 4)), "L").add("short arm", box((0, 0, 4), (4, 3, 10)), "L")
        path = self.write("l.gltf", level.room("wide", (4, 0, 4), (40, 3, 40)).text())
        for at, zone in ("5,1,5", "wide"), ("4.1,1,8", "wide"), ("9,1,3.9", "L"), ("3.9,1,9", "L"):
            self.assertEqual(self.answer("locate", path, "--at", at)["zone"], zone, at)

    def test_an_eye_over_a_room_that_is_only_a_floor_is_in_it(self):
        level = hall().remove("A-bound").remove("B-bound")
        level.add("floor of A", box((-5, -1.1, 0), (5, -1, 10)), "A").add("floor of B", box((-5, -1.1, -10), (5, -1, 0)), "B")
        seen = self.answer("cull", self.write("floors.gltf", level.text()), "--eye", "0,1.5,5", "--dir", "0,-0.5,-1")
        self.assertLessEqual({"floor of A", "floor of B"}, set(seen["objects"]))


class Doors(CommandTest):
    def sees_middle(self, level, *words):
        return "middle" in self.answer("cull", level, *CAMERA, *words)["objects"]

    def test_a_portal_opens_as_its_door_leaves_it_unless_a_flag_says_otherwise(self):
        for half_width, door in (1.0, None), (0.3, "leaf"):
            level = hall().add("leaf", box((-half_width, -1, -0.03), (half_width, 1, 0.03)), "A")
            node_named(level, "B-portal")["extras"] = {"pcz_open": 0}
            node_named(level, "B-portal")["extras"].update({"pcz_door": door} if door else {})
            self.write("door.gltf", animated(level, "leaf", "translation", (0, 0, 0), (2, 0, 0)))
            self.pcz("convert", "door.gltf", "saved.glb")
            for path in "door.gltf", "saved.glb":
                self.assertEqual([self.sees_middle(path, "--time", time) for time in (0, 0.05, 1)], [False, True, True])
                self.assertFalse(self.sees_middle(path, "--time", 1, "--close", "B-portal"))
                self.assertTrue(self.sees_middle(path, "--time", 0, "--open", "B-portal"))

    def test_a_portal_that_grows_from_nothing_is_kept(self):
        level = hall()
        node_named(level, "B-portal")["scale"] = [1, 0, 1]
        path = self.write("shutter.gltf", animated(level, "B-portal", "scale", (1, 0, 1), (1, 1, 1)))
        self.assertTrue(self.sees_middle(path, "--time", 1))


class Warps(CommandTest):
    def test_cull_and_why_tell_of_what_a_mirror_shows(self):
        level = self.write("hall.gltf", warped_hall().text())
        camera = ["--eye", "3,0,4", "--dir", "0,0,-1"]
        seen = self.answer("cull", level, *camera)
        self.assertTrue("red" in seen["warp_objects"] and "red" not in seen["objects"])
        self.assertEqual(seen["warp_limits"], [])
        why = self.answer("why", level, "red", *camera)
        self.assertEqual((why["visible"], why["portals"]), (True, ["glass-portal"]))


def lit(level, light, **fields):
    level.add("light", extensions={"KHR_lights_punctual": {"light": 0}}, **fields)
    return level.text(extensions={"KHR_lights_punctual": {"lights": [light]}})


class Shadows(CommandTest):
    DOWN = [-(0.5**0.5), 0, 0, 0.5**0.5]
    SUN = {"type": "directional"}

    def brightness(self, text, eye, direction):
        level = self.write("scene.gltf", text)
        return sum(self.picture(level, "--eye", eye, "--dir", direction, "--metre", 1, "--fov", 5, size="32x32")[16][16])

    def assert_shades(self, build, caster, light, eye, direction, **fields):
        bare = self.brightness(lit(build(), light, **fields), eye, direction)
        shaded = self.brightness(lit(build().add("caster", caster), light, **fields), eye, direction)
        self.assertLess(shaded, 0.92 * bare)

    def ground(self):
        return Gltf().add("ground", box((-400, -1, -400), (400, 0, 400)))

    def test_the_sun_is_shaded_by_what_is_high_and_on_ground_that_is_far(self):
        self.assert_shades(self.ground, cube((0, 900, -10), 9), self.SUN, "0,5,0", "0,-1,-2", rotation=self.DOWN)
        self.assert_shades(self.ground, cube((0, 90, -120), 30), self.SUN, "0,60,0", "0,-1,-2", rotation=self.DOWN)

    def test_a_mirror_shows_the_shadows_behind_the_camera(self):
        def mirrored():
            level = Gltf().room("yard", (-99, -9, -5), (99, 99, 99), pcz_sky=1).add("ground", box((-99, -3, -5), (99, -2, 99)), "yard")
            return level.add("glass-portal", [quad(-5, -9, 9, -2, 9)], "yard", extras={"pcz_mirror": 1})

        self.assert_shades(mirrored, cube((0, 20, 40), 12), self.SUN, "0,0,0", "0,-2,-50", rotation=self.DOWN, room="yard")

    def test_a_lamp_of_long_range_casts_shadows(self):
        lamp = {"type": "point", "range": 4096}
        self.assert_shades(self.ground, cube((0, 3, -10), 0.5), lamp, "0,2,-6", "0,-1,-2", translation=[0, 5, -10])

    def test_light_comes_through_a_teleporter(self):
        def brightness(*words):
            level = warped_hall().remove("green").remove("C-portal")
            level.nodes[level.rooms["C"]]["extras"]["pcz_ambient"] = [0.001] * 3
            path = self.write("hall.gltf", lit(level, {"type": "point", "range": 40}, translation=[-3, 0, 2], room="A"))
            return sum(self.picture(path, "--eye", "-3,0,-16", "--dir", "0,-2,1", *words, size="32x32")[16][16])

        self.assertGreater(brightness(), 3 * brightness("--close", "in-portal"))

    def test_a_zone_that_is_out_of_sight_gives_no_fog(self):
        level = sealed_hall().room("D", (-5, -2, 3), (5, 2, 30), pcz_fog=1, pcz_fog_color=[0, 0, 1], pcz_priority=-1)
        path = self.write("hall.gltf", level.text())
        words = ["--eye", "0,0,1", "--dir", "0,0,1"]
        self.assertEqual(self.picture(path, *words, "--no-cull"), self.picture(path, *words))


if __name__ == "__main__":
    tap.main()
