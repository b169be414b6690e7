"""The index: when it is trusted, and that nothing but the code shapes it."""

import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from project import (CALLER, CLANG_TIDY, GSOHC, LAUNCHER, ProjectTest, caller,
                     fixed)

INDEX = "build/.gsohc"
FINDING = "[cuda-redundant-sync]"
ADVICE = "run 'gsohc index'"
UNKNOWN_LAUNCHER = """\
void unknown(int *);
void launch(int *Data) { unknown(Data); }
"""
FILES = {"a.cu": caller("a"), "b.cu": caller("b"), "main.cu": CALLER,
         "launch.cu": '#include "launch.h"\n', "launch.h": LAUNCHER}


class IndexTest(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project(FILES)

    def results(self) -> list[dict[str, bytes]]:
        return [self.snapshot(f"{INDEX}/{part}")
                for part in ("units", "reports")]

    def assert_module_distrusts(self, cause: str) -> None:
        output = self.clang_tidy("main.cu")
        self.assertIn(cause, output)
        self.assertEqual(output.count(ADVICE), 1)
        self.assertNotIn("main.cu:7:", output)

    def test_module_needs_the_index_to_see_another_file(self):
        self.gsohc(0, "compdb")
        self.assertNotIn("warning", self.clang_tidy("main.cu"))
        self.index()
        self.assertIn(FINDING, self.clang_tidy("main.cu"))

    def test_time_of_the_parse_leaves_no_trace(self):
        self.write("main.cu", CALLER.replace(
            "  return", '  Result += ("at " __TIME__)[Result];\n  return'))
        indexes = []
        for epoch in ("0", "1000"):
            shutil.rmtree(self.root / INDEX, ignore_errors=True)
            with mock.patch.dict(os.environ, SOURCE_DATE_EPOCH=epoch):
                self.index()
            indexes.append(self.results())
        self.assertEqual(*indexes)

    def test_only_what_changed_is_indexed_again(self):
        self.assertIn("4 files indexed, 0 up to date", self.index())
        self.assertIn("0 files indexed, 4 up to date", self.index())
        self.write("a.cu", caller("renamed"))
        self.assertIn("1 file indexed", self.index())
        self.write("launch.h", UNKNOWN_LAUNCHER)
        self.assertIn("1 file indexed", self.index())
        self.database("a.cu", "b.cu", "launch.cu",
                      self.entry("main.cu", "-DNEW"))
        self.assertIn("1 file indexed", self.index())
        self.write(".clang-tidy", "Checks: 'cuda-*'\n")
        self.assertIn("4 files indexed", self.index())
        self.assertEqual(len(self.snapshot(f"{INDEX}/units")), 4)

    def test_edit_is_checked_as_in_a_first_run(self):
        self.write("main.cu", fixed(CALLER))
        self.check(0, "main.cu")
        # Only the link finds this one, and only the parse the next.
        self.write("main.cu", CALLER)
        self.assertIn(FINDING, self.check(1, "main.cu").stdout)
        self.write("main.cu", fixed(CALLER) + "int *Null = 0;\n")
        self.assertIn("[modernize-use-nullptr]", self.check(
            1, "main.cu", "--checks=modernize-use-nullptr").stdout)

    def check_after_edit(self, status: int, text: str) -> tuple[str, int]:
        """Returns the findings in main.cu, and how often it was parsed."""
        spy = self.write("spy", f"""#!/bin/sh
            for word; do
              case $word in -p=*) cat "${{word#-p=}}"/*.json >> commands;; esac
            done
            exec '{CLANG_TIDY}' "$@"
            """)
        spy.chmod(0o755)
        self.index()
        self.write("main.cu", text + "// Edited.\n")
        self.write("commands", "")
        arguments = ("main.cu", "--format=json",
                     "--checks=modernize-use-nullptr,misc-redundant-expression")
        found = self.check(status, *arguments, f"--clang-tidy={spy}").stdout
        # A unit that the index has is checked by a parse.
        self.assertEqual(found, self.check(status, *arguments).stdout)
        return found, self.read("commands").count("-nocudainc")

    def test_edit_with_findings_is_parsed_once(self):
        found, parses = self.check_after_edit(
            1, CALLER + "bool same(int A) { return A == A; }\n")
        self.assertIn("cuda-redundant-sync", found)
        self.assertIn("misc-redundant-expression", found)
        self.assertEqual(parses, 1)

    def test_nolint_needs_no_second_parse(self):
        text = CALLER.replace("Synchronize();", "Synchronize(); // NOLINT")
        self.assertEqual(self.check_after_edit(0, text)[1], 1)

    def test_header_filter_and_rival_fixes_get_a_second_parse(self):
        self.assertEqual(
            self.check_after_edit(1, CALLER + "int *Null = 0;\n")[1], 2)
        self.write("main.h", CALLER)
        self.write(".clang-tidy", "HeaderFilterRegex: other\n")
        self.check_after_edit(0, '#include "main.h"\n')

    def test_extra_arguments_that_need_the_flags_of_the_unit(self):
        self.write(".clang-tidy", "ExtraArgs: [-include, tiny_cuda.h]\n")
        self.assertIn("cuda-redundant-sync",
                      self.check_after_edit(1, CALLER)[0])

    def test_options_of_the_user_reach_the_facts(self):
        self.index()
        before = sorted(self.snapshot(f"{INDEX}/units").values())
        self.write(".clang-tidy", "CheckOptions: {KeepCheckedSyncs: true}\n")
        self.index()
        self.assertNotEqual(sorted(self.snapshot(f"{INDEX}/units").values()),
                            before)
        self.assertIn(FINDING, self.clang_tidy("main.cu"))

    def test_module_distrusts_a_stale_index(self):
        self.index()
        self.write("launch.h", UNKNOWN_LAUNCHER)
        self.assert_module_distrusts("launch.h' has changed")

    def test_module_distrusts_the_index_of_an_older_database(self):
        self.index()
        self.database("main.cu")
        self.assert_module_distrusts("compile_commands.json' has changed")

    def assert_recovers(self, damage, cause: str) -> None:
        expected = self.check(1).stdout
        for part in ("units", "reports"):
            for name, data in self.snapshot(f"{INDEX}/{part}").items():
                self.write(f"{INDEX}/{part}/{name}", damage(data))
        self.assert_module_distrusts(cause)
        result = self.check(1)
        self.assertEqual(result.stderr.count(cause), 1)
        self.assertEqual(result.stdout, expected)

    def test_truncated_entries(self):
        self.assert_recovers(lambda data: data[:-2], "truncated or damaged")

    def test_entries_of_another_version(self):
        self.assert_recovers(
            lambda data: data.replace(b"gsohc ", b"gsohc 900", 1),
            "has format 900")

    def test_missing_entries(self):
        self.index()
        shutil.rmtree(self.root / INDEX / "reports")
        self.assert_module_distrusts("does not have this file")

    def test_new_header_that_hides_an_indexed_one(self):
        (self.root / "launch.h").unlink()
        self.write("include/launch.h", LAUNCHER)
        self.database("main.cu", self.entry("launch.cu", "-I../include"))
        self.check(1)
        self.write("launch.h", UNKNOWN_LAUNCHER)
        self.check(0)

    def test_jobs_and_order_change_no_byte(self):
        expected = self.check(1, "-j1").stdout, self.results()
        shutil.rmtree(self.root / INDEX)
        self.database("launch.cu", "main.cu", "b.cu", "a.cu")
        self.assertEqual((self.check(1, "-j4").stdout, self.results()),
                         expected)

    def test_shards_from_other_checkouts_merge_by_copying(self):
        home = self.root
        self.index()
        expected = self.results()
        shutil.rmtree(home / INDEX)
        for number in (1, 2):
            self.root = home.parent / f"worker{number}/checkout"
            self.project(FILES)
            self.assertIn("2 files indexed", self.index(f"--shard={number}/2"))
            shutil.copytree(self.root / INDEX, home / INDEX,
                            dirs_exist_ok=True)
        self.root = home
        self.assertIn("0 files indexed, 4 up to date", self.index())
        self.assertEqual(self.results(), expected)

    def test_shards_of_check_add_up_to_one_run(self):
        shards = [self.check(1, f"--shard={number}/2").stdout.splitlines()
                  for number in (1, 2)]
        self.assertCountEqual(shards[0] + shards[1],
                              self.check(1).stdout.splitlines())

    def test_concurrent_runs(self):
        variants = [[], ["--whole-program"], ["--", "-DOTHER"]] * 2
        with ThreadPoolExecutor(len(variants)) as pool:
            outputs = set(pool.map(
                lambda flags: self.check(1, *flags).stdout, variants))
        self.assertEqual(outputs, {self.check(1).stdout})

    def test_kill_at_each_step(self):
        # Stands in for clang-tidy, and kills the run on its Nth call.
        killer = self.write("killer", (
            '#!/bin/sh\necho >> calls\n'
            '[ "$(wc -l < calls)" -lt "$N" ] || kill -KILL 0\n'
            'exec "$TIDY" "$@"\n'))
        killer.chmod(0o755)
        for call in (3, 6, 8, 11):
            with self.subTest(call=call):
                self.project(FILES)
                self.write("calls", "")
                shutil.rmtree(self.root / INDEX, ignore_errors=True)
                self.execute(
                    -signal.SIGKILL, GSOHC, "check", "--fix", "-j1",
                    f"--clang-tidy={killer}", start_new_session=True,
                    stdout=subprocess.DEVNULL,
                    env={**os.environ, "N": str(call), "TIDY": CLANG_TIDY,
                         "TMPDIR": str(self.top)})
                for name, text in FILES.items():
                    self.assertEqual(self.read(name), text)
                self.assertTrue(list(self.top.glob("gsohc-*")))
                self.assertNotIn("warning", self.check(1, "--fix", env={
                    **os.environ, "TMPDIR": str(self.top)}).stderr)
                self.assertEqual(list(self.top.glob("gsohc-*")), [])
                self.assertEqual(self.read("main.cu"), fixed(CALLER))
