"""Writes nodes as a binary glTF file, in which whatever repeats is stored once."""

import json
import math
import struct
from collections import defaultdict
from typing import Any, Callable, Hashable, Sequence

import textures
from model import Material, Mesh, Node, Vertex

Json = dict[str, Any]
FLOAT, UNSIGNED_SHORT = 5126, 5123
VERTICES, INDICES = 34962, 34963
LIGHTS = "KHR_lights_punctual"


def linear(color: str, times: float = 1) -> list[float]:
    return [round(times * (channel / 255) ** 2.2, 4) for channel in bytes.fromhex(color)]


def rotation(node: Node) -> list[float]:
    turn, tilt = math.radians(node.turn) / 2, math.radians(node.tilt) / 2
    x, y = math.cos(turn) * math.sin(tilt), math.sin(turn) * math.cos(tilt)
    z, w = -math.sin(turn) * math.sin(tilt), math.cos(turn) * math.cos(tilt)
    return [round(part, 7) for part in (x, y, z, w)]


def single(number: float) -> float:
    """To a tenth of a millimetre, and as a 32-bit float has it."""
    return float(struct.unpack("f", struct.pack("f", round(number, 4) + 0.0))[0])


class Writer:
    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.known: dict[tuple[str, Hashable], int] = {}
        self.binary = bytearray()

    def append(self, kind: str, item: Json) -> int:
        self.lists[kind].append(item)
        return len(self.lists[kind]) - 1

    def once(self, kind: str, key: Hashable, make: Callable[[], Json]) -> int:
        if (kind, key) not in self.known:
            self.known[kind, key] = self.append(kind, make())
        return self.known[kind, key]

    def view(self, data: bytes, **more: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **more}
        self.binary += data + bytes(-len(data) % 4)
        return self.append("bufferViews", view)

    def floats(self, rows: Sequence[Sequence[float]]) -> int:
        data = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
        return self.once(
            "accessors",
            (data, len(rows)),
            lambda: {
                "bufferView": self.view(data, target=VERTICES),
                "componentType": FLOAT,
                "type": f"VEC{len(rows[0])}",
                "count": len(rows),
                "min": [min(column) for column in zip(*rows)],
                "max": [max(column) for column in zip(*rows)],
            },
        )

    def indices(self, numbers: list[int]) -> int:
        data = struct.pack(f"<{len(numbers)}H", *numbers)
        return self.once(
            "accessors",
            data,
            lambda: {
                "bufferView": self.view(data, target=INDICES),
                "componentType": UNSIGNED_SHORT,
                "type": "SCALAR",
                "count": len(numbers),
            },
        )

    def texture(self, name: str) -> int:
        def image() -> Json:
            view = self.view(textures.png(name))
            return {"name": name, "mimeType": "image/png", "bufferView": view}

        return self.once("textures", name, lambda: {"source": self.append("images", image())})

    def material(self, paint: Material) -> Json:
        surface: Json = {
            "baseColorFactor": [*linear(paint.color), 1],
            "metallicFactor": 0,
            "roughnessFactor": paint.roughness,
        }
        if paint.texture:
            surface["baseColorTexture"] = {"index": self.texture(paint.texture)}
        glow = linear(paint.color, paint.glow)
        return {"name": paint.name, "pbrMetallicRoughness": surface, "emissiveFactor": glow}

    def primitive(self, paint: Material, corners: list[Vertex]) -> Json:
        numbers: dict[tuple[float, ...], int] = {}
        indices = []
        for corner in corners:
            uv = corner.uv if paint.texture else (0, 0)
            row = tuple(map(single, (*corner.position, *uv, corner.shade)))
            indices.append(numbers.setdefault(row, len(numbers)))
        attributes = {"POSITION": self.floats([row[:3] for row in numbers])}
        if paint.texture:
            attributes["TEXCOORD_0"] = self.floats([row[3:5] for row in numbers])
        if any(row[5] < 1 for row in numbers):
            attributes["COLOR_0"] = self.floats([row[5:] * 3 for row in numbers])
        material = self.once("materials", paint, lambda: self.material(paint))
        return {"attributes": attributes, "indices": self.indices(indices), "material": material}

    def mesh(self, mesh: Mesh) -> int:
        return self.once(
            "meshes",
            mesh,
            lambda: {
                "name": mesh.name,
                "primitives": [self.primitive(*surface) for surface in mesh.triangles.items()],
            },
        )

    def node(self, node: Node) -> int:
        item: Json = {"name": node.name}
        index = self.append("nodes", item)
        if any(node.at):
            item["translation"] = [round(part, 4) for part in node.at]
        if node.turn or node.tilt:
            item["rotation"] = rotation(node)
        if node.mesh:
            item["mesh"] = self.mesh(node.mesh)
        if node.camera:
            item["camera"] = self.append("cameras", node.camera)
        if node.light:
            item["extensions"] = {LIGHTS: {"light": self.append("lights", node.light)}}
        if node.extras:
            item["extras"] = node.extras
        if node.children:
            item["children"] = [self.node(child) for child in node.children]
        return index


def glb(roots: list[Node]) -> bytes:
    writer = Writer()
    document: Json = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [writer.node(root) for root in roots]}],
        "buffers": [{"byteLength": len(writer.binary)}],
    }
    if lights := writer.lists.pop("lights", None):
        document |= {"extensionsUsed": [LIGHTS], "extensions": {LIGHTS: {"lights": lights}}}
    return container(document | writer.lists, bytes(writer.binary))


def container(document: Json, binary: bytes) -> bytes:
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
