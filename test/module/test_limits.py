"""Programs far larger than real ones finish, in bounded time and memory."""

import os
import resource

from module import ModuleTest

SYNC = "  cudaDeviceSynchronize();\n"
DOWNLOAD = "  cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost);\n"
SECONDS = 300
BYTES = 6 << 30


def program(functions: str, body: str) -> str:
    return ('#include "common.h"\n' + functions + "int main(int n, char **) {\n"
            "  int *device = deviceInts(), host;\n" + body + SYNC + DOWNLOAD +
            "  return host;\n}\n")


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    # The address sanitizer reserves terabytes.
    if "ASAN_OPTIONS" not in os.environ:
        resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))


class LimitsTest(ModuleTest):
    def run_capped(self, before):
        fixed, result = self.fix(before, preexec_fn=cap)
        self.assertEqual(result.returncode, 0, result.stdout[-2000:])
        return fixed, result.stdout

    def assert_sync_goes(self, before):
        self.assertTrue(self.run_capped(before)[0] == before.replace(SYNC, ""))

    def test_function_of_20000_statements(self):
        step = "  if (n > {0}) n += {0};\n" * 99 + "  fill<<<1, n>>>(device);\n"
        self.assert_sync_goes(program("", "".join(
            step.format(i) for i in range(200))))

    def test_chain_of_2000_calls(self):
        functions = "static void f0(int *d) { fill<<<1, N>>>(d); }\n" + "".join(
            f"static void f{i + 1}(int *d) {{ f{i}(d); }}\n"
            for i in range(2000))
        self.assert_sync_goes(program(functions, "  f2000(device);\n"))

    def test_cycle_of_500_functions(self):
        functions = "".join(
            f"static void f{i}(int *d, int n);\n" for i in range(500))
        functions += "".join(
            f"static void f{i}(int *d, int n) {{\n  fill<<<1, N>>>(d);\n"
            f"  if (n) f{(i + 1) % 500}(d, n - 1);\n}}\n" for i in range(500))
        self.assert_sync_goes(program(functions, "  f0(device, n);\n"))

    def test_call_tree_of_a_billion_paths(self):
        functions = "static void f0(int *d) { fill<<<1, N>>>(d); }\n" + "".join(
            f"static void f{i + 1}(int *d) {{ f{i}(d); f{i}(d); }}\n"
            for i in range(30))
        self.assert_sync_goes(program(functions, "  f30(device);\n"))

    def test_run_of_16000_launches(self):
        launches = "  fill<<<1, N>>>(device);\n" * 16000
        self.assert_sync_goes(program("", launches))

    def test_library_of_many_large_roots(self):
        leaf = ("void f0(int *d) {\n" + SYNC + "  fill<<<1, N>>>(d);\n%s"
                "  fill<<<1, N>>>(d);\n" + SYNC + "}\n")
        callers = "".join(f"void f{i + 1}(int *d) {{ f{i}(d); f{i}(d); }}\n"
                          for i in range(12))
        callers += "".join(
            f"void g{i}(int *d) {{ f12(d); }}\n" for i in range(2000))
        callers += "void last(int *d) { f12(d); cudaDeviceSynchronize(); }\n"
        head = '#include "common.h"\n'
        fixed, output = self.run_capped(head + leaf % SYNC + callers)
        self.assertIn("'last' is too large to analyze", output)
        self.assertTrue(fixed == head + leaf % "" + callers)
