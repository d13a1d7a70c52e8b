"""Usage: tally.py FOLDER [FAILED_STEP...]

Counts the test cases in the logs of the builds under FOLDER. A case counts once, and has passed
only if it failed in no build. One that every build skipped has failed, unless that is expected.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any, Iterator

SKIPPED, WRONGLY_SKIPPED, PASSED, FAILED = range(4)  # of two outcomes, the greater counts
TAP_RESULT = re.compile(r"^(ok|not ok) \d+(.*)$", re.MULTILINE)
HAS_PUBLIC_DATA = (Path(__file__).resolve().parents[2] / "shared" / "levels").is_dir()


def skip_is_expected(output: str) -> bool:
    """cmocka's skips give no reason, so it is looked for in all that the program printed."""
    return "needs rustc" in output or ("public data" in output and not HAS_PUBLIC_DATA)


def cases_of(program: dict[str, Any]) -> Iterator[tuple[str, int]]:
    """Each TAP case of a test program; and the program, if it has none or failed by itself."""
    output = program.get("stdout") or ""
    skipped = SKIPPED if skip_is_expected(output) else WRONGLY_SKIPPED
    outcomes = [
        skipped if "# skip" in rest.lower() else PASSED if verdict == "ok" else FAILED
        for verdict, rest in TAP_RESULT.findall(output)
    ]
    for number, outcome in enumerate(outcomes, 1):
        yield f"{program['name']}, case {number}", outcome
    whole = {"OK": PASSED, "EXPECTEDFAIL": PASSED, "SKIP": skipped}.get(program["result"], FAILED)
    if not outcomes or (whole == FAILED and FAILED not in outcomes):
        yield program["name"], whole


def read_outcomes(folder: Path) -> dict[str, int]:
    outcomes: dict[str, int] = {}
    for log in folder.glob("*/meson-logs/testlog.json"):
        for line in log.read_text().splitlines():
            for name, outcome in cases_of(json.loads(line)):
                outcomes[name] = max(outcomes.get(name, SKIPPED), outcome)
    return outcomes


def main() -> int:
    failed_steps = sys.argv[2:]
    outcomes = read_outcomes(Path(sys.argv[1]))
    counts = Counter(outcomes.values())
    for name in (name for name, outcome in outcomes.items() if outcome == WRONGLY_SKIPPED):
        print("Skipped, and should have run:", name)
    if failed_steps:
        print("Steps that failed:", ", ".join(failed_steps))
    failed = max(counts[FAILED] + counts[WRONGLY_SKIPPED], len(failed_steps))
    if counts[SKIPPED]:
        print(f"Cases skipped: {counts[SKIPPED]}")
    print(f"{counts[PASSED]} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
