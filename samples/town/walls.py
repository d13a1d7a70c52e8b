"""The faces of boxes, with openings cut in them."""

from dataclasses import dataclass
from typing import Iterator

from model import Material, Mesh, Pen, Vec, cross, dot, scale

FRONT, BACK, RIGHT, LEFT = (0, 0, 1), (0, 0, -1), (1, 0, 0), (-1, 0, 0)
UP, DOWN = (0, 1, 0), (0, -1, 0)
SIDES: dict[str, Vec] = {"front": FRONT, "back": BACK, "left": LEFT, "right": RIGHT}

SHADED_BORDER = 0.6


@dataclass(frozen=True)
class Box:
    low: Vec
    high: Vec


@dataclass(frozen=True)
class Rect:
    left: float
    bottom: float
    right: float
    top: float

    def corners(self, depth: float = 0) -> list[Vec]:
        flat = [(self.left, self.bottom), (self.right, self.bottom)]
        flat += [(self.right, self.top), (self.left, self.top)]
        return [(x, y, depth) for x, y in flat]

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


def pen_on(mesh: Mesh, box: Box, side: Vec, inside: bool) -> Pen:
    """Its XY plane is that side of the box, and its Z points in or out."""
    z = scale(side, -1 if inside else 1)
    y = BACK if side[1] else UP
    distance = max(dot(box.low, side), dot(box.high, side))
    return Pen(mesh, scale(side, distance), cross(y, z), y, z)


def outline(pen: Pen, box: Box) -> Rect:
    (x0, y0, _), (x1, y1, _) = pen.local(box.low), pen.local(box.high)
    return Rect(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def lies_in(pen: Pen, face: Rect, opening: Box) -> bool:
    ends = pen.local(opening.low), pen.local(opening.high)
    return all(abs(z) < 1e-6 and face.holds(x, y) for x, y, z in ends)


def spans(low: float, high: float, cuts: list[float]) -> Iterator[tuple[float, float]]:
    stops = sorted(
        {round(x, 4) for x in [low, low + SHADED_BORDER, high - SHADED_BORDER, high, *cuts]}
    )
    return zip(stops, stops[1:])


def panel(
    pen: Pen, paint: Material, face: Rect, holes: list[Rect], depth: float, dark: float
) -> None:
    """A wall's surface, `depth` in front of the pen's plane and `dark` at its edges, with the
    sides of its holes. It is one grid, so that no crack opens between its pieces."""

    def shade(x: float, y: float) -> float:
        margins = min(x - face.left, face.right - x), min(y - face.bottom, face.top - y)
        across, up = (dark + (1 - dark) * min(1, margin / SHADED_BORDER) for margin in margins)
        return across * up

    for left, right in spans(face.left, face.right, [x for h in holes for x in (h.left, h.right)]):
        for low, high in spans(
            face.bottom, face.top, [y for h in holes for y in (h.bottom, h.top)]
        ):
            if not any(hole.holds((left + right) / 2, (low + high) / 2) for hole in holes):
                corners = Rect(left, low, right, high).corners(depth)
                pen.polygon(paint, corners, [shade(x, y) for x, y, _ in corners])
    for hole in holes:
        near, far = hole.corners(depth), hole.corners()
        for i in range(4):
            pen.polygon(paint, [near[i - 1], near[i], far[i], far[i - 1]])
