"""What one file's flags and inactive text mean for the fixes in another."""

from project import NVCC, ProjectTest

WAIT = "  cudaDeviceSynchronize();\n"
KERNEL = """\
#include <tiny_cuda.h>
static __global__ void bump(int *p) { *p += 1; }
"""
LAUNCH = "  bump<<<1, 1>>>(device);\n"
DOWNLOAD = "  cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost);\n"
WORK = """\
  for (int i = 0; i < 100000; ++i)
    other[i % 64] += i;
"""


def program(head: str, statements: str, tail: str = DOWNLOAD) -> str:
    return f"""\
{KERNEL}{head}
int main() {{
  int *device, host[1], other[64] = {{}};
  cudaMalloc((void **)&device, 4);
{statements}{tail}\
  return host[0] + other[1];
}}
"""


def optional(text: str) -> str:
    return f"#ifdef OPTION\n{text}\n#endif\n"


FENCED = program("void lap();", LAUNCH + WAIT + "  lap();\n")
STEP = KERNEL + "void step(int *device) {\n" + LAUNCH + WAIT + "}\n"
STEPPER = program("void step(int *);", "  step(device);\n")


class InactiveTextTest(ProjectTest):
    """In each case the wait goes, unless `extra.cu` has some inactive text."""

    def is_deleted(self, files: dict[str, str]) -> bool:
        self.project(files)
        patch = self.attempt("check", "-p", "build", "--whole-program",
                             "--diff").stdout
        return "\n-" + WAIT in patch

    def assert_kept_by(self, texts: list[str], files: dict[str, str]) -> None:
        self.assertTrue(self.is_deleted(
            files | {"extra.cu": optional("int unrelated() { return 1; }")}))
        for text in texts:
            with self.subTest(text):
                self.assertFalse(self.is_deleted(
                    files | {"extra.cu": optional(text)}))

    def test_another_definition(self):
        self.assert_kept_by(
            ["void lap() { report(); }", "auto lap() -> void { report(); }",
             "void lap() noexcept LIB_HOT { report(); }", '#include "lap.h"'],
            {"main.cu": FENCED, "stub.cu": "void lap() {}\n",
             "lap.h": "void lap() { report(); }\n"})

    def test_another_caller(self):
        self.assert_kept_by(
            ['#include "api.h"\nint test(int *p) { step(p); return *p; }',
             "int test(int *p) { void step(int *); step(p); return *p; }",
             "void step(int *);\nauto *hook = step;"],
            {"main.cu": STEPPER, "step.cu": STEP,
             "api.h": "API(void) step(int *);\n"})

    def test_another_includer(self):
        self.assert_kept_by(
            ['#include "step.h"\nint test(int *p) { step(p); return *p; }'],
            {"main.cu": program('#include "step.h"', "  step(device);\n"),
             "step.h": STEP.replace(KERNEL, "inline ")})

    def test_another_caller_of_a_functor(self):
        head = '#include "api.h"\n'
        self.assert_kept_by(
            [head + "int test(int *p) { Step s; s(p); return *p; }"],
            {"main.cu": program(head, "  Step s;\n  s(device);\n"),
             "step.cu": head + STEP.replace("step", "Step::operator()"),
             "api.h": "struct Step { void operator()(int *); };\n"})

    def test_another_override(self):
        head = "struct Hook { virtual void lap() {} } none, *hook = &none;"
        self.assert_kept_by(
            ["struct Timer : Hook { void lap() override { report(); } };"],
            {"main.cu": program(head, LAUNCH + WAIT + "  hook->lap();\n")})

    def test_another_value_of_a_global(self):
        head = "static void nothing() {}\nvoid (*lap)() = nothing;"
        self.assert_kept_by(
            ["extern void (*lap)();\nvoid install() { lap = report; }"],
            {"main.cu": program(head, LAUNCH + WAIT + "  lap();\n")})

    def test_a_caller_in_another_build_keeps_back_only_the_fix(self):
        self.project({"main.cu": STEPPER + optional(
            "int test(int *p) { step(p); return *p; }"), "step.cu": STEP})
        output = self.check(1, "--whole-program").stdout
        self.assertRegex(output, r"step\.cu:5:3: warning: this wait stalls")
        self.assertIn("there is no fix", output)


