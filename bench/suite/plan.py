"""Every row of the table."""

from dataclasses import replace
from pathlib import Path
from typing import Callable, Iterator, Optional

from .ogre_slot import ogre_slot
from .rows import ENGINE_NAMES, Comparison, Figure, Job, Reading, Row

QUERIES = {"ray_all": "ray, all hits", "sphere": "sphere", "box": "box"}


def timing(job: Job, phase: str) -> Reading:
    return Reading(job, phase, "ms" if phase == "build" else "us")


class Scene:
    """A workload with our job on it, and the rows that can be made of them."""

    def __init__(self, title: str, workload: str | tuple[str, ...], *options: str) -> None:
        words = tuple(workload.split()) if isinstance(workload, str) else workload
        self.title = title
        self.ours = Job("pcz", words, options)

    def peer(self, engine: str, *options: str) -> Job:
        return Job(engine, self.ours.workload, options)

    def race(self, peer: Job, phase: str, measure: str) -> Row:
        name = ENGINE_NAMES[peer.engine] + (", low quality" if "low" in peer.options else "")
        readings = timing(peer, phase), timing(self.ours, phase)
        return Comparison(self.title, measure, name, *readings)

    def against(self, other: "Scene", phase: str, measure: str) -> Row:
        readings = timing(other.ours, phase), timing(self.ours, phase)
        return Comparison(self.title, measure, f"pcz, {other.title}", *readings)

    def figure(self, phase: str, key: str, measure: str, peer: Optional[Job] = None,
               counts_faults: bool = False) -> Row:
        ours = Reading(self.ours, phase, key)
        theirs = replace(ours, job=peer) if peer else None
        return Figure(self.title, measure, ours, theirs, counts_faults)

    def memory(self, peer: Job) -> Row:
        return self.figure("memory", "peak_rss_per_object", "peak bytes an object", peer)

    def homes(self, peer: Optional[Job] = None) -> Row:
        return self.figure("update", "wrong_home", "wrong homes", peer, counts_faults=True)

    def misses(self, peer: Optional[Job] = None) -> Row:
        return self.figure("truth", "faults", "missed or repeated ids", peer, counts_faults=True)

    def accuracy(self, peer: Optional[Job] = None) -> Iterator[Row]:
        yield self.misses(peer)
        yield self.figure("truth", "extra_percent", "extra ids, %", peer)


def rooms(quick: bool) -> Iterator[Row]:
    kind = "rooms --size 12 --queries 1000" if quick else "rooms"
    turned = ("--turn", "1")
    for title, own, peers in (("rooms", (*turned, "--volumes", "1"), turned), ("plain rooms", (), ())):
        still = Scene(title, kind, *own)
        ogre = still.peer("ogre", *peers)
        yield still.race(ogre, "cull:inside", "cull")
        for phase, measure in QUERIES.items() if own else ():
            yield still.race(ogre, phase, measure)
        yield still.race(ogre, "build", "build")
        yield still.memory(ogre)
        for movers in (100, 10000):
            moving = Scene(f"{title}, {movers:,} movers", f"{kind} --movers {movers} --queries 0", *own)
            ogre = moving.peer("ogre", *peers)
            yield moving.race(ogre, "update", "update")
            yield moving.homes(ogre)
            if not own:  # the scorer knows only boxes that do not turn
                yield from moving.accuracy(ogre)


def city(quick: bool) -> Iterator[Row]:
    for houses in (50, 500) if quick else (500, 5000):
        job = Job("city", (), (str(houses), "200" if quick else "3000"))
        for key, measure in (("mean_us", "mean frame, µs"), ("p999_us", "99.9th percentile, µs"),
                             ("worst_us", "worst frame, µs")):
            yield Figure(f"city, {houses:,} houses", measure, Reading(job, "frame", key))


def rooms_small(quick: bool) -> Iterator[Row]:
    scene = Scene("rooms-small", "rooms-small --queries 1000" if quick else "rooms-small")
    ogre = scene.peer("ogre")
    yield scene.race(ogre, "cull:inside", "cull")
    yield scene.race(ogre, "update", "update")
    yield scene.homes(ogre)
    yield scene.misses(ogre)


def tower(quick: bool) -> Iterator[Row]:
    kind = "tower --size 4 --queries 1000" if quick else "tower"
    scene = Scene("tower", kind)
    ogre = scene.peer("ogre", "--depth", "6")
    yield scene.race(ogre, "cull:window", "cull from a window")
    yield scene.race(ogre, "cull:outside", "cull from outside")
    yield scene.race(ogre, "update", "update")
    for phase, measure in QUERIES.items():
        yield scene.race(ogre, phase, measure)
    yield scene.race(ogre, "build", "build")
    yield scene.homes(ogre)
    yield from scene.accuracy(ogre)
    still = Scene("tower, no movers", f"{kind} --movers 0 --queries 0")
    ogre = still.peer("ogre", "--depth", "6")
    for tag, place in (("inside", "inside"), ("window", "a window"), ("outside", "outside")):
        yield still.race(ogre, f"cull:{tag}", f"cull from {place}")
    yield still.misses()


def hall(quick: bool) -> Iterator[Row]:
    kind = f"hall --size {12 if quick else 24} --queries 0"
    for scene in (Scene("hall, --exact", kind, "--exact"), Scene("hall", kind)):
        yield scene.race(scene.peer("ogre"), "cull:corner", "cull from a corner")
        yield from scene.accuracy(scene.peer("ogre"))


