"""Files that .clang-tidy excludes are not edited, by any route."""

from project import (CLANG_TIDY, COPIER, LLVM_TOOLS, MODULE, PROGRAM, WAITER,
                     ProjectTest, fixed)

EVERYTHING = "HeaderFilterRegex: .*\n"


class ExclusionsTest(ProjectTest):
    def by_gsohc(self):
        self.attempt("check", "--whole-program", "--fix")

    def by_clang_tidy(self):
        self.index("--whole-program")
        self.execute(0, CLANG_TIDY, "-load", MODULE, "-checks=-*,cuda-*",
                     "-p", "build/.gsohc", "--fix", self.unit)

    def by_run_clang_tidy(self):
        self.index("--whole-program")
        self.execute(0, LLVM_TOOLS / "run-clang-tidy", "-load", MODULE,
                     "-clang-tidy-binary", CLANG_TIDY,
                     "-clang-apply-replacements-binary",
                     LLVM_TOOLS / "clang-apply-replacements",
                     "-checks=-*,cuda-*", "-p", "build/.gsohc", "-fix")

    def assert_routes(self, files, name, is_fixed):
        self.unit, = (name for name in files if name.endswith(".cu"))
        for route in (self.by_gsohc, self.by_clang_tidy,
                      self.by_run_clang_tidy):
            with self.subTest(route.__name__):
                self.project(files)
                route()
                self.assertEqual(self.read(name) != files[name], is_fixed)

    def assert_header(self, is_fixed, settings):
        self.assert_routes({"main.cu": COPIER.replace("{}", "vendor/run.h"),
                            "vendor/run.h": WAITER, **settings},
                           "vendor/run.h", is_fixed)

    def test_header_that_nothing_excludes(self):
        self.assert_header(True, {"vendor/.clang-tidy": "Checks: -*,misc-*"})

    def test_excluded_header(self):
        self.assert_header(False, {
            ".clang-tidy": EVERYTHING + "ExcludeHeaderFilterRegex: vendor/"})
        self.assertIn("note: there is no fix, as the header filter excludes",
                      self.check(1, "--whole-program").stdout)

    def test_header_that_the_filter_does_not_name(self):
        self.assert_header(False, {".clang-tidy": "HeaderFilterRegex: /ours/"})

    def test_excluded_header_behind_a_link(self):
        (self.root / "ours").symlink_to("vendor")
        self.assert_header(False, {
            "main.cu": COPIER.replace("{}", "ours/run.h"),
            ".clang-tidy": EVERYTHING + "ExcludeHeaderFilterRegex: vendor/"})

    def test_header_whose_folder_turns_the_check_off(self):
        for checks in ("-*", "-cuda-redundant-sync"):
            self.assert_header(
                False, {"vendor/.clang-tidy": f"Checks: '{checks}'"})
            self.check(0, "--whole-program")

    def test_source_whose_folder_turns_everything_off(self):
        self.assert_routes({"vendor/main.cu": PROGRAM,
                            "vendor/.clang-tidy": "Checks: '-*'"},
                           "vendor/main.cu", False)
        self.assertIn("0 files checked", self.check(0, "--checks=*").stderr)

    def test_source_that_the_filter_excludes(self):
        for pattern, is_fixed in (("vendor/", False), (".*", True)):
            self.assert_routes(
                {"vendor/main.cu": PROGRAM,
                 ".clang-tidy": f"ExcludeHeaderFilterRegex: {pattern}"},
                "vendor/main.cu", is_fixed)

    def test_lists_of_nested_folders(self):
        inherits = "InheritParentConfig: true\nChecks: "
        self.project({
            ".clang-tidy": "Checks: -*,bugprone-*", "main.cu": PROGRAM,
            "off/.clang-tidy": inherits + "-cuda-*", "off/main.cu": PROGRAM,
            "off/still/.clang-tidy": inherits + "misc-*",
            "off/still/main.cu": PROGRAM,
            "off/on/.clang-tidy": inherits + "[cuda-redundant-sync]",
            "off/on/main.cu": PROGRAM})
        self.check(1, "--fix")
        self.assertEqual(
            [self.read(f"{folder}/main.cu") != PROGRAM
             for folder in (".", "off", "off/still", "off/on")],
            [True, False, False, True])

    def test_command_line_follows_the_list(self):
        self.project({".clang-tidy": "Checks: -cuda-*", "main.cu": PROGRAM})
        self.check(0)
        self.check(1, "--fix", "--checks=cuda-redundant-sync")
        self.assertEqual(self.read("main.cu"), fixed(PROGRAM))

    def test_folder_that_is_left_alone_need_not_parse(self):
        self.project({"main.cu": fixed(PROGRAM), "vendor/a.cu": "int f(",
                      "vendor/.clang-tidy": "Checks: '-*'"})
        self.assertIn("it counts as unseen code", self.check(0).stderr)
