"""How scripts/setup.sh chooses its source of LLVM, with stand-ins for each."""

import shutil

from project import REPOSITORY, ProjectTest


class SetupTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("scripts/setup.sh",
                   (REPOSITORY / "scripts/setup.sh").read_text())
        self.program("nvcc")
        self.program("sudo", 'exec "$@"')
        for name in ("dirname", "env", "grep", "mkdir"):
            (self.root / "bin" / name).symlink_to(shutil.which(name))

    def program(self, name, text=""):
        self.write(f"bin/{name}", f'#!/bin/sh\necho {name} "$@" >> log\n{text}'
                   ).chmod(0o755)

    def prepare(self, status, arguments="22", **variables):
        self.write("log", "")
        self.result = self.execute(
            status, shutil.which("bash"), "-euo", "pipefail", "-c",
            f"source scripts/setup.sh; prepare {arguments}; "
            'echo "${toolchain_options[@]}"',
            env={"PATH": str(self.root / "bin"), **variables})
        return self.read("log")

    def test_debian_needs_nothing_else(self):
        self.program("dpkg-query", '[ $3 = lld-22 ] || echo installed')
        self.program("apt-get")
        self.assertRegex(self.prepare(0), "apt-get install .*-remove lld-22\n")
        self.program("dpkg-query", "echo installed")
        self.assertNotIn("apt-get", self.prepare(0))

    def test_conda_steps_in_once(self):
        self.program("dpkg-query")
        self.program("apt-get", "exit 100")
        self.program("conda", 'mkdir -p "$4/conda-meta"')
        self.assertRegex(self.prepare(0),
                         "conda create .* -c conda-forge .*clangdev=22")
        self.assertIn(f"-DLLVM_DIR={self.root}/build-conda/",
                      self.result.stdout)
        self.assertEqual(self.prepare(0), "")
        self.assertRegex(self.prepare(0, "22 tests"), "conda install .*gtest")

    def test_without_either_it_says_what_is_missing(self):
        self.prepare(2)
        self.assertRegex(self.result.stderr, "LLVM 22 .*no apt.* micromamba")
        self.program("dpkg-query")
        self.program("apt-get", "exit 100")
        self.program("micromamba")
        self.assertNotIn("micromamba", self.prepare(2, GSOHC_TOOLCHAIN="apt"))
        self.assertRegex(self.result.stderr, "not install .*clang-tidy-22")
