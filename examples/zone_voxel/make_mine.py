"""Writes mine.gltf and mine.blocks in the working folder: a hill with a cave in it."""

import json
import math
from pathlib import Path

COLUMNS, ROWS, LAYERS = 48, 48, 24
AIR, STONE, SOIL, GRASS, CRYSTAL = range(5)


def block(x: int, y: int, z: int) -> int:
    hill = 17 * math.exp(-((x - 24) ** 2 + (z - 20) ** 2) / 260)
    depth = int(4 + hill + math.sin(x / 3) * math.cos(z / 4)) - y
    cave = math.hypot((x - 24) / 8, (y - 7) / 4, (z - 20) / 8)
    in_passage = z > 20 and math.hypot(x - 24 - 2 * math.sin(z / 4), y - 6) < 2.6
    if depth < 0 or (y > 4 and (cave < 1 or in_passage)):
        return AIR
    if cave < 1.2 and (7 * x + 3 * y + 5 * z) % 19 == 0:
        return CRYSTAL
    return GRASS if depth == 0 else SOIL if depth < 3 else STONE


def main() -> None:
    cells = [(x, y, z) for y in range(LAYERS) for z in range(ROWS) for x in range(COLUMNS)]
    Path("mine.blocks").write_bytes(bytes(block(*cell) for cell in cells))
    room = {
        "pcz_type": "voxel",
        "pcz_options": f"blocks=mine.blocks columns={COLUMNS} rows={ROWS} layers={LAYERS}",
    }
    level = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [
            {"name": "default-room", "translation": [-24, -5, -20], "extras": room},
            {"name": "miner", "translation": [0.5, 1.6, 5], "camera": 0},
        ],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1.1, "znear": 0.1}}],
    }
    Path("mine.gltf").write_text(json.dumps(level, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
