"""How samples become ratios, verdicts, a table and a chart."""

import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

import tap
from harness import BENCH

sys.path.append(str(BENCH))
from suite.chart import chart
from suite.plan import Scene
from suite.results import result_of, tables
from suite.rows import Reading
from suite.sitting import Sitting, derive


class Suite(unittest.TestCase):
    def setUp(self):
        self.scene = Scene("<a|b>", "rooms")
        self.ogre = self.scene.peer("ogre")
        self.sitting = Sitting(Path())
        self.sitting.samples[Reading(self.ogre, "box", "us")] = [90, 60, 500]
        self.sitting.samples[Reading(self.scene.ours, "box", "us")] = [3, 1, 4]
        self.sitting.samples[Reading(self.scene.ours, "update", "wrong_home")] = [1]

    def race(self, goal):
        return result_of(self.scene.race(self.ogre, "box", "box", goal), self.sitting)

    def test_a_ratio_is_of_medians_and_is_held_to_its_goal(self):
        self.assertEqual(self.race(30).ratio, 30)
        self.assertEqual([self.race(goal).met for goal in (30, 31, None)], [True, False, None])

    def test_a_failed_engine_meets_no_goal(self):
        self.sitting.failures[self.ogre] = "crashed"
        self.assertIs(self.race(1).met, False)
        self.assertIs(result_of(self.scene.misses(), self.sitting).met, False)

    def test_the_table_shows_what_is_lost(self):
        table = tables([self.race(30), result_of(self.scene.homes(), self.sitting)])
        self.assertIn("| <a\\|b> | box | Ogre | 90 µs | 3 µs |  | 30 | 30 | yes |", table)
        self.assertIn("| wrong homes |  | 1 | 0 | **no** |", table)
        self.assertIn("1 of 2 goals are met", table)

    def test_names_stay_text_in_the_chart(self):
        labels = [node.text for node in ElementTree.fromstring(chart([self.race(30)]))]
        self.assertIn("<a|b>: box (Ogre)", labels)

    def test_accuracy_is_that_of_the_worst_tag(self):
        scores = {
            "truth:near": {"confirmed": 1e3, "extra": 10, "missed": 1, "repeated": 0},
            "truth:far": {"confirmed": 1e1, "extra": 1, "missed": 0, "repeated": 2},
        }
        self.assertEqual(derive(scores)["truth"], {"faults": 3, "extra_percent": 10})


tap.main()
