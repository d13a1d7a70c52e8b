"""--occlusion, on levels that have had no preparation."""

import subprocess
import sys

import tap
from harness import ROOT, TOWN, CommandTest, read_png
from levels import CAMERA, Gltf, cube, quad


def wall_and_crate(**material):
    wall = quad(0, -20, 20, -20, 20)[::-1]
    return Gltf().add("wall", [wall], material=material).add("crate", cube((0, 0, -5)))


class Materials(CommandTest):
    def objects(self, level, *words):
        path = self.write("level.gltf", level.text())
        return sorted(self.answer("cull", path, *(words or CAMERA), "--occlusion")["objects"])

    def test_an_opaque_wall_hides_and_why_names_it(self):
        self.assertEqual(self.objects(wall_and_crate()), ["wall"])
        why = self.answer("why", "level.gltf", "crate", *CAMERA, "--occlusion")
        self.assertEqual((why["visible"], why["kind"]), (False, "blocked"))
        self.assertEqual(why["reason"], "the object 'wall' hides it")
        self.assertTrue(self.answer("why", "level.gltf", "crate", *CAMERA)["visible"])

    def test_glass_and_cut_outs_hide_nothing(self):
        materials: tuple[dict[str, object], ...] = (
            {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5]}},
            {"alphaMode": "MASK"},
            {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}},
        )
        for material in materials:
            self.assertEqual(self.objects(wall_and_crate(**material)), ["crate", "wall"], material)

    def test_a_back_hides_only_if_it_is_drawn(self):
        for two_sided in (False, True):
            level = Gltf().add("wall", [quad(0, -9, 9, -9, 9)], material={"doubleSided": two_sided})
            level.add("crate", cube((0, 0, -5)))
            self.assertEqual("crate" in self.objects(level), not two_sided)

    def test_an_invisible_wall_hides_nothing(self):
        level = wall_and_crate()
        level.nodes[0]["extensions"] = {"KHR_node_visibility": {"visible": False}}
        self.assertEqual(self.objects(level), ["crate"])


class Pictures(CommandTest):
    def assert_same_pictures(self, level, cameras):
        """Returns how many objects are drawn without occlusion, and with it."""
        counts = [0, 0]
        for eye, direction in cameras:
            words = ["render", level, "--eye", eye, "--dir", direction, "--size", "320x180", "-o"]
            counts[0] += len(self.answer(*words, "all.png")["objects"])
            counts[1] += len(self.answer(*words, "less.png", "--occlusion")["objects"])
            first, second = (read_png(self.folder / name) for name in ("all.png", "less.png"))
            self.assertTrue(first == second, f"from {eye} along {direction}")
            self.assertGreater(len({pixel for row in first for pixel in row}), 5)
        return counts

    def generate(self, name, *words):
        script = ROOT / "bench" / "occlusion" / f"{name}.py"
        command = [sys.executable, script, "level.glb", "cameras", *words]
        subprocess.run(command, cwd=self.folder, check=True)
        lines = [line.split() for line in (self.folder / "cameras").read_text().splitlines()]
        return [(",".join(line[:3]), ",".join(line[3:6])) for line in lines]

    def test_a_city_looks_the_same(self):
        cameras = self.generate("city", "--blocks=3", "--props=2700", "--views=4")
        without, within = self.assert_same_pictures("level.glb", cameras[2:])
        self.assertLess(within, without / 2)

    def test_the_town_looks_the_same_with_its_terrain_and_shadows(self):
        cameras = [("0,1.7,30", "0,0,-1"), ("-25,2,-20", "1,0,0.6")]
        without, within = self.assert_same_pictures(TOWN, cameras)
        self.assertLess(within, without)

    def test_the_buffer_is_written_as_a_picture(self):
        level = Gltf().add("wall", [quad(0, -20, 0, -20, 20)[::-1]]).add("far", [quad(-9, 0, 9, 0, 9)])
        path = self.write("level.gltf", level.text())
        self.picture(path, *CAMERA, "--occlusion-buffer", "depths.png")
        rows = read_png(self.folder / "depths.png")
        self.assertEqual((len(rows[0]), len(rows)), (512, 768))
        near, far, nothing = rows[260][80][0], rows[260][300][0], rows[540][300][0]
        self.assertTrue(near > far > nothing == 0)
        for name in ("out.png", "depths.txt"):
            words = ["render", path, "-o", "out.png", "--occlusion-buffer", name]
            self.refused("--occlusion-buffer must name", *words, status=2)


if __name__ == "__main__":
    tap.main()
