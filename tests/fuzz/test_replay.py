"""One fuzz target, on its seeds, on each of them cut short or changed, and on its past finds."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import tap
from seeds import SEEDS, finds

PROGRAM = os.environ["PCZ_REPLAY"]
TARGET = Path(PROGRAM).name.removeprefix("replay_")


class Replay(unittest.TestCase):
    def replay(self, inputs):
        """Returns whether each was accepted."""
        with tempfile.TemporaryDirectory() as folder:
            for number, data in enumerate(inputs):
                Path(folder, str(number)).write_bytes(data)
            command = [PROGRAM, *map(str, range(len(inputs)))]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        self.assertEqual(done.returncode, 0, done.stdout[-1000:] + done.stderr)
        verdicts = [line.endswith("accepted") for line in done.stdout.splitlines()]
        self.assertEqual(len(verdicts), len(inputs))
        return verdicts

    def test_every_seed_is_accepted(self):
        seeds = SEEDS[TARGET]()
        self.assertEqual(self.replay(seeds), [True] * len(seeds))

    def test_damaged_seeds_and_past_finds_show_no_fault(self):
        inputs = finds(TARGET)
        for data in SEEDS[TARGET]():
            places = [at for at, byte in enumerate(data) if chr(byte).isdigit()] or range(len(data))
            for at in places[:: len(places) // 6 + 1]:
                inputs += [data[:at], data[:at] + b"9" + data[at + 1 :]]
        self.assertIn(True, self.replay(inputs))


if __name__ == "__main__":
    tap.main()
