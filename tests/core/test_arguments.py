"""Each function that libpcz and libpcz-kit export has a row in a test_arguments.c."""

import re
import unittest
from pathlib import Path

import tap

TESTS = Path(__file__).resolve().parents[1]


def left_out(exports, source):
    code = re.sub(r"/\*.*?\*/", "", source, flags=re.DOTALL)
    return exports - set(re.findall(r"\b(?:LOUD|QUIET|NEUTRAL|IGNORED)\(\s*(pcz_\w+)\(", code))


class Sweep(unittest.TestCase):
    def test_no_function_is_left_out(self):
        for library, folder in ("libpcz", "core"), ("libpcz-kit", "kit"):
            baseline = (TESTS / f"platform/abi/{library}.abi").read_text()
            exports = set(re.findall(r"elf-symbol name='function_(\w+)'", baseline))
            self.assertGreater(len(exports), 40)
            self.assertEqual(left_out(exports, (TESTS / folder / "test_arguments.c").read_text()), set())

    def test_a_call_that_is_no_row_does_not_count(self):
        source = "LOUD(pcz_a(pcz_b(x))); pcz_c(x); /* QUIET(pcz_d(x)); */"
        self.assertEqual(left_out({"pcz_a", "pcz_b", "pcz_c", "pcz_d"}, source), {"pcz_b", "pcz_c", "pcz_d"})


if __name__ == "__main__":
    tap.main()
