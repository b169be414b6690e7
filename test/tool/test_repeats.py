"""The fix for uploads that a profile shows to repeat."""

import json
import os
import re
from collections import Counter
from pathlib import Path

from project import BUILD, NVCC, ProjectTest
from test_gains import KIB, profile, site

FAKE = BUILD / "test/tool/fake"
SOURCE = Path(__file__).with_name("uploads.cu").read_text()
UPLOADS = [number for number, line in enumerate(SOURCE.splitlines(), 1)
           if re.search("cudaMemcpy.* // ", line)]
CHECK = ["check", "--checks=-*,cuda-duplicate-transfer", "--profile=p.json",
         "main.cu"]


def upload(line, size=32 * KIB, repeats=90, time=50):
    return site(line, "cudaMemcpy", 100, time=time, bytes=100 * size,
                repeated_calls=repeats, repeated_bytes=repeats * size)


class RepeatTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("main.cu", SOURCE)

    def test_fixed_program_copies_only_what_has_changed(self):
        self.write(".clang-tidy",
                   "CheckOptions: {cuda-duplicate-transfer.Fix: true}")
        self.write("p.json", profile(*map(upload, UPLOADS)))
        report = self.gsohc(1, *CHECK, "--fix", "--")
        self.assertIn("1 finding, 1 fixed", report.stderr)
        self.assertEqual(re.findall(r"(upload\d?\.\w+).*// (.*)",
                                    self.read("main.cu")),
                         [("upload.copy", "skipped"),
                          ("upload2.copyToSymbol", "skipped")])

        self.execute(0, NVCC, "-g", "-Werror=all-warnings", "-cudart=none",
                     "-cudadevrt=none", "--no-device-link", "main.cu",
                     f"-L{FAKE}", "-lcuda", "-o", "app")
        self.gsohc(0, "profile", "--", "./app",
                   env={**os.environ, "LD_LIBRARY_PATH": str(FAKE)})
        calls = Counter()
        for made in json.loads(self.read("gsohc-profile.json"))["sites"]:
            if made["stack"][0]["function"].startswith("copy"):
                calls[made["api"]] += made["cost"]["calls"]
        # Two uploads, in two rounds of 30 steps with three different contents.
        self.assertEqual(calls, {"cudaMemcpy": 2 * 2 * 3,
                                 "cudaStreamSynchronize": 2 * 2 * 27})

    def test_fix_is_opt_in(self):
        self.write("p.json", profile(upload(UPLOADS[0])))
        report = self.gsohc(1, *CHECK, "--fix", "--")
        self.assertIn("skip it while its source is unchanged", report.stdout)
        self.assertEqual(self.read("main.cu"), SOURCE)

    def test_nothing_is_offered_where_it_would_not_pay(self):
        line = UPLOADS[0]
        elsewhere = upload(line)
        elsewhere["stack"][0]["file"] = "other/main.cu"
        self.write("other/main.cu", "int unused;\n")
        for sites in [[upload(line, size=KIB)], [upload(line, size=4096 * KIB)],
                      [upload(line, repeats=60)], [upload(line, time=0.8)]]:
            self.write("p.json", profile(*sites))
            self.gsohc(0, *CHECK, "--")
        self.write("p.json", profile(upload(line, repeats=0), elsewhere))
        self.assertIn("1 hidden", self.gsohc(0, *CHECK, "other/main.cu",
                                             "--").stderr)
