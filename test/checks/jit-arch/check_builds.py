"""Usage: check_builds.py TARGETS FLAGS...

Runs `gsohc check` on a project that has one file for each set of nvcc's FLAGS,
and prints its output and its exit status.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

targets, *builds = sys.argv[1:]
with tempfile.TemporaryDirectory() as directory:
    Path(directory, ".clang-tidy").write_text(json.dumps(
        {"CheckOptions": {"cuda-jit-arch.Targets": targets}}))
    entries = []
    for number, flags in enumerate(builds):
        name = f"unit{number}.cu"
        Path(directory, name).write_text("int x;\n")
        entries.append({
            "directory": directory, "file": name,
            "command": f"{os.environ['GSOHC_NVCC']} {flags} -c {name}"})
    Path(directory, "compile_commands.json").write_text(json.dumps(entries))
    print("exit status", subprocess.call(
        [os.environ["GSOHC_TOOL"], "check", "-p", ".",
         "--checks=-*,cuda-jit-arch"], cwd=directory, stderr=sys.stdout))
