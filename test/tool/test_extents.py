"""What --library and --whole-program promise, and the fixes that follow."""

from project import ProjectTest

HEADER = """\
struct Smoother {
  void apply();
  void start();
  int *field;
};
"""
WAIT = "  cudaDeviceSynchronize(); // Inner.\n"
LIBRARY = f"""\
#include "smoother.h"
#include <tiny_cuda.h>
__global__ void bump(int *p) {{ *p += 1; }}
void Smoother::apply() {{
  bump<<<1, 1>>>(field);
{WAIT}\
  bump<<<1, 1>>>(field);
  cudaDeviceSynchronize();
}}
void Smoother::start() {{
  bump<<<1, 1>>>(field);
  cudaDeviceSynchronize();
}}
"""
PROGRAM = f"""\
#include <tiny_cuda.h>
__global__ void bump(int *p) {{ *p += 1; }}
void step(int *p) {{
  bump<<<1, 1>>>(p);
{WAIT}\
}}
int neverCalled(int *p) {{
  step(p);
  return *p;
}}
int main() {{
  int *device, host;
  cudaMalloc((void **)&device, 4);
  step(device);
  cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost);
  return host;
}}
"""


class ExtentsTest(ProjectTest):
    def test_library_loses_its_inner_wait_and_keeps_the_last(self):
        self.write("src/smoother.h", HEADER)
        self.project({"src/smoother.cu": LIBRARY})
        result = self.check(1, "--fix")
        self.assertIn("see --whole-program and --library", result.stderr)
        self.assertEqual(self.read("src/smoother.cu"), LIBRARY)
        result = self.check(1, "--fix", "--library")
        self.assertNotIn("--library", result.stderr)
        self.assertEqual(self.read("src/smoother.cu"),
                         LIBRARY.replace(WAIT, "  // Inner.\n"))

    def test_caller_that_never_runs_has_no_say_in_a_whole_program(self):
        self.project({"src/main.cu": PROGRAM})
        self.attempt("check", "--fix", "--library")
        self.assertEqual(self.read("src/main.cu"), PROGRAM)
        self.check(1, "--fix", "--whole-program")
        self.assertNotIn("Synchronize", self.read("src/main.cu"))

    def test_the_two_exclude_each_other(self):
        self.project({"src/main.cu": PROGRAM})
        self.assertIn("exclude each other",
                      self.check(2, "--library", "--whole-program").stderr)
