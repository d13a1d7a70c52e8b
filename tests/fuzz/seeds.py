"""Small levels of each format, for the fuzzer to start from. As a script, it writes them out."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
import levels  # type: ignore[import]

ENTITIES = """Version 2
{ "classname" "worldspawn" { brushDef3 { ( 0 0 1 -3 ) "caulk" 0 0 0 } } }
{ "classname" "light" "name" "lamp" "origin" "-64 0 64" "light_radius" "300 200 100" }
{ "classname" "light" "origin" "64 0 64" "light_target" "0 0 -9" "light_up" "0 4 0" "light_right" "4 0 0" }
{ "classname" "info_player_start" "origin" "-128 0 0" "angle" "90" }
{ "classname" "func_door" "name" "d" "model" "_area0" "rotation" "0 1 0 -1 0 0 0 0 1" }
"""


def seeds():
    return {
        "proc": levels.proc().encode(),
        "map": f"{levels.proc()}\0{ENTITIES}".encode(),
        "hall": levels.hall().text().encode(),
        "warps": levels.warped_hall().text().encode(),
        "heights": bytes(range(50)),
    }


if __name__ == "__main__":
    for name, data in seeds().items():
        Path(sys.argv[1], name).write_bytes(data)
