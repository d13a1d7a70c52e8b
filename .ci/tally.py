"""Usage: tally.py FOLDER [FAILED_STEP...]

Counts the test cases in the logs of the builds under FOLDER. A case counts once, and has passed
only if it failed in no build.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any, Iterator

PASSED, SKIPPED, FAILED = "passed", "skipped", "failed"
STRENGTH = {SKIPPED: 0, PASSED: 1, FAILED: 2}
TAP_RESULT = re.compile(r"^(ok|not ok) \d+(.*)$", re.MULTILINE)
OUTCOME_OF_PROGRAM = {"OK": PASSED, "EXPECTEDFAIL": PASSED, "SKIP": SKIPPED}


def cases_of(program: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each TAP case of a test program; and the program, if it has none or failed by itself."""
    outcomes = [
        SKIPPED if "# skip" in rest.lower() else PASSED if verdict == "ok" else FAILED
        for verdict, rest in TAP_RESULT.findall(program.get("stdout") or "")
    ]
    for number, outcome in enumerate(outcomes, 1):
        yield f"{program['name']}, case {number}", outcome
    whole = OUTCOME_OF_PROGRAM.get(program["result"], FAILED)
    if not outcomes or (whole == FAILED and FAILED not in outcomes):
        yield program["name"], whole


def read_outcomes(folder: Path) -> dict[str, str]:
    outcomes: dict[str, str] = {}
    for log in folder.glob("*/meson-logs/testlog.json"):
        for line in log.read_text().splitlines():
            for name, outcome in cases_of(json.loads(line)):
                known = outcomes.get(name, SKIPPED)
                outcomes[name] = max(known, outcome, key=STRENGTH.__getitem__)
    return outcomes


def main() -> int:
    failed_steps = sys.argv[2:]
    counts = Counter(read_outcomes(Path(sys.argv[1])).values())
    if failed_steps:
        print("Steps that failed:", ", ".join(failed_steps))
    failed = max(counts[FAILED], len(failed_steps))
    if counts[SKIPPED]:
        print(f"Cases skipped: {counts[SKIPPED]}")
    print(f"{counts[PASSED]} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
