"""A misspelt name or value gets one message, with the nearest right one."""

import subprocess

from project import CLANG_TIDY, FLAGS, MODULE, PROGRAM, ProjectTest, fixed

KEEP = "gsohc.KeepCheckedSyncs"
MISTAKES = {
    "Checks: -cuda-redundent-sync": "cuda-redundant-sync",
    "Checks: ['-*', cuda_early_sync]": "cuda-early-sync",
    "Checks: >\r\n  misc-*,\r\n  -jit-arch\r\n": "cuda-jit-arch",
    "Checks: -*,cuad-*": "cuda-*",
    "WarningsAsErrors: cuda-mising-sync": "cuda-missing-sync",
    "CheckOptions: {gsohc.KeepCheckedSync: true}": KEEP,
    "CheckOptions: [{key: gshoc.KeepCheckedSyncs, value: 1}]": KEEP,
    "CheckOptions: {cuda-early-sync.KeepCheckedSyncs: true}": KEEP,
    "CheckOptions: {gsohc.OverlapTimers: 1}": "cuda-early-sync.OverlapTimers",
    "CheckOptions: {AssumeNoOtherBuilds: true}": "gsohc.AssumeNoOtherBuilds",
    "CheckOptions: {cuda-launch-lop.Fix: true}": "cuda-launch-loop.Fix",
    "CheckOptions: {cuda-jit-arch.targets: 90}": "cuda-jit-arch.Targets",
    f"CheckOptions: {{{KEEP}: ture}}": "true",
}


class SettingsTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.project({"src/a.cu": PROGRAM, "src/deep/b.cu": PROGRAM})

    def assert_one_message(self, pattern, *arguments):
        self.assertRegex(self.check(2, "--fix", *arguments).stderr,
                         rf"\Agsohc: error: .*{pattern}.*\n\Z")
        self.assertEqual(self.read("src/a.cu"), PROGRAM)

    def test_mistakes_in_a_file(self):
        for text, meant in MISTAKES.items():
            with self.subTest(text):
                path = self.write("src/deep/.clang-tidy", text)
                self.assertRegex(self.check(2, "--fix").stderr,
                                 rf"\Agsohc: error: in '{path}': .*\n\Z")
                self.assertIn(f"; did you mean '{meant}'?",
                              self.gsohc(2, "index").stderr)

    def test_module_alone_names_them_and_fixes_nothing(self):
        for text, meant in MISTAKES.items():
            self.write(".clang-tidy", text)
            result = subprocess.run(
                [CLANG_TIDY, "-load", MODULE, "--fix-errors",
                 "-checks=-*,cuda-redundant-sync", "src/a.cu", "--", *FLAGS],
                cwd=self.root, capture_output=True, text=True)
            self.assertIn(f"; did you mean '{meant}'?", result.stdout)
            self.assertEqual(self.read("src/a.cu"), PROGRAM)

    def test_other_mistakes_in_a_file(self):
        for text, pattern in [
                ("CheckOption: {}", "did you mean 'CheckOptions'"),
                ("CheckOptions: {cuda-launch-loop.MinLaunches: x}", "number"),
                ("CheckOptions: {gsohc.ExtraApis: Sure}", "invalid option"),
                ("CheckOptions: {cuda-jit-arch.Targets: x}", "invalid option")]:
            self.write(".clang-tidy", text)
            self.assert_one_message(pattern)

    def test_only_the_files_that_apply_count(self):
        self.write(".clang-tidy", "Checks: -cuda-erly-sync")
        self.write("src/.clang-tidy", "InheritParentConfig: true")
        self.assert_one_message("project/.clang-tidy")
        self.write("src/.clang-tidy", "Checks: cuda-*")
        self.check(1)
        self.write("include/.clang-tidy", "Checks: -cuda-erly-sync")
        self.write("include/a.h", "")
        self.write("src/deep/b.cu", '#include "../../include/a.h"\n')
        self.assert_one_message("include/.clang-tidy")
        self.write("include/.clang-tidy", "KeyOfAnotherVersion: true")
        self.assertIn("are left alone", self.check(1).stderr)

    def test_names_of_other_modules_pass(self):
        self.write(".clang-tidy", """
            Checks: -*,cert-*,misc-*,future-check,-cuda-of-another-plugin
            CheckOptions: {StrictMode: 1, misc-x.Fix: x, KeepCheckedSyncs: no}
            """)
        self.assertRegex(self.check(1, "--fix").stderr,
                         r"\A.*warning: .*'cuda-of-another-plugin'.*\n.*\n\Z")
        self.assertEqual(self.read("src/a.cu"), fixed(PROGRAM))

    def test_mistakes_on_the_command_line(self):
        for option, meant in [
                ("--checks=-cuda-redundent-sync", "cuda-redundant-sync"),
                ("--checks=-*,cuda-*-snyc", "cuda-"),
                ("--checks=modernize-use-nulptr", "modernize-use-nullptr")]:
            self.assert_one_message(f"did you mean '{meant}", option)
        self.assertIn("Did you mean '--baseline",
                      self.check(2, "--basline=x").stderr)
        self.assertIn("Did you mean 'check'", self.gsohc(2, "chek").stderr)
