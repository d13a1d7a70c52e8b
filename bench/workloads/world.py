"""A workload under construction, and how it is written."""

import math
import random
from dataclasses import dataclass, field
from typing import Iterable, Iterator, NamedTuple, Sequence, TypeVar

Vector = Sequence[float]
Item = TypeVar("Item")

STEPS = 16  # frames that a mover spends on each leg of its loop
CLEAR_OF_WALLS = (0.5, 0.5, 0.5)


def snap(value: float) -> float:
    """Multiples of 1/32 are exact in binary32, and so is every position between two of them."""
    return round(value * 32) / 32


def unit(vector: Vector) -> list[float]:
    length = math.sqrt(sum(c * c for c in vector))
    return [round(c / length, 5) or 1e-5 for c in vector]


def plus(a: Vector, b: Vector) -> list[float]:
    return [x + y for x, y in zip(a, b)]


def minus(a: Vector, b: Vector) -> list[float]:
    return [x - y for x, y in zip(a, b)]


def text(*vectors: Vector) -> str:
    return " ".join("%.10g" % value for vector in vectors for value in vector)


class Zone(NamedTuple):
    kind: str
    low: Vector
    high: Vector


class Door(NamedTuple):
    beyond: int
    axis: int
    sign: int
    centre: Vector


class Object(NamedTuple):
    zone: int
    centre: Vector
    half: Vector


@dataclass
class Mover:
    subject: int
    loop: Sequence[Vector]
    phase: int = 0
    steps: int = STEPS

    def at(self, frame: int) -> list[float]:
        leg, step = divmod(frame + self.phase, self.steps)
        start, end = self.loop[leg % len(self.loop)], self.loop[(leg + 1) % len(self.loop)]
        return [a + (b - a) * step / self.steps for a, b in zip(start, end)]


