"""The libraries export just their API, and what was built against an earlier one still works."""

import json
import os
import platform
import re
import shutil
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

import abi
import tap
from shell import ROOT, require, run

BUILD = Path(os.environ["PCZ_BUILD_ROOT"])
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]


class Headers(unittest.TestCase):
    def compile_each_alone(self, compiler, language, *standards):
        require(compiler)
        for standard in standards:
            run(compiler, f"-std={standard}", *STRICT, "-fsyntax-only", f"-I{abi.INCLUDE}",
                "-x", language, *abi.INCLUDE.rglob("*.h"))

    def test_they_are_c(self):
        self.compile_each_alone("cc", "c", "c99", "c17")

    def test_they_are_cpp(self):
        self.compile_each_alone("c++", "c++", "c++11", "c++20")

    def test_their_functions_have_c_linkage(self):
        for name, code in abi.read_headers(abi.INCLUDE).items():
            inside = code.partition("\nPCZ_BEGIN_DECLS")[2].partition("\nPCZ_END_DECLS")[0]
            self.assertEqual(abi.FUNCTION.findall(inside), abi.FUNCTION.findall(code), name)


class Libraries(unittest.TestCase):
    def setUp(self):
        self.libraries = abi.libraries_in(BUILD)
        if not self.libraries:
            self.skipTest("needs shared libraries")

    def test_each_has_a_versioned_soname(self):
        for library in self.libraries:
            self.assertRegex(library.soname, rf"^{library.name}\.so\.\d+$")

    def test_each_exports_all_of_its_headers_and_nothing_else(self):
        headers = abi.read_headers(abi.INCLUDE).values()
        for library in self.libraries:
            declared = {f for h in headers if library.owns(h) for f in abi.FUNCTION.findall(h)}
            self.assertEqual(library.exports, declared, library.name)

    def test_each_function_of_the_tools_is_tried_with_bad_arguments(self):
        for library in self.libraries:
            tool = library.name.removeprefix("libpcz-")
            if tool in ("check", "render"):
                sweep = (ROOT / "tests" / tool / f"test_{tool}_arguments.c").read_text()
                calling = re.findall(r"WORLD_TEST\(try_(\w+)\) \{(?:(?!\n\})[\s\S])*?\b\1\(", sweep)
                listed = re.findall(r"world_test\(try_(\w+)\)", sweep.partition("main(")[2])
                self.assertEqual(library.exports - (set(calling) & set(listed)), set())


class Archives(unittest.TestCase):
    def test_no_two_of_our_files_define_one_name(self):
        """Or a static build would not link, or would call the wrong one."""
        require("nm")
        source_of = {
            entry["output"]: entry["file"]
            for entry in json.loads((BUILD / "compile_commands.json").read_text())
            if entry["output"].startswith(("host/", "libs/", "cli/", "plugins/")) and (BUILD / entry["output"]).exists()
        }
        sources = defaultdict(set)
        for line in run("nm", "-gAP", "--defined-only", *source_of, cwd=BUILD).splitlines():
            made, _, symbol = line.partition(": ")
            sources[symbol.split()[0]].add(source_of[made])
        self.assertIn("pcz_world_create", sources)
        clashes = [n for n in sources if len(sources[n]) > 1 and not n.startswith("_")]
        self.assertEqual(set(clashes) - {"pcz_plugin_entry"}, set())


class Baselines(unittest.TestCase):
    def setUp(self):
        require("abidiff", "abidw", "gcc")
        if platform.machine() != "x86_64":
            self.skipTest("the baselines are for x86-64")

    def test_nothing_has_changed(self):
        for interface in [*abi.libraries_in(BUILD), abi.PLUGIN_INTERFACE]:
            report = abi.changes_from_baseline(interface)
            self.assertFalse(report, f"{interface.name} has changed; see docs/abi.md")

    def test_each_kind_of_break_is_noticed(self):
        breaks = [
            ("removed_count, moved_count", "moved_count, removed_count"),
            ("void (*destroy)(pcz_index *index);", "void (*destroy)(pcz_index *index, int);"),
            ("    void *user; ", "    void *inserted, *user; "),
            ("    const char *summary;", "    const char *summary, *appended;"),
            ("PCZ_TYPE_EXACT = 1 << 0", "PCZ_TYPE_EXACT = 1 << 1"),
            ("PCZ_SINK_MIN_CAPACITY 64u", "PCZ_SINK_MIN_CAPACITY 32u"),
        ]
        original = (abi.INCLUDE / "pcz/plugin.h").read_text()
        with tempfile.TemporaryDirectory() as folder:
            include = Path(shutil.copytree(abi.INCLUDE, Path(folder, "include")))
            for old, new in breaks:
                (include / "pcz/plugin.h").write_text(original.replace(old, new))
                report = abi.changes_from_baseline(abi.PLUGIN_INTERFACE, include)
                self.assertIn("changed", report, new)

    def test_a_lost_function_is_noticed(self):
        for library in abi.libraries_in(BUILD):
            lost = min(library.exports)
            library.exports.remove(lost)
            self.assertIn(lost, abi.changes_from_baseline(library))


class FrozenHeaders(unittest.TestCase):
    def test_a_plugin_built_with_each_still_works(self):
        versions = sorted(abi.FROZEN.iterdir())
        self.assertTrue(versions)
        for headers in versions:
            with tempfile.TemporaryDirectory() as folder:
                plugin = Path(folder, "zone_grid.so")
                run("cc", "-O1", "-shared", "-fPIC", "-ffp-contract=off", f"-I{headers}",
                    ROOT / "examples/zone_grid/zone_grid.c", "-lm", "-o", plugin)
                run(BUILD / "tests/check/check_sound_plugin", plugin)
                program = BUILD / "tests/platform/consumer-program"
                self.assertEqual(run(program, "grid", PCZ_PLUGIN_PATH=folder), "crate 1\n")


if __name__ == "__main__":
    tap.main()
