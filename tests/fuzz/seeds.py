"""Small inputs that each target accepts, for the fuzzer to start from.

As a script, `seeds.py TARGET FOLDER` writes them out, with the target's finds.
"""

import base64
import json
import random
import struct
import sys
import zlib
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "cli"))
import levels
import puppet

ENTITIES = """Version 2 // a comment
{ "classname" "worldspawn" { brushDef3 { ( 0 0 1 -3 ) "caulk" 0 0 0 } } } /* another */
{ "classname" "light" "name" "lamp" "origin" "-64 0 64" "light_radius" "300 200 100" "_color" "1 2 0" }
{ "classname" "light" "origin" "64 0 64" "light_target" "0 0 -9" "light_up" "0 4 0" "light_right" "4 0 0" }
{ "classname" "info_player_deathmatch" "origin" "8 0 -99" "light" "5" "start_off" "1" }
{ "classname" "light" "model" "leaf" "light_origin" "9 0 9" "light_center" "1 2" "hide" "1" }
{ "classname" "func_door" "model" "leaf" "start_open" "1" "angle" "-1" "lip" "4" }
{ "classname" "info_player_start" "origin" "-128 0 0" "angle" "90" }
{ "classname" "func_door" "name" "d" "model" "leaf" "rotation" "1 0 0 0 1 0 0 0 1" "open" "0" }
"""

WORKLOAD = """workload 1 seed 3
# a comment
zone 0 default 0 0 0 9 9 9
zone 1 octree 9 0 0 18 9 9
portal 0 1 9 1 1 9 1 2 9 2 2 9 2 1
object 0 0 1 1 1 0.5 0.5 0.5
object 1 0 2 1 1 0.5 0.5 0.5
object 2 1 12 1 1 1 1 1
mover 0 4 1 2 1 1 1 3 3 3
attach 1 0
carry 1 0
camera in 0 1 1 1 1 0 0 60 1.5 0.1 99
ray 0 1 1 1 1 0 0
sphere 0 1 1 1 2
box 1 12 1 1 1 1 1
pairs
"""


def png(depth=8, color=0, row=b"\0\1\2", interlace=0):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 2, depth, color, 0, 0, interlace))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(2 * row)) + chunk(b"IEND", b"")


