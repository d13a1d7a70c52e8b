"""Runs a script's unittest cases, and reports them to Meson in TAP."""

import sys
import unittest


class Result(unittest.TestResult):
    failed = False

    def stopTest(self, test):
        super().stopTest(test)
        name = ".".join(test.id().split(".")[1:])
        faults = self.failures + self.errors
        verdict = "not ok" if faults else "ok"
        note = f" # SKIP {self.skipped[0][1]}" if self.skipped else ""
        print(f"{verdict} {self.testsRun} - {name}{note}", flush=True)
        for case, story in faults:
            print(case, story, sep="\n", file=sys.stderr)
        self.failed = self.failed or bool(faults)
        self.failures, self.errors, self.skipped = [], [], []


def main():
    result = Result()
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*" for word in sys.argv[1:]] or None
    loader.loadTestsFromModule(sys.modules["__main__"]).run(result)
    for case, story in result.errors:  # from setting up a class
        print(case, story, sep="\n", file=sys.stderr)
    print(f"1..{result.testsRun}")
    sys.exit(1 if result.failed or result.errors or not result.testsRun else 0)
