"""The answers and keys of `pcz bench`, and of the scorer that judges them."""

import os
from pathlib import Path

import tap
from harness import GENERATE, PCZ, TRUTH, TWO_ROOMS, Case

KEYS = {
    "build": {"ms", "objects", "zones", "portal_pairs", "rss_per_object"},
    "update": {"us", "movers", "wrong_home"},
    "cull:door": {"us", "visible", "first_pass_p50_us", "first_pass_max_us"},
    "cull:away": {"us", "visible", "first_pass_p50_us", "first_pass_max_us"},
    "ray_all": {"us", "hits"},
    "ray_nearest": {"us", "hits"},
    "sphere": {"us", "hits"},
    "box": {"us", "hits"},
    "pairs": {"us", "hits"},
    "memory": {"peak_rss_per_object"},
    "threads": {"threads", "views_per_s", "one_thread_views_per_s"},
    "jobs": {"threads", "us", "one_thread_us"},
}


class TwoRooms(Case):
    def test_phases_come_in_order_with_their_keys(self):
        phases = self.phases(*PCZ, self.write(TWO_ROOMS), "--threads", 2)
        self.assertEqual(list(phases), list(KEYS))
        for name, line in phases.items():
            self.assertEqual(set(line), KEYS[name] | {"engine", "workload", "phase"})
            self.assertEqual((line["engine"], line["workload"]), ("pcz", "two-rooms"))

    def test_answers_with_each_zone_type(self):
        for options in ("", "--zone-type default", "--zone-type bsp", "--exact"):
            workload = self.write(TWO_ROOMS)
            phases = self.phases(*PCZ, workload, "--dump", self.dump, *options.split())
            self.assertEqual(self.dump.read_text(), "0 3 0 1 3\n1 0\n")
            self.assertEqual(phases["update"]["wrong_home"], 0)
            self.assertEqual(
                {name: line["hits"] for name, line in phases.items() if "hits" in line},
                {"ray_all": 3, "ray_nearest": 1, "sphere": 3, "box": 3, "pairs": 1},
            )

    def test_a_mover_that_goes_through_the_wall_has_a_wrong_home(self):
        astray = TWO_ROOMS.replace("1.5 1 5", "1.5 1 1").replace("15.5 1 5", "15.5 1 1")
        self.assertEqual(self.phases(*PCZ, self.write(astray))["update"]["wrong_home"], 2)

    def test_bad_options_are_refused(self):
        command = [*PCZ, self.write(TWO_ROOMS)]
        self.assert_fails([*command, "--zone-type", "maze"], "maze")
        self.assert_fails([*command, "--plugin", self.folder / "absent.so"], "absent.so")
        self.assert_fails([*command, "--dump", self.folder / "no/ids"], "no/ids: No such file")
        self.assert_fails([*command, "--threads", 0], "--threads must be from 1 to 64", 2)


class Scorer(Case):
    def score(self, dump):
        line = self.phases(*TRUTH, self.write(TWO_ROOMS), self.write(dump, "ids"))["truth:door"]
        return [line[key] for key in ("confirmed", "missed", "extra", "repeated")]

    def test_each_fault_is_counted(self):
        self.assertEqual(self.score("0 3 0 1 3\n1 0\n"), [3, 0, 0, 0])
        self.assertEqual(self.score("0 2 0 1\n1 0\n"), [3, 1, 0, 0])
        self.assertEqual(self.score("0 4 0 1 2 3\n1 0\n"), [3, 0, 1, 0])
        self.assertEqual(self.score("0 4 0 1 1 3\n1 0\n"), [3, 0, 0, 1])

    def test_a_dump_that_lacks_a_camera_is_refused(self):
        command = [*TRUTH, self.write(TWO_ROOMS), self.write("0 3 0 1 3\n", "ids")]
        self.assert_fails(command, "ids:2: expected camera 1")


class Generated(Case):
    def assert_sound(self, workload, *options):
        phases = self.phases(*PCZ, workload, "--dump", self.dump, *options)
        self.assertEqual(phases["update"]["wrong_home"], 0)
        scores = self.phases(*TRUTH, workload, self.dump, "--cameras", 4).values()
        self.assertGreater(sum(score["confirmed"] for score in scores), 0)
        self.assertEqual(sum(score["missed"] + score["repeated"] for score in scores), 0)
        return scores

    def test_nothing_is_missed_or_misplaced_and_little_is_extra(self):
        for arguments in (
            "rooms --size 3 --movers 60",
            "hall --size 4 --movers 20",
            "chains --size 2 --movers 8",
            "building --size 2",
            "roam --size 1000 --movers 200",
            "clusters --size 1000 --movers 50",
            "coincident --size 1000",
        ):
            scores = self.assert_sound(self.generate(arguments + " --queries 0"), "--exact")
            for score in scores:
                self.assertLessEqual(score["extra"], 2 + 0.02 * score["confirmed"], arguments)

    def test_skipping_frames_ends_on_the_same_scene(self):
        dumps = []
        for skip in (0, 290):
            arguments = f"roam --size 500 --movers 200 --queries 0 --frames 300 --skip {skip}"
            self.output(*PCZ, self.generate(arguments), "--dump", self.dump)
            dumps.append(self.dump.read_text())
        self.assertEqual(dumps[0], dumps[1])

    def test_nothing_is_missed_in_a_real_level(self):
        level = Path(os.environ["PCZ_TEST_DATA"]) / "levels/proc/drap_dm4.proc"
        if not level.exists():
            self.skipTest(f"needs the public data in {level}")
        self.assert_sound(self.write(self.output(*GENERATE, level)))


tap.main()
