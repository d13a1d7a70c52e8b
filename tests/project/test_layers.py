"""Includes point one way."""

import os
import re
import unittest
from pathlib import Path

import tap

ROOT = Path(__file__).resolve().parents[2]

# The core's folders, from the bottom up. Each may include the private headers of those before it.
CORE = ["base", "geom", "loader", "world", "index", "trace", "walk", "portal", "zone", "light",
        "node", "occlusion", "view", "query", "update"]

# The rest stand on the public API, and share only these with the core.
PRIVATE: dict[str, set[str]] = {name: set(CORE[:i]) for i, name in enumerate(CORE)} | {
    "include": set(),
    "render": {"base", "geom"},
    "kit": {"base", "geom"},
    "zoning": {"base", "geom"},
    "io": {"base", "geom"},
    "check": {"base", "geom"},
    "cli": {"base", "geom"},
}

# The public headers of the optional libraries, and who may include them.
OPTIONAL = {
    "kit/": {"kit", "io", "render", "cli"},
    "level.h": {"io", "check", "render", "cli"},
    "mesh.h": {"io", "check", "render", "cli"},
    "zoning.h": {"zoning", "io", "check", "cli"},
    "level_zoning.h": {"io", "check", "cli"},
    "level_check.h": {"check", "cli"},
    "measure.h": {"check", "cli"},
    "plugin_check.h": {"check", "cli"},
    "render.h": {"render", "cli"},
}


def includes_under(folder):
    for path in sorted((ROOT / folder).rglob("*")):
        if path.suffix in (".c", ".h", ".cpp", ".hpp"):
            for name in re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]', path.read_text(), re.M):
                yield path.relative_to(ROOT), name


def layer_of(path):
    parts = Path(os.path.normpath(path)).parts
    return parts[1] if parts[0] in ("host", "libs") else "cli" if parts[0] == "cli" else None


def private_layer_of(path, name):
    """The layer that an include names, or None for a public or a system header."""
    for candidate in (path.parent / name, Path("host", name), Path("libs", name), Path(name)):
        if (ROOT / candidate).is_file():
            return None if layer_of(candidate) == "include" else layer_of(candidate)
    return None


def is_allowed(path, name):
    own = layer_of(path)
    other = private_layer_of(path, name)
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

    def test_the_libraries_and_the_command_stand_on_the_public_api(self):
        self.check("libs")
        self.check("cli")

    def test_plugins_include_nothing_private(self):
        self.check("plugins")

    def test_engines_include_nothing_private(self):
        self.check("engines")

    def test_examples_include_nothing_private(self):
        self.check("examples")

    def test_the_rule_catches_what_it_should(self):
        self.assertTrue(is_allowed(Path("host/view/a.c"), "loader/client.h"))
        self.assertFalse(is_allowed(Path("host/base/a.c"), "loader/client.h"))
        self.assertFalse(is_allowed(Path("cli/a.c"), "../host/loader/client.h"))
        self.assertFalse(is_allowed(Path("host/world/a.c"), "pcz/level.h"))
        self.assertFalse(is_allowed(Path("plugins/a.c"), "../host/base/array.h"))


if __name__ == "__main__":
    tap.main()
