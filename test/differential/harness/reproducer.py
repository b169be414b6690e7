"""Writes a failure out for a person to read."""

import difflib
import shutil
from pathlib import Path

from .toolchain import Toolchain
from .trial import Trial


def save_reproducer(tools: Toolchain, trial: Trial, folder: Path) -> None:
    assert trial.failure
    breach, origin, edit = trial.failure
    original = trial.original
    shutil.rmtree(folder, ignore_errors=True)
    original.write(folder / "before", with_hidden=True)
    edit.write(folder / "after", with_hidden=True)
    lines = [
        f"Failure: {breach.kind.value}: {breach.detail}",
        f"Edit: {origin}",
        f"Episodes: {' '.join(original.episodes)}",
        f"The product sees: {' '.join(original.visible_units())}",
        f"Flags: {' '.join(tools.cuda_flags() + original.flags())}", ""]
    for (name, old), (_, new) in zip(original.files, edit.files):
        lines += difflib.unified_diff(
            old.splitlines(), new.splitlines(), f"before/{name}",
            f"after/{name}", n=12, lineterm="")
    (folder / "report.txt").write_text("\n".join([*lines, ""]))
