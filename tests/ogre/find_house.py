"""Usage: find_house.py PCZ OUT

Saves the house of stage.h as bare meshes, with the zones that `pcz find-zones` finds in it.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

from levels import Gltf, box, cube

OPENING_Z = [0, -2, 2, 0]
WALL = 0.25
INSIDE = 4 - WALL

walls = box((0, 0, -4), (24, WALL, 4)) + box((0, INSIDE, -4), (8, 4, 4))
walls += box((16, INSIDE, -4), (24, 4, 4))
walls += box((0, WALL, -4), (24, INSIDE, -INSIDE)) + box((0, WALL, INSIDE), (24, INSIDE, 4))
for i, z in enumerate(OPENING_Z):
    low, high = max(8 * i - WALL, 0), min(8 * i + WALL, 24)
    walls += box((low, WALL, -INSIDE), (high, INSIDE, z - 1))
    walls += box((low, WALL, z + 1), (high, INSIDE, INSIDE))
    walls += box((low, 3, z - 1), (high, INSIDE, z + 1))

level = Gltf().add("house", walls, material={}).add("yard", box((-20, -1, -20), (44, 0, 20)))
# Its plane is taken to be that of the other ceilings, so it is just outside the room that sees it.
level.add("middle roof", box((8, INSIDE + 0.0006, -4), (16, 4, 4)))
for i in range(90):
    middle = (i * 7.3 % 32 - 4, 0.6 + i * 0.37 % 2.4, i * 2.9 % 12 - 6)
    level.add(f"crate {i}", cube(middle, 0.25), color=[float(i % 3 == k) for k in range(3)])

with tempfile.TemporaryDirectory() as folder:
    bare = Path(folder, "bare.gltf")
    bare.write_text(level.text())
    command = [sys.argv[1], "find-zones", str(bare), sys.argv[2], "--metre", "1"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
