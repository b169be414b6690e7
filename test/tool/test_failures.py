"""Trouble is named, ends in status 2, and loses nothing."""

import os
import resource
import shutil

from project import (CALLER, CLANG_TIDY, GSOHC, LAUNCHER, MODULE, PROGRAM,
                     ProjectTest, caller, fixed)


class FailuresTest(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project({"src/main.cu": CALLER, "src/launch.cu": LAUNCHER,
                      "src/other.cu": caller("other")})

    def assert_refuses(self, cause: str, *arguments: str, **options) -> None:
        before = self.snapshot("src")
        result = self.check(2, "--fix", *arguments, **options)
        self.assertIn(cause, result.stderr)
        self.assertEqual(self.snapshot("src"), before)

    def test_missing_database(self):
        (self.root / "build/compile_commands.json").unlink()
        self.assert_refuses("compile_commands.json': No such file")

    def test_truncated_database(self):
        name = "build/compile_commands.json"
        self.write(name, self.read(name)[:-1])
        self.assert_refuses("compile_commands.json' is malformed")

    def test_empty_database(self):
        self.database()
        self.assert_refuses("found no C, C++ or CUDA file")

    def test_bad_arguments(self):
        self.write("stray.cu", PROGRAM)
        self.assert_refuses("'gone.cu' does not exist", "gone.cu")
        self.assert_refuses("no command in the database reads", "stray.cu")
        self.assert_refuses("--shard takes I/N", "--shard=0/2")
        self.assert_refuses("--shard takes I/N", "--shard=3/2")
        self.assert_refuses("exclude each other", "--diff")
        self.assert_refuses("enables no check", "--checks=-*")
        self.assert_refuses("Unknown command line argument", "--typo")
        self.assertIn("FILE:LINE", self.gsohc(2, "explain", "a.cu").stderr)

    def test_missing_clang_tidy(self):
        self.assert_refuses("cannot run '/gone'", "--clang-tidy=/gone")

    def test_clang_tidy_that_ignores_the_module(self):
        self.assert_refuses("did not load", "--clang-tidy=true")

    def test_malformed_configuration(self):
        self.write(".clang-tidy", "CheckOptions: [\n")
        self.assert_refuses("a .clang-tidy is malformed")
        self.assertEqual(self.check(2).stderr.count(".clang-tidy:"), 1)

    def test_input_that_is_saved_during_the_run(self):
        self.write("build/flags.rsp", "-DA")
        self.database("src/main.cu",
                      self.entry("src/launch.cu", "-optf", "flags.rsp"))
        for name in ("src/launch.cu", "build/flags.rsp", "src/.clang-tidy",
                     "build/compile_commands.json"):
            # Saves the file while the fixed code is parsed.
            editor = self.write("editor", f"""#!/bin/sh
                for word; do
                  case $word in -p=*)
                    grep -q remap-file "${{word#-p=}}"/*.json && echo >> {name}
                  esac
                done
                exec '{CLANG_TIDY}' "$@"
                """)
            editor.chmod(0o755)
            for mode in ("--fix", "--diff"):
                result = self.check(2, mode, f"--clang-tidy={editor}")
                self.assertIn(f"{name}' has changed", result.stderr)
                self.assertEqual(self.read("src/main.cu"), CALLER)

    def test_read_only_file(self):
        (self.root / "src/other.cu").chmod(0o444)
        self.assert_refuses("other.cu' is read-only")

    def test_read_only_build_folder(self):
        # Root would write all the same.
        user = ["setpriv", "--bounding-set=-dac_override"] * (os.getuid() == 0)
        cache = self.root / "cache"

        def run(status, *command):
            return self.execute(
                status, *user, *command,
                env={**os.environ, "XDG_CACHE_HOME": str(cache)})

        for is_indexed in (False, True):
            if is_indexed:
                self.index()
                self.write("src/launch.cu", LAUNCHER + "// Edited.\n")
            self.execute(0, "chmod", "-R", "a-w", "build")
            before = self.snapshot("build")
            self.assertIn("2 findings", run(1, GSOHC, "check").stderr)
            run(0, GSOHC, "explain", "src/main.cu:8")
            run(0, GSOHC, "dump", "src/main.cu")
            run(0, GSOHC, "compdb")
            self.assertRegex(run(0, GSOHC, "index").stderr,
                             "is read-only.*\n.* 3 up to date")
            index, = cache.glob("gsohc/*/.gsohc")
            self.assertIn("[cuda-redundant-sync]", run(
                0, CLANG_TIDY, "-load", MODULE, "-checks=-*,cuda-*", "-p",
                index, "src/main.cu").stdout)
            self.assertEqual(self.snapshot("build"), before)
            shutil.rmtree(cache)
            cache.mkdir(0o555)
            self.assertIn("is not kept", run(1, GSOHC, "check").stderr)
            self.execute(0, "chmod", "-R", "u+w", "build", cache)

    def test_files_that_a_kill_has_left(self):
        self.index()
        left = [self.write(f"{name}.tmp-0123456789ab", "") for name in (
            "src/main.cu", "build/.gsohc/link", "build/.gsohc/units/0")]
        own = [self.write(name, "") for name in (
            "src/main.cu.tmp-mine", "src/notes.tmp-0123456789ab")]
        mark = self.write("src/main.cu.gsohc-fixing", "")
        self.assertIn("stopped half-way", self.index())
        self.assertTrue(left[0].exists())
        mark.unlink()
        self.index()
        self.assertEqual([path for path in left + own if path.exists()], own)

    def test_no_room_for_a_fixed_file(self):
        limit = 1 << 20
        self.write("src/other.cu", caller("other") + "//" + "x" * limit)
        self.assert_refuses(
            "File too large", preexec_fn=lambda: resource.setrlimit(
                resource.RLIMIT_FSIZE, (limit, limit)))

    def test_no_room_for_the_patch(self):
        with open("/dev/full", "w") as full:
            result = self.check(2, "--diff", stdout=full)
        self.assertIn("No space left on device", result.stderr)

    def test_no_room_for_the_exported_fixes(self):
        self.assert_refuses("No space left", "--export-fixes=/dev/full")

    def test_fixed_code_that_does_not_parse(self):
        self.write("src/real.h", "int *const Null = 0;\n")
        (self.root / "src/link.h").symlink_to("real.h")
        self.write("src/old.cpp", '#include "link.h"\n')
        self.write("src/launch.cu", '#include "real.h"\n' + LAUNCHER)
        self.database("src/main.cu", "src/launch.cu",
                      self.entry("src/old.cpp", "-std=c++03"))
        # `nullptr` in the header suits all but the C++03 file.
        self.assert_refuses(f"would break '{self.root}/src/old.cpp'",
                            "--checks=modernize-use-nullptr", "src/launch.cu")

    def assert_others_go_on(self, cause: str) -> None:
        result = self.check(2, "--fix", "--whole-program")
        self.assertIn(f"other.cu': {cause}", result.stderr)
        self.assertIn("--whole-program is ignored", result.stderr)
        self.assertIn("2 files checked, 1 not parsed", result.stderr)
        self.assertEqual(self.read("src/main.cu"), fixed(CALLER))

    def test_file_with_an_error(self):
        text = caller("other") + "int broken("
        self.write("src/other.cu", text)
        self.assert_others_go_on("it does not parse")
        self.assertEqual(self.read("src/other.cu"), text)

    def test_file_that_crashes_clang(self):
        self.write("src/other.cu", "#pragma clang __debug crash\n")
        self.assert_others_go_on("clang-tidy crashed")

    def test_file_that_is_gone(self):
        (self.root / "src/other.cu").unlink()
        self.assert_others_go_on("it does not exist")

    def test_failure_is_an_error_only_in_what_was_asked_about(self):
        self.write("src/shared.h", "Missing Value;\n")
        self.write("src/other.cu", '#include "shared.h"\n')
        result = self.check(0, "--whole-program", "src/launch.cu")
        self.assertRegex(result.stderr, "warning: cannot analyse .*other.cu")
        self.assertIn("--whole-program is ignored", result.stderr)
        self.assertEqual(result.stdout, "")
        for name in ("src/other.cu", "src/shared.h"):
            self.assertIn("unknown type name",
                          self.check(2, "--skip-unbuilt", name).stdout)

    def test_file_outside_the_database_may_be_a_caller(self):
        header = PROGRAM.replace("void launch", "inline void launch").replace(
            "int main", "inline int run")
        self.project({"run.h": header, "main.cu":
                      '#include "run.h"\nint main() { return run(); }\n'})
        arguments = ("--whole-program", "--skip-unbuilt", "run.h")
        self.assertNotIn("is ignored", self.check(1, *arguments).stderr)
        for name in ("new.cu", "new.h"):
            self.write(name, '#include "run.h"\n')
            self.assertRegex(self.attempt("check", *arguments, name).stderr,
                             f"--whole-program is ignored, as '.*/{name}'")
