from advice import CASES, EXAMPLES, CheckTest

KERNEL = """\
__global__ void relax(int *x, int t) { x[threadIdx.x] += x[0] + t; }
"""
LOOP = """\
void run(int *x) {
  for (int t = 0; t < 100; ++t)
    relax<<<4, 32>>>(x, t);
}
"""


class LaunchLoopTest(CheckTest):
    check = "cuda-launch-loop"

    def test_advice_comes_without_a_fix(self):
        self.assert_same(*self.assert_marked_lines_warn("launch_loops.cu"))

    def test_fixes(self):
        self.assert_fixes("launch_fixes", Fix=True)
        self.assert_keeps_line_ends("launch_fixes", Fix=True)

    def test_refusals_say_why(self):
        self.assert_same(
            *self.assert_marked_lines_warn("launch_keep.cu", Fix=True))

    def test_loops_that_share_a_kernel_take_turns(self):
        text = KERNEL + LOOP + LOOP.replace("run", "rerun")
        for fused in (1, 2):
            text = self.fixed(text, Fix=True)
            self.assertEqual(text.count("const bool"), fused)
        self.assertNotIn("warning", self.tidy(text))
        self.assertEqual(text.count("#include"), 1)

    def test_an_else_stays_with_its_if(self):
        text = KERNEL + LOOP.replace("    relax<<<4, 32>>>(x, t);\n", (
            "    if (t % 2)\n"
            "      for (int k = 0; k < 2; ++k)\n"
            "        relax<<<4, 32>>>(x, k);\n"
            "    else\n"
            "      t += 2;\n"))
        self.assertIn("{ if (!relax_fused) relax<<<4, 32>>>(x, k); }\n"
                      "    else", self.fixed(text, Fix=True))

    def test_usual_error_checks_admit_the_fix(self):
        for check in ("if (cudaGetLastError()) return;",
                      "if (auto e = cudaGetLastError()) return;",
                      "cudaError_t e = cudaGetLastError(); if (e) break;",
                      "last = cudaGetLastError(); if (last != 0) break;"):
            with self.subTest(check):
                text = KERNEL + "cudaError_t last;\n" + LOOP.replace(
                    "++t)", "++t) {").replace("t);", f"t);\n{check}\n}}")
                self.assertIn("relax_fused", self.fixed(text, Fix=True))

    def test_every_loop_of_the_example_gets_its_fix(self):
        text = (EXAMPLES / "barriers/fusion.cu").read_text()
        self.assertEqual(self.fixed(text, Fix=True).count("const bool"), 3)

    def test_copy_behind_a_cycle_of_calls_counts_in_any_order(self):
        cycle = """\
int *source, seen;
void second(cudaError_t status, int depth);
void first(cudaError_t status, int depth) {
  if (depth > 0)
    second(status, depth - 1);
  COPY;
}
void second(cudaError_t status, int depth) { first(status, depth); }
"""
        copy = "cudaMemcpy(&seen, source, 4, cudaMemcpyDeviceToHost)"
        loop = LOOP.replace("++t)", "++t) {").replace(
            "t);", "t);\nsecond(cudaGetLastError(), 0);\n}")
        asks_for_first = ("void other() { for (int t = 0; t < 2; ++t) "
                          "first(cudaSuccess, 1); }\n")
        for earlier in ("", asks_for_first):
            with self.subTest(earlier):
                text = KERNEL + cycle + earlier + loop
                self.assertIn("its 100 launches",
                              self.tidy(text.replace("COPY", "")))
                self.assertNotIn("warning",
                                 self.tidy(text.replace("COPY", copy)))

    def test_min_launches(self):
        self.assertIn("its 100 launches",
                      self.tidy(KERNEL + LOOP, MinLaunches=100))
        self.assertNotIn("warning", self.tidy(KERNEL + LOOP, MinLaunches=101))

    def test_assume_short_steps(self):
        text = KERNEL + LOOP.replace("<<<4,", "<<<1 << 16,")
        self.assertNotIn("warning", self.tidy(text))
        self.assertIn("its 100 launches",
                      self.tidy(text, AssumeShortSteps=True))

    def test_no_fix_in_a_file_with_errors(self):
        text = (CASES / "launch_fixes.cu").read_text() + "int x = y;\n"
        self.assertEqual(self.fixed(text, "--fix-errors", Fix=True), text)
