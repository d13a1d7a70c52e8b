"""Rows with their figures and verdicts, and the tables of them."""

import math
from dataclasses import dataclass
from typing import Optional, Sequence

from .rows import ENGINE_NAMES, Comparison, Limit, Row
from .sitting import Sitting

UNITS = {"ms": "ms", "us": "µs", "one_thread_us": "µs", "ns_per_object": "ns"}


@dataclass(frozen=True)
class Result:
    row: Row
    peer: Optional[float]
    ours: Optional[float]
    found: Optional[float] = None  # the size of our answers over the peer's

    @property
    def ratio(self) -> Optional[float]:
        return self.peer / self.ours if self.peer is not None and self.ours else None

    @property
    def met(self) -> Optional[bool]:
        """None if there is no goal. One that could not be measured is not met."""
        if isinstance(self.row, Limit):
            most = self.row.most
            return None if most is None else self.ours is not None and self.ours <= most
        goal = self.row.goal
        return None if goal is None else self.ratio is not None and self.ratio >= goal


def result_of(row: Row, sitting: Sitting) -> Result:
    ours = sitting.figure(row.ours)
    if not row.peer:
        return Result(row, None, ours)
    theirs, mine = sitting.answer_size(row.peer), sitting.answer_size(row.ours)
    alike = isinstance(row, Comparison) and row.peer.job.engine != "pcz"
    found = mine / theirs if alike and theirs and mine is not None else None
    return Result(row, sitting.figure(row.peer), ours, found)


def figure(value: Optional[float], unit: str = "") -> str:
    """To three significant digits, or to the unit if it has more."""
    if value is None:
        return "failed"
    places = 0 if value == int(value) else max(0, 2 - math.floor(math.log10(abs(value))))
    return f"{value:,.{places}f} {unit}".strip()


def verdict(result: Result) -> str:
    return {None: "", True: "yes", False: "**no**"}[result.met]


def table(header: Sequence[str], lines: Sequence[Sequence[str]]) -> list[str]:
    if not lines:
        return []
    cells = [header, ["---"] * len(header), *lines]
    return ["| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in cells] + [""]


def comparison_line(row: Comparison, result: Result) -> list[str]:
    unit = UNITS[row.ours.key]
    return [
        row.scene, row.measure, row.peer_name, figure(result.peer, unit), figure(result.ours, unit),
        "" if result.found is None else f"{result.found:.1%}",
        figure(result.ratio), "" if row.goal is None else f"{row.goal:g}", verdict(result),
    ]


def limit_line(row: Limit, result: Result) -> list[str]:
    peer = f"{ENGINE_NAMES[row.peer.job.engine]}: {figure(result.peer)}" if row.peer else ""
    most = "" if row.most is None else f"{row.most:g}"
    return [row.scene, row.measure, peer, figure(result.ours), most, verdict(result)]


def tables(results: Sequence[Result]) -> str:
    times = [comparison_line(r.row, r) for r in results if isinstance(r.row, Comparison)]
    limits = [limit_line(r.row, r) for r in results if isinstance(r.row, Limit)]
    verdicts = [result.met for result in results if result.met is not None]
    return "\n".join([
        *table(["Scene", "Measure", "Peer", "Peer's time", "Ours", "Found", "Ratio", "Goal", "Met"],
               times),
        *table(["Scene", "Measure", "Peer", "Ours", "At most", "Met"], limits),
        f"{sum(verdicts)} of {len(verdicts)} goals are met.",
    ])
