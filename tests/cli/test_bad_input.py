"""Bad input exits with 1, says what and where, and prints no answer."""

import os
from pathlib import Path

import levels
import tap
from harness import CommandTest, plugin


def variant(name):
    return Path(os.environ["PCZ_BUILD_ROOT"], "tests", "loader", f"variant-{name}.so")


class BadInput(CommandTest):
    def setUp(self):
        super().setUp()
        self.level = self.write("two.proc", levels.proc())

    def test_a_missing_plugin(self):
        self.refused("absent.so", "plugins", "--plugin", "absent.so")

    def test_a_file_that_is_no_library(self):
        self.refused("notes.so", "plugins", "--plugin", self.write("notes.so", "some notes"))

    def test_a_library_that_is_no_plugin(self):
        self.refused("foreign.so.*plugin", "info", self.level, "--plugin", variant("foreign"))

    def test_a_plugin_of_another_abi(self):
        self.refused("abi-2.so.*ABI", "plugins", "--plugin", variant("abi-2"))

    def test_a_plugin_loaded_twice(self):
        twice = ["--plugin", plugin("zone_default")] * 2
        self.refused("zone_default.*already", "plugins", "--no-default-plugins", *twice)

    def test_no_zone_type(self):
        self.refused("no zone type", "info", self.level, "--no-default-plugins")

    def test_an_unknown_zone_type(self):
        self.refused("quadtree", "info", self.level, "--zone-type", "quadtree")

    def test_unknown_names(self):
        self.refused("no portal 'gate'", "info", self.level, "--close", "gate")
        self.refused("no portal 'gate'", "info", self.level, "--open", "gate=0.5")
        self.refused("no zone 'attic'", "cull", self.level, "--zone", "attic")
        self.refused("no object 'lamp'", "why", self.level, "lamp")

    def test_numbers_that_make_no_sense(self):
        for pattern, command, *words in [
            ["--at.*finite", "locate", "--at", "nan,0,0"],
            ["--at.*within", "locate", "--at", "1e300,0,0"],
            ["--to.*finite", "move", "--from", "0,0,9", "--to", "0,inf,0"],
            ["position", "move", "--from", "0,0,9", "--to", "0,1e300,0"],
            ["direction", "ray", "--from", "0,0,9", "--dir", "0,0,0"],
            ["--dir.*zero", "cull", "--eye", "0,0,9", "--dir", "0,0,0"],
            ["--fov", "cull", "--fov", "0"],
            ["--fov", "cull", "--fov", "180"],
            ["near", "cull", "--near", "10", "--far", "5"],
        ]:
            with self.subTest(words):
                self.refused(pattern, command, self.level, *words)

    def test_files_that_are_no_levels(self):
        (self.folder / "folder.glb").mkdir()
        for name in (
            "absent.proc",
            "folder.glb",
            self.write("a.obj", "v"),
            self.write("a.glb", ""),
        ):
            self.refused(Path(name).name, "info", name)

    def test_a_proc_cut_off_inside_a_block(self):
        text = levels.proc()
        for marker in ('"_area0"', "0 1 2", "4 0 1", "-2"):
            self.refused(
                r"cut\.proc.*\d", "info", self.write("cut.proc", text[: text.index(marker) + 3])
            )

    def test_a_duplicate_name(self):
        self.refused(
            "area0", "info", self.write("a.proc", levels.proc().replace("_area1", "_area0"))
        )

    def test_bent_concave_and_unreadable_portals(self):
        for pattern, corner in (
            ("plane", "40 32 96"),
            ("conca|convex", "0 -20 20"),
            ("nan", "0 nan 9"),
        ):
            portal = f"( 0 -32 0 ) ( 0 32 0 ) ( {corner} ) ( 0 -32 96 )"
            self.refused(
                rf"a\.proc.*({pattern})", "info", self.write("a.proc", levels.proc(portal))
            )

    def test_a_bad_camera_line_is_named_before_any_answer(self):
        for pattern, line in [
            ("nine numbers", "0 0 9 1 0 0"),
            ("'x'", "0 0 9 1 0 0 0 0 x"),
            ("'nan'", "0 0 nan 1 0 0 0 0 1"),
            ("zero", "0 0 9 0 0 0 0 0 1"),
            ("too long", " " * 5000),
        ]:
            cameras = self.write("list.txt", f"0 0 9 1 0 0 0 0 1\n{line}\n")
            self.refused(f"list.txt:2: .*{pattern}", "cull", self.level, "--cameras", cameras)

    def test_an_output_that_cannot_be_written_or_is_the_level(self):
        self.refused("absent/a.svg", "map", self.level, "-o", "absent/a.svg")
        self.refused(r"\.svg", "map", self.level, "-o", self.level, status=2)
        self.assertEqual(self.level.read_text(), levels.proc())
        self.assertEqual(list(self.folder.iterdir()), [self.level])


if __name__ == "__main__":
    tap.main()
