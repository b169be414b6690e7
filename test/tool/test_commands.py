"""What each subcommand and option prints and changes."""

import os
import pty
import re

from project import (CALLER, FLAGS, GSOHC, LAUNCHER, LLVM_TOOLS, PROGRAM,
                     REPOSITORY, ProjectTest, caller, fixed)


class CommandsTest(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project({"src/main.cu": CALLER, "src/launch.cu": LAUNCHER})

    def test_check_reports_as_clang_tidy_does_and_changes_nothing(self):
        result = self.check(1)
        self.assertRegex(result.stdout.splitlines()[0],
                         r"^/.*/src/main.cu:7:3: warning: .* "
                         r"\[cuda-redundant-sync\]$")
        self.assertEqual(result.stderr,
                         "gsohc: 1 finding; 2 files checked, 0 not parsed\n")
        self.assertEqual(self.read("src/main.cu"), CALLER)

    def test_fix_leaves_nothing_to_find(self):
        self.check(1, "--fix")
        self.assertEqual(self.read("src/main.cu"), fixed(CALLER))
        self.assertEqual(self.check(0).stdout, "")

    def test_diff_is_a_patch_for_git(self):
        patch = self.check(1, "--diff").stdout
        self.assertEqual(self.read("src/main.cu"), CALLER)
        self.execute(0, "git", "apply", input=patch)
        self.assertEqual(self.read("src/main.cu"), fixed(CALLER))

    def test_diff_from_the_build_directory_says_where_it_applies(self):
        result = self.gsohc(1, "check", "--diff", cwd=self.root / "build")
        self.assertIn(f"the patch applies in '{self.root}'", result.stderr)
        self.assertIn("--- a/src/main.cu\n", result.stdout)

    def test_exported_fixes_are_clang_tidys(self):
        (self.root / "fixes").mkdir()
        self.check(1, "--export-fixes", "fixes/all.yaml")
        self.execute(0, LLVM_TOOLS / "clang-apply-replacements", "fixes")
        self.assertEqual(self.read("src/main.cu"), fixed(CALLER))

    def test_checks_selects(self):
        self.check(0, "--checks=-*,modernize-use-nullptr")

    def test_nolint_drops_the_fix(self):
        text = CALLER.replace("Synchronize();", "Synchronize(); // NOLINT")
        self.write("src/main.cu", text)
        self.check(0, "--fix")
        self.assertEqual(self.read("src/main.cu"), text)

    def test_warnings_as_errors_are_still_findings(self):
        self.write(".clang-tidy", "WarningsAsErrors: '*'\n")
        self.check(1, "--fix")
        self.assertEqual(self.read("src/main.cu"), fixed(CALLER))

    def test_named_file_is_checked_with_the_whole_index(self):
        self.write("src/other.cu", caller("other"))
        self.database("src/main.cu", "src/launch.cu", "src/other.cu")
        self.gsohc(1, "check", "--fix", "src/other.cu")
        self.assertEqual(self.read("src/other.cu"), fixed(caller("other")))
        self.assertEqual(self.read("src/main.cu"), CALLER)

    def test_header_finding_is_printed_and_fixed_once(self):
        header = LAUNCHER.replace("void launch", "inline void launch")
        header += CALLER.replace("int main", "inline int run")
        self.project({
            "run.h": header,
            "a.cu": '#include "run.h"\nint a() { return run(); }\n',
            "b/b.cu": '#include "../run.h"\nint a();\n'
                      'int main() { a(); return run(); }\n'})
        result = self.check(1, "--fix", "--whole-program")
        self.assertEqual(result.stdout.count("warning:"), 1)
        self.assertEqual(self.read("run.h"), fixed(header))

    def test_files_without_a_database_are_linked(self):
        before = self.snapshot(".")
        self.gsohc(1, "check", "--fix", "src/main.cu", "src/launch.cu", "--",
                   *FLAGS)
        self.assertEqual(self.snapshot("."),
                         {**before, "src/main.cu": fixed(CALLER).encode()})

    def test_fragment_is_checked_through_its_includer(self):
        self.write("part.cu", "Number part() { return 1; }\n")
        self.write("all.cu",
                   'using Number = int;\n#include "part.cu"\n' + PROGRAM)
        result = self.gsohc(1, "check", "part.cu", "all.cu", "--", *FLAGS)
        self.assertIn("1 file checked, 0 not parsed", result.stderr)

    def test_explain_points_at_what_holds_a_call(self):
        output = self.gsohc(0, "explain", "src/main.cu:8").stdout
        self.assertIn("main.cu:8:3: remark: this call stays", output)
        self.assertRegex(output, r"main.cu:\d+:\d+: note: ")

    def test_explain_gives_the_finding_of_a_call_that_goes(self):
        self.assertIn("main.cu:7:3: remark: 'gsohc check' reports: ",
                      self.gsohc(0, "explain", "src/main.cu:7").stdout)

    def test_explain_names_a_timer_and_the_option_that_passes_it(self):
        timed = (REPOSITORY / "benchmarks/timers.cu").read_text()
        self.write("timed.cu", timed)
        wait = timed.splitlines().index("  cudaDeviceSynchronize();") + 1
        self.assertRegex(
            self.gsohc(0, "explain", f"timed.cu:{wait}", "--").stdout,
            rf"timed.cu:{wait + 1}:3: note: .*only this timer is in the way; "
            "the option cuda-early-sync.OverlapTimers")

    def test_explain_needs_a_blocking_call(self):
        self.assertIn("no blocking call",
                      self.gsohc(2, "explain", "src/main.cu:2").stderr)

    def test_explain_offers_the_nearest_lines(self):
        self.write("src/main.cu", CALLER.replace("  launch(", "\n  launch("))
        for line, offer in ((2, "5"), (6, "5 or [78]"), (11, "9")):
            self.assertRegex(
                self.gsohc(2, "explain", f"src/main.cu:{line}").stderr,
                f"; try line {offer}\n")

    def test_explain_answers_for_an_allocation(self):
        self.assertRegex(self.gsohc(0, "explain", "src/main.cu:5").stdout,
                         r"main.cu:5:3: note: .* \[not-in-hot-loop\]")

    def test_explain_lists_the_calls_that_stay_in_a_file(self):
        output = self.gsohc(0, "explain", "src/main.cu").stdout
        self.assertEqual(
            re.findall(r"(\w+\.cu:\d+):3: remark: (.*)", output),
            [("main.cu:8", "this call stays"),
             ("main.cu:5", "this call stays")])
        self.assertIn("[bytes-may-differ]", output)

    def test_explain_says_that_no_call_stays_in_a_file(self):
        result = self.gsohc(0, "explain", "src/launch.cu")
        self.assertEqual(result.stdout, "")
        self.assertIn("no analysed call stays in 'src/launch.cu'",
                      result.stderr)

    def test_explain_counts_the_blocking_calls_by_code(self):
        output = self.gsohc(0, "explain", "--summary").stdout
        self.assertRegex(output, r"(?m)^ +1  bytes-may-differ +/.*/main.cu:8$")
        self.assertNotIn("not-in-hot-loop", output)
        self.assertRegex(output, r" 1  blocking calls have no fix\n$")

    def test_terminal_shows_progress(self):
        shown = []

        def record(terminal: int) -> bytes:
            shown.append(os.read(terminal, 4096))
            return shown[-1]

        pty.spawn([str(GSOHC), "check", "-p", str(self.root / "build")],
                  record, lambda _: b"")
        self.assertIn(b"[2/2] indexing", b"".join(shown))
        self.assertIn(b"[2/2] checking", b"".join(shown))
