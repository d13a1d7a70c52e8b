"""The public levels and models, through the command."""

import json
import random
import re
import tempfile
import unittest
from pathlib import Path

import tap
from command import DATA, pcz, pcz_lines

PROC = DATA / "levels" / "proc"


def vector(point):
    return " ".join(map(str, point))


def plane_tree(path):
    """Gives the area at a point, straight from the file's own nodes."""
    text = re.sub(r"/\*.*?\*/", "", path.read_text().partition("\nnodes {")[2].partition("}")[0])
    rows = [[float(x) for x in " ".join(row).split()] for row in
            re.findall(r"\((.*?)\)\s*(\S+)\s+(\S+)", text)]

    def zone_at(point):
        child = 0
        while rows:
            *normal, offset, front, back = rows[child]
            child = int(front if sum(a * b for a, b in zip(normal, point)) + offset > 0 else back)
            if child <= 0:
                return f"area{-1 - child}" if child else "default"
        return "area0"

    return zone_at


def random_cameras(path, count):
    """Eyes near the level's vertices; nine in ten of them are in an area."""
    rng, zone_at = random.Random(1), plane_tree(path)
    areas = path.read_text().partition('"_area0"')[2].partition("interAreaPortals")[0]
    vertices = re.findall(r"\( (\S+) (\S+) (\S+) ", areas)
    cameras: list[tuple[object, ...]] = []
    while len(cameras) < count:
        eye = [float(x) + rng.uniform(-200, 200) for x in rng.choice(vertices)]
        if zone_at(eye) != "default" or len(cameras) % 10 == 0:
            cameras.append((eye, [rng.gauss(0, 1) for _ in range(3)], (0, 0, 1)))
    return cameras


@unittest.skipUnless(PROC.is_dir(), "needs the public data")
class PublicLevels(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def cull(self, level, cameras):
        listing = self.folder / "cameras.txt"
        listing.write_text("".join(" ".join(map(vector, camera)) + "\n" for camera in cameras))
        return [{key: sorted(value) if isinstance(value, list) else value
                 for key, value in view.items()}
                for view in pcz_lines("cull", level, "--cameras", listing)]

    def test_every_proc_opens_with_all_that_it_has(self):
        for name, zones, portals, triangles in [
            ("tdm_lt4", 33, 37, 38879), ("drap_dm1", 10, 18, 1387), ("drap_dm5", 10, 21, 120),
            ("drap_dm4", 4, 5, 1822), ("drap_dm6", 1, 0, 188),
        ]:
            alone = self.folder / f"{name}.proc"
            alone.symlink_to(PROC / alone.name)
            info = pcz("info", alone)
            self.assertEqual((info["zones"], info["portals"], info["triangles"]),
                             (zones, portals, triangles))
            furnished = pcz("info", PROC / alone.name)
            self.assertEqual(furnished["zones"], zones)
            self.assertGreater(furnished["lights"], 0)
            self.assertNotEqual(pcz("cull", PROC / alone.name)["start"], "default")
            if name == "tdm_lt4":
                self.assertEqual(furnished["triangles"], triangles + 13047)

    def test_points_are_located_as_the_files_tree_says(self):
        for path in sorted(PROC.glob("drap*.proc")):
            cameras, zone_at = random_cameras(path, 300), plane_tree(path)
            for (eye, _, _), view in zip(cameras, self.cull(path, cameras), strict=True):
                if zone_at(eye) != "default":
                    self.assertEqual(view["start"], zone_at(eye), (path.name, eye))

    def test_a_converted_proc_locates_and_culls_the_same(self):
        source, converted = PROC / "tdm_lt4.proc", self.folder / "lt4.glb"
        pcz("convert", source, converted)
        cameras = random_cameras(source, 1000)
        before = self.cull(source, cameras)
        after = self.cull(converted, [[(x, z, -y) for x, y, z in camera] for camera in cameras])
        self.assertEqual(len(before), 1000)
        self.assertGreater(len({view["start"] for view in before}), 25)
        for camera, first, second in zip(cameras, before, after, strict=True):
            self.assertEqual(first, second, camera)

    def test_every_model_opens_and_saves_to_the_same_bytes_again(self):
        models = [*DATA.glob("gltf-samples/**/*.gl[bt]*"), *DATA.glob("levels/blender/*.gl[bt]*"),
                  *PROC.glob("*.proc")]
        self.assertGreater(len(models), 25)
        first, second = self.folder / "first.glb", self.folder / "second.glb"
        for model in models:
            with self.subTest(model.name):
                original, reopened = pcz("convert", model, first), pcz("convert", first, second)
                self.assertGreater(original["triangles"], 0)
                self.assertEqual({**original, "path": ""}, {**reopened, "path": ""})
                self.assertTrue(first.read_bytes() == second.read_bytes())

    def test_five_rooms_is_repaired(self):
        saved = self.folder / "five.gltf"
        pcz("convert", DATA / "levels/blender/five_rooms.glb", saved)
        world = json.loads(saved.read_text())["scenes"][0]["extras"]["pcz_world"]
        names = [zone["name"] for zone in world["zones"]]
        self.assertEqual(
            {p["name"]: (names[p["zone"]], names[p["target"]]) for p in world["portals"]},
            {"hall-portal": ("porch", "hall"), "-portal": ("hall", "south"),
             "north-portal": ("hall", "north"), "east-portal": ("hall", "east"),
             "east-portal.001": ("hall", "east")})
        for start, end, zone in [("0,1.6,0", "9,1.6,0", "hall"), ("14,1.6,0", "14,1.6,12", "south"),
                                 ("14,1.6,0", "14,1.6,-12", "north")]:
            moved = pcz("move", saved, "--from", start, "--to", end)
            self.assertEqual((moved["zone"], len(moved["portals"])), (zone, 1))


if __name__ == "__main__":
    tap.main()
