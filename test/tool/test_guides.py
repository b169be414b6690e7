"""The commands that the manual and the example workflow show.

Other suites have those that commit, profile or use the CMake package.
"""

import json
import os
import re
import shutil
import textwrap
import unittest
from pathlib import Path

from project import (BUILD, CALLER, CLANG_TIDY, GSOHC, LAUNCHER, LLVM_TOOLS,
                     NVCC, PROGRAM, REPOSITORY, ProjectTest, fixed)

DOCS = REPOSITORY / "docs"
PATH = f"{GSOHC.parent}:{Path(NVCC).parent}:{os.environ['PATH']}"
# Findings are no failure.
SHELL = f"""\
gsohc() {{ command gsohc "$@" || [ $? = 1 ]; }}
clang-tidy-22() {{ '{CLANG_TIDY}' "$@"; }}
run-clang-tidy-22() {{
  '{LLVM_TOOLS}/run-clang-tidy' -clang-tidy-binary '{CLANG_TIDY}' \\
    -clang-apply-replacements-binary \\
    '{LLVM_TOOLS}/clang-apply-replacements' "$@"
}}
"""
# For the scripts in a clone: every package is installed, and gsohc is built.
PREBUILT = """\
dpkg-query() { echo installed; }
cmake() {
  case "$*" in
  *--preset* | "--build $CLONE"/build*) ;;
  *) command cmake "$@" ;;
  esac
}
ctest() { command ctest --show-only "$@"; }
export -f dpkg-query cmake ctest
"""
COMMIT = ("git init; git add {}; git -c user.name=Test -c "
          "user.email=test@example.org commit -m Base; "
          "git update-ref refs/remotes/origin/main HEAD")
# The program is slow while its source has the wait.
MAKEFILE = """\
app: src/main.cu
\t(echo 'echo 42'; grep -q Synchronize $< && echo sleep 0.05; :) > $@
\tchmod +x $@
"""


def blocks(page, language="sh"):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(),
                      re.S)


