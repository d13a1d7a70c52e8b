"""render, judged by its pixels."""

import base64
import random
import struct
import zlib

import levels
import tap
from harness import CommandTest, read_png
from levels import CAMERA, Gltf, cube, quad, sealed_hall

BLACK = (0, 0, 0)
RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def hue(pixel):
    """Which channels stand out."""
    return tuple(int(channel > max(pixel) / 2) for channel in pixel)


def png_uri(rows):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2, 0, 0, 0)
    pixels = b"".join(bytes([0, *(255 * part for pixel in row for part in pixel)]) for row in rows)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(pixels), b"IEND"]
    data = b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))
    return "data:image/png;base64," + base64.b64encode(data).decode()


class Pictures(CommandTest):
    def draw(self, level, *words, **top):
        """Seen from CAMERA, in 100 by 100 pixels: at z = 0, ten pixels to a unit."""
        return self.picture(
            self.write("a.gltf", level.text(**top)), *CAMERA, *words, size="100x100"
        )

    def test_things_are_where_the_camera_puts_them(self):
        level = sealed_hall().add("poster", [quad(1, 0.8, 2.4, 0.4, 1.2)], "A", color=RED)
        for words, columns, rows in [
            (["--near", "1"], (60, 79), (35, 44)),
            (["--ortho", "10"], (58, 73), (38, 45)),
        ]:
            picture = self.draw(level, *words)
            red = [(x, y) for y in range(100) for x in range(100) if hue(picture[y][x]) == RED]
            self.assertEqual([(min(each), max(each)) for each in zip(*red)], [columns, rows])

    def test_an_image_is_upright(self):
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "doubleSided": True}
        uvs = [[[0, 1], [0, 0], [1, 0], [1, 1]]]
        level = sealed_hall().add("poster", [quad(3)], "A", material=material, uvs=uvs)
        images = [{"uri": png_uri([[RED, GREEN], [BLUE, BLUE]])}]
        picture = self.draw(level, textures=[{"source": 0}], images=images)
        corners = [picture[37][37], picture[37][62], picture[62][37]]
        self.assertEqual(list(map(hue, corners)), [RED, GREEN, BLUE])

    def test_only_fronts_show_and_a_mirrored_node_keeps_its_front(self):
        material = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}
        for corners, x, shows in [
            (quad(3), 1, False),
            (quad(3)[::-1], 1, True),
            (quad(3)[::-1], -1, True),
        ]:
            level = sealed_hall().add("poster", [corners], "A", material=material, scale=[x, 1, 1])
            self.assertEqual(hue(self.draw(level)[50][50]) == RED, shows)

    def test_what_is_blended_or_masked_lets_the_rest_through(self):
        for mode, wanted in (("OPAQUE", RED), ("BLEND", (1, 1, 0)), ("MASK", GREEN)):
            color = {"baseColorFactor": [1, 0, 0, 0.45]}
            material = {"pbrMetallicRoughness": color, "alphaMode": mode, "doubleSided": True}
            level = sealed_hall().add("pane", [quad(3)], "A", material=material)
            level.add("poster", [quad(2)], "A", color=GREEN)
            self.assertEqual(hue(self.draw(level)[50][50]), wanted, mode)

    def test_the_sky_shows_only_where_a_sky_zone_is_seen(self):
        level = Gltf().room("A", (-5, -2, 0), (5, 2, 10)).add("default-portal", [quad(0)], "A")
        red, _, blue = self.draw(level)[42][50]
        self.assertGreater(blue, max(red, 150))
        self.assertEqual(self.draw(level, "--close", "default-portal")[42][50], BLACK)

    def test_a_lamp_lights_the_next_room_unless_the_door_is_shut(self):
        lights = {
            "KHR_lights_punctual": {"lights": [{"type": "point", "color": GREEN, "range": 20}]}
        }
        level = sealed_hall()
        level.add(
            "lamp",
            room="B",
            translation=[0, 1, -1],
            extensions={"KHR_lights_punctual": {"light": 0}},
        )
        lit = self.draw(level, extensions=lights)[80][50]
        dark = self.draw(level, "--close", "B-portal", extensions=lights)[80][50]
        self.assertEqual(lit[0], dark[0])
        self.assertGreater(lit[1], dark[1] + 3)

    def test_the_sun_casts_the_shadow_of_what_is_out_of_view(self):
        lights = {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}}
        level = Gltf().add("wall", [quad(0, -5, 5, -5, 5)]).add("board", [quad(9, 1, 3)])
        level.add("sun", extensions={"KHR_lights_punctual": {"light": 0}})
        row = self.draw(level, extensions=lights)[50]
        self.assertEqual([x for x in range(5, 100, 10) if row[x][0] < row[50][0] - 40], [65, 75])

    def test_debug_outlines_doors_and_tints_each_zone(self):
        level = sealed_hall().add("poster", [quad(-9)], "B")
        self.assertEqual(hue(self.draw(level)[50][40]), (1, 1, 1))
        picture = self.draw(level, "--debug")
        self.assertEqual(hue(picture[45][40]), GREEN)
        self.assertGreater(max(abs(a - b) for a, b in zip(picture[50][30], picture[47][53])), 30)
        self.assertEqual(hue(self.draw(level, "--debug", "--close", "B-portal")[45][40]), RED)

    def test_no_cull_draws_what_portals_hide(self):
        level = levels.hall().add("box", cube((3, 0, -5), 0.5), "B", color=RED)
        self.assertEqual(self.draw(level)[50][65], BLACK)
        self.assertEqual(hue(self.draw(level, "--no-cull")[50][65]), RED)

    def test_it_prints_what_cull_does_and_keeps_pixels_square(self):
        level = self.write("a.gltf", sealed_hall().text())
        drawn = self.answer("render", level, *CAMERA[:6], "--size", "10x100", "-o", "a.png")
        self.assertEqual(drawn, self.answer("cull", level, *CAMERA[:6], "--aspect", "0.1"))
        self.pcz("render", level, "--aspect", "40", "-o", "a.png")
        picture = read_png(self.folder / "a.png")
        self.assertEqual((len(picture[0]), len(picture)), (1280, 32))

    def test_bad_sizes_paths_and_drivers_leave_no_file(self):
        words = ["render", self.write("a.proc", levels.proc()), "-o"]
        for size in ("0x9", "9", "9x9x9", "-9x9", "99999x9"):
            self.refused("--size", *words, "a.png", "--size", size, status=2)
        self.refused("absent/a.png", *words, "absent/a.png", "--size", "8x8")
        self.refused("EGL", *words, "a.png", __EGL_VENDOR_LIBRARY_FILENAMES="absent.json")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a.proc"])

    def test_a_missing_driver_library_is_an_error_and_not_an_abort(self):
        words = ["render", self.write("a.proc", levels.proc()), "-o", "a.png"]
        for pattern, names in [
            ("no EGL", ["libEGL.so.1"]),
            ("no OpenGL library", ["libGL.so.1", "libOpenGL.so.0"]),
        ]:
            empty_files = [self.write(name, "") for name in names]
            self.refused(pattern, *words, LD_LIBRARY_PATH=str(self.folder))
            for path in empty_files:
                path.unlink()


