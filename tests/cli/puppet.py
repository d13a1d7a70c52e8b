"""One small model with a little of everything that glTF can say."""

import base64
import json
import struct
import zlib

WEBP = "UklGRhwAAABXRUJQVlA4TA8AAAAvAUAAAAcQ/Y/+ByKi/wEA"  # two by two, red
CODES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def png(rows):
    """From rows of (red, green, blue, alpha)."""

    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    pixels = b"".join(b"\0" + bytes(sum(row, ())) for row in rows)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def uri(data, kind="image/png"):
    return f"data:{kind};base64," + base64.b64encode(data).decode()


class Arrays:
    def __init__(self):
        self.data, self.views, self.accessors = b"", [], []

    def add(self, rows, code="f", **fields):
        rows = [row if isinstance(row, (tuple, list)) else (row,) for row in rows]
        packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed + bytes(-len(packed) % 4)
        if code == "f":
            fields |= {"min": list(map(min, zip(*rows))), "max": list(map(max, zip(*rows)))}
        self.accessors.append({"bufferView": len(self.views) - 1, "componentType": CODES[code],
                               "count": len(rows), "type": TYPES[len(rows[0])], **fields})
        return len(self.accessors) - 1

    def lists(self):
        buffer = {"byteLength": len(self.data), "uri": uri(self.data, "application/octet-stream")}
        return {"accessors": self.accessors, "bufferViews": self.views, "buffers": [buffer]}


def material():
    moved = {"KHR_texture_transform": {"offset": [0.25, 0], "scale": [2, 2]}}
    return {
        "name": "cloth",
        "pbrMetallicRoughness": {
            "baseColorFactor": [1, 0.5, 0.25, 1],
            "baseColorTexture": {"index": 0, "extensions": moved},
            "metallicRoughnessTexture": {"index": 1},
            "metallicFactor": 0.25,
        },
        "normalTexture": {"index": 1, "scale": 0.5},
        "occlusionTexture": {"index": 1, "texCoord": 1, "strength": 0.75},
        "emissiveTexture": {"index": 2},
        "emissiveFactor": [1, 0.5, 0],
        "doubleSided": True,
        "extensions": {
            "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatNormalTexture": {"index": 1}},
            "KHR_materials_emissive_strength": {"emissiveStrength": 5},
        },
        "extras": {"footstep": "wood"},
    }


def body(a):
    """A strip from x = -1 to 1 and y = 0 to 2. Its top follows the second joint."""
    corners = [(x, y, 0) for y in (0, 1, 2) for x in (-1, 1)]
    weights = [(255, 0, 0, 0)] * 2 + [(153, 102, 0, 0)] * 2 + [(255, 0, 0, 0)] * 2
    variants = {"mappings": [{"material": 1, "variants": [0]}]}
    return {
        "attributes": {
            "POSITION": a.add(corners),
            "NORMAL": a.add([(0, 0, 1)] * 6),
            "TANGENT": a.add([(1, 0, 0, -1)] * 6),
            "TEXCOORD_0": a.add([(x / 2, y / 2) for x, y, _ in corners]),
            "TEXCOORD_1": a.add([(i * 9000, 77) for i in range(6)], "H", normalized=True),
            "COLOR_0": a.add([(255, 40 * i, 9, 255) for i in range(6)], "B", normalized=True),
            "JOINTS_0": a.add([(0, 0, 0, 0)] * 2 + [(0, 1, 0, 0)] * 2 + [(1, 0, 0, 0)] * 2, "B"),
            "WEIGHTS_0": a.add(weights, "B", normalized=True),
            "_WEAR": a.add([0.5 * i for i in range(6)]),
        },
        "targets": [
            {"POSITION": a.add([(0, 0, 0)] * 5 + [(1, 0, 0)]), "NORMAL": a.add([(0, 0, 0)] * 6)},
            {"POSITION": a.add([(0, 0, 1)] * 6), "NORMAL": a.add([(0, 0.25, 0)] * 6)},
        ],
        "indices": a.add([0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4], "H"),
        "material": 0,
        "extensions": {"KHR_materials_variants": variants},
        "extras": {"part": "body"},
    }


