"""Workload files as people save them, and as they get them wrong."""

import tap
from harness import PCZ, TWO_ROOMS, Case

NEXT_LINE = TWO_ROOMS.count("\n") + 1

BAD_RECORDS = {
    "cone 0 1 2 3": "unknown record 'cone'",
    "object 4 0 1 1 1 1 1": "the line ends before the half size",
    "object 4 0 1 1 1 1 1 1 7": "'7' is one field too many",
    "object 9 0 1 1 1 1 1 1": "object 9 is out of order: the next is 4",
    "object 4 2 1 1 1 1 1 1": "zone 2 is not defined above this line",
    "object 4 -1 1 1 1 1 1 1": "the zone is '-1', not a whole number",
    "object 4 0 1,5 1 1 1 1 1": "'1,5' in the centre is not a number",
    "object 4 0 nan 1 1 1 1 1": "'nan' in the centre is not between",
    "object 4 0 1e39 1 1 1 1 1": "'1e39' in the centre is not between",
    "object 4 0 1 1 1 1 -1 1": "the half size is negative",
    "object 4 0 1 1 1 0 0 0": "the half size is zero on every axis",
    "zone 2 grid 0 0 0 1 1 1": "the type is 'grid'",
    "zone 2 default 0 2 0 1 1 1": "the minimum is above the maximum",
    "mover 0 0 0 1 1 1 1": "the number of steps is '0'",
    "mover 0 1 0 2 1 1 1": "the line ends before the waypoints",
    "mover 3 1 0 1 1 1 1": "object 3 is a mover already",
    "attach 1 2": "a parent's id must be below its child's",
    "carry 1 0": "object 0 is not a mover",
    "carry 0 3": "zone 0 cannot be carried, since mover 3 starts in it",
    "camera up 0 1 1 1 0 1 0 60 1 0.1 10": "the camera looks straight up or down",
    "camera wide 0 1 1 1 1 0 0 180 1 0.1 10": "the field of view must be between",
    "camera short 0 1 1 1 1 0 0 60 1 10 1": "the near distance must be above zero and below",
    'camera a"b 0 1 1 1 1 0 0 60 1 0.1 10': "the tag has a quotation mark",
    "camera \x1b[2J 0 1 1 1 1 0 0 60 1 0.1 10": "the tag has the byte 0x1B",
    "ray 0 1 1 1 0 0 0": "the direction has no length",
    "sphere 0 1 1 1 -1": "the radius is negative",
    "#" + "x" * 70000: "the line is longer than 65535 bytes",
}


class Reader(Case):
    def test_a_bad_record_is_named_with_its_file_and_line(self):
        for record, cause in BAD_RECORDS.items():
            path = self.write(TWO_ROOMS + record + "\n")
            self.assert_fails([*PCZ, path], f"{path}:{NEXT_LINE}: {cause}")

    def test_a_portal_that_the_world_refuses_is_named_with_its_line(self):
        path = self.write(TWO_ROOMS + "portal 0 1 10 0 7 10 0 9 11 2 9 10 2 7\n")
        self.assert_fails([*PCZ, path], f"{path}:{NEXT_LINE}: ")

    def test_other_files_are_refused(self):
        for text, cause in (
            ("", "the workload has no object"),
            ("mapProcFile003\n", ":1: not a workload"),
            ("workload 2 later 1\n", ":1: the format's version is 2"),
            ("workload 1 long 1000001\n", ":1: the number of frames is '1000001'"),
            (TWO_ROOMS.replace("\n", "\r"), ":1: a line ends in a carriage return alone"),
            (TWO_ROOMS.encode("utf-16"), "not UTF-16"),
        ):
            self.assert_fails([*PCZ, self.write(text)], cause)
        self.assert_fails([*PCZ, self.folder / "absent"], "absent: No such file")
        self.assert_fails([*PCZ, self.folder], "Is a directory")

    def test_layout_does_not_matter(self):
        untidy = "\ufeff# note\n\n" + TWO_ROOMS.replace(" ", " \t").replace("\n", " \r\n").rstrip()
        phases = self.phases(*PCZ, self.write(untidy), "--dump", self.dump)
        self.assertEqual(self.dump.read_text(), "0 3 0 1 3\n1 0\n")
        self.assertEqual(phases["pairs"]["hits"], 1)


tap.main()
