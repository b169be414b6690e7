"""Folders on the command line, and --exclude."""

import re

from project import (CALLER, COPIER, FLAGS, LAUNCHER, PROGRAM, WAITER,
                     ProjectTest, caller, fixed)


class FoldersTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.project({"src/a.cu": caller("a"), "src/sub/b.cu": caller("b"),
                      "src/launch.h": LAUNCHER,
                      "src2/launch.cu":
                      '#include "../src/launch.h"\n' + CALLER})

    def reported(self, status, *arguments):
        self.result = self.gsohc(status, "check", *arguments)
        return re.findall(r"project/(.*):\d+:\d+: warning", self.result.stdout)

    def test_folder_is_checked_with_the_whole_index(self):
        (self.root / "link").symlink_to("src")
        for name in ("src", "./src/", "link", "src/sub/.."):
            self.assertEqual(self.reported(1, name),
                             ["src/a.cu", "src/sub/b.cu"])
        self.assertEqual(self.reported(1, "src/sub", "src2/launch.cu"),
                         ["src/sub/b.cu", "src2/launch.cu"])

    def test_folder_without_a_database(self):
        (self.root / "build/compile_commands.json").unlink()
        for name in (".git/x.cu", "build/CMakeFiles/x.cu", "out/x.cu"):
            self.write(name, "int broken(")
        self.write("out/CMakeCache.txt", "")
        (self.root / "src/loop").symlink_to("..")
        (self.root / "src/dangling.cu").symlink_to("gone.cu")
        (self.root / "src/again.cu").symlink_to("a.cu")
        self.assertEqual(self.reported(1, ".", "--exclude=sub", "--", *FLAGS),
                         ["src/a.cu", "src2/launch.cu"])
        self.assertIn("2 files checked, 0 not parsed", self.result.stderr)
        (self.root / "empty").mkdir()
        self.reported(2, "empty")
        self.assertIn("no C, C++ or CUDA file in 'empty'", self.result.stderr)

    def test_files_that_the_database_lacks_are_named(self):
        self.write("src/new.cu", PROGRAM)
        self.write("other/new.cu", PROGRAM)
        self.reported(1, "src", "--whole-program")
        self.assertRegex(self.result.stderr,
                         "is ignored.*\n.*skipped 1 source file .*src/new.cu")
        self.reported(2, "-p", "build", "other")
        self.assertIn("no command in the database", self.result.stderr)

    def test_only_a_file_in_the_folder_must_parse(self):
        self.write("src/sub/b.cu", "int broken(")
        self.reported(2, "src")
        self.reported(1, "src2")
        self.write("src/sub/.clang-tidy", "KeyOfAnotherVersion: true")
        self.reported(1, "--exclude=src/sub")
        self.assertNotIn("b.cu", self.result.stderr)

    def test_excluded_files_are_analysed_and_left_alone(self):
        (self.root / "vendor").symlink_to("src2")
        self.assertEqual(
            self.reported(1, "--fix", "--exclude=vendor/*", "--exclude", "b.*"),
            ["src/a.cu"])
        self.assertEqual([self.read("src/a.cu"), self.read("src/sub/b.cu")],
                         [fixed(caller("a")), caller("b")])
        # As the hook passes it.
        self.assertEqual(self.reported(0, "--exclude=sub", "src/sub/b.cu"), [])

    def test_header_and_its_includer_are_excluded_apart(self):
        self.project({"main.cu": COPIER.replace("{}", "run.h"),
                      "run.h": WAITER})
        self.reported(0, "--whole-program", "--fix", "--exclude=*.h")
        self.assertEqual(self.read("run.h"), WAITER)
        self.assertEqual(self.reported(1, "--whole-program", "--exclude=*.cu"),
                         ["run.h"])
