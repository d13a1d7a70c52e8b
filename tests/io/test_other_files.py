"""Files that other programs have compressed, and what another reader makes of those that we save."""

import json
import random
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import tap
from command import DATA, pcz, pcz_lines

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "cli"))
import levels
import puppet


def node(script, *words):
    return subprocess.run(["node", HERE / script, *words], stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def has_tools():
    probe = ["node", "-e", "require('draco3dgltf')"]
    return (shutil.which("node") and shutil.which("gltfpack")
            and not subprocess.run(probe, capture_output=True, cwd=HERE).returncode)


@unittest.skipUnless(has_tools(), "gltfpack, or npm's glTF packages, are not installed")
class OtherFiles(unittest.TestCase):
    maxDiff = 4000

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def compressed(self, paths, flags=("-kn", "-ke")):
        """For each, its forms with Draco and through gltfpack."""
        forms = [(self.folder / f"{i}-draco.glb", self.folder / f"{i}-packed.glb") for i in range(len(paths))]
        node("other_reader.js", "draco", *(p for path, form in zip(paths, forms) for p in (path, form[0])))
        for path, (_, packed) in zip(paths, forms):
            subprocess.run(["gltfpack", "-cc", *flags, "-i", path, "-o", packed], check=True,
                           capture_output=True)
        return forms

    def test_a_model_with_everything_comes_out_equal_and_valid(self):
        source, pointing = self.write("in.gltf", puppet.text()), self.write("in2.gltf", puppet.text(True))
        saved = [self.folder / name for name in ("out.glb", "out.gltf", "out2.glb")]
        for original, path in zip((source, source, pointing), saved):
            pcz("convert", original, path)
        self.assertEqual(node("validate.js", source, pointing, *saved), "")
        described = node("other_reader.js", "describe", source)
        for word in ("TEXCOORD_1", "clearcoatNormalTexture", "inverseBindMatrices", "wings", "ghost"):
            self.assertIn(word, described)
        for path in saved[:2]:
            self.assertEqual(node("other_reader.js", "describe", path), described)

    def test_a_compressed_skin_is_posed_the_same_and_saves_as_valid_gltf(self):
        model = puppet.model()
        # gltfpack spoils what it does not know.
        model["nodes"][5].pop("extensions")
        model["meshes"][0]["primitives"][0]["attributes"].pop("_WEAR")
        model["materials"][0].pop("emissiveTexture")
        del model["textures"][2], model["images"][2]
        source = self.write("in.gltf", json.dumps(model))
        for path in self.compressed([source])[0]:
            (hit,) = pcz_lines("ray", path, "--from", "4,1.9,5", "--dir", "0,0,-1", "--time", "1")[0]["hits"]
            self.assertEqual(hit["object"], "puppet")
            self.assertAlmostEqual(hit["distance"], 4, 2)
            pcz("convert", path, self.folder / "out.glb")
            self.assertEqual(node("validate.js", self.folder / "out.glb"), "")

    def assert_same_answers(self, original, forms, low, high):
        chance = random.Random(1)
        rows = [[chance.uniform(a, b) for a, b in zip(low, high)] + [chance.gauss(0, 1) for _ in "xyz"]
                for _ in range(100)]
        cameras = self.write("cameras.txt", "".join(" ".join(map(str, row)) + " 0 1 0\n" for row in rows))

        def answers(path):
            info = pcz("info", path, "--list")
            views = pcz_lines("cull", path, "--cameras", cameras)
            return ([sorted(info[key]) for key in ("zone_names", "portal_names", "object_names")],
                    [(v["start"], sorted(v["zones"]), sorted(v["objects"])) for v in views])

        names, views = answers(original)
        self.assertTrue(names[1])
        for path in forms:
            other_names, other_views = answers(path)
            self.assertEqual(other_names, names, path)
            # Both compressors round positions, which can move an edge across that of a view.
            self.assertLessEqual(sum(a != b for a, b in zip(views, other_views, strict=True)), 2, path)

    def test_rooms_and_portals_survive_compression(self):
        model = json.loads(levels.warped_hall().text())
        model["meshes"][-2]["primitives"] += model["meshes"][-1]["primitives"]  # of two materials
        hall = self.write("hall.gltf", json.dumps(model))
        self.assert_same_answers(hall, self.compressed([hall])[0], (-5, -2, -20), (5, 2, 10))

    def test_damaged_or_boastful_streams_are_refused_by_name(self):
        draco, packed = self.compressed([self.write("hall.gltf", levels.hall().text())])[0]
        data = draco.read_bytes()
        at = data.index(b"DRACO") + 12
        draco.write_bytes(data[:at] + b"\xff\xff\xff\x0f" * 2 + data[at + 8:])
        with self.assertRaisesRegex(AssertionError, r"meshes\[\d+\].*would unpack to more than 256 MiB"):
            pcz("info", draco)
        data = packed.read_bytes()
        start = 28 + struct.unpack_from("<I", data, 12)[0]
        packed.write_bytes(data[:start] + bytes(len(data) - start))
        with self.assertRaisesRegex(AssertionError, r"bufferViews\[0\]: its meshopt data is damaged"):
            pcz("info", packed)

    @unittest.skipUnless(DATA.is_dir(), "needs the public data")
    def test_every_public_model_opens_when_compressed(self):
        models = [*DATA.glob("gltf-samples/**/*.gl[bt]*"), *DATA.glob("levels/*/*.gl[bt]*")]
        # The compressors need every image, and gltfpack refuses instances and empties a second scene.
        spoilt = ("LightsPunctualLamp", "SimpleInstancing", "MultipleScenes")
        whole = [path for path in models if path.stem not in spoilt]
        for path, forms in zip(whole, self.compressed(whole)):
            info = pcz("info", path)
            for form in forms:
                found = pcz("info", form)
                self.assertEqual([found[key] for key in ("zones", "portals", "lights")],
                                 [info[key] for key in ("zones", "portals", "lights")], (path, form))
                # Both drop triangles that have no area.
                self.assertAlmostEqual(found["triangles"], info["triangles"], delta=info["triangles"] / 50,
                                       msg=(path, form))
            if info["portals"]:
                self.assert_same_answers(path, forms, (-5, 0.2, -8), (20, 2.5, 8))


if __name__ == "__main__":
    tap.main()
