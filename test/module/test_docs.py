"""The examples on the checks' pages, and the list of options, are true."""

import re
from pathlib import Path
from textwrap import indent

from module import CLANG_TIDY, MODULE, REPOSITORY, ModuleTest

DOCS = REPOSITORY / "docs"
PROGRAM = """#include "common.h"
#include <chrono>
constexpr int Grid = 1, Block = N, Count = N;
constexpr size_t Bytes = BYTES;
static __global__ void produce(int *Out) { Out[threadIdx.x] = 1; }
static __global__ void consume(int *Out, int *In) { *Out += *In; }
static void computeOnHost(int *Data) { work(Data); }
static void use(const int *Data) { printf("%%d", *Data); }
int main() {
  int *Device = deviceInts(), *Output = deviceInts(), *Pinned = pinnedInts();
  int *Host = new int[16 * Count](), *Reference = new int[16 * N]();
  cudaStream_t Stream, Background;
  CHECK(cudaStreamCreate(&Stream));
  CHECK(cudaStreamCreate(&Background));
%s  CHECK(cudaDeviceSynchronize());
  return clock();
}
"""


def side(diff: str, dropped: str) -> str:
    return "".join(line[1:] for line in diff.splitlines(True)
                   if not line.startswith(dropped))


def example(page: Path, heading: str = "") -> tuple[str, str]:
    """The first block under the heading, as a program and its fixed form."""
    text = page.read_text()
    language, before = re.search(r"(?s)```(\w+)\n(.*?)```",
                                 text[text.index(heading):]).groups()
    after = before
    if language == "diff":
        before, after = side(before, "+"), side(before, "-")
    return PROGRAM % indent(before, "  "), PROGRAM % indent(after, "  ")


class DocsTest(ModuleTest):
    maxDiff = None

    def config(self, *arguments):
        return self.execute(CLANG_TIDY, "-load", MODULE, "-checks=-*,cuda-*",
                            *arguments).stdout

    def check_example(self, name, heading="", option="Fix"):
        before, after = example(DOCS / "checks" / f"{name}.md", heading)
        switch = f"cuda-{name}.{option}"
        exists = switch in (DOCS / "options.md").read_text()
        settings = f"{switch}: true" if exists else ""
        fixed, result = self.fix(
            before, f"-checks=-*,cuda-{name}",
            f"--config={{CheckOptions: {{{settings}}}}}")
        self.assertIn(f"[cuda-{name}]", result.stdout)
        self.assertEqual(fixed, after)

    def test_examples(self):
        for name in ("early-sync", "redundant-sync", "duplicate-transfer",
                     "implicit-sync", "broad-sync", "default-stream",
                     "pageable-async-copy", "serialized-transfer",
                     "missing-sync", "fragmented-transfer"):
            with self.subTest(name):
                self.check_example(name)

    def test_example_of_the_readme(self):
        before, after = example(REPOSITORY / "README.md")
        self.assertEqual(self.fix(before)[0], after)

    def test_example_of_a_timer(self):
        self.check_example("early-sync", "## Timers", "OverlapTimers")

    def test_example_of_a_branch(self):
        self.check_example("early-sync", "## In loops")

    def test_each_check_has_a_page(self):
        self.assertCountEqual(
            re.findall(r"cuda-(\S+)", self.config("--list-checks")),
            [page.stem for page in (DOCS / "checks").iterdir()])

    def test_options_of_the_checks(self):
        offered = re.findall(r"(?m)^  (cuda-\S+): +'(.*)'$",
                             self.config("--dump-config"))
        listed = re.findall(r"(?m)^\| `(cuda-\S+)` \| (?:`(\S+)`|empty) \|",
                            (DOCS / "options.md").read_text())
        self.assertCountEqual(offered, listed)

    def test_rows_are_accepted(self):
        blocks = re.findall(r"(?s)```yaml\n(.*?)```",
                            (DOCS / "options.md").read_text())
        (self.root / ".clang-tidy").write_text(blocks[-1])
        fixed, result = self.fix(
            '#include "common.h"\nint checksum(const void *, int);\n'
            "int main() {\n  int *Device = deviceInts(), Key = 1;\n"
            "  fill<<<1, N>>>(Device);\n  cudaDeviceSynchronize();\n"
            "  Key = checksum(&Key, 4);\n  return download(Device);\n}\n")
        self.assertNotIn("Synchronize", fixed, result.stdout)
