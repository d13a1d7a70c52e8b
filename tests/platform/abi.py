"""Usage: abi.py BUILD_FOLDER

Records the ABI of the libraries in a build as the baseline, and freezes the plugin headers.

abidiff reads debug information, which in our libraries is optional and full of private types. So
each library is stood for by a probe: a small one with the same soname, built from the public
headers, with a variable for each function that the real one exports, each struct and each constant.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "host/include"
BASELINES = HERE / "abi"
FROZEN = HERE / "frozen"

FUNCTION = re.compile(r"^PCZ_API [^(;]*?(\w+)\(", re.MULTILINE)
STRUCT = re.compile(r"^(?:typedef )?struct (pcz_\w+) \{", re.MULTILINE)
ENUMERATOR = re.compile(r"\b(PCZ_\w+) =")
INTEGER_MACRO = re.compile(r"#define (PCZ_\w+) (?:\(?\d+u?(?: << \d+\))?|UINT32_MAX)\s")
MAY_CHANGE = ("PCZ_VERSION_", "PCZ_ABI_MINOR")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def read_headers(include: Path) -> dict[str, str]:
    """The code of each, without its comments, by the name that includes it."""
    return {
        str(path.relative_to(include)): re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
        for path in sorted(include.rglob("*.h"))
    }


@dataclass
class Interface:
    name: str
    soname: str
    exports: set[str]

    def owns(self, header: str) -> bool:
        """Headers with no functions to link are those of the plugin ABI."""
        functions = set(FUNCTION.findall(header))
        return bool(functions & self.exports) if self.exports else not functions

    @property
    def baseline(self) -> Path:
        return BASELINES / f"{self.name}.abi"


PLUGIN_INTERFACE = Interface("pcz-plugin", "pcz-plugin", set())


def read_library(path: Path) -> Interface:
    symbols = output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", path)
    soname = re.search(r"soname: \[(.*)\]", output_of("readelf", "--dynamic", path))
    return Interface(path.stem, soname[1] if soname else "", set(symbols.split()))


def libraries_in(build: Path) -> list[Interface]:
    return [read_library(path) for path in sorted(build.glob("**/libpcz*.so"))]


def probe_source(interface: Interface, include: Path) -> str:
    lines = []
    for name, code in read_headers(include).items():
        if interface.owns(code):
            constants = ENUMERATOR.findall(code) + INTEGER_MACRO.findall(code)
            functions = [f for f in FUNCTION.findall(code) if f in interface.exports]
            lines += [f"#include <{name}>"]
            lines += [f"__typeof__({f}) *function_{f};" for f in functions]
            lines += [f"struct {s} struct_{s};" for s in STRUCT.findall(code)]
            lines += [
                f"enum enum_{c} {{ value_{c} = {c} }} constant_{c};"
                for c in constants
                if not c.startswith(MAY_CHANGE)
            ]
    return "\n".join(lines) + "\n"


def describe(interface: Interface, include: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe.c").write_text(probe_source(interface, include))
        gcc = ["gcc", "-g", "-shared", "-fPIC", f"-I{include}", "probe.c", "-o", "probe.so"]
        subprocess.run([*gcc, f"-Wl,-soname,{interface.soname}"], cwd=folder, check=True)
        plain = ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs"]
        stable_ids = ["--type-id-style", "hash"]
        out.write_text(output_of("abidw", *plain, *stable_ids, Path(folder, "probe.so")))


def changes_from_baseline(interface: Interface, include: Path = INCLUDE) -> str:
    """abidiff's report, which is empty if nothing but new names has come. Nothing is suppressed:
    the rule that would allow a field at a struct's end also hides swapped ones."""
    with tempfile.TemporaryDirectory() as folder:
        present = Path(folder, "present.abi")
        describe(interface, include, present)
        command = ["abidiff", "--no-default-suppression", "--no-added-syms"]
        result = subprocess.run(
            [*command, interface.baseline, present], capture_output=True, text=True, check=False
        )
    return f"{result.stdout}{result.stderr}status {result.returncode}" if result.returncode else ""


def freeze_plugin_headers() -> Path:
    version = re.findall(r"#define PCZ_VERSION_M\w+ (\d+)", (INCLUDE / "pcz/base.h").read_text())
    folder = FROZEN / ".".join(version) / "pcz"
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("common.h", "plugin.h"):
        shutil.copy(INCLUDE / "pcz" / name, folder)
    return folder


def main() -> int:
    libraries = libraries_in(Path(sys.argv[1])) if len(sys.argv) == 2 else []
    if not libraries:
        print(__doc__, file=sys.stderr)
        return 2
    for interface in [*libraries, PLUGIN_INTERFACE]:
        describe(interface, INCLUDE, interface.baseline)
        print(interface.baseline)
    print(freeze_plugin_headers())
    return 0


if __name__ == "__main__":
    sys.exit(main())
