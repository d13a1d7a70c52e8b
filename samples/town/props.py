"""Furniture and street furniture. Each stands on its origin and faces +Z."""

import functools
import itertools
import math
import random
from typing import Callable

from model import Material, Mesh, Pen
from palette import BOARDS, BRIGHTS, GOLD, IRON, LAMPLIGHT, LEAVES, MOSS, NAVY, OAK, PINK, RED
from palette import STONE, TEAL, WALNUT, WATER, WHITE


def prop(draw: Callable[[Pen], None]) -> Mesh:
    mesh = Mesh(draw.__name__.replace("_", " "))
    draw(Pen(mesh))
    return mesh


def legs(pen: Pen, paint: Material, width: float, height: float, depth: float) -> None:
    for x, z in itertools.product((-width / 2, width / 2), (-depth / 2, depth / 2)):
        pen.block(paint, (x, 0, z), (0.05, height, 0.05))


def stripes(pen: Pen, paint: Material, width: float, depth: float) -> None:
    """An awning that slopes down towards +Z from the origin."""
    count = round(width / 0.6) * 2 + 1
    slope = pen.moved((0, 0, 0), tilt=22)
    hem = pen.moved(pen.local(slope.place((0, 0, depth))))
    for i in range(count):
        left, right = width * (i / count - 0.5), width * ((i + 1) / count - 0.5)
        stripe = WHITE if i % 2 else paint
        slope.box(stripe, (left, -0.02, 0), (right, 0, depth))
        hem.box(stripe, (left, -0.18, 0), (right, 0, 0.02))


@prop
def table(pen: Pen) -> None:
    pen.lathe(IRON, [(0.25, 0), (0.03, 0.06), (0.03, 0.72)])
    pen.lathe(OAK, [(0, 0.72), (0.5, 0.72), (0.5, 0.76), (0, 0.76)], 16)
    pen.moved((0.05, 0.76, 0)).lathe(TEAL, [(0.04, 0), (0.06, 0.07), (0.02, 0.17), (0, 0.17)])
    pen.ball(PINK, (0.05, 0.98, 0), 0.06)
    for x in (-0.27, 0.3):
        pen.moved((x, 0.76, 0.1)).lathe(
            WHITE, [(0.08, 0.005), (0.03, 0.01), (0.05, 0.07), (0, 0.06)]
        )


@prop
def chair(pen: Pen) -> None:
    legs(pen, WALNUT, 0.36, 0.43, 0.36)
    pen.block(RED, (0, 0.43, 0), (0.44, 0.05, 0.44))
    for x in (-0.18, 0.18):
        pen.block(WALNUT, (x, 0.48, -0.19), (0.05, 0.44, 0.04))
    for y in (0.64, 0.8):
        pen.block(WALNUT, (0, y, -0.19), (0.31, 0.09, 0.03))


@prop
def counter(pen: Pen) -> None:
    pen.block(TEAL, (0, 0, 0), (2.4, 0.95, 0.55))
    pen.block(OAK, (0, 0.95, 0), (2.55, 0.06, 0.7))
    for i in range(5):
        jar = pen.moved((0.4 * i - 0.8, 1.01, 0))
        jar.lathe(BRIGHTS[i], [(0.08, 0), (0.1, 0.12), (0.05, 0.2), (0, 0.2)])


@prop
def bookcase(pen: Pen) -> None:
    chance = random.Random(1)
    pen.block(WALNUT, (0, 0, -0.16), (1.2, 2.05, 0.03))
    for x in (-0.62, 0.62):
        pen.block(WALNUT, (x, 0, 0), (0.04, 2.05, 0.35))
    for shelf in range(6):
        pen.block(WALNUT, (0, 0.4 * shelf, 0), (1.2, 0.05, 0.33))
    for shelf, slot in itertools.product(range(5), range(10)):
        if chance.random() < 0.85:
            size = (0.1, 0.2 + 0.12 * chance.random(), 0.22)
            pen.block(chance.choice(BRIGHTS), (0.115 * slot - 0.52, 0.4 * shelf + 0.05, 0), size)


@prop
def bed(pen: Pen) -> None:
    pen.block(WALNUT, (0, 0, 0), (1.5, 0.3, 2.05))
    pen.block(WALNUT, (0, 0, -1.05), (1.55, 1.05, 0.06))
    pen.block(WHITE, (0, 0.3, 0), (1.4, 0.2, 2))
    pen.block(NAVY, (0, 0.28, 0.3), (1.54, 0.26, 1.5))
    for x in (-0.35, 0.35):
        pen.block(WHITE, (x, 0.5, -0.75), (0.55, 0.12, 0.35))


@prop
def sofa(pen: Pen) -> None:
    pen.block(MOSS, (0, 0, 0), (1.7, 0.42, 0.8))
    pen.block(MOSS, (0, 0.42, -0.3), (1.7, 0.45, 0.2))
    for x in (-0.95, 0.95):
        pen.block(MOSS, (x, 0, 0), (0.2, 0.62, 0.8))
    pen.moved((0.55, 0.42, -0.05), tilt=-15).block(GOLD, (0, 0, 0), (0.4, 0.38, 0.12))


