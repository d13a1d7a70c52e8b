"""A house of four rooms on two storeys, named as docs/authoring.md asks.

Its front is at z = 0 and faces +Z. The rooms are boxes that touch, each lined on the inside; the
portals lie where they touch, or where they meet the outer walls.
"""

import functools
from dataclasses import dataclass

import props
from gltf import linear
from model import Material, Mesh, Node, Pen, Vec, add, scale
from palette import BOARDS, BRICK, CREAM, LEAVES, PINK, RED, STONE, UNSEEN, WHITE
from walls import DOWN, FRONT, SIDES, UP, Box, Rect, lies_in, outline, panel, pen_on

HALF_WIDTH, DEPTH, PARTITION, STOREY = 3.6, 9.0, 5.0, 3.2
LINING, OUTER_WALL = 0.08, 0.2
WHOLE = Box((-HALF_WIDTH, 0, -DEPTH), (HALF_WIDTH, 2 * STOREY, 0))

Furniture = list[tuple[Mesh, float, float, float]]  # x, z and turn


@dataclass(frozen=True)
class Opening:
    name: str
    room: str
    target: str  # empty for the street
    box: Box  # flat


def room_box(storey: int, front: bool) -> Box:
    near, far = (0, -PARTITION) if front else (-PARTITION, -DEPTH)
    return Box((-HALF_WIDTH, storey * STOREY, far), (HALF_WIDTH, (storey + 1) * STOREY, near))


def upright(x: float, width: float, bottom: float, top: float, z: float) -> Box:
    return Box((x - width / 2, bottom, z), (x + width / 2, top, z))


ROOMS = {
    "shop": room_box(0, True),
    "store": room_box(0, False),
    "bedroom": room_box(1, True),
    "landing": room_box(1, False),
}

OPENINGS = [
    Opening("door", "shop", "", upright(-2.1, 1.2, 0, 2.4, 0)),
    Opening("window", "shop", "", upright(1, 3.4, 0.75, 2.4, 0)),
    Opening("door", "shop", "store", upright(-2.1, 1.1, 0, 2.25, -PARTITION)),
    Opening("back window", "store", "", upright(-2.7, 0.9, 1.2, 2.4, -DEPTH)),
    Opening("stairs", "store", "landing", Box((-0.9, STOREY, -8.9), (2.4, STOREY, -7.85))),
    Opening("door", "landing", "bedroom", upright(2.2, 1.1, STOREY, 5.45, -PARTITION)),
    Opening("upper back window", "landing", "", upright(-2.2, 1, 4.2, 5.7, -DEPTH)),
    *(
        Opening(f"upper window {i + 1}", "bedroom", "", upright(2.25 * (i - 1), 1, 4.1, 5.7, 0))
        for i in range(3)
    ),
]


def seating(x: float, z: float) -> Furniture:
    return [(props.table, x, z, 0), (props.chair, x - 0.7, z, 90), (props.chair, x + 0.7, z, -90)]


CAFE: Furniture = [
    *seating(0.1, -1.1),
    *seating(2.3, -1.5),
    (props.counter, 1.7, -3.9, 0),
    (props.bookcase, -0.5, -4.7, 0),
    (props.plant, -3.1, -0.6, 0),
    (props.rug, -1.9, -2.6, 90),
]
BOOKSHOP: Furniture = [
    *((props.bookcase, x, -4.7, 0) for x in (-0.6, 0.75, 2.1)),
    *((props.bookcase, 3.3, z, -90) for z in (-1.3, -2.65)),
    (props.bookcase, -3.3, -2.5, 90),
    (props.rug, 0.7, -2.4, 0),
    *seating(0.9, -1.2),
]
PARLOUR: Furniture = [
    (props.sofa, 1.2, -4.3, 0),
    (props.rug, 1.2, -2.7, 0),
    (props.bookcase, 3.3, -2.4, -90),
    (props.plant, -0.5, -4.4, 0),
    (props.plant, 2.2, -0.5, 0),
    *seating(0.2, -1.2),
]
FURNITURE: dict[str, Furniture] = {
    "store": [
        (props.stairs, -1.6, -8.38, 0),
        (props.barrel, -3, -8.2, 0),
        (props.barrel, 3, -5.6, 0),
        (props.barrel, 2.2, -5.6, 0),
        (props.crate, 1.1, -5.6, 10),
        (props.crate, -3, -7.2, 25),
    ],
    "landing": [
        (props.bookcase, -1, -5.3, 180),
        (props.rug, 0, -6.7, 0),
        (props.plant, -3, -8.4, 0),
    ],
    "bedroom": [
        (props.bed, -1.8, -3.8, 0),
        (props.rug, 0.4, -2, 0),
        (props.bookcase, 0.4, -4.7, 0),
        (props.chair, 2.9, -1, -120),
        (props.plant, -3, -0.6, 0),
    ],
}


