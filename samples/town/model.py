"""Meshes and nodes, and a pen to draw meshes with. Y is up, and the unit is the metre."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, Iterable, Sequence

Vec = tuple[float, float, float]


def add(a: Vec, b: Vec, times: float = 1) -> Vec:
    return (a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times)


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def scale(a: Vec, times: float) -> Vec:
    return add((0, 0, 0), a, times)


def unit(a: Vec) -> Vec:
    return scale(a, 1 / math.sqrt(dot(a, a)))


@dataclass(frozen=True)
class Material:
    name: str
    color: str  # sRGB, as six hexadecimal digits
    texture: str = ""  # one of textures.PATTERNS
    repeat: float = 1  # the texture's width
    glow: float = 0
    roughness: float = 0.9


@dataclass(frozen=True)
class Vertex:
    position: Vec
    uv: tuple[float, float]
    shade: float  # darkens corners, where little light gets in


@dataclass(eq=False)
class Mesh:
    name: str
    triangles: dict[Material, list[Vertex]] = field(default_factory=dict)


@dataclass
class Node:
    name: str
    mesh: Mesh | None = None
    at: Vec = (0, 0, 0)
    turn: float = 0  # degrees about Y
    tilt: float = 0  # degrees upwards
    children: list[Node] = field(default_factory=list)
    light: dict[str, Any] | None = None
    camera: dict[str, Any] | None = None
    extras: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Pen:
    """Adds to a mesh, in coordinates of its own."""

    mesh: Mesh
    origin: Vec = (0, 0, 0)
    x: Vec = (1, 0, 0)
    y: Vec = (0, 1, 0)
    z: Vec = (0, 0, 1)

    def place(self, point: Vec) -> Vec:
        return add(add(add(self.origin, self.x, point[0]), self.y, point[1]), self.z, point[2])

    def local(self, point: Vec) -> Vec:
        offset = add(point, self.origin, -1)
        return (dot(offset, self.x), dot(offset, self.y), dot(offset, self.z))

    def moved(self, to: Vec, turn: float = 0, tilt: float = 0) -> Pen:
        """Turned about its Y, then tilted about its X, in degrees."""
        x, z = rotated(self.x, self.z, -turn)
        y, z = rotated(self.y, z, tilt)
        return Pen(self.mesh, self.place(to), x, y, z)

    def polygon(
        self, paint: Material, corners: Iterable[Vec], shades: Sequence[float] = ()
    ) -> None:
        """Convex, and anticlockwise from the front. A texture lies level on it."""
        points = [self.place(corner) for corner in corners]
        normal = unit(cross(add(points[1], points[0], -1), add(points[2], points[0], -1)))
        across = unit(cross((0, 1, 0), normal)) if abs(normal[1]) < 0.999 else (1, 0, 0)
        down = cross(across, normal)
        vertices = [
            Vertex(
                point, (dot(point, across) / paint.repeat, dot(point, down) / paint.repeat), shade
            )
            for point, shade in zip(points, shades or [1] * len(points))
        ]
        triangles = self.mesh.triangles.setdefault(paint, [])
        for second, third in zip(vertices[1:], vertices[2:]):
            triangles += [vertices[0], second, third]

    def prism(self, paint: Material, front: Sequence[Vec], depth: float) -> None:
        """A polygon that faces +Z, pushed back."""
        back = [add(corner, (0, 0, -depth)) for corner in front]
        self.polygon(paint, front)
        self.polygon(paint, reversed(back))
        for i in range(len(front)):
            self.polygon(paint, [front[i], front[i - 1], back[i - 1], back[i]])

    def box(self, paint: Material, low: Vec, high: Vec) -> None:
        (x0, y0, z0), (x1, y1, z1) = low, high
        self.prism(paint, [(x0, y0, z1), (x1, y0, z1), (x1, y1, z1), (x0, y1, z1)], z1 - z0)

    def block(self, paint: Material, foot: Vec, size: Vec) -> None:
        """A box, by the middle of its bottom."""
        low = add(foot, (size[0], 0, size[2]), -0.5)
        self.box(paint, low, add(low, size))

    def lathe(
        self, paint: Material, profile: Sequence[tuple[float, float]], sides: int = 8
    ) -> None:
        """Turns a line of (radius, height), drawn from the bottom up, about Y."""
        angles = [2 * math.pi * (i + 0.5) / sides for i in range(sides)]
        rings = [[(r * math.sin(a), y, r * math.cos(a)) for a in angles] for r, y in profile]
        for lower, upper in zip(rings, rings[1:]):
            for i in range(sides):
                self.polygon(paint, dict.fromkeys([lower[i - 1], lower[i], upper[i], upper[i - 1]]))

    def ball(self, paint: Material, middle: Vec, radius: float) -> None:
        profile = [(0, -1), (0.7, -0.7), (1, 0), (0.7, 0.7), (0, 1)]
        self.moved(middle).lathe(paint, [(r * radius, y * radius) for r, y in profile], 7)


def rotated(first: Vec, second: Vec, degrees: float) -> tuple[Vec, Vec]:
    """Two axes, turned from the first towards the second."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return add(scale(first, cos), second, sin), add(scale(second, cos), first, -sin)
