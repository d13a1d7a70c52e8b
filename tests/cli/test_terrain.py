"""Heightmaps as levels, and in them."""

import random
import struct
import zlib

import tap
from harness import CommandTest
from levels import Gltf, quad

ROWS = [[0, 51, 102], [153, 204, 255]]
PASSES = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
PASSES += [(0, 1, 1, 2)]


def png(rows, depth=8, channels=1, interlaced=False, size=None):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    lines = [
        b"\0" + b"".join(value.to_bytes(depth // 8, "big") * channels for value in row[x::across])
        for x, y, across, down in (PASSES if interlaced else [(0, 0, 1, 1)])
        for row in rows[y::down]
        if x < len(row)
    ]
    width, height = size or (len(rows[0]), len(rows))
    header = struct.pack(">IIBBBBB", width, height, depth, channels - 1, 0, 0, interlaced)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(b"".join(lines)), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def noise(columns, rows):
    dice = random.Random(1)
    return [[dice.randrange(256) for _ in range(columns)] for _ in range(rows)]


def widened(rows):
    return [[257 * value for value in row] for row in rows]


def raw(rows, size):
    return b"".join(value.to_bytes(size, "little") for row in rows for value in row)


class Terrain(CommandTest):
    def height(self, level, x, z, *words):
        hits = self.answer("ray", level, "--from", f"{x},300,{z}", "--dir", "0,-1,0", *words)
        return 300 - hits["hits"][0]["distance"] if hits["hits"] else None

    def test_every_format_gives_the_same_ground(self):
        none = list[str]()
        grid = ["--terrain-columns", "3", "--terrain-rows", "2"]
        square = [*ROWS, [0, 0, 0]]
        for name, content, depth, words in [
            ("grey.png", png(ROWS), 10, none),
            ("colour.PNG", png(ROWS, channels=3), 10, none),
            ("deep.png", png(widened(ROWS), 16), 10, none),
            ("deep-colour.png", png(widened(ROWS), 16, 3, interlaced=True), 10, none),
            ("oblong.r16", raw(widened(ROWS), 2), 10, grid),
            ("oblong.raw", raw(ROWS, 1), 10, grid),
            ("square.raw", raw(square, 1), 20, none),
            ("deep.raw", raw(widened(square), 2), 20, none),
        ]:
            level = self.write(name, content)
            for x, z, height in [(20, 0, 102), (0, 10, 153), (15, 10, 229.5)]:
                found = self.height(level, x, z, "--terrain-size", f"20,255,{depth}", *words)
                self.assertAlmostEqual(found, height, 3, name)

    def test_all_sixteen_bits_count_in_the_right_order(self):
        rows = [[0x0102] * 2] * 2
        for level in self.write("a.png", png(rows, 16)), self.write("a.r16", raw(rows, 2)):
            found = self.height(level, 1, 1, "--terrain-size", "2,6553.5,2")
            self.assertAlmostEqual(found, 25.8, 3)

    def test_a_bad_file_is_named_with_the_cause(self):
        none = list[str]()
        grid = ["--terrain-columns", "3", "--terrain-rows", "3"]
        for name, content, words, pattern in [
            ("short.r16", bytes(17), none, "17 bytes are not a square"),
            ("short.raw", bytes(17), grid, "not 3 by 3"),
            ("empty.raw", b"", none, "0 by 0 samples|empty"),
            ("cut.png", png(noise(40, 40))[:900], none, "bad PNG"),
            ("text.png", b"not a picture at all, but long enough for one", none, "bad PNG"),
            ("vast.png", png(ROWS, size=(16000, 16000)), none, "too short"),
            ("line.png", png(ROWS[:1]), none, "3 by 1 samples"),
            ("flat.png", png(ROWS), ["--terrain-size", "1,0,1"], "size_y"),
        ]:
            self.refused(f"{name}.*({pattern})", "info", self.write(name, content), *words)

    def test_it_is_one_zone_everywhere_that_keeps_its_type_and_is_saved(self):
        level = self.write("a.png", png(ROWS))
        self.assertEqual(self.answer("locate", level, "--at", "-1e6,5,1e6")["zone"], "terrain")
        info = self.answer("info", level)
        self.assertEqual([info[key] for key in ("zones", "triangles")], [1, 4])
        self.assertEqual(self.lines("check", level), [])
        self.pcz("convert", level, "a.glb", "--terrain-size", "20,255,10")
        self.assertAlmostEqual(self.height("a.glb", 20, 0, "--zone-type", "bsp"), 102, 3)
        self.assertIsNone(self.height("a.glb", 21, 0))

    def test_a_house_on_it_sees_ground_only_through_its_door(self):
        self.write("moor.png", png(noise(257, 257)))
        for room in "default", "moor":
            level = Gltf().room("house", (-2, -1, 0), (2, 2, 4))
            level.add(f"{room}-portal", [quad(0, -0.2, 0.2)], "house")
            extras = {"pcz_heightmap": "moor.png", "pcz_size": [256, 1, 256], "pcz_sky": 1}
            level.add(f"{room}-room", translation=[-128, -2, -128], extras=extras)
            path = self.write("a.gltf", level.text())

            def look(eye, direction, path=path):
                return self.answer("cull", path, "--eye", eye, "--dir", direction)

            door, wall = look("0,0,3", "0,0,-1"), look("0,0,3", "0,0,1")
            self.assertEqual((door["zones"], door["sky"]), (["house", room], True))
            self.assertTrue(0 < door["chunks"] < look("0,0,-1", "0,0,-1")["chunks"] / 2)
            self.assertEqual((wall["chunks"], wall["sky"]), (0, False))
            self.assertAlmostEqual(self.height(path, 50, 50, "--zone", room), -1.5, delta=0.5)
        (self.folder / "moor.png").unlink()
        self.refused("moor-room.*moor.png", "info", path)

    def test_the_public_heightmaps_open(self):
        files = [f for f in self.public("heightmaps").iterdir() if f.suffix in (".png", ".r16")]
        self.assertTrue(files)
        for level in files:
            size = ["--terrain-size", "1000,200,1000"]
            self.assertTrue(0 <= self.height(level, 500, 500, *size) <= 200, level)
            self.assertGreater(self.answer("cull", level, *size)["chunks"], 0)

    def test_no_sky_shows_through_the_ground_between_levels_or_tiles(self):
        if "render" not in self.pcz("--help").stdout:
            self.skipTest("needs the renderer")
        rows = noise(513, 257)
        level = Gltf()
        for name, left in ("default", 0), ("east", 256):
            self.write(f"{name}.png", png([row[left : left + 257] for row in rows]))
            extras = {"pcz_heightmap": f"{name}.png", "pcz_size": [64, 0.06, 64], "pcz_sky": 1}
            level.add(f"{name}-room", translation=[left / 4, 0, 0], extras=extras)
        path = self.write("a.gltf", level.text())

        def count_sky(*camera):
            picture = self.picture(path, *camera, "--no-cull", "--metre", 10, size="300x200")
            return sum(green - blue < 30 for row in picture for _, green, blue in row)

        self.assertEqual(count_sky("--eye", "50,9,32", "--dir", "1,-0.5,0", "--fov", 30), 0)
        self.assertEqual(count_sky("--eye", "75,8,30", "--dir", "-1,-0.5,0.1", "--fov", 30), 0)
        self.assertGreater(count_sky("--eye", "50,9,32", "--dir", "1,0,0"), 20000)


if __name__ == "__main__":
    tap.main()
