#!/usr/bin/env python3
"""Usage: embed.py OUT.c SHADER...  Turns each shader, such as sky.frag, into a C string."""

import sys
from pathlib import Path


def definition(shader: Path) -> str:
    name = shader.name.replace(".", "_")
    codes = ",".join(str(code) for code in shader.read_text("ascii").encode())
    return f"const char {name}_source[] = {{{codes},0}};\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("".join(definition(Path(name)) for name in sys.argv[2:]))
