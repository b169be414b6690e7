"""The module's options, messages and refusals to run."""

import os

from module import CLANG, ModuleTest

SYNC = "  CHECK(cudaDeviceSynchronize());\n"
DOWNLOAD = "  CHECK(cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost));\n"
WORK = "  work(other);\n"


def program(*lines: str) -> str:
    return ('#include "common.h"\nvoid external(int *);\nint main() {\n'
            "  int *device = deviceInts(), host[N], other[N];\n"
            "  fill<<<1, N>>>(device);\n" + "".join(lines) +
            "  return host[0] + other[0];\n}\n")


def options(text: str) -> str:
    return "--config={Checks: '-*,cuda-*', CheckOptions: {" + text + "}}"


class OptionsTest(ModuleTest):
    def test_diagnostic_points_at_the_work_and_the_use(self):
        _, result = self.fix(program(DOWNLOAD, WORK))
        self.assertRegex(result.stdout,
                         r"main.cu:6:3: warning: .* \[cuda-early-sync\]")
        self.assertRegex(result.stdout,
                         r"common.h:.* note: this work could overlap")
        self.assertRegex(result.stdout,
                         r"main.cu:8:.* note: the call can go no further")

    def test_each_check_works_alone(self):
        before = program(SYNC, DOWNLOAD, WORK)
        self.assertEqual(self.fix(before, "-checks=-*,cuda-early-sync")[0],
                         program(WORK, DOWNLOAD))
        self.assertEqual(self.fix(before, "-checks=-*,cuda-redundant-sync")[0],
                         program(DOWNLOAD, WORK))

    def test_keep_checked_syncs(self):
        before = program(SYNC, DOWNLOAD)
        keep = options("gsohc.KeepCheckedSyncs: true")
        self.assertEqual(self.fix(before, keep)[0], before)

    def test_concurrent_managed_access(self):
        start = "  int *shared = managedInts();\n  fill<<<1, N>>>(device);\n"
        work = "  work(shared);\n"
        before = program(SYNC, start, DOWNLOAD, work)
        self.assertEqual(self.fix(before)[0], before)
        relaxed = options("gsohc.ConcurrentManagedAccess: true")
        self.assertIn(work + DOWNLOAD, self.fix(before, relaxed)[0])

    def test_extra_apis(self):
        call = "  external(other);\n"
        before = program(DOWNLOAD, call, WORK)
        self.assertEqual(self.fix(before)[0], before)
        row = options("gsohc.ExtraApis: 'external = compute update'")
        self.assertEqual(self.fix(before, row)[0],
                         program(call, WORK, DOWNLOAD))

    def test_malformed_extra_apis(self):
        before = program(SYNC, DOWNLOAD)
        fixed, result = self.fix(before, options("gsohc.ExtraApis: 'f = go'"))
        self.assertEqual(fixed, before)
        self.assertIn("unknown word 'go' in the row 'f = go'", result.stdout)

    def test_download_on_the_per_thread_stream_is_more_than_its_sync(self):
        before = """#include "common.h"
int main() {
  int *in = deviceInts(), *out = deviceInts(), host[N] = {};
  cudaMemcpy(in, host, BYTES, cudaMemcpyHostToDevice);
  add<<<1, N, 0, cudaStreamLegacy>>>(out, in);
  cudaMemcpy(host, in, BYTES, cudaMemcpyDeviceToHost);
  return clock();
}
"""
        self.assertIn("cudaStreamSynchronize(0)", self.fix(before)[0])
        flags = ("-DCUDA_API_PER_THREAD_DEFAULT_STREAM",)
        self.assertEqual(self.fix(before, flags=flags)[0], before)

    def test_misspelt_option(self):
        before = program(SYNC, DOWNLOAD)
        fixed, result = self.fix(before, options("gsohc.KeepCheckedSync: true"))
        self.assertEqual(fixed, before)
        self.assertIn("unknown option 'gsohc.KeepCheckedSync'", result.stdout)

    def test_plain_cpp_file(self):
        before = ("#include <cuda_runtime.h>\nint main() {\n"
                  "  cudaDeviceSynchronize();\n}\n")
        self.assertNotIn("Synchronize", self.fix(before, name="main.cpp")[0])

    def test_per_thread_default_stream(self):
        launch = ("  cudaStream_t stream;\n  cudaStreamCreate(&stream);\n"
                  "  fill<<<1, N, 0, stream>>>(device);\n")
        before = program(launch, SYNC, DOWNLOAD)
        self.assertEqual(self.fix(before)[0], program(launch, DOWNLOAD))
        flags = ("-DCUDA_API_PER_THREAD_DEFAULT_STREAM",)
        self.assertEqual(self.fix(before, flags=flags)[0], before)

    def test_compile_error_stops_all_fixes(self):
        before = program(SYNC, DOWNLOAD) + "int broken() { return none; }\n"
        fixed, result = self.fix(before, "-checks=-*,cuda-*", "--fix-errors")
        self.assertEqual(fixed, before)
        self.assertNotIn("[cuda-", result.stdout)

    def test_other_major_version(self):
        (self.root / "version.cpp").write_text(
            "#include <string>\nnamespace clang { std::string "
            'getClangFullVersion() { return "clang version 14.0.6"; } }\n')
        self.execute(CLANG, "-shared", "-fPIC", "version.cpp", "-o", "v.so")
        _, result = self.fix(program(), env={
            **os.environ, "LD_PRELOAD": str(self.root / "v.so")})
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stdout,
                         r"built for clang-tidy \d+\..* version 14\.0\.6")
