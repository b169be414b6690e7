"""Every NAME.cu and NAME.test below this folder is a test."""

import os
import shlex
import sys
from pathlib import Path

import lit.formats

# lit defines these two.
config, lit_config = globals()["config"], globals()["lit_config"]
root = Path(__file__).resolve().parent

config.name = "checks"
config.test_format = lit.formats.ShTest()
config.test_source_root = str(root)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs", *(path.name for path in root.rglob("*.fixed.cu"))]

tools = config.environment
tools["PATH"] = f"{tools['GSOHC_LLVM_TOOLS']}:{tools['PATH']}"
if "CUDA_PATH" in os.environ:
    tools["CUDA_PATH"] = os.environ["CUDA_PATH"]
tools["GSOHC_SEEDS"] = lit_config.params.get("seeds", "1")
config.available_features.add(f"llvm-{tools['GSOHC_LLVM_VERSION']}")
config.substitutions += [
    (name, shlex.join(map(str, words))) for name, *words in (
        ("%check_cuda_tidy", sys.executable, "-B", root / "check_cuda_tidy.py"),
        ("%cuda_tidy", tools["GSOHC_CLANG_TIDY"], "--quiet",
         "-load", tools["GSOHC_MODULE"]),
        ("%gsohc", tools["GSOHC_TOOL"]),
        ("%nvcc", tools["GSOHC_NVCC"]),
        ("%examples", root.parents[1] / "examples"))]