def glb(text, data):
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def features(binary=False):
    """All that plain glTF can say, in one small file."""
    data = struct.pack("<12f4B4f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1, 0, 1, 2, 3, 0, 1, 2, 3)
    views = [(0, 48), (48, 4), (52, 16)]
    sparse = {"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}}
    accessors = [
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
        {"bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 4},
        {"bufferView": 0, "componentType": 5122, "type": "VEC2", "count": 4, "normalized": True},
        {"componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse},
        {"bufferView": 2, "componentType": 5126, "type": "SCALAR", "count": 4},
        {"bufferView": 0, "componentType": 5120, "type": "VEC4", "count": 4, "byteOffset": 12},
    ]
    attributes = {"POSITION": 0, "NORMAL": 3, "TEXCOORD_0": 2, "COLOR_0": 0}
    moved = {"KHR_texture_transform": {"offset": [1, 0], "rotation": 1, "scale": [2, 2], "texCoord": 0}}
    look = {"baseColorTexture": {"index": 0, "extensions": moved}, "baseColorFactor": [1, 1, 0, 1]}
    instances = {"attributes": {"TRANSLATION": 0, "ROTATION": 5, "SCALE": 0}}
    spot = {"type": "spot", "range": 9, "spot": {"innerConeAngle": 0.1, "outerConeAngle": 0.5}}
    level = {
        "asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [spot]}},
        "scenes": [{"nodes": [0, 3]}],
        "nodes": [
            {"children": [1, 2], "matrix": [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]},
            {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": instances}},
            {"camera": 0, "rotation": [0, 1, 0, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}},
            {"camera": 1, "mesh": 0, "name": "a", "scale": [1, -1, 1], "extras": {"n": 1.5}},
        ],
        "cameras": [
            {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1, "aspectRatio": 2}},
            {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9}},
        ],
        "animations": [
            {
                "channels": [{"sampler": i, "target": {"node": 3, "path": path}} for i, path in enumerate(["scale", "rotation"])],
                "samplers": [{"input": 4, "output": 0}, {"input": 4, "output": 5, "interpolation": "STEP"}],
            }
        ],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 1, "mode": 5, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": look, "alphaMode": "MASK", "alphaCutoff": 0.3}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"wrapS": 33071}],
        "images": [{"uri": data_uri(png())}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteOffset": at, "byteLength": size} for at, size in views],
        "buffers": [{"byteLength": len(data)} | ({} if binary else {"uri": data_uri(data)})],
    }
    text = json.dumps(level, separators=(",", ":")).encode()
    return glb(text, data) if binary else text


def rooms():
    """Every property that a room or a portal can have."""
    level = levels.Gltf()
    air = {"pcz_ambient": [1, 1, 0], "pcz_fog": 0.1, "pcz_fog_color": [0, 0, 1]}
    level.room("A", (-5, -2, 0), (5, 2, 10), pcz_type="octree", pcz_sky=1, pcz_priority=2, **air)
    level.room("B", (-5, -2, -10), (5, 2, 0), pcz_heightmap="heights.r16", pcz_size=[4, 1, 4])
    level.add("B*1-portal.001", [levels.quad(0)], "A", extras={"pcz_open": 0.5, "pcz_one_way": 1})
    level.add("default-portal", levels.cube((0, 0, 5), 6), "A", extras={"pcz_shape": "sphere"})
    level.add("Portal_", [levels.quad(-10)], "B", translation=[1, 0, 0])
    return level.add("screen", [levels.quad(20)], extras={"pcz_occluder": 1}).text().encode()


def saved():
    """The level of format 1, without what features() has, since small seeds run faster."""
    level = json.loads((HERE.parent / "io" / "format1.gltf").read_text())
    kept = ("name", "children", "translation", "rotation", "scale", "extras")
    nodes = [{key: node[key] for key in kept if key in node} for node in level["nodes"]]
    level = {"asset": level["asset"], "scenes": level["scenes"], "nodes": nodes}
    return json.dumps(level, separators=(",", ":")).encode()


def gltf():
    made = [levels.hall().text().encode(), levels.warped_hall().text().encode()]
    made += [puppet.text(pointers=True).encode()]
    return [features(), features(binary=True), rooms(), saved(), *made]


def small():
    """In the order of the readers in small.c."""
    inputs = [
        [b"\0\0" + bytes(range(25)), b"\2\3" + bytes(range(12)), b"\0\0" + bytes(range(18))],
        [png(), png(16, 2, bytes(13))],
        [WORKLOAD.encode()],
        [b"\xef\xbb\xbf# a comment\r\n0 0 5, 0 0 -1, 0 1 0\n1e3 2.5 -3 1 0 0 0 0 1 # another\n"],
        [
            b"octree quadtree 3 y huge_size 2 1e3",
            b"terrain heights 4 abcdefgh columns 1 2 rows 1 2 holes 4 x format 3 u16 size_y 2 0.5",
            b"terrain heights 4 aaa@aaa@aaa@aaa@ columns 1 2 rows 1 2 format 3 f32 chunk_size 1 8",
        ],
        [b"one::two:"],
    ]
    return [bytes([reader]) + data for reader, some in enumerate(inputs) for data in some]


SEEDS = {
    "edits": lambda: [random.Random(seed).randbytes(4096) for seed in range(12)],
    "gltf": gltf,
    "map": lambda: [ENTITIES.encode(), ENTITIES.encode("utf-16")],
    "proc": lambda: [f'{levels.proc()}shadowModel {{ "s" {{ }} }} model {{ "m" 0 }}'.encode()],
    "small": small,
}


def finds(target):
    return [path.read_bytes() for path in sorted(HERE.glob(f"finds/{target}/*"))]


if __name__ == "__main__":
    for number, data in enumerate(SEEDS[sys.argv[1]]() + finds(sys.argv[1])):
        Path(sys.argv[2], f"seed-{number}").write_bytes(data)
