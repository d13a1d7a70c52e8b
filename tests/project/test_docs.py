"""The documents show only code that is built, and link only to files that exist."""

import json
import os
import re
import textwrap
import unittest
from pathlib import Path

import tap

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(
    r"(?:^ *<!-- from: (?P<source>\S+) -->\n)?" r"^ *```(?P<language>\S*)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
COMPILED = {"c", "h", "cpp", "c++", "cc", "rust", "rs"}


def pages():
    folders = [ROOT / name for name in ("bench", "docs", "examples", "plugins", "samples")]
    return sorted([*ROOT.glob("*.md"), *(p for folder in folders for p in folder.rglob("*.md"))])


def is_excerpt(code, source):
    """Whole lines in a row, which may all have lost the same indentation."""
    wanted, lines = textwrap.dedent(code).splitlines(), source.splitlines()
    return bool(wanted) and any(
        textwrap.dedent("\n".join(lines[start : start + len(wanted)])).split("\n") == wanted
        for start, line in enumerate(lines)
        if line.strip() == wanted[0].strip()
    )


def faults_of(text, read_source):
    for fence in FENCE.finditer(text):
        line = text.count("\n", 0, fence.start()) + 1
        source = fence["source"]
        if not source and fence["language"].lower() in COMPILED:
            yield f"{line}: put <!-- from: path --> on the line before this code"
        elif source and not is_excerpt(fence["code"], read_source(source)):
            yield f"{line}: this is not an excerpt of {source}"


def read_file(path):
    return (ROOT / path).read_text() if (ROOT / path).is_file() else ""


class Fences(unittest.TestCase):
    def test_code_is_an_excerpt_of_the_file_that_it_names(self):
        faults = [
            f"{page.relative_to(ROOT)}:{fault}"
            for page in pages()
            for fault in faults_of(page.read_text(), read_file)
        ]
        self.assertEqual(faults, [])

    def test_each_named_c_file_is_built(self):
        database = Path(os.environ["PCZ_BUILD_ROOT"], "compile_commands.json")
        built = {
            Path(e["directory"], e["file"]).resolve() for e in json.loads(database.read_text())
        }
        # Some are built by a test, against the installed library or only if a feature is on.
        recipes = {
            path: path.read_text()
            for folder in ("bench", "engines", "examples", "tests")
            for pattern in ("meson.build", "*.py", "*.sh")
            for path in (ROOT / folder).rglob(pattern)
        }

        def has_recipe(source):
            """One beside it that names the file, or one elsewhere that names its folder too."""
            return any(
                source.stem.removeprefix("test_") in text
                and (path.parent == source.parent or source.parent.name in text)
                for path, text in recipes.items()
            )

        self.assertFalse(has_recipe(ROOT / "examples" / "-".join(["no", "such"]) / "main.c"))
        named = {fence["source"] for page in pages() for fence in FENCE.finditer(page.read_text())}
        sources = [ROOT / name for name in named if name and name.endswith((".c", ".cpp"))]
        self.assertEqual([s for s in sources if s not in built and not has_recipe(s)], [])

    def test_the_rule_catches_what_it_should(self):
        def count(text):
            return len(list(faults_of(text, lambda _: "f() {\n    a;\n    b;\n    c;\n}\n")))

        self.assertEqual(count("<!-- from: f.c -->\n```c\na;\nb;\n```\n```sh\nls\n```\n"), 0)
        self.assertEqual(count("<!-- from: f.c -->\n```c\na;\nc;\n```\n"), 1)
        self.assertEqual(count("<!-- from: f.c -->\n```c\n```\n"), 1)
        self.assertEqual(count("```sh\nls\n```\n```c\na;\n```\n"), 1)


class Names(unittest.TestCase):
    def test_every_call_and_constant_that_is_named_exists(self):
        folders = [ROOT / name for name in ("host", "libs", "cli", "plugins", "tests")]
        files = [p for f in folders for kind in ("*.h", "*.c", "meson.build") for p in f.rglob(kind)]
        known = set(re.findall(r"\w+", "".join(path.read_text() for path in files)))
        unknown = [
            f"{page.relative_to(ROOT)}: {name}"
            for page in pages()
            for name in re.findall(r"`(pcz_\w+|PCZ_\w+)`", page.read_text())
            if name not in known
        ]
        self.assertEqual(unknown, [])


class Links(unittest.TestCase):
    def test_links_lead_to_files(self):
        broken = [
            f"{page.relative_to(ROOT)}: {target}"
            for page in pages()
            for target in re.findall(r"\]\(([^):#\s]+)[)#]", FENCE.sub("", page.read_text()))
            if not (page.parent / target).exists()
        ]
        self.assertEqual(broken, [])


if __name__ == "__main__":
    tap.main()