@dataclass(frozen=True)
class Style:
    plaster: Material
    trim: Material
    roof: Material
    rise: float  # of the gable
    awning: bool = False


def holes_in(pen: Pen, face: Rect) -> list[Rect]:
    return [outline(pen, each.box) for each in OPENINGS if lies_in(pen, face, each.box)]


@functools.cache
def lining(box: Box) -> Mesh:
    mesh = Mesh("lining")
    for side in [*SIDES.values(), UP, DOWN]:
        pen = pen_on(mesh, box, side, inside=True)
        face = outline(pen, box)
        paint = BOARDS if side == DOWN else WHITE if side == UP else CREAM
        panel(pen, paint, face, holes_in(pen, face), LINING, dark=0.6)
    return mesh


@functools.cache
def bound(box: Box) -> Mesh:
    pen = Pen(Mesh("bound"))
    pen.box(UNSEEN, box.low, box.high)
    return pen.mesh


@functools.cache
def portal(opening: Opening) -> Mesh:
    """It faces out of its room."""
    mesh, room = Mesh("portal"), ROOMS[opening.room]
    for side in [*SIDES.values(), UP]:
        pen = pen_on(mesh, room, side, inside=False)
        if lies_in(pen, outline(pen, room), opening.box):
            pen.polygon(UNSEEN, outline(pen, opening.box).corners())
    return mesh


def dress_opening(pen: Pen, hole: Rect, style: Style) -> None:
    left, bottom, right, top = hole.left, hole.bottom, hole.right, hole.top
    for x in (left - 0.1, right - 0.02):
        pen.box(WHITE, (x, bottom, 0.1), (x + 0.12, top - 0.02, 0.25))
    pen.box(WHITE, (left - 0.16, top - 0.02, 0.1), (right + 0.16, top + 0.16, 0.29))
    if bottom == 0:
        pen.box(STONE, (left - 0.2, 0, 0), (right + 0.2, LINING + 0.01, 0.55))
        return
    pen.box(WHITE, (left - 0.16, bottom - 0.08, 0.05), (right + 0.16, bottom + 0.02, 0.34))
    pen.box(WHITE, (left, top - 0.45, 0.11), (right, top - 0.41, 0.15))
    panes = max(2, round((right - left) / 1.1))
    for i in range(1, panes):
        pen.block(
            WHITE, (left + (right - left) * i / panes, bottom, 0.13), (0.04, top - bottom, 0.05)
        )
    if bottom > STOREY:
        for x in (left - 0.54, right + 0.12):
            pen.box(style.trim, (x, bottom + 0.03, OUTER_WALL), (x + 0.42, top - 0.03, 0.25))
        pen.box(style.trim, (left, bottom - 0.3, OUTER_WALL), (right, bottom - 0.08, 0.46))
        for i, paint in enumerate([LEAVES[0], PINK, LEAVES[1], RED, LEAVES[0]]):
            pen.ball(paint, (left + 0.12 + 0.19 * i, bottom - 0.02, 0.42), 0.13 - 0.03 * (i % 2))


