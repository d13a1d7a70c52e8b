"""How samples become ratios, a table and a chart."""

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
        self.sitting.samples[Reading(self.scene.ours, "update", "wrong_home")] = [0, 1, 0]

    def race(self):
        return result_of(self.scene.race(self.ogre, "box", "box"), self.sitting)

    def test_a_ratio_is_of_best_runs_and_its_spread_of_single_rounds(self):
        self.assertEqual((self.race().ratio, self.race().spread), (60, (30, 125)))

    def test_a_failed_engine_has_no_ratio_and_an_unmeasured_check_is_a_fault(self):
        self.sitting.failures[self.ogre] = "crashed"
        self.assertIsNone(self.race().ratio)
        self.assertTrue(result_of(self.scene.misses(), self.sitting).is_fault)

    def test_the_table_shows_a_fault_of_any_round(self):
        table = tables([self.race(), result_of(self.scene.homes(), self.sitting)])
        self.assertIn("| <a\\|b> | box | Ogre | 60 µs | 1 µs |  | 60 | 30 to 125 |", table)
        self.assertIn("| wrong homes |  | 1 | 0 to 1 |", table)
        self.assertIn("passes 0 of 1 checks", table)

    def test_names_stay_text_in_the_chart(self):
        labels = [node.text for node in ElementTree.fromstring(chart([self.race()]))]
        self.assertIn("<a|b>: box (Ogre)", labels)

    def test_accuracy_is_that_of_the_worst_tag(self):
        scores = {
            "truth:near": {"confirmed": 1e3, "extra": 10, "missed": 1, "repeated": 0},
            "truth:far": {"confirmed": 1e1, "extra": 1, "missed": 0, "repeated": 2},
        }
        self.assertEqual(derive(scores)["truth"], {"faults": 3, "extra_percent": 10})


tap.main()