@prop
def rug(pen: Pen) -> None:
    for layer, paint in enumerate((RED, GOLD, NAVY)):
        pen.block(paint, (0, 0.008 * layer, 0), (2.4 - 0.25 * layer, 0.008, 1.7 - 0.25 * layer))


@prop
def barrel(pen: Pen) -> None:
    pen.lathe(OAK, [(0.27, 0), (0.35, 0.3), (0.35, 0.6), (0.27, 0.9), (0, 0.88)], 10)
    for y in (0.28, 0.57):
        pen.lathe(IRON, [(0.36, y), (0.36, y + 0.05)], 10)


@prop
def crate(pen: Pen) -> None:
    pen.block(BOARDS, (0, 0, 0), (0.7, 0.7, 0.7))
    legs(pen, OAK, 0.68, 0.71, 0.68)


@prop
def plant(pen: Pen) -> None:
    pen.lathe(RED, [(0.15, 0), (0.22, 0.35), (0, 0.33)])
    for i, paint in enumerate(LEAVES):
        pen.ball(paint, (0.07 * (i - 1), 0.55 + 0.22 * i, 0), 0.28 - 0.05 * i)


@prop
def pendant(pen: Pen) -> None:
    """Its origin is at the bulb."""
    pen.lathe(IRON, [(0.01, 0.2), (0.01, 0.64)], 4)
    pen.lathe(GOLD, [(0, 0.15), (0.26, 0.03), (0.03, 0.22)], 12)
    pen.ball(LAMPLIGHT, (0, 0.03, 0), 0.09)


@prop
def stairs(pen: Pen) -> None:
    """They climb one storey, towards +X."""
    for step in range(16):
        pen.box(OAK, (0.25 * step, 0, -0.48), (0.25 * (step + 1), 0.2 * (step + 1) - 0.01, 0.48))


@prop
def street_lamp(pen: Pen) -> None:
    pen.lathe(IRON, [(0.16, 0), (0.1, 0.5), (0.05, 0.7), (0.04, 3), (0.14, 3.1)])
    pen.lathe(LAMPLIGHT, [(0.14, 3.1), (0.24, 3.55)], 4)
    pen.lathe(IRON, [(0, 3.55), (0.32, 3.55), (0.06, 3.75), (0, 3.9)], 4)


@prop
def bench(pen: Pen) -> None:
    legs(pen, IRON, 1.4, 0.42, 0.38)
    pen.block(OAK, (0, 0.42, 0), (1.7, 0.05, 0.46))
    pen.moved((0, 0.45, -0.22), tilt=-10).block(OAK, (0, 0, 0), (1.7, 0.42, 0.04))


@prop
def tree(pen: Pen) -> None:
    chance = random.Random(4)
    pen.lathe(WALNUT, [(0.24, 0), (0.15, 0.5), (0.11, 3)], 7)
    for i in range(14):
        spread = 1.25 * math.sqrt(1 - i / 14)
        middle = (spread * math.sin(2.4 * i), 3.1 + 0.15 * i, spread * math.cos(2.4 * i))
        pen.ball(LEAVES[i % 3], middle, 0.7 + 0.3 * chance.random())


@prop
def fountain(pen: Pen) -> None:
    pen.lathe(STONE, [(2.2, 0), (2.2, 0.6), (1.95, 0.6), (1.95, 0.4)], 12)
    pen.lathe(WATER, [(1.95, 0.45), (0, 0.45)], 12)
    pen.lathe(STONE, [(0.4, 0.4), (0.2, 1.3), (1, 1.6), (0.15, 1.55), (0.1, 2.3), (0.45, 2.5)], 12)
    pen.lathe(WATER, [(0.45, 2.5), (0.08, 2.55), (0, 3)], 12)


@functools.cache
def stall(awning: Material) -> Mesh:
    pen = Pen(Mesh("stall"))
    legs(pen, WALNUT, 2.2, 2.15, 1.1)
    pen.block(BOARDS, (0, 0, 0), (2.1, 0.85, 1))
    for turn in (0, 180):
        stripes(pen.moved((0, 2.4, 0), turn), awning, 2.5, 0.9)
    for column, row in itertools.product(range(9), range(3)):
        fruit = (RED, GOLD, LEAVES[2])[column // 3]
        pen.ball(fruit, (0.22 * column - 0.88, 0.94, 0.26 * row - 0.26), 0.11)
    return pen.mesh


@prop
def bunting(pen: Pen) -> None:
    """It hangs across the street, along Z."""
    points = [(0, 0.025 * (z * z - 36), z) for z in (i / 2 - 6 for i in range(25))]
    for i, (start, end) in enumerate(zip(points, points[1:])):
        flag = [start, end, (0, (start[1] + end[1]) / 2 - 0.42, (start[2] + end[2]) / 2)]
        pen.polygon(BRIGHTS[i % 5], flag)
        pen.polygon(BRIGHTS[i % 5], reversed(flag))