class MovedTextTest(ProjectTest):
    """A download follows the return to `main`, if it means the same there."""

    def is_moved(self, header: str, download: str) -> bool:
        self.project({
            "api.h": f"{header}\nvoid step(int *, int *);\nint result();\n",
            "main.cu": program('#include "api.h"',
                               "  step(device, host);\n" + WORK,
                               "  other[1] += result();\n"),
            "step.cu": f"""\
{KERNEL}#include "api.h"
void step(int *device, int *host) {{
{LAUNCH}{download}}}
int result() {{ return last[0]; }}
""" + ("int last[1];\n" if "extern" in header else "")})
        patch = self.attempt("check", "-p", "build", "--whole-program",
                             "--diff").stdout
        return "+++ b/main.cu" in patch

    def test_a_static_variable_is_another_one_there(self):
        download = DOWNLOAD.replace("host", "last") + "  (void)host;\n"
        self.assertTrue(self.is_moved("extern int last[1];", download))
        self.assertFalse(self.is_moved("static int last[1];", download))

    def test_a_default_may_have_another_value_there(self):
        download = DOWNLOAD.replace("4", "SIZE")
        fixed = "extern int last[1];\n#define SIZE 4"
        self.assertTrue(self.is_moved(fixed, download))
        self.assertFalse(self.is_moved(
            fixed.replace("#define SIZE 4",
                          "#ifndef SIZE\n#define SIZE 4\n#endif"), download))


ROWS = """\
#include <cuda_runtime.h>
void launch(int *device);
void upload(int *device, int *weights, int *host) {
  static int rows[16 * 64];
  for (int i = 0; i < 16 * 64; ++i)
    rows[i] = i;
  for (int r = 0; r < 16; ++r)
    cudaMemcpy(device + r * 64, rows + r * 64, 256, cudaMemcpyHostToDevice);
  for (int r = 0; r < 16; ++r) {
    cudaMemcpy(weights, rows + r * 64, 256, cudaMemcpyHostToDevice);
    launch(weights);
  }
  cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost);
}
"""
USER = """\
__global__ void bump(int *p) { *p += 1; }
extern "C" void launch(int *device) { bump<<<1, 1>>>(device); }
extern "C" void upload(int *device, int *weights, int *host);
int main() {
  int *device, *weights, host;
  cudaMalloc(&device, 4096);
  cudaMalloc(&weights, 256);
  upload(device, weights, &host);
  return host;
}
"""


class LanguageTest(ProjectTest):
    def test_a_c_file_stays_c(self):
        self.database(*(
            {"directory": str(self.root), "file": str(self.write(name, text)),
             "arguments": [NVCC, "-c", name]}
            for name, text in (("rows.c", ROWS), ("main.cu", USER))))
        self.attempt("check", "-p", "build", "--whole-program", "--fix")
        self.assertIn("(size_t)(16) * 256", self.read("rows.c"))
        self.assertIn("cudaMemcpyHostToDevice, 0);", self.read("rows.c"))
        self.execute(0, NVCC, "-c", "rows.c")


PLANS = """\
#include <cufft.h>
#include <map>
__global__ void scale(cufftComplex *p) { p->x *= 2; }
void bind(cufftHandle plan);
int main() {
  std::map<int, int> settings;
  cufftPlan1d(&settings[0], 64, CUFFT_C2C, 1);
  bind(settings[0]);
  cufftComplex *device, host;
  cudaMalloc(&device, 512);
  scale<<<1, 1>>>(device);
  cudaDeviceSynchronize();
  cufftExecC2C(settings[0], device, device, CUFFT_FORWARD);
  cudaDeviceSynchronize();
  return cudaMemcpy(&host, device, 8, cudaMemcpyDeviceToHost);
}
"""
BINDER = """\
#include <cufft.h>
void bind(cufftHandle plan) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cufftSetStream(plan, stream);
}
"""


class LibraryHandleTest(ProjectTest):
    def warnings(self, binder: str) -> str:
        self.database(*(
            {"directory": str(self.root), "file": str(self.write(name, text)),
             "arguments": [NVCC, "-c", name]}
            for name, text in (("bind.cu", binder), ("main.cu", PLANS))))
        return self.attempt("check", "-p", "build", "--whole-program",
                            "--checks=-*,cuda-redundant-sync").stdout

    def test_a_plan_is_on_the_default_stream_if_no_file_binds_any(self):
        self.assertIn("main.cu:12:3: warning",
                      self.warnings("void bind(int) {}\n"))
        self.assertNotIn("main.cu:12:3: warning", self.warnings(BINDER))
