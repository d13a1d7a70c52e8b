"""Usage: tidy.py BUILD_FOLDER [PATH...]

Runs clang-tidy once on each of our files that the build compiles, or on those under the paths.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def first_commands(build: Path, under: list[Path]) -> dict[Path, dict[str, str]]:
    """A file that is built several ways would otherwise be checked as many times."""
    commands: dict[Path, dict[str, str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["directory"], entry["file"]).resolve()
        if not source.is_relative_to(build) and any(map(source.is_relative_to, under)):
            commands.setdefault(source, entry)
    return commands


def is_clean(source: Path, database: str) -> bool:
    command = ["clang-tidy", "--quiet", "-p", database, str(source)]
    if source.is_relative_to(Path("tests").resolve()):
        # Following calls through a test's many branches takes minutes, and the test runs them anyway.
        options = ["-Xclang", "-analyzer-config", "-Xclang", "mode=shallow"]
        command += [f"--extra-arg={option}" for option in options]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    under = [Path(path).resolve() for path in sys.argv[2:] or ["."]]
    commands = first_commands(Path(sys.argv[1]).resolve(), under)
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(commands.values())))
        clean = sum(pool.map(lambda source: is_clean(source, database), commands))
    print(f"clang-tidy: {clean} of {len(commands)} files are clean")
    return 0 if commands and clean == len(commands) else 1


if __name__ == "__main__":
    sys.exit(main())
