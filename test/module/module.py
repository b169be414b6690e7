"""Runs clang-tidy with the module, in a scratch directory."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
MODULE = os.environ["GSOHC_MODULE"]
CLANG = os.environ["GSOHC_CLANG"]
CLANG_TIDY = os.environ["GSOHC_CLANG_TIDY"]

Result = subprocess.CompletedProcess[str]


class ModuleTest(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copy(REPOSITORY / "test/checks/Inputs/common.h", self.root)

    def execute(self, *command: str | Path, **options: Any) -> Result:
        return subprocess.run(
            command, cwd=self.root, text=True, errors="replace", check=False,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)

    def fix(self, text: str, *arguments: str, name: str = "main.cu",
            flags: tuple[str, ...] = (), **options: Any) -> tuple[str, Result]:
        """Returns the text after one run of --fix, and that run."""
        path = self.root / name
        path.write_bytes(text.encode("latin-1"))
        result = self.execute(
            CLANG_TIDY, "-load", MODULE, "--fix", "--quiet", name,
            *(arguments or ["-checks=-*,cuda-*"]), "--", *flags, **options)
        return path.read_bytes().decode("latin-1"), result
