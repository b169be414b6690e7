"""`gsohc try` and gsohc-run, with scripts in place of nvcc and the program.

TrialTest.cpp has the statistics and the search. Here a fix that gains does so
by far more than any noise.
"""

import json
import os
import re
import select
import shutil
import signal
import subprocess

from project import (BUILD, COPIER, FLAGS, GSOHC, SYNC, WAITER, ProjectTest,
                     fixed)

RUNNER = BUILD / "bin/gsohc-run"
SOURCE = """\
#include <tiny_cuda.h>
static __global__ void fill(int *Data) { *Data = 1; }
int main() {
  int *Data, Result;
  cudaMalloc((void **)&Data, 4);
%s  cudaMemcpy(&Result, Data, 4, cudaMemcpyDeviceToHost);
  return Result;
}
"""
# `has NAME` tells whether the built program still has that wait.
HAS = 'has() { grep -q "Synchronize(); // $1" app; }\n'
GAIN = "has gain && sleep 0.06\n"


def source(*names):
    return SOURCE % "".join(f"  fill<<<1, 1>>>(Data);\n{SYNC[:-1]} // {name}\n"
                            for name in names)


class TryTest(ProjectTest):
    def prepare(self, names, run, build=""):
        self.project({"main.cu": source(*names),
                      "build.sh": HAS + "cp main.cu app\n" + build + "\n",
                      "run.sh": HAS + run + "\nexit 0\n"})
        (self.top / "tmp%").mkdir(exist_ok=True)
        self.environment = {**os.environ, "TMPDIR": str(self.top / "tmp%")}
        self.commands = ["--build", "sh build.sh", "--run", "sh run.sh"]

    def sources(self):
        return {name: text for name, text in self.snapshot(".").items()
                if ".gsohc" not in name}

    def attempt_fixes(self, status, *arguments):
        before = self.sources()
        result = self.gsohc(status, "try", *self.commands, *arguments,
                            env=self.environment)
        self.assertEqual(self.sources(), before)
        self.assertEqual(os.listdir(self.top / "tmp%"), [])
        return result

    def waits_after(self, patch):
        self.execute(0, "git", "apply", input=patch)
        return re.findall(r"Synchronize\(\); // (\w+)", self.read("main.cu"))

    def test_only_the_fix_that_gains_is_kept(self):
        others = ["build", "output", "file", "crash", "hang"]
        self.prepare(["gain", *others], GAIN + """
            has output && sum=1; echo "sum=${sum:-2} in $(date +%N) ns, $PWD"
            cat ../data; has file && echo 1 > out.txt
            has crash || kill -SEGV $$
            has hang || sleep 600""", 'has build || ! echo "error: no" >&2')
        neighbour = self.write("../data", "input")
        result = self.attempt_fixes(0)
        self.assertEqual(self.waits_after(result.stdout), others)
        for pattern in (r"ms +[\d.]+% .* to .* \d+  main.cu:7 \[cuda-redun",
                        "main.cu:9 .*: does not build, .* 1: error: no",
                        "main.cu:11 .*: changes the output: .*'sum=2 .*'sum=1 ",
                        "main.cu:13 .*: changes the output: in 'out.txt'",
                        "main.cu:15 .*: crashes", "main.cu:17 .*: hangs",
                        "ignoring what varies", "has 1 of 6 fixes"):
            self.assertRegex(result.stderr, pattern)
        self.assertEqual(neighbour.read_text(), "input")

    def test_comparison_command(self):
        self.prepare(["gain", "bad"], GAIN + "has gain; echo $?; "
                     "has bad; echo $? > out.txt")
        result = self.attempt_fixes(
            0, "--compare",
            'cmp "$GSOHC_ORIGINAL/out.txt" "$GSOHC_FIXED/out.txt"')
        self.assertIn("1 of 2", result.stderr)
        self.assertRegex(self.attempt_fixes(0, "--compare=cmp").stderr,
                         "main.cu:7 .*: --compare gives status 1")
        self.assertEqual(self.waits_after(result.stdout), ["bad"])

    def test_trouble_with_the_original(self):
        for run, build, message, *arguments in [
                ("", "echo oops; exit 3", "not build, with status 3: oops"),
                ("exit 4", "", "the original program fails, with status 4"),
                ("sleep 600", "", "the time ran out", "--time-budget=1s"),
                ("", "", "two runs of the original differ", "--compare=false"),
                ("", "", "takes a time", "--time-budget=soon"),
                ("", "", "No such file", "-o", "gone/patch")]:
            self.prepare(["gain"], run, build)
            self.assertIn(message, self.attempt_fixes(2, *arguments).stderr)
        self.assertIn("needs --build", self.gsohc(2, "try").stderr)

    def test_budget_ends_a_build(self):
        self.prepare(["gain"], "", "has gain || sleep 600")
        self.gsohc(0, "try", "--export=fixes.json")
        result = self.execute(0, RUNNER, "try", "fixes.json", *self.commands,
                              "--time-budget=3")
        self.assertEqual(result.stdout, "")
        self.assertIn("]: not tried, as the time ran out", result.stderr)

    def test_signals_leave_the_sources_and_no_process(self):
        pipe = self.top / "pipe"
        os.mkfifo(pipe)
        self.prepare(["gain"], f"has gain || (echo; sleep 600) > '{pipe}'")
        before = self.sources()
        for number, status in [(signal.SIGKILL, -9), (signal.SIGINT, 2)]:
            program = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
            self.addCleanup(os.close, program)
            with subprocess.Popen(
                    [GSOHC, "try", *self.commands, "--time-budget=60"],
                    cwd=self.root, env=self.environment,
                    stderr=subprocess.DEVNULL) as process:
                # The pipe ends when the last process that has it open does.
                for expected in (b"\n", b""):
                    self.assertTrue(select.select([program], [], [], 30)[0])
                    self.assertEqual(os.read(program, 1), expected)
                    if expected:
                        process.send_signal(number)
            self.assertEqual(process.returncode, status)
            self.assertEqual(self.sources(), before)
        self.assertEqual(os.listdir(self.top / "tmp%"), [])

    def test_cmake_builds_the_copy_and_notices_a_header(self):
        main = COPIER.replace("{}", "run.h")
        self.prepare([], "grep -q Synchronize build/app && sleep 0.06")
        # The rule does not know of the header.
        self.project({"main.cu": main, "run.h": WAITER, "CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.20)
            project(App NONE)
            add_custom_command(OUTPUT app DEPENDS main.cu
              COMMAND cp ${CMAKE_SOURCE_DIR}/run.h app)
            add_custom_target(program ALL DEPENDS app)"""})
        self.execute(0, "cmake", "-B", "build")
        self.commands[1] = f"cmake --build {self.root}/build"
        patch = self.attempt_fixes(0, "--whole-program").stdout
        self.execute(0, "git", "apply", input=patch)
        self.assertEqual(self.read("run.h"), fixed(WAITER))

    def test_opt_in_fixes_are_candidates(self):
        self.write("main.cu", """
            #include <tiny_cuda.h>
            extern "C" cudaError_t cudaStreamCreate(cudaStream_t *);
            static __global__ void fill(int *Data) { *Data += 1; }
            int main() {
              int *Data;
              cudaStream_t Stream;
              cudaMalloc((void **)&Data, 4);
              cudaStreamCreate(&Stream);
              fill<<<1, 1, 0, Stream>>>(Data);
              fill<<<1, 1>>>(Data);
              return cudaDeviceSynchronize();
            }""")
        self.gsohc(0, "try", "--export=fixes.json", "main.cu", "--", *FLAGS)
        fixes = json.loads(self.read("fixes.json"))["fixes"]
        self.assertIn("main.cu:11 [cuda-default-stream]",
                      [fix["title"] for fix in fixes])

    def test_exported_fixes_on_a_machine_without_llvm(self):
        self.prepare(["gain"], GAIN)
        self.gsohc(0, "try", "--export=fixes.json")
        self.assertNotRegex(self.execute(0, "ldd", RUNNER).stdout,
                            "LLVM|clang|z3")
        self.root = self.root.rename(self.top / "node")
        runner = shutil.copy(RUNNER, self.top)
        command = [runner, "try", "fixes.json", *self.commands]
        self.execute(0, *command, "-o", "gain.patch")

        good = self.read("fixes.json")
        for text, message in [
                (good.replace('"version": 1', '"version": 2'), "has version 2"),
                (re.sub('"offset": ', '"offset": 9', good), "does not fit"),
                (re.sub(r"\[\s+0", "[0, 0", good), "overlap"),
                (re.sub(r"\[\s+0", "[1", good), "names no fix")]:
            self.write("fixes.json", text)
            self.assertIn(message, self.execute(2, *command).stderr)
        self.write("fixes.json", good)
        self.assertEqual(self.waits_after(self.read("gain.patch")), [])
        self.assertIn("has changed", self.execute(2, *command).stderr)