@dataclass
class World:
    seed: int
    frames: int = 100
    queries_of_each_kind: int = 0
    wants_pairs: bool = False
    zones: list[Zone] = field(default_factory=list)
    portals: list[tuple[int, int, Sequence[Vector]]] = field(default_factory=list)
    objects: list[Object] = field(default_factory=list)
    movers: list[Mover] = field(default_factory=list)
    parents: dict[int, int] = field(default_factory=dict)
    carriers: dict[int, int] = field(default_factory=dict)
    cameras: list[tuple[str, int, Vector, Vector, float]] = field(default_factory=list)
    queries: list[tuple[str, int, Vector, Vector]] = field(default_factory=list)
    doors: dict[int, list[Door]] = field(default_factory=dict)
    keep_out: dict[int, tuple[Vector, Vector]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # The one stream of numbers that Python keeps the same from version to version.
        self.random = random.Random(self.seed).random

    def between(self, low: float, high: float) -> float:
        return snap(low + (high - low) * self.random())

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.random() * len(items))]

    def heading(self, pitch: float) -> list[float]:
        yaw, up = 2 * math.pi * self.random(), pitch * (2 * self.random() - 1)
        return [math.cos(yaw) * math.cos(up), math.sin(up), math.sin(yaw) * math.cos(up)]

    def point(self, zone: int, margin: Vector, top: float = math.inf) -> list[float]:
        _, low, high = self.zones[zone]
        high = (high[0], min(high[1], low[1] + top), high[2])
        solid = self.keep_out.get(zone)
        while True:
            p = [self.between(low[i] + margin[i], high[i] - margin[i]) for i in range(3)]
            if not solid or any(
                p[i] + margin[i] < solid[0][i] or p[i] - margin[i] > solid[1][i] for i in range(3)
            ):
                return p

    def eye(self, zone: int) -> list[float]:
        point = self.point(zone, CLEAR_OF_WALLS)
        point[1] = self.zones[zone].low[1] + 1.625
        return point

    def add_zone(self, kind: str, low: Vector, high: Vector) -> int:
        self.zones.append(Zone(kind, low, high))
        return len(self.zones) - 1

    def add_window(self, zones: Sequence[int], axis: int, low: Vector, high: Vector) -> None:
        """Joins two zones, the one that is lower on `axis` first, by the flat box low..high."""
        u, v = (axis + 1) % 3, (axis + 2) % 3
        corners = []
        for a, b in ((low, low), (low, high), (high, high), (high, low)):
            corner = list(low)
            corner[u], corner[v] = a[u], b[v]
            corners.append(corner)
        self.portals.append((zones[0], zones[1], corners))

    def add_door(self, zones: Sequence[int], axis: int, low: Vector, high: Vector) -> None:
        """A window that movers go through."""
        self.add_window(zones, axis, low, high)
        centre = [snap((a + b) / 2) for a, b in zip(low, high)]
        self.doors.setdefault(zones[0], []).append(Door(zones[1], axis, 1, centre))
        self.doors.setdefault(zones[1], []).append(Door(zones[0], axis, -1, centre))

    def scatter(
        self, zone: int, count: int, small: float, large: float, top: float = math.inf
    ) -> None:
        for _ in range(count):
            half = [self.between(small, large) for _ in range(3)]
            centre = self.point(zone, [h + 0.0625 for h in half], top)
            self.objects.append(Object(zone, centre, half))

    def add_camera(self, tag: str, zone: int, eye: Vector, direction: Vector, far: float) -> None:
        self.cameras.append((tag, zone, eye, unit(direction), far))

    def add_cameras_inside(self, count: int, zones: Sequence[int], far: float) -> None:
        for _ in range(count):
            zone = self.pick(zones)
            self.add_camera("inside", zone, self.eye(zone), self.heading(0.2), far)

    def add_query(self, kind: str, zone: int, near: Vector, small: float, large: float) -> None:
        # Off the objects' grid, so that no answer hangs on whether touching counts.
        point = [c + 17 / 1024 for c in near]
        if kind == "ray":
            rest = unit(self.heading(0.2))
        else:
            rest = [self.between(small, large) for _ in range(1 if kind == "sphere" else 3)]
        self.queries.append((kind, zone, point, rest))

    def query_kinds(self) -> Iterator[str]:
        for kind in ("ray", "sphere", "box"):
            yield from [kind] * self.queries_of_each_kind

    def add_queries(
        self, zones: Sequence[int], small: float, large: float, top: float = math.inf
    ) -> None:
        for kind in self.query_kinds():
            zone = self.pick(zones)
            self.add_query(kind, zone, self.point(zone, CLEAR_OF_WALLS, top), small, large)

    def start_moving(self, subject: int, loop: Sequence[Vector], steps: int = STEPS) -> list[float]:
        """Returns where it is at frame 0."""
        self.movers.append(Mover(subject, loop, int(self.random() * steps * len(loop)), steps))
        return self.movers[-1].at(0)

    def send_through_door(self, subject: int) -> None:
        zone = self.objects[subject].zone
        door = self.pick(self.doors[zone])
        near, far = list(door.centre), list(door.centre)
        near[door.axis] -= door.sign * 0.53125  # no frame lands on the portal's plane
        far[door.axis] += door.sign * 0.46875
        here, there = self.point(zone, CLEAR_OF_WALLS), self.point(door.beyond, CLEAR_OF_WALLS)
        start = self.start_moving(subject, [here, near, far, there, far, near])
        beyond = (start[door.axis] - door.centre[door.axis]) * door.sign > 0
        self.objects[subject] = Object(door.beyond if beyond else zone, start, [0.25] * 3)

    def send_round_about(self, subject: int) -> None:
        zone, centre, half = self.objects[subject]
        _, low, high = self.zones[zone]
        loop = [
            [
                min(max(centre[i] + self.between(-reach, reach), low[i] + 4), high[i] - 4)
                for i, reach in enumerate((8, 1, 8))
            ]
            for _ in range(6)
        ]
        self.objects[subject] = Object(zone, self.start_moving(subject, loop), half)

    def spread(self, count: int, candidates: Sequence[int]) -> list[int]:
        if not 0 <= count <= len(candidates):
            raise ValueError(f"--movers must be between 0 and {len(candidates)}")
        return [candidates[k * len(candidates) // count] for k in range(count)]

    def add_movers(self, count: int, first: int = 0) -> None:
        """Sets evenly spaced objects moving, from `first` on."""
        for subject in self.spread(count, range(first, len(self.objects))):
            if self.objects[subject].zone in self.doors:
                self.send_through_door(subject)
            else:
                self.send_round_about(subject)

    def lines(self, name: str) -> Iterable[str]:
        yield f"workload 1 {name} {self.frames}"
        for index, (kind, low, high) in enumerate(self.zones):
            yield f"zone {index} {kind} {text(low, high)}"
        for zone, beyond, corners in self.portals:
            yield f"portal {zone} {beyond} {text(*corners)}"
        for index, (zone, centre, half) in enumerate(self.objects):
            yield f"object {index} {zone} {text(centre, half)}"
        for m in self.movers:
            yield f"mover {m.subject} {m.steps} {m.phase} {len(m.loop)} {text(*m.loop)}"
        for child, parent in self.parents.items():
            yield f"attach {child} {parent}"
        for zone, carrier in self.carriers.items():
            yield f"carry {zone} {carrier}"
        for tag, zone, eye, direction, far in self.cameras:
            yield f"camera {tag} {zone} {text(eye, direction, (60, 1.7778, 0.1, far))}"
        for kind, zone, point, rest in self.queries:
            yield f"{kind} {zone} {text(point, rest)}"
        if self.wants_pairs:
            yield "pairs"
