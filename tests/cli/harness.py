"""Runs the command, in a folder of the test's own."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOWN = ROOT / "samples" / "town.glb"


def plugin(name):
    return Path(os.environ["PCZ_PLUGIN_PATH"], f"{name}.so")


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def public(self, name):
        path = Path(os.environ.get("PCZ_TEST_DATA", "absent"), name).resolve()
        if not path.exists():
            self.skipTest(f"needs the public data in {name}")
        return path

    def pcz(self, *words, status=0, text=None, **environment):
        result = subprocess.run(
            [Path(os.environ["PCZ_BUILD_ROOT"], "cli/pcz"), *map(str, words)],
            cwd=self.folder,
            env=os.environ | environment,
            input=text or "",
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.assertNotRegex(result.stderr, "Sanitizer|runtime error")  # these exit with 1 too
        return result

    def lines(self, *words, **settings):
        output = self.pcz(*words, "--json", **settings).stdout
        return [json.loads(line) for line in output.splitlines()]

    def answer(self, *words):
        (only,) = self.lines(*words)
        return only

    def refused(self, pattern, *words, status=1, **settings):
        result = self.pcz(*words, status=status, **settings)
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr, pattern)

    def picture(self, level, *words, size="96x54"):
        self.pcz("render", level, *words, "--size", size, "-o", "out.png")
        return read_png(self.folder / "out.png")

    def assert_culling_changes_no_pixel(self, level, cameras):
        """Also shows that the pictures are not blank, and that much was left out of some."""
        saved = 0
        for eye, direction in cameras:
            words = ["render", level, "--eye", eye, "--dir", direction, "--size", "160x90", "-o"]
            culled = self.answer(*words, "culled.png")
            whole = self.answer(*words, "whole.png", "--no-cull")
            first, second = read_png(self.folder / "culled.png"), read_png(
                self.folder / "whole.png"
            )
            pairs = [pair for rows in zip(first, second) for pair in zip(*rows)]
            self.assertEqual(sum(a != b for a, b in pairs), 0, f"from {eye} along {direction}")
            self.assertGreater(len(set(pairs)), 5)
            saved += len(whole["objects"]) - len(culled["objects"])
        self.assertGreater(saved, len(cameras))


def predict(method, left, above, corner):
    if method == 4:
        return sorted(
            (left, above, corner), key=lambda byte: int(abs(left + above - corner - byte))
        )[0]
    return (0, left, above, (left + above) // 2)[method]


def read_png(path):
    """Rows of (red, green, blue), from an 8-bit RGBA file."""
    data, at, packed = path.read_bytes(), 8, b""
    width, height, depth, kind = struct.unpack_from(">IIBB", data, 16)
    assert data[:4] == b"\x89PNG" and (depth, kind) == (8, 6)
    while at < len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8 : at + 8 + length] if name == b"IDAT" else b""
        at += length + 12
    stream, rows, above = iter(zlib.decompress(packed)), [], [0] * (4 * width + 4)
    for _ in range(height):
        method, row = next(stream), [0] * 4
        for i in range(4 * width):
            row.append((next(stream) + predict(method, row[i], above[i + 4], above[i])) % 256)
        assert set(row[7::4]) == {255}
        rows.append(list(zip(row[4::4], row[5::4], row[6::4])))
        above = row
    return rows
