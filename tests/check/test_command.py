"""`pcz plugin-check` as its user sees it."""

import json
import os
import subprocess
import unittest
from pathlib import Path

import tap

BUILD = Path(os.environ["PCZ_BUILD_ROOT"])
OCTREE = BUILD / "plugins/zone_octree.so"


def check(plugin, *words):
    command = [BUILD / "cli/pcz", "plugin-check", plugin, *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def flawed(rule):
    return BUILD / f"tests/check/flawed-{rule}.so"


class PluginCheck(unittest.TestCase):
    def test_json_has_only_verdicts_even_if_the_plugin_prints(self):
        result = check(flawed("silent"), "--json")
        verdicts = [json.loads(line) for line in result.stdout.splitlines()]
        self.assertEqual([v["rule"] for v in verdicts if not v["passed"]], ["silent"])
        self.assertEqual(result.returncode, 1)
        self.assertIn("breaks 1 rule", result.stderr)

    def test_a_failure_says_how_to_mend_it(self):
        result = check(flawed("no-leaks"), "--rule", "no-leaks")
        self.assertRegex(result.stdout, r"^FAIL +no-leaks .*still held.*\. Release the old block")

    def test_options_reach_the_zone_type(self):
        accepted = check(OCTREE, "--option", "quadtree=y", "--option", "huge_size=50")
        self.assertEqual(accepted.returncode, 0)
        refused = check(OCTREE, "--rule", "creates", "--option", "quadtree=w")
        self.assertIn("`create` failed", refused.stdout)

    def test_wrong_usage(self):
        for words in (["--option", "bare"], ["--timeout", "0"], ["--seed", "-1"]):
            self.assertEqual(check(OCTREE, *words).returncode, 2, words)


if __name__ == "__main__":
    tap.main()