@functools.cache
def facade(side: Vec, style: Style) -> Mesh:
    pen = pen_on(Mesh("facade"), WHOLE, side, inside=False)
    inner = outline(pen, WHOLE)
    face = Rect(inner.left - OUTER_WALL, inner.bottom, inner.right + OUTER_WALL, inner.top)
    holes = holes_in(pen, face)
    panel(pen, style.plaster, face, holes, OUTER_WALL, dark=0.8)
    pen.box(WHITE, (face.left, STOREY, OUTER_WALL), (face.right, STOREY + 0.16, 0.28))
    for hole in holes:
        dress_opening(pen, hole, style)
    if side == FRONT and style.awning:
        props.stripes(pen.moved((1, 3.1, OUTER_WALL)), style.trim, 4, 1.3)
    return pen.mesh


@functools.cache
def roof(style: Style) -> Mesh:
    pen, eaves, half = Pen(Mesh("roof")), 2 * STOREY, HALF_WIDTH + OUTER_WALL
    ridge = eaves + style.rise
    gable = [(-half, eaves, OUTER_WALL), (half, eaves, OUTER_WALL), (0, ridge, OUTER_WALL)]
    pen.prism(style.plaster, gable, DEPTH + 2 * OUTER_WALL)
    for sign in (1, -1):
        for paint, low, high, front in ((WHITE, 0, 0.16, 0.5), (style.roof, 0.16, 0.28, 0.58)):
            ends = [(0, ridge + low), (half, eaves + low), (half, eaves + high), (0, ridge + high)]
            pen.prism(paint, [(sign * x, y, front) for x, y in ends[::sign]], DEPTH + 2 * front)
    dial = pen.moved((0, eaves + 0.35 * style.rise, OUTER_WALL), tilt=90)
    dial.lathe(WHITE, [(0.48, 0), (0.48, 0.08), (0.36, 0.08), (0.36, 0)], 14)
    dial.lathe(style.trim, [(0.36, 0.03), (0, 0.03)], 14)
    pen.block(BRICK, (1.6, eaves + 0.5, -2.5), (0.7, style.rise + 0.3, 0.9))
    pen.block(STONE, (1.6, ridge + 0.8, -2.5), (0.85, 0.12, 1.05))
    return pen.mesh


def furnish(prefix: str, furniture: Furniture, floor: float) -> list[Node]:
    nodes = []
    for i, (mesh, x, z, turn) in enumerate(furniture):
        number = 1 + sum(earlier[0] is mesh for earlier in furniture[:i])
        nodes.append(Node(f"{prefix}{mesh.name} {number}", mesh, (x, floor, z), turn))
    return nodes


@functools.cache
def door_leaf(style: Style) -> Mesh:
    """Hinged at its origin."""
    pen = Pen(Mesh("door"))
    pen.box(style.trim, (0, 0, -0.03), (1.2, 2.4, 0.03))
    pen.ball(WHITE, (1.05, 1.1, 0.06), 0.05)
    return pen.mesh


def room(name: str, furniture: Furniture, door: float) -> Node:
    box = ROOMS[name]
    x, _, z = scale(add(box.low, box.high), 0.5)
    lamp = {"type": "point", "color": linear("ffd9a8"), "intensity": 40, "range": 7}
    children = [
        Node(f"{name}/walls", lining(box)),
        Node(f"{name}-bound", bound(box)),
        Node(f"{name}/lamp", props.pendant, (x, box.high[1] - 0.72, z), light=lamp),
        *furnish(f"{name}/", furniture, box.low[1] + LINING),
    ]
    for opening in OPENINGS:
        if opening.room == name and opening.target:
            label = f"{opening.target}*{opening.name}"
            children.append(Node(f"{label}-portal", portal(opening)))
        elif opening.room == name:
            label = f"default*{opening.name}-portal"
            extras = {"pcz_open": door} if opening.name == "door" else {}
            children.append(Node(label, portal(opening), extras=extras))
    return Node(f"{name}-room", children=children)


def house(style: Style, shop: Furniture, door: float) -> list[Node]:
    """The shell is in five pieces. Each lies outside the rooms, and so belongs to the street."""
    rooms = [room(name, FURNITURE.get(name, shop), door) for name in ROOMS]
    leaf = Node("shop/door", door_leaf(style), (-2.7, 0, -0.02), 88 * door)
    rooms[0].children.append(leaf)
    shell = [Node(label, facade(side, style)) for label, side in SIDES.items()]
    return [*rooms, *shell, Node("roof", roof(style))]
