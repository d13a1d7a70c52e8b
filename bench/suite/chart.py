"""An SVG chart of the ratios to other engines, on a logarithmic scale."""

import math
from typing import Sequence
from xml.sax.saxutils import escape

from .results import Result, figure
from .rows import Comparison

WIDTH, LEFT, RIGHT, TOP, LINE = 900, 380, 840, 64, 18
WON, LOST = "#2a7f62", "#c8452d"
KEY = "The peer's time over ours. Green is faster than the peer, and red slower."


def label(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def chart(results: Sequence[Result]) -> str:
    bars = [
        (result.row, result.ratio)
        for result in results
        if isinstance(result.row, Comparison) and result.row.peer.job.engine != "pcz"
        and result.ratio
    ]
    values = [1.0, 10.0, *(ratio for _, ratio in bars)]
    lowest, highest = math.floor(math.log10(min(values))), math.ceil(math.log10(max(values)))
    height = TOP + LINE * len(bars) + 12

    def x_of(ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(ratio) - lowest) / (highest - lowest)

    parts = [box(0, 0, WIDTH, height, "white"), label(WIDTH / 2, 22, KEY, "middle")]
    for power in range(lowest, highest + 1):
        x = x_of(10.0**power)
        parts.append(box(x - 0.5, TOP - 8, 1, height - TOP, "#444" if power == 0 else "#ddd"))
        parts.append(label(x, TOP - 14, f"{10.0**power:g}×", "middle"))
    for index, (row, ratio) in enumerate(bars):
        y = TOP + LINE * index
        start, end = sorted((x_of(1), x_of(ratio)))
        title = f"{row.scene}: {row.measure} ({row.peer_name})"
        parts.append(label(LEFT - 12, y + 11, title, "end"))
        parts.append(box(start, y + 1, end - start, LINE - 6, WON if ratio >= 1 else LOST))
        parts.append(label(end + 6, y + 11, figure(ratio)))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">\n'
        + "\n".join(parts) + "\n</svg>\n"
    )
