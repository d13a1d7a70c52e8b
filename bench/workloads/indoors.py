"""Scenes with portals. Each takes a size and a number of movers."""

from typing import NamedTuple

from .world import Mover, Object, Vector, World, minus, plus, snap

CHAIN_LENGTH = 32


def grid(w: World, side: int, height: float, door: tuple[float, float], objects: int) -> range:
    width, top = door
    for z in range(0, 10 * side, 10):
        for x in range(0, 10 * side, 10):
            zone = w.add_zone("default", (x, 0, z), (x + 10, height, z + 10))
            w.scatter(zone, objects, 0.125, 0.5)
    for zone, (_, low, high) in enumerate(w.zones):
        if high[0] < 10 * side:
            at = low[2] + w.between(0.25, 9.75 - width)
            w.add_door((zone, zone + 1), 0, (high[0], 0, at), (high[0], top, at + width))
        if high[2] < 10 * side:
            at = low[0] + w.between(0.25, 9.75 - width)
            w.add_door((zone, zone + side), 2, (at, 0, high[2]), (at + width, top, high[2]))
    return range(side * side)


def rooms(w: World, side: int, movers: int) -> None:
    zones = grid(w, side, 3, (1.5, 2.25), 100)
    w.add_cameras_inside(256, zones, 1000)
    w.add_queries(zones, 1, 4)
    w.add_movers(movers)


def hall(w: World, side: int, movers: int) -> None:
    zones = grid(w, side, 4, (9.5, 3.75), 20)
    for k in range(4):
        w.add_camera("corner", 0, w.eye(0), [1, -0.02, 0.85 + 0.1 * k], 1000)
    w.add_cameras_inside(28, zones, 1000)
    w.add_queries(zones, 1, 4)
    w.add_movers(movers)


def chains(w: World, side: int, movers: int) -> None:
    """Rooms in which each mover is the root of a chain, stacked so that it fits through doors."""
    rooms(w, side, movers)
    for mover in w.movers:
        parent = mover.subject
        zone, centre, _ = w.objects[parent]
        for link in range(1, CHAIN_LENGTH):
            w.parents[len(w.objects)] = parent
            parent = len(w.objects)
            w.objects.append(Object(zone, plus(centre, (0, link / 128, 0)), [0.125] * 3))


class Window(NamedTuple):
    room: int
    centre: Vector


def add_storeys(w: World, outdoors: int, storeys: int, objects: int) -> list[Window]:
    windows, below = [], None
    for y in range(0, 3 * storeys, 3):
        corridor = w.add_zone("default", (-25, y, -2), (25, y + 3, 2))
        w.scatter(corridor, objects, 0.125, 0.5)
        if below is not None:
            x = 22 if y % 2 else -24
            w.add_door((below, corridor), 1, (x, y, -1), (x + 2, y, 1))
        below = corridor
        for x in range(-25, 25, 10):
            for side in (-1, 1):
                inner, outer = 2 * side, 12 * side
                room = w.add_zone(
                    "default", (x, y, min(inner, outer)), (x + 10, y + 3, max(inner, outer))
                )
                w.scatter(room, objects, 0.125, 0.5)
                at = x + w.between(0.25, 8.25)
                w.add_door((corridor, room)[::side], 2, (at, y, inner), (at + 1.5, y + 2.25, inner))
                w.add_window(
                    (room, outdoors)[::side], 2, (x + 3, y + 1, outer), (x + 7, y + 2.5, outer)
                )
                windows.append(Window(room, (x + 5, y + 1.75, outer)))
    return windows


def add_outdoors(w: World, storeys: int, objects: int, clearing: float) -> int:
    outdoors = w.add_zone("octree", (-512, 0, -512), (512, 3 * storeys + 38, 512))
    w.keep_out[outdoors] = ((-25 - clearing, 0, -12 - clearing),
                            (25 + clearing, 3 * storeys + clearing, 12 + clearing))
    w.scatter(outdoors, objects, 0.25, 2, 32)
    return outdoors


def tower(w: World, storeys: int, movers: int) -> None:
    outdoors = add_outdoors(w, storeys, 50000, 0)
    first_indoor = len(w.objects)
    windows = add_storeys(w, outdoors, storeys, 100)
    indoors = range(1, len(w.zones))
    w.add_cameras_inside(64, indoors, 500)
    for _ in range(64):
        window = w.pick(windows)
        eye = w.eye(window.room)
        w.add_camera("window", window.room, eye, minus(window.centre, eye), 500)
    for _ in range(64):
        away, distance = w.heading(0), w.between(60, 200)
        eye = [snap(away[0] * distance), w.between(2, 60), snap(away[2] * distance)]
        w.add_camera("outside", outdoors, eye, [-eye[0], 1.5 * storeys - eye[1], -eye[2]], 500)
    w.add_queries(list(indoors) + [outdoors] * len(indoors), 1, 4, 32)
    w.add_movers(movers, first_indoor)


def building(w: World, objects_a_room: int, movers: int) -> None:
    """A tower of ten storeys that drives round a clearing, carried by an object on its roof."""
    if movers != 1:
        raise ValueError("a building has one mover")
    outdoors = add_outdoors(w, 10, 5000, 20)
    roof = (0, 32, 0)
    route = [(0, 0, 0), (16, 0, 0), (16, 4, 16), (0, 4, 16)]
    carrier = Mover(len(w.objects), [plus(roof, stop) for stop in route])
    w.objects.append(Object(outdoors, roof, [1] * 3))
    w.movers.append(carrier)
    windows = add_storeys(w, outdoors, 10, objects_a_room)
    w.carriers = {zone: carrier.subject for zone in range(1, len(w.zones))}
    journey = minus(carrier.at(w.frames), roof)
    for _ in range(64):
        window = w.pick(windows)
        eye = w.eye(window.room)
        w.add_camera("window", window.room, plus(eye, journey), minus(window.centre, eye), 500)
