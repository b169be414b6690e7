"""Databases as real builds write them, and code that only nvcc takes."""

import json
import os
import shlex

from project import (CALLER, CLANG_TIDY, LAUNCHER, NVCC, PROGRAM, ProjectTest,
                     fixed)

NVCC_ONLY = """\
#include <omp.h>
#include <cuda/std/type_traits>
#if __CUDACC_VER_MAJOR__ < 11 || !defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#error
#endif
#if __CUDACC__ && __CUDACC_VER_MAJOR__ >= 13
__device__ int load(int *P) {
  return __nv_atomic_load_n(P, __NV_ATOMIC_RELAXED);
}
#endif
__global__ void child() {}
__global__ void parent() { child<<<1, 1>>>(); }
float narrow(int Count) {
  const float Values[] = {Count, max(1.0f, 2.0)};
  return Values[min(Count, 1u)] + omp_get_max_threads();
}
"""


class DatabasesTest(ProjectTest):
    def test_command_form_with_a_launcher_and_an_options_file(self):
        self.write("my include/program.h", PROGRAM)
        self.write("main.cu", '#include "program.h"\n'
                              'static_assert(sizeof(TEXT) == 7);\n')
        self.write("build/includes.rsp", '-I"../my include"\n')
        entry = self.entry("main.cu", "--options-file", "includes.rsp",
                           '-DTEXT="$a b;\'"')
        entry["command"] = shlex.join(["ccache", *entry.pop("arguments")])
        self.database(entry)
        self.check(1, "--fix", "--whole-program")
        self.assertEqual(self.read("my include/program.h"), fixed(PROGRAM))

    def test_command_that_starts_as_a_shell_script(self):
        self.write("src/program.h", PROGRAM)
        self.write("src/main.cu", "#include <program.h>\n")
        entry = self.entry("src/main.cu")
        entry["command"] = ("cd ../src && A=1 env NVCC_APPEND_FLAGS=-I. "
                            + shlex.join(entry.pop("arguments")))
        self.database(entry)
        self.check(1, "--fix", "--whole-program")
        self.assertEqual(self.read("src/program.h"), fixed(PROGRAM))

    def test_byte_order_mark(self):
        self.project({"main.cu": PROGRAM})
        name = "build/compile_commands.json"
        self.write(name, self.read(name).encode("utf-8-sig"))
        self.assertIn("1 finding", self.check(1).stderr)

    def test_relative_paths(self):
        self.project({"main.cu": CALLER, "launch.cu": LAUNCHER})
        self.database({**self.entry("main.cu"), "file": "../main.cu"},
                      {**self.entry("launch.cu"), "directory": "."})
        self.check(1, "--fix")
        self.assertEqual(self.read("main.cu"), fixed(CALLER))

    def test_code_that_only_nvcc_takes_parses_without_the_module(self):
        self.write("main.cu", NVCC_ONLY)
        command = [NVCC, "-rdc=true", "--default-stream", "per-thread",
                   "-Xcompiler", "-fopenmp,-w", "-w", "-c", "main.cu"]
        self.execute(0, *command)
        self.database({"directory": str(self.root), "file": "main.cu",
                       "arguments": command})
        self.gsohc(0, "compdb")
        self.execute(0, CLANG_TIDY, "-checks=-*,modernize-use-nullptr",
                     "-p", "build/.gsohc", "main.cu")

    def test_toolkit_is_found_however_nvcc_is_named(self):
        self.write("main.cu", "#include <cuda/std/type_traits>\n")
        self.write("wrapper/nvcc", f"""#!/bin/sh
            echo >> '{self.root}/runs'
            exec '{NVCC}' "$@"
            """).chmod(0o755)
        (self.root / "nvcc").symlink_to(NVCC)
        path = f"{self.root}/wrapper:{os.environ['PATH']}"

        def translate(nvcc):
            self.database(*({"directory": str(self.root), "file": "main.cu",
                             "arguments": [nvcc, flag, "main.cu"]}
                            for flag in ("-DA", "-DB")))
            self.gsohc(0, "compdb", cwd=self.root / "build",
                       env={**os.environ, "PATH": path})
            return self.read("build/.gsohc/compile_commands.json")

        expected = translate(NVCC)
        self.assertIn("--cuda-path=", expected)
        for nvcc in ("wrapper/nvcc", "nvcc", "./nvcc"):
            self.assertEqual(translate(nvcc), expected)
        self.assertEqual(self.read("runs").count("\n"), 2)
        self.execute(0, CLANG_TIDY, "-checks=-*,modernize-use-nullptr",
                     "-p", "build/.gsohc", "main.cu")

    def test_unknown_flag_is_named_once(self):
        self.project({"main.cu": CALLER, "launch.cu": LAUNCHER})
        self.database(self.entry("main.cu", "--new-flag"),
                      self.entry("launch.cu", "--new-flag"))
        self.assertEqual(self.check(1).stderr.count("'--new-flag'"), 1)

    def test_host_entry_passes_through(self):
        self.write("a.cpp", "#include <omp.h>\n"
                            "int f() { int Unused; return 0; }\n")
        entry = {"directory": str(self.root), "file": str(self.root / "a.cpp"),
                 "arguments": ["g++", "-Wall", "-Werror", "-c", "a.cpp"]}
        self.database(entry)
        self.assertIn("the database has no CUDA file", self.check(0).stderr)
        [kept] = json.loads(self.read("build/.gsohc/compile_commands.json"))
        compiler, flag, _, *rest = kept["arguments"]
        self.assertEqual(flag, "-idirafter")
        self.assertEqual({**kept, "arguments": [compiler, *rest]}, entry)

    def test_two_targets_each_define_main_and_launch(self):
        second = CALLER + "// Another program.\n"
        self.project({"a/main.cu": PROGRAM, "b/main.cu": LAUNCHER + second})
        self.check(1, "--fix", "--whole-program")
        self.assertEqual(self.read("a/main.cu"), fixed(PROGRAM))
        self.assertEqual(self.read("b/main.cu"), fixed(LAUNCHER + second))

    def test_no_fix_rests_on_one_of_two_definitions(self):
        other = ("#include <tiny_cuda.h>\nvoid unknown(int *);\n"
                 "void launch(int *Data) { unknown(Data); }\n")
        self.project({"main.cu": CALLER, "a.cu": LAUNCHER, "z.cu": other})
        self.check(1, "--fix", "--whole-program")
        self.assertEqual(self.read("main.cu"), CALLER)

    def test_file_that_is_compiled_twice_is_fixed_once(self):
        self.write("main.cu", PROGRAM)
        self.database(self.entry("main.cu", "-DA"),
                      self.entry("main.cu", "-DB"))
        self.assertIn("1 finding, 1 fixed", self.check(1, "--fix").stderr)
        self.assertEqual(self.read("main.cu"), fixed(PROGRAM))
