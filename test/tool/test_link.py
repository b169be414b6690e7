"""The link: what it redoes, and that neither history nor threads shape it."""

import shutil

from project import CALLER, LAUNCHER, NVCC, ProjectTest

REPORTS = "build/.gsohc/reports"
PURE = "int twice(int Value) { return 2 * Value; }\n"
OPAQUE = "int unseen(int);\nint twice(int Value) { return unseen(Value); }\n"
# Without the definition of `twice`, the wait stays.
USER = CALLER.replace("void launch", "int twice(int);\nvoid launch").replace(
    "  cudaMemcpy", "  Result = twice(2);\n  cudaMemcpy")
# That two programs use one name does not join them.
GLOBAL = "int Count;\nint count() { return ++Count; }\n"
FILES = {
    "a.cu": USER,
    "launch.cu": LAUNCHER,
    "b.cu": (LAUNCHER + USER).replace("launch", "launchB") + GLOBAL,
    "c.cu": (LAUNCHER + CALLER).replace("launch", "launchC") + GLOBAL,
    "twice.cu": PURE,
    "unused.cu": "int unused() { return 0; }\n",
}
TRANSFORMS = """\
#include <cufft.h>
struct Field { cufftHandle Plan; cufftComplex *Data; } Grid;
void observe(Field &);
__global__ void scale(cufftComplex *Data) { Data->x *= 2; }

int main() {
  cudaMalloc(&Grid.Data, 512);
  cufftPlan1d(&Grid.Plan, 64, CUFFT_C2C, 1);
  for (int Step = 0; Step < 100; ++Step) {
    scale<<<1, 1>>>(Grid.Data);
    cudaDeviceSynchronize();
    cufftExecC2C(Grid.Plan, Grid.Data, Grid.Data, CUFFT_FORWARD);
    observe(Grid);
  }
}
"""
BINDER = "void bind(cudaStream_t S) { cufftSetStream(Grid.Plan, S); }\n"
SHARERS = """\
__global__ void scale(int *Own, int *Shared);
int main() {
  int *A, *B, *Shared;
  cudaMalloc(&A, 4);
  cudaMalloc(&B, 4);
  cudaMalloc(&Shared, 4);
  cudaStream_t First, Second;
  cudaStreamCreate(&First);
  cudaStreamCreate(&Second);
  scale<<<1, 1, 0, First>>>(A, Shared);
  scale<<<1, 1, 0, Second>>>(B, Shared);
  cudaDeviceSynchronize();
}
"""


