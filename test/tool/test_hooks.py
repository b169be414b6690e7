"""The hooks, run by the real pre-commit from a git URL of this repository."""

import json
import os
import re
import shutil

from project import (CALLER, CLANG_TIDY, GSOHC, LAUNCHER, PROGRAM, REPOSITORY,
                     SYNC, ProjectTest, fixed)

HEADER = PROGRAM.replace("void launch", "static void launch").replace(
    "int main", "static int run")
INCLUDERS = dict.fromkeys(
    ("a.cu", "z.cu"), '#include "run.cuh"\nint main() { return run(); }\n')


class HooksTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.environment = {
            "PATH": f"{GSOHC.parent}:{os.environ['PATH']}",
            "HOME": str(self.top), "EMAIL": "test@example.org",
            "GIT_AUTHOR_NAME": "Test", "GIT_COMMITTER_NAME": "Test",
            **{name: value for name, value in os.environ.items()
               if name.endswith("SAN_OPTIONS")}}
        # A clone, so that edits to the hooks count before they are committed.
        self.hooks = self.top / "hooks"
        self.shell(0, "git", "clone", "--depth=1", REPOSITORY.as_uri(),
                   self.hooks)
        for name in (".pre-commit-hooks.yaml", "scripts/pre-commit-hook"):
            shutil.copy(REPOSITORY / name, self.hooks / name)
        self.shell(0, "sh", "-ec", "git add .; git commit --allow-empty -m .;"
                   "git tag v0.0", cwd=self.hooks)
        self.shell(0, "git", "init")
        self.shell(0, "pre-commit", "install")
        self.write(".gitignore", "/build\n")

    def shell(self, status, *command, **options):
        result = self.execute(status, *command, env=self.environment,
                              **options)
        return result.stdout + result.stderr

    def use(self, hook, *arguments):
        self.write(".pre-commit-config.yaml", json.dumps({"repos": [{
            "repo": self.hooks.as_uri(), "rev": "v0.0",
            "hooks": [{"id": hook, "args": arguments}]}]}))

    def commit(self, status, *options):
        self.shell(0, "git", "add", ".")
        return self.shell(status, "git", "commit", "-m", "Change", *options)

    def script(self, name, text):
        path = self.write(f"build/{name}", f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return str(path)

    def hide_gsohc(self):
        self.shell(0, "pre-commit", "install-hooks")
        programs = self.top / "bin"
        programs.mkdir()
        for name in ("bash", "dirname", "git", "sh"):
            (programs / name).symlink_to(shutil.which(name))
        self.environment["PATH"] = str(programs)

    def test_commands_of_the_manual(self):
        self.project({"main.cu": PROGRAM})
        self.shell(0, "pre-commit", "uninstall")
        page = (REPOSITORY / "docs/pre-commit.md").read_text()
        setup, = re.findall(r"```sh\n(.*?)```", page, re.S)
        self.environment["clone"] = str(self.hooks)
        self.shell(0, "git", "add", ".")
        self.assertIn("Passed", self.shell(0, "sh", "-ec", setup))
        self.write("main.cu", PROGRAM.replace(SYNC, SYNC + SYNC))
        self.assertIn("1 finding, 1 in the baseline", self.commit(1))
        self.write("main.cu", "\n\n" + PROGRAM)
        self.assertIn("Passed", self.commit(0))

    def test_check_stops_a_commit_until_the_finding_is_gone(self):
        self.project({"my main.cu": CALLER, "launch.cu": LAUNCHER})
        self.use("gsohc-check")
        self.assertIn("my main.cu:7:3: warning", self.commit(1))
        self.assertEqual(self.read("my main.cu"), CALLER)
        self.write("my main.cu", fixed(CALLER))
        self.commit(0)

    def test_fix_leaves_its_edits_to_be_staged(self):
        self.project({"main.cu": PROGRAM})
        self.use("gsohc-fix")
        self.assertIn("files were modified by this hook", self.commit(1))
        self.assertEqual(self.read("main.cu"), fixed(PROGRAM))
        self.commit(0)

    def test_changed_header_is_checked_through_its_includers(self):
        self.project({**INCLUDERS, "run.cuh": fixed(HEADER),
                      "other.cu": PROGRAM})
        self.use("gsohc-check", "--whole-program")
        self.commit(0, "--no-verify")
        self.write("run.cuh", HEADER)
        output = self.commit(1)
        self.assertRegex(output, r"run\.cuh:\d+:3: warning")
        self.assertIn("1 finding; 2 files checked", output)

    def test_batches_take_turns_at_a_header(self):
        # Their names do not fit on one command line.
        padding = {f"m{number:0200}.h": "" for number in range(700)}
        includes = "".join(f'#include "{name}"\n' for name in padding)
        self.project({**INCLUDERS, **padding, "run.cuh": HEADER + includes})
        self.use("gsohc-fix", "--whole-program")
        self.environment["GSOHC"] = self.script("logged", (
            'echo start >> build/log\ngsohc "$@"\nstatus=$?\n'
            'echo end >> build/log\nexit $status'))
        self.commit(1)
        self.assertEqual(self.read("build/log").split(), ["start", "end"] * 2)
        self.assertEqual(self.read("run.cuh"), fixed(HEADER) + includes)

    def test_clean_edit_is_parsed_once(self):
        self.project({"main.cu": fixed(CALLER), "launch.cu": LAUNCHER})
        self.use("gsohc-check", "--clang-tidy=" + self.script(
            "logged", f'echo "$@" >> build/log\nexec {CLANG_TIDY} "$@"'))
        self.commit(0)
        self.write("build/log", "")
        self.write("main.cu", "// Edited.\n" + fixed(CALLER))
        self.assertIn("1 file checked", self.commit(0))
        self.assertEqual(re.findall(r"\w+\.cu", self.read("build/log")),
                         ["main.cu"])

    def test_changed_since_lets_old_findings_pass(self):
        self.project({"main.cu": PROGRAM})
        self.use("gsohc-check", "--changed-since=HEAD")
        self.commit(0, "--no-verify")
        self.write("main.cu", "// Edited.\n" + PROGRAM)
        self.assertIn("0 findings; 1 file checked", self.commit(0))

    def test_file_outside_the_build_is_named_and_skipped(self):
        self.project({"main.cu": PROGRAM})
        self.use("gsohc-check")
        self.commit(0, "--no-verify")
        self.write("windows.cpp", "#include <windows.h>\n")
        self.assertIn("reads 'windows.cpp'; if it is new, run CMake",
                      self.commit(0))

    def test_missing_database(self):
        self.write("main.cu", PROGRAM)
        for arguments in ([], ["-p", "build"]):
            self.use("gsohc-check", *arguments)
            self.assertRegex(self.commit(1), "'cmake -B build .* 'bear -- ")

    def test_missing_toolkit(self):
        self.write("main.cu", "__global__ void kernel() {}\n")
        self.database({**self.entry("main.cu"),
                       "arguments": ["nvcc", "-c", "main.cu"]})
        self.use("gsohc-check", f"--extra-arg=--cuda-path={self.top}/gone")
        output = self.commit(1)
        self.assertRegex(output, "found no CUDA Toolkit .* Install one")
        self.assertNotIn("__global__", output)

    def test_missing_gsohc_is_built_where_the_hook_finds_it(self):
        self.project({"main.cu": fixed(PROGRAM)})
        self.use("gsohc-check")
        self.hide_gsohc()
        output = self.commit(1)
        self.assertIn("found no gsohc", output)
        clone = re.search(r"'(.*)/scripts/run' --version", output)[1]
        # Stands for that build.
        os.symlink(GSOHC.parents[1], f"{clone}/build-release")
        self.assertIn("1 file checked", self.commit(0))

    def test_build_in_the_users_clone_needs_no_path(self):
        self.project({"main.cu": PROGRAM})
        self.use("gsohc-check")
        self.hide_gsohc()
        (self.hooks / "build-release").symlink_to(GSOHC.parents[1])
        self.assertIn("main.cu:10:3: warning", self.commit(1))

    def test_mistakes_in_the_configuration(self):
        self.project({"main.cu": PROGRAM})
        self.use("gsohc-check", "--", "-DNAME")
        self.assertIn("use --extra-arg=FLAG", self.commit(1))
        self.use("gsohc-check")
        self.environment["GSOHC"] = "/gone/gsohc"
        self.assertIn("GSOHC is '/gone/gsohc'", self.commit(1))