class Culling(CommandTest):
    def test_it_changes_no_pixel_of_a_sealed_level(self):
        chance, level = random.Random(1), sealed_hall()

        def point(near, far):
            return chance.uniform(-4, 4), chance.uniform(-1.5, 1.5), chance.uniform(near, far)

        for i in range(90):
            place = point(9.5 - 10 * (i % 3), 0.5 - 10 * (i % 3))
            level.add(
                f"box {i}", cube(place, 0.25), "ABC"[i % 3], color=point(0, 1)[2:] + (0.3, 0.1)
            )
        eyes = [point(9, -19) for _ in range(6)]
        cameras = [(f"{x},{y},{z}", f"{-x},{-y},{-5 - z}") for x, y, z in eyes]
        self.assert_culling_changes_no_pixel(
            self.write("a.gltf", level.text()), [*cameras, ("0,0,0", "1,0,0")]
        )

    def test_it_changes_no_pixel_of_compiled_levels(self):
        ways = ("1,0,0", "-1,0.3,0", "0.2,1,-0.1")
        self.assert_culling_changes_no_pixel(
            self.public("levels/proc/drap_dm1.proc"), [("438,-323,-23", way) for way in ways]
        )
        self.assert_culling_changes_no_pixel(
            self.public("levels/proc/tdm_lt4.proc"), [("1085,-1049,-504", "1,0,0")]
        )


if __name__ == "__main__":
    tap.main()
