"""benchmarks/scaling.py, on inputs that are small."""

from project import BUILD
from script import ScriptTest, rows


class ScalingTest(ScriptTest):
    def test_every_input_gives_the_findings_that_it_promises(self):
        table = rows(self.script(0, "scaling.py", "--build", BUILD, "5").stdout)
        self.assertEqual(
            [row[0] for row in table if row[2] == "first check"],
            ["call-graph", "statements", "streams", "application", "library"])
        self.assertEqual(
            [row[0] for row in table if row[2] == "index, one edit"],
            ["application", "library"])

    def test_more_streams_than_are_told_apart(self):
        table = rows(self.script(0, "scaling.py", "--build", BUILD,
                                 "--input=streams", "150").stdout)
        self.assertEqual(table[-1][:2], ["streams", "150"])

    def test_lost_findings_fail_the_run(self):
        self.shell("silent/bin/gsohc", "exit 0")
        self.assertIn("found 0 of 10 waits", self.script(
            1, "scaling.py", "--build=silent", "--input=call-graph").stderr)
