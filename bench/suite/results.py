"""Rows with their figures, and the tables of them."""

import math
from dataclasses import dataclass
from typing import Optional, Sequence

from .rows import ENGINE_NAMES, Comparison, Figure, Row
from .sitting import Sitting

UNITS = {"ms": "ms", "us": "µs", "one_thread_us": "µs", "ns_per_object": "ns"}


@dataclass(frozen=True)
class Result:
    row: Row
    peer: Optional[float]
    ours: Optional[float]
    found: Optional[float] = None  # the size of our answers over the peer's
    spread: Optional[tuple[float, float]] = None  # the least and greatest of single rounds

    @property
    def ratio(self) -> Optional[float]:
        return self.peer / self.ours if self.peer is not None and self.ours else None

    @property
    def is_fault(self) -> bool:
        return isinstance(self.row, Figure) and self.row.counts_faults and self.ours != 0


def result_of(row: Row, sitting: Sitting) -> Result:
    """Of each engine's best run, which is the steadiest; but of its worst, for faults."""
    pick = max if isinstance(row, Figure) and row.counts_faults else min
    ours = sitting.runs(row.ours)
    theirs = sitting.runs(row.peer) if row.peer else []
    found, rounds = None, ours
    if isinstance(row, Comparison):
        rounds = [peer / own for peer, own in zip(theirs, ours) if own]
        sizes = sitting.answer_size(row.peer), sitting.answer_size(row.ours)
        if row.peer.job.engine != "pcz" and sizes[0] and sizes[1] is not None:
            found = sizes[1] / sizes[0]
    spread = (min(rounds), max(rounds)) if len(set(rounds)) > 1 else None
    return Result(row, pick(theirs, default=None), pick(ours, default=None), found, spread)


def figure(value: Optional[float], unit: str = "") -> str:
    """To three significant digits, or to the unit if it has more."""
    if value is None:
        return "failed"
    places = 0 if value == int(value) else max(0, 2 - math.floor(math.log10(abs(value))))
    return f"{value:,.{places}f} {unit}".strip()


def spread_of(result: Result) -> str:
    return " to ".join(figure(end) for end in result.spread or ())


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
        figure(result.ratio), spread_of(result),
    ]


def figure_line(row: Figure, result: Result) -> list[str]:
    peer = f"{ENGINE_NAMES[row.peer.job.engine]}: {figure(result.peer)}" if row.peer else ""
    return [row.scene, row.measure, peer, figure(result.ours), spread_of(result)]


def tables(results: Sequence[Result]) -> str:
    """A count of faults gets a line only if some engine has any."""
    times = [comparison_line(r.row, r) for r in results if isinstance(r.row, Comparison)]
    checks = [r for r in results if isinstance(r.row, Figure) and r.row.counts_faults]
    clean = [r for r in checks if not r.is_fault and not r.peer]
    others = [figure_line(r.row, r) for r in results if isinstance(r.row, Figure) and r not in clean]
    faults = sum(result.is_fault for result in checks)
    return "\n".join([
        *table(["Scene", "Measure", "Peer", "Peer's time", "Ours", "Found", "Ratio", "Spread"], times),
        *table(["Scene", "Measure", "Peer", "Ours", "Spread"], others),
        f"pcz passes {len(checks) - faults} of {len(checks)} checks for missed ids and wrong homes.",
    ])
