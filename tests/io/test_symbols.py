"""No function of libpcz-io escapes test_arguments.c."""

import os
import re
import subprocess
import unittest
from pathlib import Path

import tap

LIBRARY = Path(os.environ["PCZ_BUILD_ROOT"], "libs", "io", "libpcz-io.so")


class Symbols(unittest.TestCase):
    def test_every_exported_function_is_tried_with_bad_arguments(self):
        listed = subprocess.check_output(["nm", "-D", "--defined-only", LIBRARY], text=True)
        exported = set(re.findall(r" T ([a-z]\w*)$", listed, re.M))
        tried = re.findall(r"\b(pcz_\w+)\(", Path(__file__).with_name("test_arguments.c").read_text())
        self.assertIn("pcz_level_load", exported)
        self.assertEqual(exported - set(tried), set())


if __name__ == "__main__":
    tap.main()
