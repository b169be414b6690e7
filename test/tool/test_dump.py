"""What gsohc shows of its own work: facts, graphs and time."""

import json

from project import CALLER, LAUNCHER, ProjectTest

LOOP = """\
#include <stdlib.h>
int spin(int Count) {
  while (Count > 1)
    Count /= 2;
  if (Count < 0)
    abort();
  return Count;
}
"""


class DumpTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.project({"main.cu": CALLER, "launch.cu": LAUNCHER + LOOP})

    def test_facts(self):
        text = self.gsohc(0, "dump", "main.cu").stdout
        self.assertIn("extern @launch\n", text)
        self.assertRegex(text, r"host @main at .*/main.cu:3")
        self.assertRegex(text, r"\d+: DeviceSync .*\(line 7\)")
        self.assertNotIn("Launch", text)

    def test_graph_has_the_callees_of_other_files(self):
        self.assertRegex(
            self.gsohc(0, "dump", "--graph=main", "main.cu").stdout,
            r"(?s)in @launch, called by \d+.*: Launch.*in @main.*: DeviceSync")

    def test_graph_marks_cycles_and_dead_ends(self):
        text = self.gsohc(0, "dump", "--graph=spin", "launch.cu").stdout
        self.assertRegex(text, r"\(line 7\).* ; in a cycle")
        self.assertRegex(text, r": Exit .* ; never returns")
        self.assertNotRegex(text, r": Return.* ; ")

    def test_mistakes(self):
        self.assertIn("takes a FILE", self.gsohc(2, "dump").stderr)
        self.assertIn("defines no host function 'spin'",
                      self.gsohc(2, "dump", "--graph=spin", "main.cu").stderr)
        self.assertIn("gone/trace.json",
                      self.check(2, "--time-trace=gone/trace.json").stderr)

    def test_time_trace(self):
        self.check(1, "--time-trace=trace.json")
        events = json.loads(self.read("trace.json"))["traceEvents"]
        self.assertLessEqual(
            {"Total Index", "Total Link", "Total Root", "Total Summaries",
             "Total Plan"}, {event["name"] for event in events})
