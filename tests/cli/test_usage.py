"""What every command shares: help, options, exit statuses, plugins and safe output."""

import re
import shutil

import levels
import tap
from harness import ROOT, CommandTest, plugin


class Help(CommandTest):
    def commands(self):
        names = re.findall(r"^  ([a-z-]+) ", self.pcz("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"info", "check", "cull", "map", "plugins"}, set(names))
        return names

    def test_every_command_has_help(self):
        for name in self.commands():
            text = self.pcz(name, "--help").stdout
            self.assertTrue(text.startswith(f"Usage: pcz {name}"), text)
            self.assertEqual(self.pcz("help", name).stdout, text)

    def test_the_manual_names_every_command_and_option(self):
        manual = (ROOT / "docs" / "command.md").read_text()
        for name in self.commands():
            options = re.findall(r"^  (-[a-z-]+)", self.pcz(name, "--help").stdout, re.MULTILINE)
            missing = [w for w in [name, *options] if not re.search(rf"[` \[]{w}[` \]]", manual)]
            self.assertEqual(missing, [], name)

    def test_the_version_is_the_projects(self):
        version = re.findall(r"version: '(.+?)'", (ROOT / "meson.build").read_text())[0]
        self.assertEqual(self.pcz("--version").stdout, f"pcz {version}\n")


class Usage(CommandTest):
    def test_wrong_usage_exits_with_two_and_names_the_word(self):
        level = self.write("a.proc", levels.proc())
        for pattern, *words in [
            ["Usage"],
            ["'fly'", "fly"],
            ["LEVEL", "info"],
            ["OBJECT", "why", level],
            ["'more'", "info", level, "more"],
            ["'--fast'", "info", level, "--fast"],
            ["no value", "info", level, "--json=1"],
            ["--at", "locate", level],
            ["needs a value", "locate", level, "--at"],
            ["'1,2'", "locate", level, "--at", "1,2"],
            ["'1,2,3,4'", "locate", level, "--at", "1,2,3,4"],
            ["'1,2,3m'", "locate", level, "--at", "1,2,3m"],
            ["twice", "locate", level, "--at", "1,2,3", "--at", "1,2,3"],
            ["--dir", "cull", level, "--eye", "0,0,9"],
            ["--cameras", "cull", level, "--cameras", "-", "--dir", "1,0,0"],
            ["0 to 1", "info", level, "--open", "portal0=2"],
            ["whole number", "map", level, "-o", "a.svg", "--storey", "0.5"],
        ]:
            with self.subTest(words):
                self.refused(pattern, *words, status=2)

    def test_a_vector_may_begin_with_a_minus_sign_and_come_first(self):
        self.write("-a.proc", levels.proc())
        for words in (["--at", "-5,0,9"], ["--at=-5, 0, 9e0"]):
            self.assertEqual(self.pcz("locate", *words, "--", "-a.proc").stdout, "area0\n")

    def test_names_stay_text(self):
        name = 'a"\\\x1b[2J\n\x9b\u202e<é>'
        level = self.write("a.gltf", levels.hall().add(name, levels.cube((0, 0, 2)), "A").text())
        self.assertIn(name, self.answer("cull", level, *levels.CAMERA)["objects"])
        text = self.pcz("cull", level, *levels.CAMERA, "--list").stdout
        self.assertIn('  a"\\\\x1b[2J\\x0a\\u009b\\u202e<é>\n', text)

    def test_broken_utf8_is_escaped(self):
        self.refused(r"\\xff\\xc0\\x80\.proc", "info", "\udcff\udcc0\udc80.proc")


class Plugins(CommandTest):
    def ids(self, *words, **environment):
        return [each["id"] for each in self.lines("plugins", *words, **environment)]

    def test_the_default_plugin_is_first(self):
        first, *rest = self.lines("plugins")
        self.assertEqual((first["id"], first["types"]), ("zone_default", ["default"]))
        self.assertTrue(plugin("zone_default").samefile(first["path"]))
        self.assertGreaterEqual(first["version"], 1)
        self.assertIn("zone_octree", [each["id"] for each in rest])
        self.assertEqual(len(self.pcz("plugins").stdout.splitlines()), 1 + len(rest))

    def test_they_are_found_with_no_path_but_never_in_the_working_directory(self):
        shutil.copy(plugin("zone_octree"), self.folder)
        found = self.lines("plugins", PCZ_PLUGIN_PATH="")
        self.assertIn("zone_octree", [each["id"] for each in found])
        self.assertFalse([each for each in found if self.folder.name in each["path"]])

    def test_a_named_plugin_replaces_the_one_of_its_id(self):
        copy = shutil.copy(plugin("zone_octree"), self.folder)
        found = self.lines("plugins", "--plugin", copy)
        self.assertEqual([each["path"] for each in found if each["id"] == "zone_octree"], [copy])

    def test_only_those_named_are_loaded_and_in_that_order(self):
        default, octree = ["--plugin", plugin("zone_default")], ["--plugin", plugin("zone_octree")]
        self.assertEqual(self.ids("--no-default-plugins"), [])
        both = self.ids("--no-default-plugins", *default, *octree)
        self.assertEqual(both, ["zone_default", "zone_octree"])
        self.refused("zone_default", "plugins", "--no-default-plugins", *octree, *default)


if __name__ == "__main__":
    tap.main()
