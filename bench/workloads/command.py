"""Write a benchmark workload to standard output. docs/workloads.md describes the kinds."""

import argparse
import re
import sys
from pathlib import Path
from typing import Callable, NamedTuple

from . import indoors, outdoors
from .level import level
from .world import World


class Kind(NamedTuple):
    build: Callable[[World, int, int], None]
    size: int
    movers: int


KINDS = {
    "rooms": Kind(indoors.rooms, 32, 0),
    "rooms-small": Kind(indoors.rooms, 10, 100),
    "tower": Kind(indoors.tower, 30, 100),
    "hall": Kind(indoors.hall, 16, 0),
    "chains": Kind(indoors.chains, 10, 100),
    "building": Kind(indoors.building, 100, 1),
    "field": Kind(outdoors.field, 1000000, 10000),
    "roam": Kind(outdoors.roam, 10000, 3000),
    "clusters": Kind(outdoors.clusters, 100000, 1000),
    "coincident": Kind(outdoors.coincident, 10000, 100),
}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", help=f"{', '.join(KINDS)}, or the path of a .proc level")
    parser.add_argument("--size", type=int, help="a grid's side, storeys, or objects")
    parser.add_argument("--movers", type=int)
    parser.add_argument("--queries", type=int, default=10000, help="of each kind")
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--skip", type=int, default=0, help="start after so many of the frames")
    parser.add_argument("--pairs", action="store_true", help="ask for collision pairs too")
    parser.add_argument("--seed", type=int, default=1)
    return parser


def build(world: World, args: argparse.Namespace) -> str:
    """Returns the workload's name."""
    if args.frames < 0 or args.queries < 0:
        raise ValueError("--frames and --queries cannot be negative")
    if args.kind.lower().endswith(".proc"):
        level(world, Path(args.kind))
        return re.sub(r"[^\w.-]", "_", Path(args.kind).stem, flags=re.ASCII)[:63]
    if args.kind not in KINDS:
        raise ValueError(f"'{args.kind}' is not a .proc file or one of {', '.join(KINDS)}")
    kind = KINDS[args.kind]
    size = kind.size if args.size is None else args.size
    movers = kind.movers if args.movers is None else args.movers
    if size < 2:
        raise ValueError("--size must be at least 2")
    kind.build(world, size, movers)
    if args.skip:
        outdoors.skip_frames(world, args.skip)
    return f"{args.kind}-{size}-m{movers}"


def main() -> None:
    parser = make_parser()
    args = parser.parse_args()
    world = World(args.seed, args.frames, args.queries, args.pairs)
    try:
        name = build(world, args)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    sys.stdout.writelines(line + "\n" for line in world.lines(name))
