"""The programs in examples/gains, and benchmarks/gains.py."""

import json
import os

from project import GSOHC, NVCC
from script import ScriptTest, rows

CHECKS = {
    "blur": "implicit-sync", "colouring": "early-sync",
    "ensemble": "default-stream", "kmeans": "duplicate-transfer",
    "preview": "broad-sync", "pricing": "early-sync", "primes": "missing-sync",
    "routes": "redundant-sync", "snapshots": "pageable-async-copy",
    "bins": "implicit-sync", "cooling": "early-sync",
    "frames": "unpinned-transfer", "logistic": "implicit-sync",
    "noise": "implicit-sync", "relaxation": "launch-loop",
    "rows": "fragmented-transfer", "schedule": "early-sync",
    "smoothing": "implicit-sync", "walkers": "fragmented-transfer",
    "wave": "launch-loop", "flood": "launch-loop",
    "inventory": "fragmented-transfer", "samples": "serialized-transfer"}


class GainsTest(ScriptTest):
    def test_each_program_gets_its_fix_and_compiles(self):
        self.script(0, "gains.py", "fix", "out", "--gsohc", GSOHC)
        self.assertEqual(
            json.loads(self.read("out/checks.json")),
            {name: [f"cuda-{check}"] for name, check in CHECKS.items()})
        for source, holder in ("paths.cu", "before"), ("main.cu", "after"):
            self.assertEqual(
                [tree for tree in ("before", "after") if "cudaMemcpy"
                 in self.read(f"out/{tree}/pricing/{source}")], [holder])
        self.execute(0, NVCC, "-std=c++17", "-c",
                     *self.root.glob("out/after/**/*.cu"),
                     *self.root.glob("out/after/**/*.cpp"))

    def test_measure_prints_the_gain_and_the_share_of_the_limit(self):
        # This compiler takes a shell script for the source.
        self.shell("bin/nvcc", 'cp "$4" "$6"')
        for tree, time in ("before", 50), ("after", 32):
            self.shell(f"out/{tree}/demo.cu",
                       f"echo host: 20; echo device: 30; echo time: {time}")
        self.write("out/checks.json", '{"demo": ["cuda-early-sync"]}')
        path = f"{self.root}/bin:{os.environ['PATH']}"
        _, gain, _, overlap = rows(self.script(
            0, "gains.py", "measure", "out",
            env={**os.environ, "PATH": path}).stdout)
        self.assertEqual(gain[:5] + gain[-1:], [
            "demo", "`cuda-early-sync`", "50 (50 to 50)", "32 (32 to 32)",
            "1.56", "same"])
        self.assertEqual(overlap,
                         ["demo", "20", "30", "32", "1.67", "1.56", "93.8%"])
