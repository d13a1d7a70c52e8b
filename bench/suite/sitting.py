"""Runs the engines in turn, and keeps what they print."""

import hashlib
import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Optional, Sequence

from .rows import Job, Reading

BENCH = Path(__file__).resolve().parent.parent
TIMEOUT_SECONDS = 300

Phases = dict[str, dict[str, float]]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def derive(phases: Phases) -> Phases:
    """Adds the figures that are worked out from the printed ones."""
    if build := phases.get("build"):
        build["ns_per_object"] = build["ms"] * 1e6 / build["objects"]
    if threads := phases.get("threads"):
        threads["us"] = 1e6 / threads["views_per_s"]
        threads["one_thread_us"] = 1e6 / threads["one_thread_views_per_s"]
    if scores := [score for name, score in phases.items() if name.startswith("truth:")]:
        phases["truth"] = {
            "faults": sum(score["missed"] + score["repeated"] for score in scores),
            "extra_percent": max(100 * s["extra"] / max(s["confirmed"], 1) for s in scores),
        }
    return phases


class Sitting:
    def __init__(self, build: Path) -> None:
        self.build = build
        self.samples: dict[Reading, list[float]] = defaultdict(list)
        self.log: list[dict[str, object]] = []
        self.failures: dict[Job, str] = {}
        self.generator = [path.read_bytes() for path in sorted(BENCH.glob("workloads/*.py"))]

    def workload(self, arguments: tuple[str, ...]) -> Path:
        """Generated once for each version of the generator."""
        name = f"{Path(arguments[0]).stem}-{digest(arguments, self.generator)}.txt"
        path = self.build / "workloads" / name
        if not path.exists():
            say(f"generating {' '.join(arguments)}")
            path.parent.mkdir(exist_ok=True)
            draft = path.with_suffix(".part")
            with draft.open("w") as out:
                command = [sys.executable, str(BENCH / "generate"), *arguments]
                subprocess.run(command, stdout=out, check=True)
            draft.rename(path)
        return path

    def command(self, job: Job) -> list[str]:
        if job.engine == "city":
            return [str(self.build / "bench/city/city"), *job.options]
        ours = [str(self.build / "cli/pcz"), "bench"]
        program = ours if job.engine == "pcz" else [str(self.build / "bench/peers" / job.engine)]
        display = [str(BENCH / "peers/ogre_xvfb.sh")] if "--draw" in job.options else []
        return [*display, *program, str(self.workload(job.workload)), *job.options]

    def record(self, job: Job, command: list[str]) -> None:
        environment = {**os.environ, "PCZ_PLUGIN_PATH": str(self.build / "plugins")}
        try:
            done = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=environment,
                                  timeout=TIMEOUT_SECONDS, check=True)
        except subprocess.SubprocessError as failure:
            self.failures[job] = str(failure)
            say(f"failed: {failure}")
            return
        lines = [json.loads(line) for line in done.stdout.splitlines()]
        self.log += [{**line, "job": [job.engine, *job.workload, *job.options]} for line in lines]
        for phase, figures in derive({line["phase"]: line for line in lines}).items():
            for key, value in figures.items():
                self.samples[Reading(job, phase, key)].append(value)

    def record_and_score(self, job: Job) -> None:
        dump = self.build / "visible-ids.txt"
        self.record(job, [*self.command(job), "--dump", str(dump)])
        if job not in self.failures:
            workload = self.workload(job.workload)
            self.record(job, [str(self.build / "bench/truth"), str(workload), str(dump)])

    def measure(self, readings: Sequence[Reading], rounds: int) -> None:
        """Each round runs every job once, those on one workload together, so that a slow spell of
        the machine falls on every engine."""
        jobs = sorted({r.job for r in readings}, key=lambda j: (j.workload, j.engine, j.options))
        scored = {reading.job for reading in readings if reading.phase == "truth"}
        for number in range(1, rounds + 1):
            for job in jobs:
                if job in self.failures:
                    continue
                say(f"round {number} of {rounds}: {job.engine} on "
                    + " ".join(job.workload + job.options))
                if number == 1 and job in scored:
                    self.record_and_score(job)
                else:
                    self.record(job, self.command(job))

    def runs(self, reading: Reading) -> list[float]:
        """One for each round, or none if the engine failed."""
        return [] if reading.job in self.failures else self.samples.get(reading, [])

    def answer_size(self, reading: Reading) -> Optional[float]:
        """How much the engine found in the phase that was timed."""
        sizes = [self.runs(Reading(reading.job, reading.phase, key)) for key in ("hits", "visible")]
        return next((size[0] for size in sizes if size), None)
