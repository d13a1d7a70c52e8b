"""What libpcz-io exports, and what it would bring to a static link."""

import os
import re
import subprocess
import unittest
from pathlib import Path

import tap

HOST = Path(os.environ["PCZ_BUILD_ROOT"], "host")


def symbols(*arguments):
    listed = subprocess.run(["nm", "--defined-only", *arguments], capture_output=True, text=True, check=True)
    return set(re.findall(r" [TDRB] ([a-z]\w*)$", listed.stdout, re.M))


class Symbols(unittest.TestCase):
    def test_every_exported_function_is_tried_with_bad_arguments(self):
        exported = symbols("-D", HOST / "io" / "libpcz-io.so")
        tried = re.findall(r"\b(pcz_\w+)\(", Path(__file__).with_name("test_arguments.c").read_text())
        self.assertIn("pcz_level_load", exported)
        self.assertEqual(exported - set(tried), set())

    def test_no_other_library_has_a_name_of_its(self):
        objects = set(HOST.glob("**/libpcz*.so.*.p/*.o"))
        own = {path for path in objects if path.parent.parent.name == "io"}
        self.assertIn("pcz_world_create", symbols(*objects - own))
        self.assertEqual(symbols(*own) & symbols(*objects - own), set())


if __name__ == "__main__":
    tap.main()
