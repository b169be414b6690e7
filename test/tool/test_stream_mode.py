"""Every way in which nvcc comes by the per-thread default stream."""

import os
import shlex

from project import NVCC, ProjectTest

MACRO = "CUDA_API_PER_THREAD_DEFAULT_STREAM"
FLAG = "--default-stream per-thread"
# Only the legacy stream makes the copy wait for the kernel.
PROGRAM = """\
__global__ void fill(int *Data) { *Data = 1; }
int main() {
  int *Data, Result;
  cudaStream_t Stream;
  cudaMalloc(&Data, sizeof(int));
  cudaStreamCreate(&Stream);
  fill<<<1, 1, 0, Stream>>>(Data);
  cudaStreamSynchronize(Stream);
  cudaMemcpy(&Result, Data, sizeof(int), cudaMemcpyDeviceToHost);
  return Result;
}
"""


class StreamModeTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("main.cu", PROGRAM)
        self.write("mode.h", "#if defined(__NVCC__) && defined(__CUDACC__)\n"
                             f"#define {MACRO}\n#endif\n")
        self.write("host.rsp", "-O2 -include mode.h")

    def assert_wait(self, is_needed, flags="", prefix="", **variables):
        self.database({
            "directory": str(self.root), "file": "main.cu",
            "command": f"{prefix} {shlex.quote(NVCC)} {flags} -c main.cu"})
        with self.subTest(flags=flags, prefix=prefix, **variables):
            self.check(0 if is_needed else 1, env={**os.environ, **variables})

    def test_variables_are_part_of_the_key_of_the_index(self):
        self.assert_wait(False)
        self.assert_wait(True, NVCC_APPEND_FLAGS=FLAG)
        self.assert_wait(True, NVCC_PREPEND_FLAGS=f"-O2  -D{MACRO}")
        self.assert_wait(False, "--default-stream legacy",
                         NVCC_PREPEND_FLAGS=FLAG)

    def test_variables_that_the_command_sets(self):
        self.assert_wait(True, prefix=f"NVCC_APPEND_FLAGS='{FLAG}'")
        self.assert_wait(False, prefix="env -u NVCC_APPEND_FLAGS",
                         NVCC_APPEND_FLAGS=FLAG)

    def test_headers_forced_into_the_host_compiler(self):
        for flags in ("-Xcompiler -include,mode.h",
                      "-Xcompiler=--include=mode.h",
                      "--compiler-options '-imacros mode.h'",
                      r"-Xcompiler '-Wp\\,-include\\,mode.h'",
                      "-Xcompiler -Xpreprocessor,-includemode.h",
                      "-Xcompiler @host.rsp"):
            self.assert_wait(True, flags)

    def test_header_that_nvcc_includes_comes_too_late(self):
        self.write("late.h", f"#define {MACRO}\n")
        self.assert_wait(False, "-include late.h")

    def test_flags_of_nvcc_follow_those_for_the_host_compiler(self):
        self.assert_wait(True, f"-D{MACRO} -Xcompiler -U{MACRO}")
        self.assert_wait(True, f"{FLAG} -U{MACRO}")
