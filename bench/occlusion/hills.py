"""Writes rolling hills as a .glb, and cameras for them: hills.py OUT.glb OUT.cameras

Metres, Y up. The ground is a grid of 256 by 256 cells in 256 meshes, which meet but do not overlap.
Props stand all over it, and each camera is at the height of a walker's eyes.
"""

from __future__ import annotations

import argparse
import math
import random
from collections.abc import Callable
from pathlib import Path

from city import Glb, Mesh, prop_meshes

CELLS, TILE, CELL = 256, 16, 4.0
SIDE = CELLS * CELL


def landscape(rng: random.Random) -> Callable[[float, float], float]:
    waves = [(height, math.tau / length, rng.uniform(0, math.tau), rng.uniform(0, math.tau))
             for height, length in ((7, 420), (3.5, 190), (1.2, 80), (0.3, 30)) for _ in range(3)]
    return lambda x, z: sum(height * math.sin(rate * (x * math.cos(turn) + z * math.sin(turn)) + phase)
                            for height, rate, turn, phase in waves)


def add_ground(glb: Glb, height: Callable[[float, float], float]) -> None:
    for left in range(0, CELLS, TILE):
        for top in range(0, CELLS, TILE):
            mesh = Mesh()
            for i in range(TILE):
                for j in range(TILE):
                    mesh.quad([(u * CELL, height((left + u) * CELL, (top + v) * CELL), v * CELL)
                               for u, v in ((i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j))])
            glb.node("ground", glb.mesh(mesh), (left * CELL, 0, top * CELL))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("level", type=Path)
    parser.add_argument("cameras", type=Path)
    for name, default in (("seed", 1), ("props", 50_000), ("views", 16)):
        parser.add_argument(f"--{name}", type=int, default=default)
    args = parser.parse_args()
    rng, glb = random.Random(args.seed), Glb()
    height = landscape(rng)
    add_ground(glb, height)
    meshes = prop_meshes()
    props = {kind: glb.mesh(meshes[kind]) for kind in ("crate", "barrel", "bench", "tree", "van")}
    for kind in rng.choices(list(props), (30, 30, 20, 18, 2), k=args.props):
        x, z = rng.uniform(0, SIDE), rng.uniform(0, SIDE)
        glb.node(kind, props[kind], (x, height(x, z), z), rng.uniform(0, math.tau))
    glb.save(args.level)
    lines = []
    for _ in range(args.views):
        x, z = (rng.uniform(0.2, 0.8) * SIDE for _ in range(2))
        turn = rng.uniform(0, math.tau)
        lines.append(f"{x:.3f} {height(x, z) + 1.8:.3f} {z:.3f} "
                     f"{math.cos(turn):.4f} 0 {math.sin(turn):.4f} 0 1 0\n")
    args.cameras.write_text("".join(lines))


if __name__ == "__main__":
    main()
