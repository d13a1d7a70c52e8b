"""Files of cameras, through the command."""

import tempfile
import unittest
from pathlib import Path

import tap
from command import pcz_lines

LEVEL = Path(__file__).with_name("format1.gltf")
LINES = ["# eye, direction, up", "0 0 5 0 0 1 0 1 0", "", "0 0 -5 0 0 -1 0 1 0"]


class CameraFile(unittest.TestCase):
    def starts(self, text):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "cameras.txt")
            path.write_bytes(text.encode())
            return [answer["start"] for answer in pcz_lines("cull", LEVEL, "--cameras", path)]

    def test_lines_end_in_any_way(self):
        for end in ("\n", "\r\n", "\r"):
            self.assertEqual(self.starts(end.join(LINES)), ["hall", "cave"])
            with self.assertRaisesRegex(AssertionError, "cameras.txt:5: a camera is nine numbers"):
                self.starts(end.join([*LINES, "1 2"]))

    def test_a_spreadsheets_error_is_no_comment(self):
        for cell in ("#N/A", "#DIV/0!", "#NAME?"):
            with self.assertRaisesRegex(AssertionError, "cameras.txt:5: '#.*' is not a finite"):
                self.starts("\n".join([*LINES, cell + ",0,5,0,0,1,0,1,0"]))
        self.assertEqual(self.starts("\n".join([*LINES, "#NOTE! the rest are old"])), ["hall", "cave"])

    def test_a_file_with_no_camera_is_refused(self):
        for text in ("", LINES[0]):
            with self.assertRaisesRegex(AssertionError, "cameras.txt: there is no camera"):
                self.starts(text)


if __name__ == "__main__":
    tap.main()
