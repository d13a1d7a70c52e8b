"""The rows for our plugin in Ogre's scene-manager slot, beside Ogre's own managers."""

from typing import Iterator

from .rows import Comparison, Job, Reading, Row

PEERS = {"octree": "Ogre's octree", "pczsm": "Ogre's PCZSM"}


def race(scene: str, workload: str, options: str, peer: str, phase: str, measure: str) -> Row:
    theirs, ours = [
        Reading(Job("ogre-slot", tuple(workload.split()), ("--manager", manager, *options.split())),
                phase, "us")
        for manager in (peer, "pcz")
    ]
    return Comparison(scene, measure, PEERS[peer], theirs, ours)


def ogre_slot(quick: bool) -> Iterator[Row]:
    field = f"field --size {10000 if quick else 100000} --movers 1000 --queries 1000"
    for phase, measure in (
        ("cull:far500", "cull, far 500"),
        ("cull:far100", "cull, far 100"),
        ("update", "update, 1,000 turning"),
        ("sphere", "sphere"),
        ("box", "box"),
        ("ray_all", "ray, all hits"),
    ):
        yield race("in Ogre, field", field, "--turn 1", "octree", phase, measure)
    side = 6 if quick else 16
    rooms = f"rooms --size {side} --movers 100 --queries 0"
    for peer in PEERS:
        yield race(f"in Ogre, {side * side} rooms", rooms, "--draw 1", peer, "cull:inside",
                   "whole frame")
