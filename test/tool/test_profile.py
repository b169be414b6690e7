"""`gsohc profile` and its library, on a program that runs on FakeCuda.cpp."""

import contextlib
import ctypes
import json
import os
import re
import resource
import shutil
import signal
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from project import BUILD, GSOHC, NVCC, REPOSITORY, ProjectTest

FAKE = BUILD / "test/tool/fake"
SOURCE = Path(__file__).with_name("profiled.cu")
SIZE = 3 << 19
BUILDS = {"app": ["-g", "-O2"], "unoptimized": ["-g"], "bare": ["-O2"],
          "dwarf4": ["-g", "-O2", "-Xcompiler=-gdwarf-4"]}


def line_of(comment):
    lines = SOURCE.read_text().splitlines()
    return 1 + [s.endswith(f"// {comment}") for s in lines].index(True)


class ProfileTest(ProjectTest):
    @classmethod
    def setUpClass(cls):
        cls.bin = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for name, flags in BUILDS.items():
            subprocess.run([NVCC, *flags, "-cudart=none", "-cudadevrt=none",
                            "--no-device-link", SOURCE, f"-L{FAKE}", "-lcuda",
                            "-o", cls.bin / name], check=True)

    def setUp(self):
        super().setUp()
        self.env = {**os.environ, "LD_LIBRARY_PATH": str(FAKE),
                    "PATH": f"{self.bin}:{os.environ['PATH']}"}
        self.env.pop("CUDA_VISIBLE_DEVICES", None)

    def profile(self, status, *arguments, **options):
        return self.gsohc(status, "profile", *arguments, env=self.env,
                          **options)

    def recorded(self):
        return json.loads(self.read("gsohc-profile.json"))

    def cost(self, comment):
        """The sum over the stacks that hold the line."""
        total = Counter()
        for site in self.recorded()["sites"]:
            if any(f["line"] == line_of(comment) for f in site["stack"]):
                total.update(site["cost"])
        self.assertTrue(total, comment)
        return total

    def test_calls_are_counted_for_their_lines(self):
        for program in ("app", "unoptimized"):
            with self.subTest(program):
                self.profile(0, "--", program, "calls")
                for comment, calls, busy, copied, blocks in [
                        ("plain launch", 5, 0, 0, False),
                        ("busy wait", 5, 5, 0, True),
                        ("idle wait", 5, 0, 0, True),
                        ("in wrapper", 10, 5, 0, True),
                        ("download", 1, 1, SIZE, True),
                        ("pinned", 1, 0, SIZE, False),
                        ("pageable", 1, 1, SIZE, True),
                        ("on the device", 1, 0, 8, False)]:
                    cost = self.cost(comment)
                    self.assertEqual(
                        (cost["calls"], cost["busy_calls"], cost["bytes"],
                         cost["blocked_ns"]),
                        (calls, busy, copied, blocks * cost["time_ns"]),
                        comment)

    def test_gsohc_run_records_with_only_the_profiler_beside_it(self):
        runner = shutil.copy(BUILD / "bin/gsohc-run", self.root)
        shutil.copy(BUILD / "lib/libGSOHCProfiler.so", self.root)
        self.execute(0, runner, "profile", "--", "app", "calls", env=self.env)
        self.assertEqual(self.cost("busy wait")["busy_calls"], 5)

    def test_commands_of_the_manual(self):
        self.write("main", "#!/bin/sh\nexec app calls\n").chmod(0o755)
        page = (REPOSITORY / "docs/profile.md").read_text()
        for line in set(re.findall(r"\$ (gsohc\S* profile .*)", page)):
            program, *arguments = line.split()
            self.assertIn("wrote 'gsohc-profile.json'", self.execute(
                0, BUILD / "bin" / program, *arguments, env=self.env).stderr)

    def test_stacks_skip_stubs_and_the_toolkit(self):
        for program in ("app", "unoptimized"):
            self.profile(0, "--", program, "calls")
            sites = self.recorded()["sites"]
            self.assertEqual({f["file"] for s in sites for f in s["stack"]},
                             {str(SOURCE.resolve())})
            self.assertEqual(
                {s["stack"][0]["line"] for s in sites if "Launch" in s["api"]},
                {line_of("plain launch"), line_of("generic launch")})

    def test_tail_calls_keep_their_lines(self):
        for program in ("app", "dwarf4"):
            self.profile(0, "--", program, "tails")
            stacks = [(site["api"], [f["line"] for f in site["stack"][:3]])
                      for site in self.recorded()["sites"]]
            wait = [line_of(c) for c in ("last wait", "last call", "relayed")]
            self.assertIn(("cudaDeviceSynchronize", wait), stacks)
            self.assertEqual(self.cost("last call")["calls"], 2)
            self.assertEqual(self.cost("last launch")["calls"], 1)
            # Of two jumps that lead to the call, none is guessed.
            self.assertIn(("cudaDeviceSynchronize", line_of("one of two")),
                          [(api, lines[0]) for api, lines in stacks])

    def test_paths_below_the_directory_are_relative(self):
        self.profile(0, "-o", self.root / "gsohc-profile.json", "--", "app",
                     "calls", cwd=SOURCE.parents[1])
        self.assertEqual(list(self.recorded()["sources"]),
                         ["tool/profiled.cu"])

    def test_table_looks_through_the_wrapper(self):
        table = self.profile(0, "--", "app", "calls").stderr
        self.assertRegex(
            table.split("Other time")[0],
            rf" 5 +- +cudaDeviceSynchronize +\S+:{line_of('busy wait')}, "
            "through wrapper\n")
        self.assertNotIn(f":{line_of('in wrapper')}\n", table)

    def test_compilation_and_startup_are_kept_apart(self):
        self.profile(0, "--", "app", "calls")
        self.assertEqual([s["stack"][0]["line"]
                          for s in self.recorded()["sites"]
                          if "jit_ns" in s["cost"]], [line_of("plain launch")])
        self.assertGreater(self.recorded()["startup_ns"], 0)
        self.assertEqual(self.cost("first call")["calls"], 1)

    def test_only_copies_that_change_nothing_are_repeats(self):
        table = self.profile(0, "--transfers", "--", "app", "transfers").stderr
        for comment, repeats in [
                ("zeros on zeros", 0), ("changes twice", 4), ("round trip", 1),
                ("restores the device", 0), ("restores the host", 0),
                ("new allocation", 0), ("null", 0), ("too long", 0)]:
            cost = self.cost(comment)
            self.assertEqual((cost["repeated_calls"], cost["repeated_bytes"]),
                             (repeats, repeats * SIZE), comment)
        self.assertIn("Of 16.5 MiB copied, 7.50 MiB were there already", table)
        self.assertRegex(table, "4 of 6 +6.00 MiB")

    def test_box_is_compared_without_what_lies_between_its_rows(self):
        self.profile(0, "--transfers", "--", "app", "boxes")
        for comment, repeated in [("changed beside the box", 20000),
                                  ("changed in its corner", 0),
                                  ("restores the corner", 0)]:
            self.assertEqual(self.cost(comment)["repeated_bytes"], repeated,
                             comment)

    def test_work_and_order_are_recorded_for_predictions(self):
        self.profile(0, "--", "app", "calls")
        self.assertTrue(self.recorded()["device"])
        self.assertGreater(self.cost("generic launch")["device_ns"], 0)
        self.assertEqual(self.cost("idle wait")["device_ns"], 0)
        sites = self.recorded()["sites"]
        self.assertEqual(
            [sites[site["next"]]["stack"][0]["line"] for site in sites
             if site["stack"][0]["line"] == line_of("generic launch")],
            [line_of("download")])
        self.profile(0, "--calls-only", "--", "app", "calls")
        self.assertFalse(self.recorded()["device"])
        self.assertNotIn("device_ns", self.read("gsohc-profile.json"))

    def test_stream_that_waits_for_the_host_hangs_nothing(self):
        report = self.profile(0, "--transfers", "--", "timeout", "60", "app",
                              "handshakes").stderr
        self.assertIn("stream stayed busy were not compared", report)
        self.assertEqual(self.cost("held up")["calls"], 100)
        self.assertLess(self.cost("held up")["time_ns"], 2e9)
        self.assertEqual(self.cost("after the handshakes")["repeated_calls"],
                         2)

    def test_driver_that_is_locked_during_callbacks_hangs_nothing(self):
        self.env["FAKE_CUDA_LOCKS_IN_CALLBACKS"] = "1"
        report = self.profile(0, "--", "timeout", "60", "app", "tails").stderr
        self.assertIn("the driver did not answer", report)
        self.assertEqual(self.cost("last call")["calls"], 2)

    def test_nothing_is_hashed_unless_asked(self):
        self.env["GSOHC_TRACE_TRANSFERS"] = "1"
        self.profile(0, "--", "app", "transfers")
        self.assertNotIn("repeated", self.read("gsohc-profile.json"))

    def test_destroyed_and_captured_streams_are_left_alone(self):
        self.profile(0, "--transfers", "--", "app", "streams")
        self.assertEqual(self.cost("after capture")["busy_calls"], 1)

    def test_threads_and_processes_add_up(self):
        self.profile(0, "--", "sh", "-c", "app threads & app threads; wait")
        self.assertEqual(self.cost("in threads")["calls"], 120000)

    def test_calls_of_destructors_count(self):
        self.profile(0, "--", "app", "late")
        self.assertEqual(self.cost("at exit")["calls"], 1)

    def test_streams_arguments_and_status_pass_through(self):
        words = ["--", "-o", "a b", '"$x', "é", "@file"]
        script = 'app calls; cat; printf "%s\\n" "$@"; echo err >&2; exit 42'
        result = self.profile(42, "--", "sh", "-c", script, "sh", *words,
                              input="in\n")
        self.assertEqual(result.stdout.splitlines(), ["in", *words])
        self.assertTrue(result.stderr.startswith("err\n"))
        self.assertEqual(self.recorded()["command"][4:], words)
        self.assertEqual(self.recorded()["exit_status"], 42)

    def test_killed_program_keeps_its_calls(self):
        report = self.profile(137, "--", "app", "killed").stderr
        self.assertIn("ended by a signal", report)
        self.assertIn("predicts no gains", report)
        self.assertEqual(self.cost("first call")["calls"], 1)

    def test_interrupted_run_is_reported(self):
        for send, number in ((os.killpg, signal.SIGINT),
                             (os.kill, signal.SIGTERM)):
            with subprocess.Popen(
                    [GSOHC, "profile", "--", "app", "hangs"], cwd=self.root,
                    env=self.env, start_new_session=True,
                    stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
                process.stdout.readline()
                send(process.pid, number)
                process.communicate()
            self.assertEqual(process.returncode, 128 + number)
            self.assertEqual(self.recorded()["exit_status"], 128 + number)

    def test_timeline_has_calls_and_kernels(self):
        self.profile(0, "--timeline=t.json", "--", "app", "calls")
        events = json.loads(self.read("t.json"))["traceEvents"]
        names = {e["tid"]: e["args"]["name"] for e in events if e["ph"] == "M"}
        slices = [e for e in events if e["ph"] == "X"]
        counts = Counter((names[e["tid"]], e["name"]) for e in slices)
        self.assertEqual(counts["app", "cudaDeviceSynchronize"], 10)
        self.assertEqual(counts["GPU 0 stream 7", "kernel()"], 6)
        self.assertEqual(counts["GPU 0 stream 7", "peer copy"], 1)
        self.assertEqual(counts["JIT", "JIT compilation"], 1)
        self.assertEqual(min(e["ts"] for e in slices), 0)
        download, = (e for e in slices if e.get("args", {}).get("line", "")
                     .endswith(f":{line_of('download')}"))
        self.assertEqual(round(download["dur"] * 1000),
                         self.cost("download")["blocked_ns"])

    def test_no_debug_information(self):
        report = self.profile(0, "--", "bare", "calls").stderr
        self.assertRegex(report, "bare' has no debug information.*-g")
        self.assertRegex(report, r"5 of 10 +- +cudaDeviceSynchronize +\(unk")

    def test_no_gpu(self):
        self.env["CUDA_VISIBLE_DEVICES"] = ""
        self.assertIn("found no usable GPU",
                      self.profile(7, "--", "app", "calls").stderr)

    def test_no_driver(self):
        with contextlib.suppress(OSError):
            ctypes.CDLL("libcuda.so.1")
            self.skipTest("this machine has a driver")
        del self.env["LD_LIBRARY_PATH"]
        self.assertIn("no NVIDIA driver", self.profile(2, "--", "true").stderr)

    def test_built_without_cupti(self):
        copy = shutil.copy(GSOHC, self.root / "build")
        self.assertIn("built without CUPTI",
                      self.execute(2, copy, "profile", "--", "true").stderr)

    def test_cupti_does_not_load(self):
        self.write("broken/libcupti.so.12", "")
        self.write("broken/libcupti.so.13", "")
        self.env["LD_LIBRARY_PATH"] += f":{self.root}/broken"
        self.assertIn("cannot load CUPTI",
                      self.profile(2, "--", "true").stderr)

    def test_cupti_refuses(self):
        self.env["FAKE_CUDA_HAS_PROFILER"] = "1"
        self.assertRegex(self.profile(2, "--", "app", "calls").stderr,
                         "CUPTI cannot trace calls: .*MULTIPLE_SUBSCRIBERS")

    def test_run_without_calls_keeps_the_old_profile(self):
        self.write("gsohc-profile.json", "old")
        self.assertIn("recorded no CUDA call of 'true'",
                      self.profile(2, "--", "true").stderr)
        self.assertEqual(self.read("gsohc-profile.json"), "old")

    def test_trace_that_cannot_grow_is_reported(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

        report = self.profile(0, "--", "sh", "-c", "trap '' XFSZ; app threads",
                              preexec_fn=limit).stderr
        self.assertIn("incomplete, as the trace could not grow", report)
        self.assertLess(self.cost("in threads")["calls"], 60000)

    def test_mistakes_show_before_the_run(self):
        run = ["--", "touch", "ran"]
        for arguments, message in [
                ([], "takes '-- PROGRAM"), (run[1:], "takes '-- PROGRAM"),
                (["-o", "no/p.json", *run], "'no/p.json': No such file"),
                (["--timeline=build", *run], "'build': Is a directory"),
                (["--show=p.json", *run], "--show runs nothing"),
                (["--", "./absent"], "cannot run './absent'"),
                (["--", "absent"], "not on the PATH")]:
            self.assertIn(message, self.profile(2, *arguments).stderr)
        self.env["CUDA_INJECTION64_PATH"] = "other.so"
        self.assertIn("one profiler at a time", self.profile(2, *run).stderr)
        self.assertEqual(self.snapshot("."), {})
