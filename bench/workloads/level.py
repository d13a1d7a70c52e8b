"""An id Tech 4 level as a workload: its areas, its portals, and a box for each surface."""

import re
from pathlib import Path
from typing import Iterator, NamedTuple, Optional

from .world import Object, Vector, World

UNITS_A_METRE = 32
CAMERAS = 256
TOKEN = re.compile(r'/\*.*?\*/|//[^\n]*|("[^"]*"|[^\s(){}]+|})', re.DOTALL)


class Branch(NamedTuple):
    normal: Vector
    offset: float
    front: int
    back: int


class Level:
    """Reads the blocks of a .proc file, turned to Y up and scaled to about metres."""

    def __init__(self, path: Path) -> None:
        source = path.read_text(encoding="latin-1")
        self.words: Iterator[str] = filter(None, TOKEN.findall(source))
        self.surfaces: list[tuple[int, Vector, Vector]] = []
        self.portals: list[tuple[int, int, list[Vector]]] = []
        self.tree: list[Branch] = []
        self.area_count = 1
        blocks = {"model": self.model, "interAreaPortals": self.openings, "nodes": self.branches}
        try:
            if next(self.words).lower() != "mapprocfile003":
                raise ValueError("it does not begin with mapProcFile003")
            for word in self.words:
                if word in blocks:
                    blocks[word]()
                while next(self.words) != "}":
                    pass
        except StopIteration:
            raise ValueError(f"{path}: the file ends inside a block") from None
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def integer(self) -> int:
        return int(next(self.words))

    def skip(self, count: int) -> None:
        for _ in range(count):
            next(self.words)

    def vector(self, scale: float = UNITS_A_METRE) -> Vector:
        x, y, z = [float(next(self.words)) / scale for _ in range(3)]
        return (x, z, -y)

    def model(self) -> None:
        area = re.fullmatch(r'"_area(\d+)"', next(self.words))
        for _ in range(self.integer()):
            self.skip(1)
            vertex_count, index_count = self.integer(), self.integer()
            points = []
            for _ in range(vertex_count):
                points.append(self.vector())
                self.skip(5)
            self.skip(index_count + 1)
            if area and points:
                self.surfaces.append((int(area[1]), *box_round(points)))

    def openings(self) -> None:
        self.area_count = self.integer()
        for _ in range(self.integer()):
            if self.integer() != 4:
                raise ValueError("a workload's portals must have four corners")
            behind, in_front = self.integer(), self.integer()
            self.portals.append((in_front, behind, [self.vector() for _ in range(4)]))

    def branches(self) -> None:
        for _ in range(self.integer()):
            normal, offset = self.vector(1), float(next(self.words)) / UNITS_A_METRE
            self.tree.append(Branch(normal, offset, self.integer(), self.integer()))

    def area_at(self, point: Vector) -> Optional[int]:
        """None in solid space."""
        child = 0
        for _ in self.tree:
            normal, offset, front, back = self.tree[child]
            child = front if sum(n * p for n, p in zip(normal, point)) + offset > 0 else back
            if child <= 0:
                return -1 - child if child else None
        return 0


def box_round(points: list[Vector]) -> tuple[Vector, Vector]:
    axes = list(zip(*points))
    return [min(axis) for axis in axes], [max(axis) for axis in axes]


def level(w: World, path: Path) -> None:
    source = Level(path)
    w.portals.extend(source.portals)
    corners: dict[int, list[Vector]] = {}
    for area, low, high in source.surfaces:
        corners.setdefault(area, []).extend((low, high))
        centre = [(a + b) / 2 for a, b in zip(low, high)]
        half = [max((b - a) / 2, 1 / 1024) for a, b in zip(low, high)]
        w.objects.append(Object(area, centre, half))
    for area in range(source.area_count):
        w.add_zone("default", *box_round(corners.get(area, [(0, 0, 0)])))
    furnished = sorted(corners)
    for _ in range(100 * CAMERAS if furnished else 0):
        area = w.pick(furnished)
        eye = [c + 17 / 1024 for c in w.point(area, (0, 0, 0))]
        if source.area_at(eye) == area and len(w.cameras) < CAMERAS:
            w.add_camera("inside", area, eye, w.heading(0.2), 1000)