class LinkTest(ProjectTest):
    def reports(self) -> dict[str, tuple[bytes, int]]:
        """A report that is written again gets another inode."""
        return {name: (data, (self.root / REPORTS / name).stat().st_ino)
                for name, data in self.snapshot(REPORTS).items()}

    def files_with_findings(self, reports) -> str:
        return "".join(name for name in "abc" if any(
            f"/{name}.cu".encode() in data and b"cuda-redundant-sync" in data
            for data, _ in reports))

    def assert_equals_cold_link(self, *arguments: str) -> None:
        found = self.snapshot(REPORTS), self.read("build/.gsohc/link")
        shutil.rmtree(self.root / REPORTS)
        self.index("-j1", *arguments)
        self.assertEqual(
            found, (self.snapshot(REPORTS), self.read("build/.gsohc/link")))

    def assert_edit(self, name: str, text: str, kept: str, found: str) -> None:
        """`kept` and `found` are the programs whose findings are taken from
        the index, and all that have some."""
        before = self.reports().items()
        self.write(name, text)
        self.index("-j4")
        after = self.reports()
        self.assertEqual(
            (self.files_with_findings(dict(before & after.items()).values()),
             self.files_with_findings(after.values())), (kept, found), name)
        self.assert_equals_cold_link()

    def test_edit_redoes_what_it_affects_and_no_more(self):
        self.project(FILES)
        self.index()
        self.assert_edit("unused.cu", "int other;\n", "abc", "abc")
        self.assert_edit("b.cu", "\n" + FILES["b.cu"], "ac", "abc")
        self.assert_edit("launch.cu", "void launch(int *);\n", "bc", "bc")
        # A definition appears where the first analysis had not looked.
        self.assert_edit("unused.cu", LAUNCHER, "bc", "abc")
        self.assert_edit("twice.cu", OPAQUE, "c", "c")
        self.assert_edit("launch.cu", "int unseen(int X) { return X; }\n",
                         "c", "abc")
        self.assertIn("b.cu:", self.clang_tidy("b.cu"))

    def test_parts_lose_no_finding(self):
        self.project(FILES)
        expected = self.check(1).stdout
        self.assertEqual(expected.count("[cuda-redundant-sync]"), 3)
        # Settings that differ make one part of all files.
        self.write("odd/.clang-tidy",
                   "CheckOptions: {gsohc.AssumeNoOtherBuilds: true}\n")
        self.project({**FILES, "odd/empty.cu": ""})
        self.assertEqual(self.check(1).stdout, expected)
        self.assertEqual(len(list((self.root / REPORTS).iterdir())), 1)

    def test_header_function_that_waits_joins_its_includers(self):
        self.write("wait.h", "inline void wait() { cudaDeviceSynchronize(); }")
        user = '#include "wait.h"\nvoid finish() { wait(); }\n'
        self.project({**FILES, "a.cu": FILES["a.cu"] + user,
                      "b.cu": FILES["b.cu"] + user})
        self.index()
        self.assert_edit("b.cu", "\n" + self.read("b.cu"), "c", "abc")

    def test_exit_handler_concerns_every_part(self):
        self.project(FILES)
        self.index()
        self.assert_edit("unused.cu", "struct Log { ~Log(); } Kept;\n", "",
                         "abc")

    def test_threads_change_no_byte_of_a_large_link(self):
        # Pairs of host functions call each other, and the pair before twice.
        text = LAUNCHER + "static void even0(int *P) { *P += 1; }\n"
        for i in range(1, 13):
            text += f"""
                static void odd{i}(int *P);
                static void even{i}(int *P) {{ even{i - 1}(P); odd{i}(P); }}
                static void odd{i}(int *P) {{
                  if (*P) even{i}(P + 1); else even{i - 1}(P);
                }}
                int root{i}(int *Data) {{
                  int Own[99] = {{}};
                  launch(Data);
                  cudaDeviceSynchronize();
                  even{i}(Own);
                  cudaDeviceSynchronize();
                  return *Own;
                }}"""
        self.project({"main.cu": text})
        self.index("-j4", "--time-trace=trace.json")
        self.assertIn('"Total Summary"', self.read("trace.json"))
        self.assertIn(b"cuda-redundant-sync", *self.snapshot(REPORTS).values())
        self.assert_equals_cold_link()

    def test_plan_that_nothing_binds_is_in_the_default_stream(self):
        file = str(self.write("main.cu", TRANSFORMS))
        self.database({"directory": str(self.root), "file": file,
                       "arguments": [NVCC, "-c", file]})
        self.assertIn("main.cu:11:5", self.check(1, "--whole-program").stdout)
        self.write("main.cu", TRANSFORMS + BINDER)
        self.check(0, "--whole-program", "--checks=-*,cuda-redundant-sync")

    def test_race_rests_on_the_kernel_in_another_file(self):
        for body, status in (("*Own *= *Shared;", 0),
                             ("*Shared *= *Own;", 1),
                             ("atomicAdd(Shared, *Own);", 0)):
            with self.subTest(body):
                self.write("main.cu", SHARERS)
                self.write("scale.cu", "__global__ void scale(int *Own, "
                                       f"int *Shared) {{ {body} }}\n")
                self.database(*({"directory": str(self.root), "file": name,
                                 "arguments": [NVCC, "-c", name]}
                                for name in ("main.cu", "scale.cu")))
                self.check(status, "--checks=-*,cuda-missing-sync")