def model(pointers=False):
    a = Arrays()
    primitive = body(a)
    wire = {"attributes": {"POSITION": a.add([(0, 0, 0), (0, 1, 0), (1, 1, 0)])}, "mode": 3}
    fan = {"attributes": wire["attributes"], "mode": 6, "material": 1}
    binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1) for y in (0, 1)]
    times = a.add([0, 1])
    tracks = [
        ({"node": 2, "path": "translation"}, a.add([(0, 1, 0), (4, 1, 0)]), "LINEAR"),
        ({"node": 0, "path": "weights"}, a.add([0, 0, 0, 1]), "LINEAR"),
    ]
    for pointer, values, code in pointers * [
        ("/materials/0/emissiveFactor", [(1, 1, 1), (0, 0, 0)], "f"),
        ("/cameras/0/perspective/yfov", [1, 2], "f"),
        ("/extensions/KHR_lights_punctual/lights/0/intensity", [1, 9], "f"),
        ("/nodes/5/extensions/KHR_node_visibility/visible", [0, 1], "B"),
    ]:
        target: dict[str, object] = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
        tracks.append((target, a.add(values, code), "STEP"))
    used = ["KHR_lights_punctual", "KHR_materials_clearcoat", "KHR_materials_emissive_strength",
            "KHR_materials_transmission", "KHR_materials_variants", "KHR_node_visibility",
            "KHR_texture_transform", "EXT_texture_webp"]
    return {
        "asset": {"version": "2.0", "copyright": "CC0, the puppet's makers", "extras": {"draft": 3}},
        "extensionsUsed": used + pointers * ["KHR_animation_pointer"],
        "extensionsRequired": ["EXT_texture_webp"],
        "extensions": {
            "KHR_lights_punctual": {"lights": [{"name": "bulb", "type": "point", "intensity": 3}]},
            "KHR_materials_variants": {"variants": [{"name": "ghost"}]},
        },
        "extras": {"project": "fair"},
        "scene": 0,
        "scenes": [{"name": "stage", "nodes": [0, 1, 3, 4, 5], "extras": {"act": 1}},
                   {"name": "wings", "nodes": [7]}],
        "nodes": [
            {"name": "puppet", "mesh": 0, "skin": 0, "weights": [0.5, 0], "extras": {"age": 7}},
            {"name": "hip", "children": [2]},
            {"name": "neck", "translation": [0, 1, 0]},
            {"name": "eye", "camera": 0, "translation": [0, 1, 5]},
            {"name": "string", "mesh": 1, "extensions": {"KHR_lights_punctual": {"light": 0}}},
            {"name": "string", "children": [6], "translation": [-9, 0, 0],
             "extensions": {"KHR_node_visibility": {"visible": False}}},
            {"mesh": 2},
            {"name": "prop", "mesh": 2, "children": [8], "scale": [2, 2, 2]},
            {"name": "prompter", "camera": 1},
        ],
        "cameras": [{"name": name, "type": "perspective", "perspective": {"yfov": 1, "znear": 0.5},
                     "extras": {"lens": name}} for name in ("front", "side")],
        "skins": [{"name": "rig", "joints": [1, 2], "skeleton": 1,
                   "inverseBindMatrices": a.add(binds)}],
        "animations": [{
            "name": "bow",
            "channels": [{"sampler": i, "target": track[0]} for i, track in enumerate(tracks)],
            "samplers": [{"input": times, "output": out, "interpolation": how} for _, out, how in tracks],
            "extras": {"loop": True},
        }],
        "meshes": [
            {"name": "body", "primitives": [primitive], "weights": [0, 0.25],
             "extras": {"targetNames": ["wave", "step"]}},
            {"name": "wire", "primitives": [wire]},
            {"name": "shard", "primitives": [fan, wire]},
            {"name": "offcut", "primitives": [fan]},
        ],
        "materials": [
            material(),
            {"name": "glass", "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}},
            {"name": "unused", "alphaMode": "MASK", "alphaCutoff": 0.25},
        ],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1},
                     {"extensions": {"EXT_texture_webp": {"source": 2}}}],
        "samplers": [{"magFilter": 9728, "minFilter": 9986, "wrapS": 33648}],
        "images": [
            {"name": "weave", "uri": uri(png([[(200, 9, 9, 255), (9, 9, 200, 255)]]))},
            {"name": "bumps", "uri": uri(png([[(128, 128, 255, 255)]]))},
            {"name": "glow", "uri": f"data:image/webp;base64,{WEBP}"},
        ],
        **a.lists(),
    }


def text(pointers=False):
    return json.dumps(model(pointers), separators=(",", ":"))


if __name__ == "__main__":
    print(text(pointers=True))
