"""Light, fog, mirrors, teleporters and time, by their pixels."""

import tap
from harness import CommandTest, read_png
from levels import Gltf, cube, sealed_hall, warped_hall

LIGHTS = "KHR_lights_punctual"
DARK = [0.001] * 3


def with_lamp(level, at):
    """Lit by one dim lamp in A, and next to nothing else."""
    for name in "ABC":
        level.nodes[level.rooms[name]]["extras"]["pcz_ambient"] = DARK
    level.add("lamp", room="A", translation=at, extensions={LIGHTS: {"light": 0}})
    return level.text(extensions={LIGHTS: {"lights": [{"type": "point", "range": 40, "intensity": 0.8}]}})


def linear(pixel):
    return ((pixel[0] / 255 + 0.055) / 1.055) ** 2.4 if pixel[0] > 10 else pixel[0] / 3295


class Lighting(CommandTest):
    def middle(self, level, eye, direction, *words):
        return self.picture(level, "--eye", eye, "--dir", direction, *words, size="32x32")[16][16]

    def test_a_shut_door_is_dark_and_a_half_open_one_half_lit(self):
        level = self.write("hall.gltf", with_lamp(sealed_hall(), [0, 0, 3]))
        lit = [linear(self.middle(level, "2,0,-7", "0,0,-1", "--open", f"B-portal={share}")) for share in (1, 0.5, 0)]
        self.assertGreater(lit[0], 0.1)
        self.assertAlmostEqual(lit[1] / lit[0], 0.5, delta=0.02)
        self.assertLess(lit[2], 0.002)

    def test_a_driver_with_no_more_than_opengl_3_3_draws_the_same_shadows(self):
        level = self.write("hall.gltf", with_lamp(sealed_hall(), [0, 0, 3]))
        words = ["render", level, "--eye", "2,0,-7", "--dir", "0,0,-1", "--size", "32x32", "-o"]
        self.pcz(*words, "full.png")
        self.pcz(
            *words,
            "bare.png",
            MESA_GL_VERSION_OVERRIDE="3.3",
            MESA_GLSL_VERSION_OVERRIDE="330",
            MESA_EXTENSION_OVERRIDE="-GL_ARB_ES2_compatibility -GL_ARB_clip_control",
        )
        self.assertEqual(read_png(self.folder / "bare.png"), read_png(self.folder / "full.png"))

    def test_walls_and_objects_cast_shadows(self):
        level = self.write("hall.gltf", with_lamp(sealed_hall().add("post", cube((0, 0, 6), 0.3), "A"), [0, 0, 3]))
        self.assertLess(linear(self.middle(level, "4.8,0,-7", "0,0,-1")), 0.002)
        shaded, lit = [linear(self.middle(level, f"{x},0,8", "0,0,1")) for x in (0, 1.5)]
        self.assertLess(shaded, lit / 3)
        self.assertGreater(linear(self.middle(level, "0,0,8", "0,0,1", "--no-shadows")), lit / 1.2)

    def test_the_edges_of_sunlit_triangles_do_not_shade_themselves(self):
        tiles = [[[x, 0, z], [x, 0, z + 2], [x + 2, 0, z + 2], [x + 2, 0, z]] for x in range(-30, 30, 2) for z in range(-60, 0, 2)]
        level = Gltf().add("ground", tiles).add("sun", rotation=[-0.6, 0, 0, 0.8], extensions={LIGHTS: {"light": 0}})
        path = self.write("plain.gltf", level.text(extensions={LIGHTS: {"lights": [{"type": "directional"}]}}))
        words = [path, "--eye", "0,9,0", "--dir", "0,-0.3,-1", "--fov", "30"]
        self.assertTrue(self.picture(*words, size="600x12") == self.picture(*words, "--no-shadows", size="600x12"))

    def test_fog_is_a_zones_own_and_is_saved(self):
        level = sealed_hall()
        level.nodes[level.rooms["B"]]["extras"] |= {"pcz_fog": 1, "pcz_fog_color": [0, 0, 0.5]}
        self.pcz("convert", self.write("hall.gltf", level.text()), "saved.glb")
        red, _, blue = self.middle("saved.glb", "-4,1,-3", "1,0,0")
        self.assertTrue(red < 5 and blue > 180, (red, blue))
        self.assertGreater(self.middle("saved.glb", "2,1,9", "0,0,-1")[0], 60)
        red, _, blue = self.middle("saved.glb", "0.5,0.5,9", "0,0,-1")  # C, through all of B
        self.assertTrue(red < 5 and blue > 180, (red, blue))

    def assert_shows(self, pixel, channel):
        self.assertTrue(pixel[channel] > 100 and sum(pixel) - pixel[channel] < 10, pixel)

    def test_a_mirror_shows_what_is_behind_the_camera(self):
        level = self.write("hall.gltf", warped_hall().text())
        self.assert_shows(self.middle(level, "3,0,4", "0,0,-1"), 0)
        self.assertGreater(self.middle(level, "3,0,4", "0,0,-1", "--close", "glass-portal")[1], 60)

    def test_a_teleporter_shows_its_far_side_even_from_within_the_near_plane(self):
        level = self.write("hall.gltf", warped_hall().text())
        for eye in ("-3,0,4", "-3,0,0.01"):
            self.assert_shows(self.middle(level, eye, "0,0,-1"), 1)

    def test_an_object_halfway_through_shows_on_both_sides(self):
        level = self.write("hall.gltf", warped_hall().add("blue", cube((-3, 0, 0.1), 0.5), "A", color=(0, 0, 1)).text())
        self.assert_shows(self.middle(level, "-1,0,0.3", "-1,0,0"), 2)
        self.assert_shows(self.middle(level, "-1,0,-19.8", "-1,0,0"), 2)

    def test_culling_changes_no_pixel_of_shadows_or_warps(self):
        level = self.write("hall.gltf", with_lamp(warped_hall(), [1, 0.5, 3]))
        cameras = [("0,0.3,6", "0.1,0,-1"), ("3,0,-2", "-0.2,0,-1"), ("-2,1,-13", "-0.1,-0.1,-1"), ("4,0,9", "-0.3,0,-1")]
        self.assert_culling_changes_no_pixel(level, cameras)

    def test_a_sequence_holds_the_pictures_of_its_times(self):
        level = self.public("gltf-samples/BoxAnimated/glTF-Binary/BoxAnimated.glb")
        words = ["--eye", "0,1,6", "--dir", "0,0,-1", "--size", "48x48"]
        frames = self.lines("render", level, *words, "--time", "0.5", "--frames", "2", "--fps", "2", "-o", "f.png")
        first, second = [read_png(self.folder / f"f-000{i}.png") for i in (1, 2)]
        self.assertTrue(len(frames) == 2 and first != second)
        self.assertTrue(self.picture(level, *words[:4], "--time", "1", size="48x48") == second)


if __name__ == "__main__":
    tap.main()
