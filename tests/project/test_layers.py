"""Includes point one way."""

import os
import re
import unittest
from pathlib import Path

import tap

ROOT = Path(__file__).resolve().parents[2]

# The folders of host/ whose private headers each may include, besides its own.
PRIVATE = {
    "include": set[str](),
    "base": set[str](),
    "geom": {"base"},
    "loader": {"base"},
    "scene": {"base", "geom", "loader"},
    "vis": {"base", "geom", "loader", "scene"},
    "light": {"base", "geom", "loader", "scene", "vis"},
    "query": {"base", "geom", "loader", "scene", "vis"},
    "world": {"base", "geom", "loader", "scene", "vis", "light"},
    "kit": {"base", "geom"},
    "io": {"base"},
    "check": {"base"},
    "render": {"base"},
    "cli": {"base"},
}

# The public headers of the optional libraries, and who may include them.
OPTIONAL = {
    "kit/": {"kit", "io", "render", "cli"},
    "level.h": {"io", "check", "render", "cli"},
    "mesh.h": {"io", "check", "render", "cli"},
    "level_check.h": {"check", "cli"},
    "plugin_check.h": {"check", "cli"},
    "render.h": {"render", "cli"},
}


def includes_under(folder):
    for path in sorted((ROOT / folder).rglob("*")):
        if path.suffix in (".c", ".h", ".cpp", ".hpp"):
            for name in re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]', path.read_text(), re.M):
                yield path.relative_to(ROOT), name


def host_folder_of(path, name):
    """The folder of host/ that an include names, or None for a public or a system header."""
    for candidate in (path.parent / name, Path("host", name)):
        parts = Path(os.path.normpath(candidate)).parts
        if (ROOT / candidate).is_file():
            return parts[1] if parts[0] == "host" and parts[1] != "include" else None
    return None


def is_allowed(path, name):
    own = path.parts[1] if path.parts[0] == "host" else None
    other = host_folder_of(path, name)
    if other:
        return own is not None and (other == own or other in PRIVATE[own])
    users = OPTIONAL.get(re.sub(r"^pcz/|(?<=kit/).*", "", name)) if name.startswith("pcz/") else None
    return users is None or own in users | {"include", None}


class Layers(unittest.TestCase):
    def check(self, folder):
        includes = list(includes_under(folder))
        self.assertTrue(includes)
        self.assertEqual([f"{p}: {name}" for p, name in includes if not is_allowed(p, name)], [])

    def test_the_host_includes_only_what_is_below(self):
        self.check("host")

    def test_plugins_include_nothing_private(self):
        self.check("plugins")

    def test_examples_include_nothing_private(self):
        self.check("examples")

    def test_the_rule_catches_what_it_should(self):
        self.assertTrue(is_allowed(Path("host/vis/a.c"), "loader/client.h"))
        self.assertFalse(is_allowed(Path("host/base/a.c"), "loader/client.h"))
        self.assertFalse(is_allowed(Path("host/cli/a.c"), "../loader/client.h"))
        self.assertFalse(is_allowed(Path("host/scene/a.c"), "pcz/level.h"))
        self.assertFalse(is_allowed(Path("plugins/a.c"), "../host/base/array.h"))


if __name__ == "__main__":
    tap.main()
