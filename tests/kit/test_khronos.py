"""Khronos's animated samples, against the formulas of the glTF 2.0 specification's appendix C."""

import json
import math
import os
import struct
import subprocess
import unittest
from pathlib import Path

import tap

TIMES = [f"{i * 0.07 - 0.2:.2f}" for i in range(64)] + ["0.5", "1", "1.25", "2"]


def read_rows(document, binary, index):
    accessor = document["accessors"][index]
    view = document["bufferViews"][accessor["bufferView"]]
    width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
    start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
    return [struct.unpack_from(f"<{width}f", binary, start + 4 * width * i) for i in range(accessor["count"])]


def weighted(*pairs):
    return [sum(weight * row[i] for weight, row in pairs) for i in range(len(pairs[0][1]))]


def sample(times, rows, blend, time):
    values = rows[1::3] if blend == "CUBICSPLINE" else rows
    k = max(0, sum(each <= time for each in times) - 1)
    if blend == "STEP" or time <= times[0] or time >= times[-1]:
        return values[k]
    span = times[k + 1] - times[k]
    t = (time - times[k]) / span
    if blend == "CUBICSPLINE":
        return weighted(
            (2 * t**3 - 3 * t**2 + 1, values[k]),
            (span * (t**3 - 2 * t**2 + t), rows[3 * k + 2]),
            (-2 * t**3 + 3 * t**2, values[k + 1]),
            (span * (t**3 - t**2), rows[3 * k + 3]),
        )
    if len(values[k]) == 3:
        return weighted((1 - t, values[k]), (t, values[k + 1]))
    dot = sum(a * b for a, b in zip(values[k], values[k + 1]))
    angle = math.acos(abs(dot))
    return weighted(
        (math.sin(angle * (1 - t)) / math.sin(angle), values[k]),
        (math.copysign(1, dot) * math.sin(angle * t) / math.sin(angle), values[k + 1]),
    )


class Khronos(unittest.TestCase):
    def compare(self, name, channel_count):
        path = Path(os.environ["PCZ_TEST_DATA"], "gltf-samples", name, "glTF-Binary", f"{name}.glb")
        if not path.exists():
            self.skipTest(f"needs the public data in {name}")
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        document, binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        program = Path(os.environ["PCZ_BUILD_ROOT"], "tests/kit/poses")
        lines = subprocess.check_output([program, path, *TIMES], text=True).splitlines()
        poses = {(time, node): pose for time, node, pose in map(json.loads, lines)}
        channels = [(each["samplers"][c["sampler"]], c["target"]) for each in document["animations"] for c in each["channels"]]
        self.assertEqual(len(channels), channel_count)
        for sampler, target in channels:
            node = document["nodes"][target["node"]].get("name", f"node{target['node']}")
            times = [row[0] for row in read_rows(document, binary, sampler["input"])]
            rows = read_rows(document, binary, sampler["output"])
            for time in TIMES:
                expected = sample(times, rows, sampler.get("interpolation", "LINEAR"), float(time))
                pose, size = poses[time, node][target["path"]], 1.0
                if target["path"] == "rotation":  # which its negative stands for too
                    size = math.copysign(math.hypot(*expected), sum(a * b for a, b in zip(pose, expected)))
                for ours, theirs in zip(pose, expected):
                    self.assertAlmostEqual(ours, theirs / size, delta=2e-6, msg=f"{node} at {time}")

    def test_interpolation_test(self):
        self.compare("InterpolationTest", 9)

    def test_box_animated(self):
        self.compare("BoxAnimated", 2)


if __name__ == "__main__":
    tap.main()
