"""The commands that the manual and the example workflow show.

Other suites have those that install, commit or profile.
"""

import json
import os
import re
import shutil
import textwrap
import unittest
from pathlib import Path

from project import (CALLER, CLANG_TIDY, GSOHC, LAUNCHER, LLVM_TOOLS, NVCC,
                     PROGRAM, REPOSITORY, ProjectTest)

DOCS = REPOSITORY / "docs"
PATH = f"{GSOHC.parent}:{Path(NVCC).parent}:{os.environ['PATH']}"
# Findings are no failure.
SHELL = f"""\
gsohc() {{ command gsohc "$@" || [ $? = 1 ]; }}
run-clang-tidy-22() {{
  '{LLVM_TOOLS}/run-clang-tidy' -clang-tidy-binary '{CLANG_TIDY}' \\
    -clang-apply-replacements-binary \\
    '{LLVM_TOOLS}/clang-apply-replacements' "$@"
}}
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

    def start_project(self):
        self.project({"src/main.cu": CALLER, "src/launch.cu": LAUNCHER,
                      "Makefile": MAKEFILE})

    def test_each_block_on_a_small_project(self):
        self.start_project()
        self.bash(0, COMMIT.format("src"))
        self.index()
        shutil.copytree(self.root / "build", self.root / "worker1/build")
        for page in ("cache.md", "debugging.md", "existing-code.md",
                     "gsohc.md", "reports.md", "try.md"):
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
        for page in DOCS.rglob("*.md"):
            for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)",
                                           page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page}: {name}")
                if anchor:
                    self.assertIn(anchor, [
                        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
                        for title in re.findall(r"(?m)^#+ (.*)",
                                                target.read_text())], page)

    def test_getting_started(self):
        shutil.copytree(REPOSITORY / "examples", self.root / "examples")
        page = "getting-started.md"
        patch = self.bash(0, SHELL + "".join(blocks(page))).stdout
        self.assertIn(blocks(page, "diff")[0], patch)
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
