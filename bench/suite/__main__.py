"""Measure pcz beside Ogre, Bullet and Embree. docs/performance.md has the method."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path

from . import plan
from .chart import chart
from .results import result_of, tables
from .rows import Row
from .sitting import BENCH, Sitting, say

PARTS = [*plan.GENERATED, "levels"]
PAGE = BENCH.parent / "docs/performance.md"
REGION = re.compile(r"(<!-- results -->\n).*(<!-- end of results -->)", re.DOTALL)


def parse_arguments() -> argparse.Namespace:
    data = Path(os.environ.get("PCZ_TEST_DATA", BENCH.parent.parent / "shared"))
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--quick", action="store_true", help="small scenes and one round")
    parser.add_argument("--rounds", type=int, help="runs of each engine; 3 by default")
    parser.add_argument("--levels", type=Path, default=data / "levels/proc", metavar="FOLDER",
                        help="where the .proc levels are")
    parser.add_argument("--write-docs", action="store_true",
                        help="put a full run's results in docs/performance.md")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if unknown := [part for part in args.parts if part not in PARTS]:
        parser.error(f"there is no part '{unknown[0]}'; choose from {', '.join(PARTS)}")
    if args.write_docs and (args.quick or args.parts):
        parser.error("--write-docs needs every part, at full size")
    if args.rounds is None:
        args.rounds = 1 if args.quick else 3
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    return args


def chosen_rows(args: argparse.Namespace) -> list[Row]:
    parts = args.parts or PARTS
    rows = [row for name, part in plan.GENERATED.items() if name in parts
            for row in part(args.quick)]
    if "levels" in parts:
        real = list(plan.levels(args.levels))
        if not real:
            say(f"skipping the real levels: there is no .proc file in {args.levels}")
        rows += real
    return rows


def circumstances(args: argparse.Namespace, seconds: float) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    setup_log = (args.build / "meson-logs/meson-log.txt").read_text()
    compiler = re.search(r"C compiler for the host machine: .*?\((\S+ [\d.]+)", setup_log)
    rounds = "one round" if args.rounds == 1 else f"the best of {args.rounds} rounds"
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"{compiler[1] if compiler else 'an unknown compiler'}; "
        f"{rounds}, which took {seconds / 60:.1f} minutes."
        + (" These are the small scenes of --quick." if args.quick else "")
    )


def write_docs(report: str, picture: str) -> None:
    PAGE.with_suffix(".svg").write_text(picture, encoding="utf-8")
    region = f"![The ratios of the table below](performance.svg)\n\n{report}"
    page = REGION.sub(lambda marks: marks[1] + region + marks[2], PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(page, encoding="utf-8")


def main() -> int:
    args = parse_arguments()
    rows = chosen_rows(args)
    sitting = Sitting(args.build.resolve())
    start = time.monotonic()
    try:
        sitting.measure([reading for row in rows for reading in row.readings], args.rounds)
    except (OSError, subprocess.CalledProcessError) as error:
        say(f"bench/run: {error}")
        return 1
    results = [result_of(row, sitting) for row in rows]
    report = f"{circumstances(args, time.monotonic() - start)}\n\n{tables(results)}\n"
    picture = chart(results)
    raw = "".join(json.dumps(line) + "\n" for line in sitting.log)
    for suffix, contents in (("md", report), ("svg", picture), ("jsonl", raw)):
        (args.build / f"results.{suffix}").write_text(contents, encoding="utf-8")
    print(report, end="")
    say(f"The table, the chart and every sample are in {args.build}/results.md, .svg and .jsonl")
    if any(job.engine in ("pcz", "city") for job in sitting.failures) or any(
            result.is_fault for result in results):
        return 1
    if args.write_docs:
        write_docs(report, picture)
    return 0


if __name__ == "__main__":
    sys.exit(main())
