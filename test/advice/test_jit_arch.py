import json
import unittest

from advice import CheckTest
from project import GSOHC, LLVM_VERSION, NVCC

JIT = "where it is JIT-compiled"
FAILS = "where it cannot run"
# The flags, the target, and what happens there.
BUILDS = [
    ("-arch=sm_80", "86", None),
    ("-arch=sm_86", "80", FAILS),
    ("-arch=sm_80", "9.0", JIT),
    ("-arch=compute_90", "sm_90", JIT),
    ("-gencode arch=compute_80,code=sm_80", "90", FAILS),
    ("-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90",
     "80;90", None),
    ("-arch=compute_80 -code=sm_80,compute_80", "90", JIT),
    ("-arch=sm_90a", "90", None),
    ("-arch=sm_90a", "100", JIT),
    ("-arch=compute_90a", "100", JIT),
    ("-arch=compute_100f", "120", JIT),
    ("-arch=compute_90a -code=compute_90a", "100", FAILS),
    ("-gencode arch=compute_90a,code=[sm_90a,compute_90a]", "100", FAILS),
    ("-gencode arch=compute_100a,code=sm_100a", "103", FAILS),
    ("-gencode arch=compute_100f,code=sm_100f", "103", None),
    ("-gencode arch=compute_100f,code=compute_100f", "103", JIT),
    ("-gencode arch=compute_100f,code=compute_100f", "120", FAILS),
    ("-arch=native", "90", None),
    ("-arch=all-major", "90", None),
    ("-arch=sm_80", "", None),
]


class JitArchTest(CheckTest):
    check = "cuda-jit-arch"

    def gsohc(self, status, targets, *builds, headers="-nocudainc"):
        """Checks a project that has one file for each of the builds."""
        (self.root / ".clang-tidy").write_text(json.dumps(
            {"CheckOptions": {"cuda-jit-arch.Targets": targets}}))
        entries = []
        for number, flags in enumerate(builds):
            name = f"unit{number}.cu"
            (self.root / name).write_text("int x;\n")
            entries.append({
                "directory": str(self.root), "file": name,
                "command": f"{NVCC} {headers} {flags} -c {name}"})
        (self.root / "compile_commands.json").write_text(json.dumps(entries))
        return self.output(self.execute(GSOHC, "check", "-p", ".",
                                        f"--checks=-*,{self.check}"), status)

    def test_which_code_runs_where(self):
        for flags, targets, outcome in BUILDS:
            with self.subTest(flags=flags, targets=targets):
                output = self.gsohc(1 if outcome else 0, targets, flags)
                self.assertIn(outcome or "0 findings", output)

    def test_names_the_flag_and_the_setting(self):
        self.assertIn(
            "the build (sm_80, compute_80) has no machine code for sm_90, "
            f"{JIT}, nor for sm_75, {FAILS}; add '-gencode "
            "arch=compute_75,code=sm_75 -gencode arch=compute_90,code=sm_90', "
            "or '75-real;90-real' to CMAKE_CUDA_ARCHITECTURES",
            self.gsohc(1, "90;86;75", "-arch=sm_80"))

    def test_targets_that_the_toolkit_has_dropped(self):
        def advice(version):
            return self.gsohc(1, "37;70;90", "-arch=sm_80 "
                              f"-DCUDA_VERSION={version}").split("; ", 1)[1]

        self.assertRegex(advice(13000), "or '90-real' to .*; "
                         "CUDA 13 has dropped sm_37, sm_70, so use an older")
        self.assertRegex(advice(12040), "or '70-real;90-real' to .*; "
                         "CUDA 12 has dropped sm_37, so")
        self.assertNotIn("dropped", advice(11080))

    def test_the_default_of_nvcc(self):
        self.assertIn("nvcc's default of", self.gsohc(1, "90", "", headers=""))

    def test_once_per_run(self):
        output = self.gsohc(1, "90", "-arch=sm_90", "-arch=sm_80",
                            "-arch=sm_80", "-arch=sm_75")
        self.assertEqual(output.count("warning:"), 1)
        self.assertEqual(output.count("note:"), 1)
        self.assertIn("unit1.cu:1:1: warning: the build (sm_80", output)
        self.assertIn("unit3.cu:1:1: note: the build (sm_75", output)

    @unittest.skipIf(LLVM_VERSION < 22, "needs __CUDA_ARCH_LIST__")
    def test_clangs_own_flags(self):
        flags = ["-nocudainc", "--offload-arch=sm_80"]
        self.assertIn("add '--offload-arch=sm_90'",
                      self.tidy("", flags=flags, Targets="90"))
        self.assertEqual(self.tidy("", flags=flags, Targets="89"), "")

    def test_host_files_are_quiet(self):
        self.assertIn("0 findings", self.gsohc(0, "90", "-x c++ -arch=sm_80"))

    def test_bad_targets(self):
        for targets in ("hopper", "9", "90a", "8.66", "900", "-80"):
            self.assertIn(
                f"'{targets}' is not a compute capability",
                self.tidy("", flags=["-nocudainc"], status=1, Targets=targets))
