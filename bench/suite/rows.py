"""The terms in which the plan says what to run and what to compare."""

from dataclasses import dataclass
from typing import Optional

ENGINE_NAMES = {"pcz": "pcz", "ogre": "Ogre", "bullet": "Bullet", "embree": "Embree"}


@dataclass(frozen=True)
class Job:
    """One engine on one workload. Both sets of arguments are as on a command line."""

    engine: str
    workload: tuple[str, ...]
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    job: Job
    phase: str
    key: str


@dataclass(frozen=True)
class Comparison:
    """The ratio of the peer's figure to ours, so that higher is better."""

    scene: str
    measure: str
    peer_name: str
    peer: Reading
    ours: Reading

    @property
    def readings(self) -> tuple[Reading, ...]:
        return (self.peer, self.ours)


@dataclass(frozen=True)
class Figure:
    """A figure of ours, with a peer's beside it if there is one."""

    scene: str
    measure: str
    ours: Reading
    peer: Optional[Reading] = None
    counts_faults: bool = False  # so that any but zero fails the run

    @property
    def readings(self) -> tuple[Reading, ...]:
        return (self.peer, self.ours) if self.peer else (self.ours,)


Row = Comparison | Figure
