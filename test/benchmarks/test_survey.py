"""benchmarks/survey.py, with the real gsohc."""

import json
import re

from project import (CALLER, CLANG_TIDY, FLAGS, GSOHC, LAUNCHER, PROGRAM, SYNC,
                     fixed)
from script import ScriptTest, rows

CHECKED = re.sub(r"(cuda(DeviceSynchronize|Memcpy)\(.*\));",
                 r"if (\1 != cudaSuccess) __builtin_abort();", PROGRAM)
OPAQUE = PROGRAM.replace(SYNC, SYNC + "  void use(int *);\n  use(Data);\n")
PLANTED = """\
#include <tiny_cuda.h>
#define LAUNCH(Data) fill<<<1, 1>>>(Data);
static __global__ void fill(int *Data) { *Data = 1; }
int main(int Count, char **) {
  int *Data, Result;
  cudaMalloc((void **)&Data, sizeof(int));
  fill<<<1, 1>>>(Data); /*first*/
  int Blocks = 2; // fill<<<1, 1>>>(Data);
  fill<<<Blocks, 1>>>(Data);
  if (Count)
    fill<<<1, 1>>>(Data);
  fill<<<1, 1>>>(Data);
#if 0
  fill<<<1, 1>>>(Data);
#endif
  fill<<<1, 1>>>(Data);
  LAUNCH(Data);
  cudaMemcpy(&Result, Data, sizeof(int), cudaMemcpyDeviceToHost);
  return Result;
}
"""


