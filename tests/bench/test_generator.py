"""The generator's output is fixed, so that figures from different days are of the same scenes."""

import hashlib

import tap
from harness import GENERATE, Case

DIGESTS = {
    "rooms --size 3 --movers 20": "363a998b9e140771",
    "hall --size 3": "80eca9dc9a9424ab",
    "tower --size 2": "fcfd6e4db47c8db3",
    "field --size 1000 --movers 50": "6f6e3c016a73ac08",
}

# Two areas that meet at x = 0, each with one triangle.
LEVEL = """mapProcFile003
model { "_area0" 1 { "wall" 3 3
  ( 0 0 0 0 0 0 0 1 ) ( 64 0 0 0 0 0 0 1 ) ( 0 32 96 0 0 0 0 1 ) 0 1 2 } }
model { "_area1" 1 { "wall" 3 3
  ( 0 0 0 0 0 0 0 1 ) ( -64 0 0 0 0 0 0 1 ) ( 0 32 96 0 0 0 0 1 ) 0 1 2 } }
interAreaPortals { /* areas */ 2 1  4 0 1 ( 0 0 0 ) ( 0 0 96 ) ( 0 32 96 ) ( 0 32 0 ) }
nodes { 1 ( 1 0 0 0 ) -1 -2 }
"""


class Generator(Case):
    def test_the_same_arguments_give_the_same_bytes(self):
        for arguments, digest in DIGESTS.items():
            text = self.generate(arguments + " --queries 5").read_bytes()
            self.assertEqual(hashlib.sha256(text).hexdigest()[:16], digest, arguments)

    def test_a_level_is_turned_to_y_up_with_cameras_in_their_areas(self):
        lines = self.output(*GENERATE, self.write(LEVEL, "two.proc")).splitlines()
        self.assertIn("object 0 0 1 1.5 -0.5 1 1.5 0.5", lines)
        self.assertIn("portal 1 0 0 0 -0 0 3 -0 0 3 -1 0 0 -1", lines)
        cameras = [line.split() for line in lines if line.startswith("camera")]
        self.assertEqual({(c[2], float(c[3]) > 0) for c in cameras}, {("0", True), ("1", False)})

    def test_bad_arguments_are_refused(self):
        self.assert_fails([*GENERATE, "maze"], "'maze' is not", 2)
        self.assert_fails([*GENERATE, "rooms", "--size", 2, "--movers", 401], "0 and 400", 2)
        cut = self.write(LEVEL[:100], "cut.proc")
        self.assert_fails([*GENERATE, cut], "cut.proc: the file ends inside a block", 2)


tap.main()
