"""Writes pcz.1 from the command's own help, so that the two cannot differ.

Usage: write_man_page.py PCZ OUTPUT
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ENDING = """.SH ENVIRONMENT
.TP
.B PCZ_PLUGIN_PATH
Folders of plugins, which are searched before the installed one.
.SH "EXIT STATUS"
0 if done; 1 for bad input, or if a check found errors; 2 for wrong usage.
"""


def escaped(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def command_section(help_text: str) -> Iterator[str]:
    usage, description, options = help_text.split("\n\n")
    yield '.SS "' + escaped(usage.removeprefix("Usage: ")) + '"'
    yield from map(escaped, description.splitlines())
    for row in options.splitlines()[1:]:
        name, meaning = re.split(r"  +", row.strip(), maxsplit=1)
        yield f'.TP\n.B "{escaped(name)}"\n{escaped(meaning)}'


def page(program: str) -> Iterator[str]:
    def ask(*words: str) -> str:
        return subprocess.check_output([program, *words], text=True).strip()

    overview = ask("--help")
    yield f'.TH PCZ 1 "" "{ask("--version")}"'
    yield ".SH NAME\npcz \\- open, check, cull and draw levels made of zones and portals"
    yield ".SH SYNOPSIS\n.B pcz\n.I COMMAND\n.RI [ OPTION ]...\n.SH COMMANDS"
    for name in re.findall(r"^  ([a-z-]+) ", overview, re.MULTILINE):
        yield from command_section(ask(name, "--help"))
    yield ENDING


if __name__ == "__main__":
    Path(sys.argv[2]).write_text("\n".join(page(sys.argv[1])), encoding="utf-8")