class SurveyTest(ScriptTest):
    def add(self, name: str, **files: str) -> None:
        """Adds a project whose database has relative paths."""
        for stem, text in files.items():
            self.write(f"code/{name}/{stem}.cu", text)
        self.write(f"code/{name}/build/compile_commands.json", json.dumps([
            {"directory": "..", "file": f"{stem}.cu",
             "arguments": ["nvcc", *FLAGS, "-c", f"{stem}.cu"]}
            for stem in files]))

    def survey(self, *arguments: str) -> str:
        return self.script(0, "survey.py", *arguments).stdout

    def analyse(self, *arguments: str, to: str = "out",
                gsohc=GSOHC) -> list[list[str]]:
        return rows(self.survey("run", to, "code", "--gsohc", gsohc,
                                *arguments))

    def wrap(self, commands: str) -> str:
        """A gsohc that first runs the commands, if it is to check."""
        return self.shell("gsohc", f'if [ "$1" = check ]; then {commands}; fi\n'
                          f'exec "{GSOHC}" "$@"')

    def with_clang_tidy(self, commands: str) -> str:
        """A gsohc whose clang-tidy first runs the commands."""
        tidy = self.shell("tidy", f'{commands}\nexec "{CLANG_TIDY}" "$@"')
        return self.wrap(f'set -- "$@" --clang-tidy="{tidy}"')

    def place(self, name: str, text: str) -> str:
        before = self.read(f"code/{name}").partition(text)[0]
        return f"{self.root}/code/{name}:{len((before + '.').splitlines())}"

    def test_counts_findings_and_refusals_and_writes_no_source(self):
        self.add("split", launcher=LAUNCHER, main=CALLER)
        self.add("opaque", main=OPAQUE)
        before = self.snapshot("code")
        table = self.analyse("-j2")
        self.assertIn(["Projects analysed", "2 of 2 (100.0%)"], table)
        self.assertIn(["cuda-redundant-sync", "1", "1", "1", "1"], table)
        self.assertIn(["split", "1", "1", "cuda-redundant-sync 1"], table)
        self.assertEqual(self.snapshot("code"), before)

        waits = rows(self.survey("report", "out", "--message", "Synchronize"))
        self.assertEqual(
            [row[1:] for row in waits if "cannot be deleted" in row[0]],
            [["1", "1", self.place("opaque/main.cu", SYNC)]])

    def test_tells_missing_headers_from_other_failures(self):
        self.add("mixed", good=PROGRAM, needy="#include <absent.h>\n",
                 wrong="int X = Y;\n", gone="")
        (self.root / "code/mixed/gone.cu").unlink()
        table = self.analyse()
        self.assertIn(["Their files that parse", "1 of 4 (25.0%)"], table)
        self.assertIn(["The same, of those that lack no file or header",
                       "1 of 2 (50.0%)"], table)
        self.assertLessEqual(
            {"missing header: absent.h", "missing file: it does not exist",
             "compile error: use of undeclared identifier 'Y'"},
            {row[0] for row in table})

    def test_counts_crashes(self):
        self.add("one", main=PROGRAM, fatal="")
        tidy = 'case "$*" in *fatal.cu) kill -KILL $$; esac'
        table = self.analyse(gsohc=self.with_clang_tidy(tidy))
        self.assertIn(["Crashes", "1"], table)
        self.assertIn(["Their files that parse", "1 of 2 (50.0%)"], table)

        table = self.analyse(gsohc=self.wrap("kill -KILL $$"))
        self.assertIn(["Crashes", "1"], table)
        self.assertIn(["one", "gsohc crashed: Killed"], table)

    def test_a_longer_limit_retries_what_timed_out(self):
        self.add("one", main=PROGRAM)
        gsohc = self.wrap(f'[ -e "{self.root}/go" ] || sleep 600')
        self.assertIn(["one", "timed out after 0.1 s"],
                      self.analyse("--timeout=0.1", gsohc=gsohc))
        self.write("go", "")
        self.assertIn(["Time-outs", "0"], self.analyse(gsohc=gsohc))

    def test_parses_a_quiet_file_once_and_resumes_without_parsing(self):
        self.add("split", launcher=LAUNCHER, main=CALLER)
        gsohc = self.with_clang_tidy(f'echo "$*" >> "{self.root}/calls"')
        for _ in range(2):
            self.analyse(gsohc=gsohc)
            parsed = re.findall(r"(\w+)\.cu$", self.read("calls"), re.M)
            self.assertEqual(parsed, ["launcher", "main", "main"])

    def test_saves_a_patch_that_applies_at_the_projects_root(self):
        self.add("one", main=PROGRAM)
        self.add("opaque", main=OPAQUE)
        self.analyse()
        self.analyse("--patches")
        [patch] = self.root.glob("out/*/fixes.patch")
        self.execute(0, "git", "apply", patch, cwd=self.root / "code/one")
        self.assertEqual(self.read("code/one/main.cu"), fixed(PROGRAM))

    def test_a_source_folder_needs_no_database(self):
        self.write("code/src/main.cu", '#include "launcher.cu"\n' + CALLER)
        self.write("code/src/launcher.cu", '#include <lib/api.h>\n' + LAUNCHER)
        self.write("code/include/lib/api.h", "")
        table = self.analyse(*(f"--extra-arg={flag}" for flag in FLAGS))
        self.assertIn(["Their files that parse", "1 of 1 (100.0%)"], table)
        self.assertIn(["code", "1", "1", "cuda-redundant-sync 1"], table)

    def test_options_reach_the_checks_and_compare_shows_the_change(self):
        self.add("checked", main=CHECKED)
        self.add("plain", main=PROGRAM)
        self.analyse(to="old")
        self.analyse(to="new")
        self.assertEqual(rows(self.survey("compare", "old", "new")), [])

        self.analyse("--option", "gsohc.KeepCheckedSyncs=true", to="new")
        place = self.place("checked/main.cu", "cudaDeviceSynchronize")
        for change, surveys in ("lost", "old new"), ("gained", "new old"):
            table = rows(self.survey("compare", *surveys.split()))
            self.assertEqual([row[1:4] for row in table if row[0] == change],
                             [["checked", "cuda-redundant-sync", place]])

    def test_samples_depend_on_the_seed_alone(self):
        for name in "abcdef":
            self.add(name, main=PROGRAM)
        self.add("opaque", main=OPAQUE)
        self.analyse()

        def drawn(*arguments: str) -> list[str]:
            text = self.survey("sample", "out", "fixes", *arguments)
            self.assertIn("\n-" + SYNC, text)
            return re.findall(r"^## \d+\. (\w+)", text, re.M)

        order = drawn()
        self.assertCountEqual(order, "abcdef")
        self.assertEqual(drawn("--size=2"), order[:2])
        self.assertNotEqual(drawn("--seed=2"), order)
        self.assertEqual(drawn("--project=/[a-c]/build$"),
                         [name for name in order if name in "abc"])

        text = self.survey("sample", "out", "refusals", "--message=Synchronize")
        self.assertIn("1 of 1 refusals", text)
        self.assertRegex(text, r"\n> +\d+ " + re.escape(SYNC))

    def test_counts_planted_syncs_and_gives_the_codes_of_misses(self):
        self.add("one", main=PLANTED)
        before = self.snapshot("code")
        table = rows(self.survey("plant", "out", "code", "--gsohc", GSOHC,
                                 "--launcher=LAUNCH"))
        self.assertIn(["pair", "one", "5 of 5 (100.0%)", "5"], table)
        self.assertIn(["between", "one", "1 of 1 (100.0%)", "1"], table)
        self.assertEqual(self.snapshot("code"), before)

        self.add("one", main=PLANTED + "int X = Y;\n")
        table = rows(self.survey("plant", "out", "code", "--gsohc", GSOHC))
        self.assertIn(["pair", "(not parsed)", "4",
                       self.place("one/main.cu", "/*first*/"),
                       "use of undeclared identifier 'Y'"], table)

    def test_bad_input_is_an_error(self):
        self.write("bad.json", "[1]")
        for arguments in (["report", "build"],
                          ["run", "out", "absent", "--gsohc", GSOHC],
                          ["run", "out", "bad.json", "--gsohc", GSOHC]):
            self.assertRegex(self.script(2, "survey.py", *arguments).stderr,
                             "^survey: ")
