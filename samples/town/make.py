#!/usr/bin/env python3
"""Usage: make.py BUILD_FOLDER OUT.glb

Writes the sample town: a street along X, with a square at its end and hills all round.
The street and each house are files of their own, which the build's samples/place puts together.
"""

import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import props
from country import country, heightmap
from gltf import glb, linear
from house import BOOKSHOP, CAFE, PARLOUR, Furniture, Style, furnish, house, seating
from merge import merged
from model import Mesh, Node, Pen, Vec
from palette import BRICK, CLAY_ROOF, COBBLES, CREAM, GOLD, IRON, MOSS, NAVY, OCHRE, PAVING
from palette import RED, ROSE, SAGE, SKY, SLATE_ROOF, STONE, TEAL, WHITE

FRONTAGE, PLOT, KERB = 6.2, 7.7, 0.12

YELLOW = Style(OCHRE, TEAL, CLAY_ROOF, 2.9, awning=True)
BLUE = Style(SKY, NAVY, SLATE_ROOF, 3.6)
PINK = Style(ROSE, MOSS, CLAY_ROOF, 2.4)
GREEN = Style(SAGE, RED, CLAY_ROOF, 3.2, awning=True)
BRICKWORK = Style(BRICK, NAVY, SLATE_ROOF, 3.9, awning=True)
PALE = Style(CREAM, TEAL, CLAY_ROOF, 2.7)

NORTH_SIDE = [
    ("lodge", BLUE, PARLOUR),
    ("cafe", YELLOW, CAFE),
    ("bookshop", PINK, BOOKSHOP),
    ("inn", BRICKWORK, CAFE),
    ("manse", BLUE, PARLOUR),
]
SOUTH_SIDE = [
    ("cottage", PINK, PARLOUR),
    ("bakery", GREEN, CAFE),
    ("library", BLUE, BOOKSHOP),
    ("villa", PALE, PARLOUR),
    ("tearoom", YELLOW, CAFE),
]
DOORS = {"lodge": 0, "bookshop": 0.5, "library": 0}  # how open they are


def houses() -> list[tuple[Node, list[Node]]]:
    """Each is an empty node of the street, and the building to place under it."""
    rows = ((NORTH_SIDE, -FRONTAGE, 0), (SOUTH_SIDE, FRONTAGE, 180))
    terraces = [
        (Node(name, None, (PLOT * i, KERB, z), turn), house(style, shop, DOORS.get(name, 1)))
        for row, z, turn in rows
        for i, (name, style, shop) in enumerate(row)
    ]
    return terraces + [
        (Node("school", None, (52, KERB, -7.2), -90), house(GREEN, BOOKSHOP, 1)),
        (Node("guildhall", None, (52, KERB, 7.2), -90), house(PINK, PARLOUR, 1)),
    ]


def ground() -> list[Node]:
    road, pavement = Pen(Mesh("road")), Pen(Mesh("pavement"))
    road.box(COBBLES, (-40, -0.4, -16), (50, 0, 16))
    for near, far in ((-17, -3.4), (3.4, 17)):
        pavement.box(PAVING, (-12, -0.4, near), (36, KERB - 0.01, far))
    pavement.box(PAVING, (49.5, -0.4, -17), (63, KERB - 0.01, 17))
    return [Node(pen.mesh.name, pen.mesh) for pen in (road, pavement)]


@props.prop
def clock_tower(pen: Pen) -> None:
    pen.block(STONE, (0, 0, 0), (5.2, 17, 5.2))
    for y in (5, 10.5, 16.7):
        pen.block(WHITE, (0, y, 0), (5.6, 0.35, 5.6))
    pen.lathe(TEAL, [(4.1, 17.05), (2, 19), (0.1, 25)], 4)
    pen.ball(GOLD, (0, 25.1, 0), 0.35)
    for turn in (0, 90, 180, 270):
        side = pen.moved((0, 0, 0), turn)
        dial = side.moved((0, 13.7, 2.6), tilt=90)
        dial.lathe(GOLD, [(1.7, 0), (1.7, 0.15), (1.5, 0.15), (1.5, 0)], 20)
        dial.lathe(WHITE, [(1.5, 0.05), (0, 0.05)], 20)
        for angle, length in ((0, 1.3), (-150, 0.9)):
            dial.moved((0, 0.08, 0), angle).box(IRON, (-0.07, 0, -length), (0.07, 0.04, 0.15))
        for x in (-0.9, 0.9):
            side.block(NAVY, (x, 6.6, 2.6), (0.7, 2.4, 0.1))


def street_furniture() -> list[Node]:
    pavement: Furniture = [
        *((props.street_lamp, x, z, 0) for x in (3.9, 19.2, 34.6) for z in (-3.8, 3.8)),
        *((props.tree, x, z, 50 * x) for x, z in ((-7, -6), (-8, 7), (26.9, 4.1), (12, 4.1))),
        *seating(7.7, -4.9),
        *seating(10, -4.8),
        *seating(24.4, -4.9),
        (props.bench, 16.4, -5.5, 0),
        (props.bench, 14.6, 5.5, 180),
        (props.bench, 1, -5.5, 0),
        (props.barrel, 19.6, -5.5, 0),
        (props.crate, 4.6, 5.4, 15),
        (props.barrel, 5.5, 5.5, 0),
        *((props.plant, x, -5.6, 0) for x in (4.5, 12.3, 14.3, 27.5)),
    ]
    square: Furniture = [
        (props.fountain, 41, 0, 0),
        (props.stall(RED), 21, 2.2, 180),
        (props.stall(NAVY), 38.5, -5, -20),
        (props.stall(GOLD), 44, 5, 200),
        *((props.tree, x, z, 70 * x) for x, z in ((46, -5.5), (41, -12), (42, 11), (47, 13))),
    ]
    return [
        *furnish("street/", pavement, KERB - 0.01),
        *furnish("square/", square, 0),
        *furnish("street/", [(props.bunting, x, 0, 0) for x in (11.5, 26.9)], 6.4),
        Node("square/clock tower", clock_tower, (54.5, 0, 0)),
    ]


def camera(name: str, at: Vec, turn: float, tilt: float, degrees: float) -> Node:
    lens = {"yfov": round(math.radians(degrees), 4), "znear": 0.05}
    return Node(name, None, at, turn, tilt, camera={"type": "perspective", "perspective": lens})


def street() -> list[Node]:
    sun = {"type": "directional", "color": linear("ffe9c8"), "intensity": 4}
    return [
        camera("camera", (1.5, 1.9, 0.8), -68, 7, 56),
        Node("sun", None, (0, 30, 0), -48, -33, light=sun),
        *ground(),
        *country(),
        *(plot for plot, _ in houses()),
        *street_furniture(),
    ]


def make(build: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:

        def written(name: str, nodes: list[Node]) -> str:
            path = Path(folder, f"{name}.glb")
            path.write_bytes(glb(nodes))
            return str(path)

        Path(folder, "hills.r16").write_bytes(heightmap())
        saved = Path(folder, "town.glb")
        command = [str(build / "samples" / "place"), str(saved), written("street", street())]
        for plot, building in houses():
            command += [plot.name, written(plot.name, building)]
        plugins = {"PCZ_PLUGIN_PATH": str(build / "plugins")}
        subprocess.run(command, env=os.environ | plugins, check=True)
        out.write_bytes(merged(saved.read_bytes()))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    make(Path(sys.argv[1]), Path(sys.argv[2]))
