"""--write-baseline and --baseline."""

import json
import re
import shutil

from project import SYNC, ProjectTest

NAME = "accepted.json"
HEAD = """\
#include <tiny_cuda.h>
static __global__ void fill(int *Data, int Value) { *Data = Value; }
"""


def function(name, *values):
    """Has one needless wait for each value."""
    steps = "".join(f"  fill<<<1, 1>>>(Data, {v});\n{SYNC}" for v in values)
    return (f"int {name}() {{\n  int *Data, Result;\n"
            f"  cudaMalloc((void **)&Data, 4);\n{steps}"
            "  cudaMemcpy(&Result, Data, 4, cudaMemcpyDeviceToHost);\n"
            "  return Result;\n}\n")


A = HEAD + function("first", 1, 2)
B = HEAD + function("second", 3)


class BaselineTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.project({"src/a.cu": A, "src/b.cu": B})
        self.check(0, f"--write-baseline={NAME}")

    def assert_new(self, places, *arguments, **options):
        result = self.gsohc(int(bool(places)), "check",
                            f"--baseline={self.root / NAME}", *arguments,
                            **options)
        self.assertEqual(re.findall(r"(\w+\.cu:\d+):\d+: warning",
                                    result.stdout), places)
        return result.stderr

    def files(self):
        return [e["file"] for e in json.loads(self.read(NAME))["findings"]]

    def test_file_is_sorted_and_free_of_positions(self):
        self.assertEqual(self.files(), ["src/a.cu", "src/a.cu", "src/b.cu"])
        before = self.read(NAME)
        self.write("src/a.cu", "\ufeff// Moved.\n#define X\n" + A.replace(
            "  ", "\t").replace("();", " ( );  // Why?").replace("\n", "\r\n"))
        self.database("src/b.cu", "src/a.cu")
        self.assertIn("0 findings, 3 in the baseline", self.assert_new([]))
        self.check(0, f"--write-baseline={NAME}", "-j1")
        self.assertEqual(self.read(NAME), before)

    def test_new_twin_is_the_one_that_is_reported_and_fixed(self):
        self.write("src/b.cu", HEAD + function("second", 9, 3))
        self.assert_new(["b.cu:7"], "--fix")
        self.assertEqual(self.read("src/b.cu"), HEAD + function(
            "second", 9, 3).replace(SYNC, "", 1))
        self.assertEqual(self.read("src/a.cu"), A)

    def test_fixed_finding_excuses_no_other(self):
        self.write("src/b.cu", B.replace(SYNC, "") + function("third", 3))
        self.assert_new(["b.cu:14"])

    def test_renames_are_old_and_copies_are_new(self):
        (self.root / "src/a.cu").rename(self.root / "moved.cu")
        self.write("src/b.cu", B.replace("second", "renamed"))
        self.database("moved.cu", "src/b.cu")
        self.assert_new([])
        self.write("src/b.cu", B)
        self.write("copy.cu", B.replace("second", "copied"))
        self.database("moved.cu", "src/b.cu", "copy.cu")
        self.assert_new(["copy.cu:7"], "copy.cu")

    def test_other_checkouts_and_directories(self):
        self.assert_new([], cwd=self.root / "build")
        old, self.root = self.root, self.top.resolve() / "else where"
        shutil.copytree(old, self.root)
        self.database("src/a.cu", "src/b.cu")
        self.write(NAME, self.read(NAME).replace("\n", "\r\n")
                   .encode("utf-8-sig"))
        self.assert_new([])
        self.check(0, f"--baseline={old / NAME}")

    def test_partial_run_keeps_the_other_entries(self):
        self.write("src/a.cu", HEAD + function("first", 1))
        self.check(0, f"--write-baseline={NAME}", "src/a.cu")
        self.assertEqual(self.files(), ["src/a.cu", "src/b.cu"])
        self.check(0, f"--write-baseline={NAME}", "--checks=-*,cuda-jit-arch")
        self.assertEqual(self.files(), ["src/a.cu", "src/b.cu"])
        self.write("src/b.cu", "")
        self.check(0, f"--write-baseline={NAME}")
        self.assertEqual(self.files(), ["src/a.cu"])

    def test_finding_about_the_flags_belongs_to_no_file(self):
        self.write(".clang-tidy", "CheckOptions: {cuda-jit-arch.Targets: 90}")
        flags = ("-p", "build", "--extra-arg=-arch=sm_80")
        self.assert_new(["b.cu:1"], *flags, "src/b.cu")
        self.check(0, f"--write-baseline={NAME}", flags[-1])
        self.assert_new([], *flags, "src/b.cu")

    def test_bad_files(self):
        good = self.read(NAME)
        for text, message, is_replaced in [
                ("", "not JSON", True), (good[:-9], "not JSON", True),
                (good.replace("[", "[\n<<<<<<< HEAD", 1), "not JSON", True),
                (good.replace(": 1,", ": 2,"), "has version 2", False),
                (good.replace('"code"', '"c"'), r"findings\[0\].code", False),
                ("[]", "not a file of", False), (A, "not JSON", False)]:
            self.write(NAME, text)
            self.assertRegex(self.check(2, f"--baseline={NAME}").stderr,
                             f"'{NAME}': .*{message}")
            self.check(0 if is_replaced else 2, f"--write-baseline={NAME}")
            self.assertEqual(self.read(NAME), good if is_replaced else text)

    def test_mistakes(self):
        before = self.read(NAME)
        self.write("src/b.cu", "int broken(")
        for message, *arguments in [
                ("No such file", "--baseline=gone"),
                ("needs the name", "--baseline="),
                ("No such file", "--write-baseline=gone/file"),
                ("exclude each other", f"--write-baseline={NAME}", "--fix"),
                ("is not written", f"--write-baseline={NAME}")]:
            self.assertIn(message, self.check(2, *arguments).stderr)
        self.assertEqual(self.read(NAME), before)
