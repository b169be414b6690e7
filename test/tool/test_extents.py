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
GIVEN_MEMBERS = """\
#include <tiny_cuda.h>
struct Tally {
  void byAddress();
  void byVariable(bool first);
  void byTable();
  int id, count, seen, *field;
  Tally *self;
};
__global__ void bump(int *p) { *p += 1; }
__global__ void bumpCount(Tally *t) { t->count += 1; }
""" + "".join(f"""\
void Tally::{head} {{
  {launch};
  cudaDeviceSynchronize();
  seen = count;
  bump<<<1, 1>>>(field);
  cudaDeviceSynchronize();
}}
""" for head, launch in (
    ("byAddress()", "bump<<<1, 1>>>(&count)"),
    ("byVariable(bool first)",
     "int *p = first ? &count : field; bump<<<1, 1>>>(p)"),
    ("byTable()", "bumpCount<<<1, 1>>>(self)")))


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

    def test_library_keeps_the_wait_for_a_member_that_a_kernel_is_given(self):
        self.project({"src/tally.cu": GIVEN_MEMBERS})
        self.assertIn("1 file checked, 0 not parsed",
                      self.attempt("check", "--fix", "--library").stderr)
        self.assertEqual(self.read("src/tally.cu"), GIVEN_MEMBERS)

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


STAGING = """\
#include <tiny_cuda.h>
void drain(int *device) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  {
    int discarded[1];
    cudaMemcpyAsync(discarded, device, 4, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
  }
  cudaDeviceSynchronize();
}
"""


class LifetimeTest(ProjectTest):
    def test_a_buffer_does_not_die_while_a_copy_fills_it(self):
        self.project({"drain.cu": STAGING})
        self.assertNotIn("drain.cu:8:", self.attempt(
            "check", "-p", "build", "--library").stdout)
