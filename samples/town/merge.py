"""Stores once what the houses of a saved town have in common: each came with its own copy."""

import json
import struct
from typing import Any

from gltf import Json, container

# Each list, after those that it refers to, with the keys that refer to it.
LISTS = {
    "bufferViews": {"bufferView"},
    "accessors": {"POSITION", "NORMAL", "TEXCOORD_0", "COLOR_0", "indices"},
    "images": {"source"},
    "samplers": {"sampler"},
    "textures": {"index"},
    "materials": {"material"},
    "meshes": {"mesh"},
}


def renumber(value: Any, keys: set[str], numbers: list[int]) -> None:
    if isinstance(value, list):
        for item in value:
            renumber(item, keys, numbers)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key in keys:
                value[key] = numbers[item]
            else:
                renumber(item, keys, numbers)


def merge_bytes(document: Json, old: bytes) -> bytes:
    new = bytearray()
    offsets: dict[bytes, int] = {}
    for view in document["bufferViews"]:
        data = old[view["byteOffset"] : view["byteOffset"] + view["byteLength"]]
        if data not in offsets:
            offsets[data] = len(new)
            new += data + bytes(-len(data) % 4)
        view["byteOffset"] = offsets[data]
    document["buffers"] = [{"byteLength": len(new)}]
    return bytes(new)


def merged(file: bytes) -> bytes:
    (length,) = struct.unpack_from("<I", file, 12)
    document = json.loads(file[20 : 20 + length])
    binary = merge_bytes(document, file[28 + length :])
    for name, keys in LISTS.items():
        if name not in document:
            continue
        distinct: dict[str, int] = {}
        numbers = [distinct.setdefault(json.dumps(item), len(distinct)) for item in document[name]]
        document[name] = [json.loads(text) for text in distinct]
        renumber(document, keys, numbers)
    return container(document, binary)
