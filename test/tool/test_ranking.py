"""Profiles as reports, and as the order of findings.

benchmarks/profile_examples.py records the files in profiles/ on a GPU. Those
in profiles/released are from earlier versions, and stay as they are.
"""

import json
import re
import shutil
from pathlib import Path

from project import CALLER, LAUNCHER, REPOSITORY, SYNC, ProjectTest, caller

PROFILES = Path(__file__).with_name("profiles")
MS = 1_000_000


class RecordedTest(ProjectTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(REPOSITORY / "examples", self.root / "elsewhere")

    def places(self, name, text):
        """FILE:LINE, as the profile has it, of the lines with the text."""
        lines = self.read(f"elsewhere/{name}").splitlines()
        return [f"examples/{name}:{number}"
                for number, line in enumerate(lines, 1) if text in line]

    def ranked(self, name, *arguments):
        return json.loads(self.gsohc(
            1, "check", f"--profile={PROFILES / name}.json", "--format=json",
            *arguments, cwd=self.root / "elsewhere").stdout)

    def test_table_starts_with_the_planted_call(self):
        for name, source, call in [
                ("jacobi", "jacobi.cu", "cudaDeviceSynchronize"),
                ("matmul", "matmul.cu", "cudaMemcpyDeviceToHost"),
                ("heat", "heat/src/main.cu", "cudaDeviceSynchronize"),
                ("benchmark", "barriers/benchmark.cu", "cudaStreamSynchro")]:
            table = self.gsohc(0, "profile", "--top=1",
                               f"--show={PROFILES / name}.json").stdout
            self.assertIn(re.search(r"examples/\S+", table)[0],
                          self.places(source, call))

    def waits(self, name):
        """The line and the cost of each, the costliest first."""
        sites = json.loads((PROFILES / f"{name}.json").read_text())["sites"]
        return sorted(((site["stack"][0]["line"], site["cost"]) for site
                       in sites if site["api"] == "cudaDeviceSynchronize"),
                      key=lambda wait: -wait[1]["time_ns"])

    def test_findings_get_the_cost_and_the_gain_of_their_lines(self):
        findings = self.ranked("jacobi", "jacobi.cu")["findings"]
        self.assertEqual({f["line"]: (f["cost"], f["gain_ns"])
                          for f in findings},
                         {line: (cost, cost["idle_ns"])
                          for line, cost in self.waits("jacobi")})
        self.assertRegex(findings[0]["message"],
                         r" \(blocked [\d.]+ ms in 20000 calls, [\d.]+% of the "
                         r"run; a fix should save [\d.]+ ms, or [\d.]+%\)$")

    def test_profile_of_a_released_version_opens_whole(self):
        stored = f"{PROFILES}/released/jacobi.json"
        table = self.gsohc(0, "profile", f"--show={stored}").stdout
        self.assertIn("The run took 906 ms: 237 ms blocked, 154 ms in other "
                      "CUDA calls, 134 ms on contexts.\n\n", table)
        findings = self.ranked("released/jacobi", "jacobi.cu")["findings"]
        self.assertEqual([(f["line"], f["cost"]) for f in findings],
                         self.waits("released/jacobi"))
        self.assertNotIn("gain_ns", findings[0])
        self.assertRegex(findings[0]["message"], r"% of the run\)$")
        self.assertIn("--min-gain needs the times of the kernels", self.gsohc(
            2, "check", f"--profile={stored}", "--min-gain=1%").stderr)

    def test_loops_get_the_cost_of_their_launches(self):
        sites = json.loads((PROFILES / "fusion.json").read_text())["sites"]
        findings = self.ranked("fusion", "barriers/fusion.cu")["findings"]
        self.assertEqual([f["check"] for f in findings],
                         3 * ["cuda-launch-loop"])
        self.assertEqual(sum(f["cost"]["calls"] for f in findings),
                         sum(site["cost"]["calls"] for site in sites
                             if site["api"] == "cudaLaunchKernel"))

    def test_call_that_fixing_leaves_is_listed_with_its_reason(self):
        report = self.ranked("matmul", "matmul.cu")
        self.assertEqual(report["remarks"], [])
        report = self.ranked("matmul", "--min-cost=0", "matmul.cu")
        self.assertEqual(len(report["findings"]), 1)
        remarks = {f"examples/matmul.cu:{r['line']}": r
                   for r in report["remarks"]}
        self.assertNotIn(self.places("matmul.cu", "DeviceToHost")[0], remarks)
        upload = remarks[self.places("matmul.cu", "HostToDevice")[0]]
        reasons = self.gsohc(0, "explain",
                             f"elsewhere/matmul.cu:{upload['line']}").stdout
        self.assertEqual([note["message"] for note in upload["notes"]],
                         re.findall("note: (.*)", reasons))

    def test_threshold_decides_what_is_fixed(self):
        sources = sorted((self.root / "elsewhere/heat/src").iterdir())
        download = self.places("heat/src/main.cu", "DeviceToHost")[0]
        report = self.ranked("heat", "--min-cost=1ms", "--fix", *sources, "--",
                             "-Iheat/include")
        self.assertEqual([f["check"] for f in report["findings"]],
                         ["cuda-redundant-sync"])
        self.assertEqual(self.read("elsewhere/heat/src/main.cu"),
                         (REPOSITORY / download.split(":")[0]).read_text()
                         .replace("    CHECK(cudaDeviceSynchronize());\n", ""))

    def test_profile_of_other_text_is_refused(self):
        self.write("jacobi.cu", "\n" + self.read("elsewhere/jacobi.cu"))
        errors = self.gsohc(2, "check", f"--profile={PROFILES}/jacobi.json",
                            "jacobi.cu").stderr
        self.assertIn("jacobi.cu' has changed since it was profiled", errors)
        self.assertIn("build and profile again", errors)


def site(time, *places, api="cudaDeviceSynchronize", **cost):
    stack = [{"file": file, "line": line, "function": file}
             for file, line in places]
    return {"api": api, "stack": stack,
            "cost": {"calls": 2, "time_ns": time, "blocked_ns": time, **cost}}


class InventedTest(ProjectTest):
    """Both programs have a finding on line 7, and a copy on line 8."""

    def setUp(self):
        super().setUp()
        self.project({"a/main.cu": caller("a"), "b/main.cu": caller("b"),
                      "launch.cu": LAUNCHER})

    def profile(self, *sites, **fields):
        self.write("p.json", json.dumps({
            "format": "gsohc-profile", "version": 1, "command": ["app"],
            "exit_status": 0, "wall_ns": 1000 * MS, "startup_ns": 0,
            "transfers": False, "sources": {}, "sites": sites, **fields}))

    def listed(self, status, *arguments):
        self.result = self.check(status, "--profile=p.json", *arguments)
        return re.findall(r"project/(\S+:\d+):\d+: (?:warning|remark): "
                          r".*?(?:\((.*)\) )?\[", self.result.stdout)

    def test_costliest_comes_first_from_any_checkout(self):
        self.profile(site(2500, ("/ci/a/main.cu", 7)),
                     site(30 * MS, ("wrapper.h", 3), ("/ci/b/main.cu", 7)))
        self.assertEqual(self.listed(1), [
            ("b/main.cu:7", "blocked 30.0 ms in 2 calls, 3.0% of the run"),
            ("a/main.cu:7", "blocked 2.50 us in 2 calls, <0.1% of the run")])

    def test_threshold_hides_findings_and_calls(self):
        self.profile(site(20 * MS, ("b/main.cu", 7)),
                     site(10 * MS, ("b/main.cu", 8), repeated_bytes=2048))
        self.assertEqual(self.listed(1, "--min-cost=0")[1:], [
            ("a/main.cu:7", "no cost in the profile"),
            ("b/main.cu:8", "blocked 10.0 ms in 2 calls, 1.0% of the run; "
             "2.00 KiB were there already")])
        self.assertEqual([place for place, _ in self.listed(
            1, "--min-cost=2%")], ["b/main.cu:7"])
        self.assertEqual(self.listed(0, "--min-cost=0.021s"), [])
        self.assertIn("0 findings, 2 hidden;", self.result.stderr)

    def test_statement_of_several_lines_is_one(self):
        self.write("a/main.cu", CALLER.replace(
            SYNC, "  cudaDeviceSynchronize( // ; }\n  );\n"))
        self.profile(site(MS, ("a/main.cu", 8)), site(1, ("a/main.cu", 9)))
        self.assertEqual(self.listed(1)[0], (
            "a/main.cu:7", "blocked 1.00 ms in 2 calls, 0.1% of the run"))

    def test_unknown_cost_is_never_hidden(self):
        self.profile(site(MS, ("a/main.cu", 7)), site(MS, ("b/main.cu", 7)),
                     sources={"a/main.cu": "1234"})
        self.assertEqual(self.listed(1, "--min-cost=1s"),
                         [("a/main.cu:7", "")])
        self.assertIn("a/main.cu' has changed", self.result.stderr)

    def test_ambiguous_file_is_not_guessed(self):
        self.profile(site(MS, ("main.cu", 7)))
        self.listed(2)
        self.assertIn("several files could be", self.result.stderr)

    def test_remarks_keep_to_the_named_files(self):
        self.profile(site(10 * MS, ("a/main.cu", 8)),
                     site(10 * MS, ("b/main.cu", 8)))
        self.assertEqual([place for place, _ in self.listed(1, "b/main.cu")],
                         ["b/main.cu:7", "b/main.cu:8"])

    def test_build_flags_get_the_cost_of_all_compilation(self):
        self.write(".clang-tidy", "CheckOptions: {cuda-jit-arch.Targets: 90}")
        self.profile(site(MS, ("a/main.cu", 7), jit_ns=20 * MS),
                     site(0, ("launch.cu", 3), jit_ns=30 * MS))
        findings = json.loads(self.check(
            1, "--profile=p.json", "--format=json", "--",
            "-arch=compute_80").stdout)["findings"]
        self.assertEqual([(f["check"], f["cost"].get("jit_ns"))
                          for f in findings[:2]],
                         [("cuda-jit-arch", 50 * MS),
                          ("cuda-redundant-sync", None)])
        self.assertIn("compiled for 50.0 ms, 5.0%", findings[0]["message"])

    def test_bad_profiles_and_thresholds(self):
        def refused(message, *arguments):
            self.assertIn(message, self.check(2, *arguments).stderr)

        refused("'p.json': No such file", "--profile=p.json")
        refused("--min-cost needs --profile", "--min-cost=1ms")
        refused("--min-gain needs --profile", "--min-gain=1ms")
        for text, message in [("{", "not JSON"), ("[]", "not a file of")]:
            self.write("p.json", text)
            refused(message, "--profile=p.json")
        for fields, message in [
                ({"version": 2}, "has version 2, and this gsohc reads"),
                ({"wall_ns": 0}, "took no time"),
                ({"sources": {"a.cu": "xyz"}}, "hash of 'a.cu'"),
                ({"sites": [site(-1)]}, "profile.sites[0].cost.time_ns"),
                ({"sites": [site(1, stalled_ns=2)]}, "exceeds the whole"),
                ({"sites": [site(1, waited_ns=2)]}, "exceeds the whole"),
                ({"sites": [{**site(1), "next": 1}]}, "one that is not there"),
                ({"sites": [site(1)]}, "no source lines")]:
            self.profile()
            self.write("p.json", json.dumps(
                {**json.loads(self.read("p.json")), **fields}))
            refused(message, "--profile=p.json")
        for threshold in ("5", "ms", "-1ms", "1h", "1.2.3s", ""):
            refused(f"not '{threshold}'", "--profile=p.json",
                    f"--min-cost={threshold}")