def field(quick: bool) -> Iterator[Row]:
    scene = Scene("field", "field --size 50000 --movers 500 --queries 1000" if quick else "field")
    embree = scene.peer("embree")
    for far in (500, 100):
        yield scene.race(scene.peer("bullet"), f"cull:far{far}", f"cull, far {far}")
    yield scene.race(embree, "update", "update")
    yield scene.race(embree, "sphere", "sphere")
    yield scene.race(embree, "box", "box")
    yield scene.race(embree, "ray_all", "ray, all hits")
    yield scene.race(embree, "ray_nearest", "ray, nearest hit")
    yield scene.race(scene.peer("embree", "--quality", "low"), "build", "build")
    yield scene.memory(scene.peer("embree", "--quality", "low"))
    yield scene.homes()
    yield scene.misses()


def growth(quick: bool) -> Iterator[Row]:
    sides = (12, 36) if quick else (32, 100)
    small, large = [
        Scene(f"rooms {n} x {n}", f"rooms --size {n} --movers 100 --queries 0") for n in sides
    ]
    yield large.against(small, "cull:inside", "cull")
    yield large.against(small, "update", "update, 100 movers")
    each = [Reading(scene.ours, "build", "ns_per_object") for scene in (small, large)]
    yield Comparison(large.title, "build, an object", f"pcz, {small.title}", each[0], each[1])
    yield large.homes()


def wear(quick: bool) -> Iterator[Row]:
    frames = 1000 if quick else 10000
    worn = Scene(f"roam, {frames:,} frames", f"roam --frames {frames}")
    fresh = Scene("fresh", f"roam --frames {frames} --skip {frames - 10}")
    for phase, measure in {"cull:far100": "cull", **QUERIES}.items():
        yield worn.against(fresh, phase, measure)
    yield worn.misses()


def hierarchies(quick: bool) -> Iterator[Row]:
    scene = Scene("chains", f"chains --queries 0 --movers {20 if quick else 100}")
    yield scene.race(scene.peer("ogre"), "update", "update, 32 deep")
    yield scene.homes(scene.peer("ogre"))
    yield scene.misses(scene.peer("ogre"))


def buildings(quick: bool) -> Iterator[Row]:
    full = Scene("building", f"building --size {20 if quick else 100}")
    ogre = full.peer("ogre", "--depth", "6")
    yield full.race(ogre, "update", "update")
    yield full.against(Scene("2 objects a room", "building --size 2"), "update", "update")
    yield full.race(ogre, "cull:window", "cull from a window")
    yield full.misses(ogre)


def heaps(quick: bool) -> Iterator[Row]:
    for kind in ("clusters", "coincident"):
        scene = Scene(kind, f"{kind} --size 2000 --queries 1000" if quick else kind)
        yield scene.race(scene.peer("bullet"), "cull:far500", "cull")
        for phase in ("update", "sphere", "build"):
            yield scene.race(scene.peer("embree"), phase, phase)
        yield scene.race(scene.peer("embree"), "ray_nearest", "ray, nearest hit")
        yield scene.misses()


def pairs(quick: bool) -> Iterator[Row]:
    size = 10000 if quick else 100000
    for kind in ("field", "clusters"):
        workload = f"{kind} --size {size} --movers 1000 --queries 0 --pairs"
        scene = Scene(f"{kind}, {size:,}", workload)
        yield scene.race(scene.peer("bullet"), "pairs", "all collision pairs")


def threads(quick: bool) -> Iterator[Row]:
    scene = Scene("rooms", f"rooms --size {12 if quick else 32} --queries 0", "--threads", "2")
    one, two = [Reading(scene.ours, "threads", key) for key in ("one_thread_us", "us")]
    yield Comparison(scene.title, "views on two threads", "pcz, one thread", one, two)
    kind = f"rooms --size {12 if quick else 32} --movers 10000 --queries 0"
    lit = ("--lights", "1000", "--moving-lights", "1000")
    for title, options in (("rooms, 10,000 movers", ()), ("and 1,000 moving lights", lit)):
        job = Scene(title, kind, "--threads", "2", *options).ours
        one, two = [Reading(job, "jobs", key) for key in ("one_thread_us", "us")]
        yield Comparison(title, "update on two threads", "pcz, one thread", one, two)


def lights(quick: bool) -> Iterator[Row]:
    kind = f"rooms --size {12 if quick else 32} --movers 100 --queries 0"
    moving = Scene("rooms, 1,000 lights", kind, "--lights", "1000", "--moving-lights", "100")
    yield moving.race(moving.peer("ogre", *moving.ours.options), "update", "update, 100 moving")
    still = Scene("rooms, 1,000 still lights", kind, "--lights", "1000")
    yield still.against(Scene("no lights", kind), "update", "update, 100 movers")


def searches(quick: bool) -> Iterator[Row]:
    scene = Scene("rooms", f"rooms --size {12 if quick else 32} --queries 0", "--searches")
    cull = timing(scene.peer("ogre"), "cull:inside")
    for phase, measure in (("sound", "256 sounds"), ("set", "a zone's visible set")):
        yield Comparison(scene.title, measure, "one Ogre cull", cull, timing(scene.ours, phase))
    yield scene.figure("set", "outside", "zones seen outside their sets", counts_faults=True)
    yield scene.figure("set", "over_viewed", "set size over the union of views")
    for key in ("zones", "viewed", "connected"):
        yield scene.figure("set", key, f"mean set: {key}")


def levels(folder: Path) -> Iterator[Row]:
    for path in sorted(folder.glob("*.proc")):
        scene = Scene(path.name, (str(path.resolve()),))
        yield scene.race(scene.peer("ogre"), "cull:inside", "cull")
        yield scene.misses(scene.peer("ogre"))


GENERATED: dict[str, Callable[[bool], Iterator[Row]]] = {
    part.__name__.replace("_", "-"): part
    for part in (rooms, city, rooms_small, tower, hall, field, growth, wear, hierarchies, buildings,
                 heaps, pairs, threads, lights, searches, ogre_slot)
}