class GuidesTest(ProjectTest):
    def bash(self, status, script, **variables):
        return self.execute(status, "bash", "-ec", script, env={
            **os.environ, "PATH": PATH, "GIT_CONFIG_GLOBAL": os.devnull,
            **variables})

    def in_clone(self, script, **variables):
        """Runs in a clone with this build, which is off the PATH."""
        for name in ("benchmarks", "examples", "scripts"):
            shutil.copytree(REPOSITORY / name, self.root / name)
        release = self.root / "build-release"
        release.mkdir()
        for name in ("bin", "lib", "CPackConfig.cmake", "cmake_install.cmake"):
            (release / name).symlink_to(BUILD / name)
        (self.root / "build/test").symlink_to(BUILD / "test")
        self.write("build/CTestTestfile.cmake", "subdirs(test)")
        return self.bash(
            0, SHELL + PREBUILT + script, CLONE=str(self.root),
            PATH=PATH.removeprefix(f"{GSOHC.parent}:"), HOME=str(self.top),
            GSOHC_TOOLCHAIN="apt", **variables)

    def start_project(self):
        self.project({"src/main.cu": CALLER, "src/launch.cu": LAUNCHER,
                      "Makefile": MAKEFILE})

    def test_each_block_on_a_small_project(self):
        self.start_project()
        self.bash(0, COMMIT.format("src"))
        self.index()
        shutil.copytree(self.root / "build", self.root / "worker1/build")
        for page in ("cache.md", "contributing/debugging.md",
                     "existing-code.md", "gsohc.md", "reports.md", "try.md"):
            for block in blocks(page):
                with self.subTest(block):
                    self.start_project()
                    # The function would hide where the program is.
                    block = block.replace("command -v gsohc", "type -P gsohc")
                    self.bash(0, SHELL + block, I="1", N="2")
                    self.assertEqual(
                        self.read("src/main.cu") != CALLER,
                        bool(re.search(r"-fix\b|git apply", block)))

    def test_ranking_by_the_profile(self):
        shutil.copytree(REPOSITORY / "examples", self.root / "examples")
        shutil.copy(Path(__file__).with_name("profiles") / "jacobi.json",
                    self.root / "gsohc-profile.json")
        command, summary = re.search(
            r"\$ (gsohc check examples.*?\n).*?(gsohc: 2 .*?\n)",
            (DOCS / "profile.md").read_text(), re.S).groups()
        self.assertIn(summary, self.bash(1, command).stderr)

    def test_warning_about_the_architecture(self):
        page = "checks/jit-arch.md"
        self.write(".clang-tidy", blocks(page, "yaml")[0])
        self.write("main.cu", LAUNCHER)
        self.database(self.entry("main.cu", "-arch=sm_80"))
        self.assertIn(" ".join(blocks(page, "text")[0].split()),
                      self.check(1).stdout)

    @unittest.skipUnless(shutil.which("vim"), "needs Vim")
    def test_vim_lists_the_findings(self):
        self.start_project()
        self.write("vimrc", blocks("reports.md", "vim")[0] + """
            edit src/main.cu | silent make | cfirst
            call writefile([expand("%:t") . ":" . line(".")], "place")
            quit""")
        self.bash(0, "vim -Nu NONE -i NONE -es -S vimrc < /dev/null")
        self.assertEqual(self.read("place"), "main.cu:7\n")

    def test_links_lead_somewhere(self):
        for page in [*REPOSITORY.glob("*.md"), *DOCS.rglob("*.md")]:
            for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)",
                                           page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page}: {name}")
                if anchor:
                    self.assertIn(anchor, [
                        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
                        for title in re.findall(r"(?m)^#+ (.*)",
                                                target.read_text())], page)

    def test_readme(self):
        self.project({"app/main.cu": PROGRAM})
        self.write("app/CMakeLists.txt", "project(App NONE)")
        (self.root / "app/build").mkdir()
        shutil.move(self.root / "build/compile_commands.json",
                    self.root / "app/build")
        build, check = blocks("../README.md")
        patch = self.in_clone(f"{build}cd app\n{check}").stdout
        for name in ("jacobi.cu", "matmul.cu", "heat/src/main.cu"):
            self.assertIn(f"+++ b/examples/{name}", patch)
        self.assertEqual(self.read("app/main.cu"), fixed(PROGRAM))

    @unittest.skipUnless(shutil.which("dpkg-deb") and
                         (BUILD / "CPackConfig.cmake").exists(), "needs dpkg")
    def test_installing(self):
        self.in_clone("".join(blocks("installing.md")))
        self.execute(0, self.top / ".local/bin/gsohc", "--version")
        self.assertTrue(list(self.root.glob("build-release/gsohc_*.deb")))

    @unittest.skipUnless((LLVM_TOOLS / "lit").exists(), "needs LLVM's lit")
    def test_testing(self):
        block, = blocks("contributing/testing.md")
        listed = self.in_clone(
            "scripts/test\n" + block.replace("/usr/lib/llvm-22/bin",
                                             str(LLVM_TOOLS)),
            LIT_OPTS="--show-tests").stdout
        for line in ("tool-guides\n", "Total Tests: 1\n", ":: early-sync/"):
            self.assertIn(line, listed)

    def test_survey(self):
        self.project({"../corpus/main.cu": PROGRAM})
        shutil.move(self.root / "build/compile_commands.json",
                    self.top / "corpus")
        tables = self.in_clone("".join(blocks("contributing/survey.md"))).stdout
        self.assertIn("| cuda-redundant-sync | 1 |", tables)

    def test_getting_started(self):
        page = "getting-started.md"
        output = self.in_clone("".join(blocks(page))).stdout
        self.assertIn(blocks(page, "diff")[0], output)
        self.assertRegex(output, r"matmul\.cu:\d+:\d+: warning")
        for copy, original in [("heat/src/main.cu", "heat/src/main.cu"),
                               ("jacobi/jacobi.cu", "jacobi.cu")]:
            self.assertNotEqual(self.read(f"../{copy}"),
                                self.read(f"examples/{original}"))

    def test_check_step_of_the_workflow(self):
        workflow = REPOSITORY / "examples/github-actions/gsohc.yml"
        step = textwrap.dedent(re.search(r"name: Check\n +run: \|\n(.*?)\n\n",
                                         workflow.read_text(), re.S)[1])

        def reported(base):
            self.bash(0, step, GITHUB_BASE_REF=base)
            results = json.loads(self.read("gsohc.sarif"))["runs"][0]["results"]
            return [result["locations"][0]["physicalLocation"]
                    ["artifactLocation"]["uri"] for result in results]

        self.project({"old.cu": PROGRAM, "new.cu": PROGRAM})
        self.bash(0, COMMIT.format("old.cu"))
        self.assertEqual(reported(""), ["new.cu", "old.cu"])
        self.assertEqual(reported("main"), ["new.cu"])
        self.bash(1, step, GITHUB_BASE_REF="gone")
