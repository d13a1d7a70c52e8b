"""Small levels, as text, whose answers can be worked out by hand."""

import base64
import json
import struct

# Corner i of a box is high in x, y and z by its bits. These go anticlockwise from outside.
FACES = [(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)]

CAMERA = ["--eye", "0,0,5", "--dir", "0,0,-1", "--fov", "90", "--aspect", "1"]


def box(low, high):
    corners = [[(low, high)[i >> axis & 1][axis] for axis in range(3)] for i in range(8)]
    return [[corners[i] for i in face] for face in FACES]


def cube(middle, half=0.1):
    return box([x - half for x in middle], [x + half for x in middle])


def quad(z, left=-1, right=1, bottom=-1, top=1):
    """It faces -Z."""
    return [[left, bottom, z], [left, top, z], [right, top, z], [right, bottom, z]]


def wall_with_door(z):
    return [
        quad(z, -5, -1, -2, 2),
        quad(z, 1, 5, -2, 2),
        quad(z, top=-1, bottom=-2),
        quad(z, top=2, bottom=1),
    ]


class Gltf:
    def __init__(self):
        self.nodes = []
        self.rooms = {}

    def add(self, name, quads=(), room=None, **fields):
        """`color`, `material` and `uvs` are for its mesh; other fields go in the node."""
        self.nodes.append({"name": name, "quads": quads, "room": room, **fields})
        return self

    def room(self, name, low, high, **extras):
        self.rooms[name] = len(self.nodes)
        self.add(f"{name}-room", extras=extras)
        return self.add(f"{name}-bound", box(low, high), name)

    def remove(self, name):
        next(node for node in self.nodes if node["name"] == name).update(quads=(), name="gone")
        return self

    def text(self, **top):
        lists = {
            key: list[object]()
            for key in ("meshes", "materials", "accessors", "bufferViews", "buffers")
        }

        def append(kind, item):
            lists[kind].append(item)
            return len(lists[kind]) - 1

        def accessor(quads):
            rows = [each[i] for each in quads for i in (0, 1, 2, 0, 2, 3)]
            data = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
            uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
            buffer = append("buffers", {"byteLength": len(data), "uri": uri})
            return append(
                "accessors",
                {
                    "bufferView": append(
                        "bufferViews", {"buffer": buffer, "byteLength": len(data)}
                    ),
                    "componentType": 5126,
                    "type": f"VEC{len(rows[0])}",
                    "count": len(rows),
                    "min": list(map(min, zip(*rows))),
                    "max": list(map(max, zip(*rows))),
                },
            )

        nodes = [dict(node) for node in self.nodes]
        roots: list[int] = []
        for index, node in enumerate(nodes):
            room, quads, uvs = node.pop("room"), node.pop("quads"), node.pop("uvs", None)
            color = {"baseColorFactor": [*node.pop("color", (0.5, 0.5, 0.5)), 1]}
            material = node.pop("material", {"doubleSided": True, "pbrMetallicRoughness": color})
            (nodes[self.rooms[room]].setdefault("children", []) if room else roots).append(index)
            if quads:
                attributes = {"POSITION": accessor(quads)}
                attributes |= {"TEXCOORD_0": accessor(uvs)} if uvs else {}
                primitive = {"attributes": attributes, "material": append("materials", material)}
                node["mesh"] = append("meshes", {"primitives": [primitive]})
        scene = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": roots}]}
        return json.dumps({**scene, "nodes": nodes, **lists, **top})


def hall(b_starts=0.0, a_ends=0.0):
    """Rooms A, B and C, 10 wide and 4 high, from z = 10 to -20, with 2 by 2 doors between them."""
    level = Gltf()
    level.room("A", (-5, -2, a_ends), (5, 2, 10))
    level.room("B", (-5, -2, -10), (5, 2, b_starts))
    level.room("C", (-5, -2, -20), (5, 2, -10))
    level.add("B-portal", [quad(0)], "A").add("C-portal", [quad(-10)], "B")
    level.add("near", cube((2, 0, 1)), "A")
    level.add("middle", cube((0, 0, -5)), "B").add("aside", cube((3, 0, -5)), "B")
    return level.add("far", cube((0, 0, -15)), "C")


def sealed_hall():
    level = hall()
    for name, z in (("A", 10), ("B", 0), ("C", -10)):
        sides = box((-5, -2, z - 10), (5, 2, z))[:4]
        front = [quad(z, -5, 5, -2, 2)] if name == "A" else wall_with_door(z)
        back = [quad(z - 10, -5, 5, -2, 2)] if name == "C" else wall_with_door(z - 10)
        level.add(f"walls of {name}", sides + front + back, name)
    return level


def proc(portal="( 0 -32 0 ) ( 0 32 0 ) ( 0 32 96 ) ( 0 -32 96 )"):
    """Two areas that meet at x = 0, each with a floor, and in the second a wall at x = 256."""

    def surface(*corners):
        vertices = " ".join(f"( {x} {y} {z} 0 0 0 0 1 )" for x, y, z in corners)
        return f'{{ "textures/stone" 4 6\n{vertices}\n0 1 2 0 2 3 }}'

    def floor(x):
        return surface((x, -128, 0), (x, 128, 0), (x + 256, 128, 0), (x + 256, -128, 0))

    wall = surface((256, -128, 0), (256, 128, 0), (256, 128, 128), (256, -128, 128))
    return (
        f'mapProcFile003\nmodel {{ "_area0" 1\n{floor(-256)}\n}}\n'
        f'model {{ "_area1" 2\n{floor(0)}\n{wall}\n}}\n'
        f"interAreaPortals {{ 2 1\n4 0 1 {portal}\n}}\n"
        "nodes { 2\n( 0 0 1 0 ) 1 0\n( 1 0 0 0 ) -2 -1\n}\n"
    )


def warped_hall():
    """Sealed, with a mirror on A's far wall, and a teleporter from that wall to C's far one."""
    level = sealed_hall()
    level.add("glass-portal", [quad(0, 2, 4)], "A", extras={"pcz_mirror": 1})
    level.add("in-portal", [quad(0, -4, -2)], "A", extras={"pcz_warp": "out-portal"})
    level.add("out-portal", [quad(-20, -4, -2)], "C")
    level.add("red", cube((3, 0, 8), 0.5), "A", color=(1, 0, 0))
    return level.add("green", cube((-3, 0, -16), 0.5), "C", color=(0, 1, 0))
