"""Scenes of one octree zone. Each takes a number of objects and a number of movers."""

import math

from .world import Object, World, plus


def add_plain(w: World, count: int) -> int:
    reach = max(round(1024 * math.sqrt(count / 1e6)), 5)  # the same density at every size
    return w.add_zone("octree", (-reach, 0, -reach), (reach, 64, reach))


def field(w: World, count: int, movers: int) -> None:
    zone = add_plain(w, count)
    w.scatter(zone, count, 0.25, 2)
    for far in (500, 100):
        for _ in range(32):
            w.add_camera(f"far{far}", zone, w.point(zone, (1, 1, 1)), w.heading(0.2), far)
    w.add_queries([zone], 4, 16)
    w.add_movers(movers)


def roam(w: World, count: int, movers: int) -> None:
    """A field whose movers cross all of it, so that a tree which never adapts wears out."""
    field(w, count, 0)
    for subject in w.spread(movers, range(count)):
        loop = [w.point(0, (4, 4, 4)) for _ in range(8)]
        start = w.start_moving(subject, loop, steps=512)
        w.objects[subject] = w.objects[subject]._replace(centre=start)


def skip_frames(w: World, frames: int) -> None:
    """Starts later and ends on the same scene. For movers that keep to one zone."""
    if len(w.zones) > 1 or not 0 <= frames <= w.frames:
        raise ValueError("--skip needs a scene of one zone, and at most as many frames as it has")
    w.frames -= frames
    for mover in w.movers:
        mover.phase += frames
        w.objects[mover.subject] = w.objects[mover.subject]._replace(centre=mover.at(0))


def heaps(w: World, count: int, movers: int, heap_count: int, radius: float) -> None:
    """Objects in heaps on a wide plain, with the cameras and queries close to the heaps."""
    zone = add_plain(w, 1000000)
    centres = [w.point(zone, (64, 24, 64)) for _ in range(heap_count)]
    for _ in range(count):
        offset = [w.between(-radius, radius) for _ in range(3)]
        half = [w.between(0.0625, 0.25) for _ in range(3)] if radius else [0.5] * 3
        w.objects.append(Object(zone, plus(w.pick(centres), offset), half))
    for _ in range(32):
        direction = w.heading(0.2)
        eye = plus(w.pick(centres), [-12 * c for c in direction])
        w.add_camera("far500", zone, eye, direction, 500)
    for kind in w.query_kinds():
        near = plus(w.pick(centres), [w.between(-4, 4) for _ in range(3)])
        w.add_query(kind, zone, near, 0.5, 2)
    w.add_movers(movers)


def clusters(w: World, count: int, movers: int) -> None:
    heaps(w, count, movers, 50, 8)


def coincident(w: World, count: int, movers: int) -> None:
    heaps(w, count, movers, 20, 0)
