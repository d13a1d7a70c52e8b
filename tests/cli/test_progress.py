"""Long work shows progress on a terminal, and nowhere else."""

import contextlib
import json
import os
import pty
import subprocess
from pathlib import Path

import tap
from harness import CommandTest

ERASE_LINE = "\r\033[K"


class Progress(CommandTest):
    def level_of(self, count):
        nodes = [{"name": f"node {i}", "translation": [i, 0, 0]} for i in range(count)]
        scenes = [{"nodes": list(range(count))}]
        document = {"asset": {"version": "2.0"}, "scenes": scenes, "nodes": nodes}
        return self.write("level.gltf", json.dumps(document))

    def shown_on_a_terminal(self, *words):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [Path(os.environ["PCZ_BUILD_ROOT"], "cli/pcz"), *words]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs) as process:
            os.close(theirs)
            shown = b""
            with contextlib.suppress(OSError):  # how Linux tells that the other end has closed
                while more := os.read(ours, 4096):
                    shown += more
        self.assertEqual(process.returncode, 0, shown)
        return shown.decode()

    def test_long_work_shows_progress_on_a_terminal_and_none_in_a_pipe(self):
        # What is long depends on the machine, so the level grows until it is.
        for count in (25_000 << doublings for doublings in range(7)):
            if shown := self.shown_on_a_terminal("info", self.level_of(count)):
                break
        self.assertTrue(shown.endswith(ERASE_LINE), repr(shown))
        self.assertRegex(shown.replace(ERASE_LINE, "|"), r"^(\|[a-z ]+: \d{1,3}%)+\|$")

        piped = self.pcz("info", self.level_of(2 * count))
        self.assertEqual(piped.stderr, "")
        self.assertNotRegex(piped.stdout, "[%\033]")


if __name__ == "__main__":
    tap.main()
