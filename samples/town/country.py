"""The hills round the town, and the two warps."""

import math
import struct

import props
from model import Mesh, Node, Pen, Vec
from palette import GOLD, STONE, TEAL, UNSEEN

SAMPLES, WIDTH, HEIGHT = 129, 768.0, 90.0
CORNER: Vec = (25 - WIDTH / 2, -0.3, -WIDTH / 2)
LOOKOUT = (-65.0, 54.0)  # x and z, at a sample


def rise(x: float, z: float) -> float:
    """Flat under the town, and hillier the farther out."""
    out = min(1, max(0, (math.hypot((x - 20) / 1.5, z) - 42) / 150))
    swell = math.sin(x / 61 + 1) * math.cos(z / 47) + 0.4 * math.sin(x / 23 - z / 29)
    return HEIGHT * out * out * (3 - 2 * out) * (0.62 + 0.26 * swell)


def heightmap() -> bytes:
    steps = [WIDTH * i / (SAMPLES - 1) for i in range(SAMPLES)]
    rises = [rise(CORNER[0] + x, CORNER[2] + z) for z in steps for x in steps]
    return struct.pack(f"<{len(rises)}H", *(round(65535 * each / HEIGHT) for each in rises))


def opening(half_width: float, bottom: float, top: float) -> Mesh:
    """Seen from +Z; like any portal, it faces away."""
    pen = Pen(Mesh("opening"))
    corners = [(-half_width, bottom), (-half_width, top), (half_width, top), (half_width, bottom)]
    pen.polygon(UNSEEN, [(x, y, 0) for x, y in corners])
    return pen.mesh


@props.prop
def archway(pen: Pen) -> None:
    pen.box(STONE, (-1.9, -3, -1.2), (1.9, 0.05, 1.6))
    for x in (-1.3, 1.3):
        pen.block(STONE, (x, 0, 0), (0.4, 3, 0.6))
    pen.block(STONE, (0, 3, 0), (3.3, 0.35, 0.75))
    pen.block(TEAL, (0, 3.35, 0), (2.2, 0.2, 0.5))
    pen.ball(GOLD, (0, 3.75, 0), 0.22)


@props.prop
def mirror_frame(pen: Pen) -> None:
    pen.box(GOLD, (-0.78, 0.22, -0.07), (0.78, 2.48, -0.01))
    for x in (-0.8, 0.8):
        pen.block(GOLD, (x, 0, -0.04), (0.09, 2.6, 0.12))
        pen.block(GOLD, (x, 0, -0.04), (0.12, 0.07, 0.7))


def gate(name: str, at: Vec, turn: float, leads_to: str = "") -> Node:
    extras = {"pcz_warp": f"{leads_to}-portal"} if leads_to else {}
    portal = Node(f"{name}-portal", opening(1.1, 0.05, 3), extras=extras)
    return Node(name, archway, at, turn, children=[portal])


def country() -> list[Node]:
    ground = {"pcz_heightmap": "hills.r16", "pcz_size": [WIDTH, HEIGHT, WIDTH]}
    glass = Node("mirror-portal", opening(0.7, 0.3, 2.4), extras={"pcz_mirror": True})
    x, z = LOOKOUT
    return [
        Node("default-room", at=CORNER, extras=ground),
        gate("town gate", (13.2, 0, -0.9), -88, leads_to="hill gate"),
        gate("hill gate", (x, CORNER[1] + rise(x, z) + 1.2, z), 126),
        Node("mirror", mirror_frame, (9.8, 0, 2.2), -138, children=[glass]),
    ]
