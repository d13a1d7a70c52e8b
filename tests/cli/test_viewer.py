"""`pcz view`, on an X server of the test's own, with real key presses."""

import os
import queue
import shutil
import subprocess
import threading
import time
from pathlib import Path

import tap
from harness import CommandTest, plugin, read_png
from levels import box, cube, sealed_hall, warped_hall

PATIENCE = 60  # seconds


class Viewer(CommandTest):
    def stop(self, process):
        process.terminate()
        process.wait()
        process.stdout.close()

    def launch(self, *words, **settings):
        process = subprocess.Popen(words, stdout=subprocess.PIPE, text=True, **settings)
        self.addCleanup(self.stop, process)
        return process

    def start(self, level, eye, *words, layout=None):
        if not (shutil.which("Xvfb") and shutil.which("xdotool")):
            self.skipTest("Xvfb or xdotool is absent")
        server = self.launch("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "320x240x24", stderr=subprocess.DEVNULL)
        self.environment = os.environ | {
            "DISPLAY": f":{server.stdout.readline().strip()}",
            "SDL_VIDEODRIVER": "x11",
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0",  # X11's own
        }
        if layout:
            subprocess.run(["setxkbmap", *layout], env=self.environment, check=True, timeout=PATIENCE)
        program = Path(os.environ["PCZ_BUILD_ROOT"], "cli/pcz")
        self.viewer = self.launch(program, "view", level, "--eye", eye, "--dir", "0,0,-1", "--size", "320x240", *words, cwd=self.folder, env=self.environment)
        self.said: queue.Queue[str] = queue.Queue()
        threading.Thread(target=lambda: list(map(self.said.put, self.viewer.stdout)), daemon=True).start()
        self.assertRegex(self.said.get(timeout=PATIENCE), "^starts in")
        self.act("mousemove", "160", "120", "search", "--name", "^pcz$", "windowfocus", "--sync")

    def act(self, *words):
        subprocess.run(["xdotool", *words], env=self.environment, check=True, timeout=PATIENCE)

    def expect(self, line):
        self.assertEqual(self.said.get(timeout=PATIENCE).strip(), line)

    def press(self, key, line):
        self.act("key", key)
        self.expect(line)

    def screenshot(self):
        name = f"pcz-{len(list(self.folder.glob('pcz-*.png'))) + 1:04}.png"
        self.press("F12", f"saved {name}")
        return read_png(self.folder / name)

    def test_it_walks_through_a_door_but_not_while_that_is_shut(self):
        self.start(self.write("hall.gltf", sealed_hall().text()), "0,-0.4,1")
        self.press("e", "shut B-portal")
        self.act("keydown", "w")
        time.sleep(1.5)
        self.press("e", "opened B-portal")
        self.expect("now in B")
        self.act("keyup", "w", "key", "Escape")
        self.assertEqual(self.viewer.wait(PATIENCE), 0)

    def test_it_walks_through_a_teleporter_and_flies_through_a_wall(self):
        self.start(self.write("hall.gltf", warped_hall().text()), "-3.8,-0.4,1")
        self.act("keydown", "w")
        self.expect("now in C")
        self.press("f", "flying")
        self.expect("now in B")

    def test_each_key_and_the_mouse_change_the_picture(self):
        level = sealed_hall()
        for i in range(40):
            level.add(f"box {i}", cube((i % 8 - 3.5, i // 8 * 0.5 - 1, 2)), "A")
        self.start(self.write("hall.gltf", level.text()), "0,0,7", "--fly")
        self.press("t", "4 of 4 zones are now bsp")
        pictures = [self.screenshot()]
        for key in "1234":
            self.act("key", key)
            pictures.append(self.screenshot())
        self.press("k", "the culling camera is frozen")
        self.act("mousedown", "1", "mousemove_relative", "40", "0", "mousemove_relative", "40", "0", "mouseup", "1")
        pictures.append(self.screenshot())
        self.press("k", "the culling camera follows")
        pictures.append(self.screenshot())
        self.assertEqual([a != b for a, b in zip(pictures, pictures[1:])], [True] * 6)

    def test_o_turns_occlusion_on_and_off(self):
        level = sealed_hall().add("screen", box((-1.5, -1.5, 2), (1.5, 1.5, 2.1)), "A")
        self.start(self.write("hall.gltf", level.text()), "0,0,5", "--fly")
        before = self.screenshot()
        self.press("o", "occlusion is on")
        self.assertTrue(self.screenshot() == before)
        self.press("k", "the culling camera is frozen")
        self.act("keydown", "w")
        self.expect("now in B")
        self.act("keyup", "w")
        self.screenshot()  # by when it has stopped
        hidden = self.screenshot()
        self.press("o", "occlusion is off")
        self.assertTrue(self.screenshot() != hidden)

    def test_it_reloads_a_changed_level_and_outlives_a_broken_one(self):
        self.start(self.write("hall.gltf", sealed_hall().text()), "0,0,5", "--fly")
        self.write("new.gltf", "{").replace(self.folder / "hall.gltf")
        self.expect("the level changed but does not open, so the old one stays")
        level = sealed_hall().add("red", cube((0, 0, 3), 0.5), "A", color=(1, 0, 0))
        self.write("new.gltf", level.text()).replace(self.folder / "hall.gltf")
        self.expect("reloaded")
        self.assertEqual(self.screenshot()[120][160][1:], (0, 0))

    def test_it_reloads_a_rebuilt_plugin_and_outlives_a_broken_one(self):
        code = plugin("zone_bsp").read_bytes()
        words = ["--plugin", self.write("zone_bsp.so", code), "--zone-type", "bsp"]
        self.start(self.write("hall.gltf", sealed_hall().text()), "0,0,5", "--fly", *words)
        before = self.screenshot()
        self.write("zone_bsp.so", code[:1000])
        self.expect("zone_bsp changed but does not load, so the old one stays")
        self.write("zone_bsp.so", code)
        self.expect("reloaded zone_bsp")
        self.assertTrue(self.screenshot() == before)

    def test_letters_are_where_the_layout_has_them(self):
        self.start(self.write("hall.gltf", sealed_hall().text()), "0,-0.4,1", layout=["us", "-variant", "dvorak"])
        self.press("29", "flying")  # the X keycodes of American Y and comma, which are Dvorak's F and W
        self.act("keydown", "59")
        self.expect("now in B")

    def test_it_plays_animations_until_they_are_paused(self):
        self.start(self.public("gltf-samples/InterpolationTest/glTF-Binary/InterpolationTest.glb"), "0,3,20", "--fly")
        self.assertTrue(any(self.screenshot() != self.screenshot() for _ in range(3)))
        self.press("p", "animations are paused")
        self.assertTrue(self.screenshot() == self.screenshot())

    def test_with_no_display_it_points_to_render(self):
        level = self.write("hall.gltf", sealed_hall().text())
        self.refused("no display.*'pcz render'", "view", level, SDL_VIDEODRIVER="offscreen")


if __name__ == "__main__":
    tap.main()
