"""What another file does, or how it is built, may keep a fix back."""

from project import NVCC, ProjectTest

COMMON = """\
#include <stdlib.h>
static __global__ void fill(int *Data) { *Data += 1; }
"""
SYNC = "cudaDeviceSynchronize"


def main(body: str, ahead: str = "") -> str:
    return COMMON + ahead + f"""
int main(int N, char **) {{
  int *Data, Host = N;
  cudaMalloc(&Data, 4);
{body}
  return Host;
}}
"""


def handled(first: str, second: str, setup: str = "") -> str:
    return f"""\
  {setup}
  fill<<<1, 1>>>(Data);
  if (cudaDeviceSynchronize()) {first};
  if (cudaMemcpy(&Host, Data, 4, cudaMemcpyDeviceToHost)) {second};"""


class AcrossFilesTest(ProjectTest):
    def patch(self, files, mode="--whole-program", **flags):
        """`flags` has those of each file, by its stem."""
        for name, text in files.items():
            self.write(name, text)
        self.database(*({
            "directory": str(self.root), "file": name,
            "arguments": [NVCC, *flags.get(name[:-3], ()), "-c", name]}
            for name in files))
        result = self.attempt("check", "-p", "build", mode, "--diff")
        self.assertIn(result.returncode, (0, 1), result.stderr)
        return "".join(line for line in result.stdout.splitlines(True)
                       if line.startswith("- "))

    def test_handlers_differ_by_the_object_that_they_call(self):
        header = ("struct Policy { virtual void fail() = 0; };\n"
                  "Policy *choose(int);\n")
        policies = COMMON + header + """
            struct Loud : Policy { void fail() override { exit(3); } };
            struct Quiet : Policy { void fail() override { exit(4); } };
            Policy *choose(int N) {
              if (N) return new Loud;
              return new Quiet;
            }"""

        def patch(second):
            setup = "Policy *A = choose(N), *B = choose(N - 1);"
            body = handled("A->fail()", f"{second}->fail()", setup)
            return self.patch({"main.cu": main(body, header),
                               "policies.cu": policies})
        self.assertIn(SYNC, patch("A"))
        self.assertNotIn(SYNC, patch("B"))

    def test_handlers_differ_by_the_element_that_they_set(self):
        def patch(second):
            run = ("static void run(int *Data, int &Host, int *Bad, int I) {\n"
                   + handled("{ Bad[I] = 1; return; }",
                             f"{{ Bad[{second}] = 1; return; }}") + "\n}\n")
            body = ("int Bad[2] = {};\nrun(Data, Host, Bad, N & 1);\n"
                    "if (Bad[0]) return 3;\nif (Bad[1]) return 4;")
            return self.patch({"main.cu": main(body, run)})
        self.assertIn(SYNC, patch("I"))
        self.assertNotIn(SYNC, patch("1 - I"))

    def test_each_file_may_throw_its_own_type_of_a_name(self):
        def patch(scope):
            error = f"namespace {scope} {{ struct Error {{}}; }}\n"
            thrown = f"throw {scope}::Error()"
            body = ("try {\n" + handled(thrown, "raise()") +
                    f"\n}} catch ({scope}::Error &) {{ return 3; }}"
                    " catch (...) { return 4; }")
            return self.patch({
                "main.cu": main(body, error + "void raise();\n"),
                "raise.cu": error + f"void raise() {{ {thrown}; }}\n"})
        self.assertIn(SYNC, patch("shared"))
        self.assertNotIn(SYNC, patch(""))

    def test_launch_has_the_default_stream_of_the_kernels_file(self):
        files = {
            "main.cu": main("""\
  cudaStream_t Stream;
  cudaStreamCreate(&Stream);
  twice<<<1, 1>>>(Data);
  cudaDeviceSynchronize();
  fill<<<1, 1, 0, Stream>>>(Data);
  cudaMemcpy(&Host, Data, 4, cudaMemcpyDeviceToHost);""",
                            "__global__ void twice(int *);\n"),
            "twice.cu": "__global__ void twice(int *Data) { *Data *= 2; }\n"}
        self.assertIn(SYNC, self.patch(files))
        self.assertNotIn(SYNC, self.patch(
            files, twice=["--default-stream", "per-thread"]))

    def test_replaced_operator_new_may_give_managed_memory(self):
        user = main("""\
  int *Heap = new int();
  fill<<<1, 1>>>(Data);
  cudaDeviceSynchronize();
  *Heap += 1;
  cudaMemcpy(&Host, Data, 4, cudaMemcpyDeviceToHost);
  Host += *Heap;""")

        def patch(allocation):
            return self.patch({"main.cu": user, "heap.cu": COMMON + f"""
                void *operator new(size_t Size) {{
                  void *Block;
                  {allocation};
                  return Block;
                }}"""})
        self.assertIn(SYNC, patch("Block = malloc(Size)"))
        self.assertNotIn(SYNC, patch("cudaMallocManaged(&Block, Size)"))

    def test_file_that_registers_itself_counts_among_several_programs(self):
        header = "extern void (*Hook)(int *);\n"
        user = main("""\
  int *Sum, Input[64] = {N};
  cudaMalloc(&Data, sizeof Input);
  cudaMalloc(&Sum, 4);
  for (int Step = 0; Step < 100; ++Step) {
    cudaMemcpy(Data, Input, sizeof Input, cudaMemcpyHostToDevice);
    add<<<1, 1>>>(Sum, Data);
    Hook(Input);
  }
  cudaMemcpy(&Host, Sum, 4, cudaMemcpyDeviceToHost);""", """
            __global__ void add(int *Sum, const int *In) { *Sum += *In; }
            static void nothing(int *) {}
            void (*Hook)(int *) = nothing;""")

        def patch(action):
            return self.patch({
                "main.cu": user, "tool.cu": "int main() {}\n",
                "plugin.cu": header + f"""
                    static void hook(int *Input) {{ {action} }}
                    static bool IsSet = (Hook = hook);"""})
        self.assertIn("cudaMemcpy(Data", patch(""))
        self.assertNotIn("cudaMemcpy(Data", patch("*Input += 1;"))

    def test_library_object_may_point_into_itself(self):
        def patch(work):
            return self.patch({"counter.cu": COMMON + f"""
                struct Counter {{ int *Data, *To, Last, Sum; void run(); }};
                void Counter::run() {{
                  {work};
                  cudaDeviceSynchronize();
                  Sum += Last;
                  fill<<<1, 1>>>(Data);
                  cudaDeviceSynchronize();
                }}"""}, "--library")
        self.assertIn(SYNC, patch("fill<<<1, 1>>>(To)"))
        self.assertNotIn(SYNC, patch("To = &Last; fill<<<1, 1>>>(To)"))
        self.assertNotIn(SYNC, patch(
            "cudaMemcpyAsync(To, Data, 4, cudaMemcpyDeviceToHost)"))

    def test_library_may_lend_its_variables(self):
        def patch(other):
            return self.patch({"counter.cu": COMMON + f"""
                struct Counter {{
                  int *Data, Last, Sum;
                  void begin(), run();
                }};
                void Counter::begin() {{ {other}; }}
                void Counter::run() {{
                  fill<<<1, 1>>>(Data);
                  cudaDeviceSynchronize();
                  Sum += Last;
                  fill<<<1, 1>>>(Data);
                  cudaDeviceSynchronize();
                }}"""}, "--library")
        self.assertIn(SYNC, patch("Last = 0"))
        self.assertNotIn(SYNC, patch(
            "cudaHostRegister(&Last, 4, cudaHostRegisterMapped);"
            "cudaHostGetDevicePointer(&Data, &Last, 0)"))
        self.assertNotIn(SYNC, patch(
            "cudaMemcpyAsync(&Last, Data, 4, cudaMemcpyDeviceToHost)"))

    def test_each_file_has_its_own_device_variable_of_a_name(self):
        def patch(storage, flags):
            variable = f"{storage} __constant__ int Gain;\n"
            user = main("""\
  setGain(&Host);
  cudaMemcpyToSymbol(Gain, &Host, 4);
  scale<<<1, 1>>>(Data);
  cudaMemcpy(&Host, Data, 4, cudaMemcpyDeviceToHost);""", variable + """
                __global__ void scale(int *Data) { *Data *= Gain; }
                void setGain(const int *);""")
            return self.patch({"main.cu": user, "gain.cu": """
                __constant__ int Gain;
                void setGain(const int *From) {
                  cudaMemcpyToSymbol(Gain, From, 4);
                }"""}, main=flags, gain=flags)
        self.assertNotEqual("", patch("extern", ["-rdc=true"]))
        self.assertEqual("", patch("", []))

    def test_initializers_run_in_any_order(self):
        def starting(name, body):
            return f"static struct {name} {{ {name}() {{ {body}; }} }} It;\n"

        def patch(own, other):
            return self.patch({
                "check.cu": starting("Check", other),
                "table.cu": COMMON + "int *Table;\n" + starting(
                    "Fill", "cudaMallocHost(&Table, 4);"
                    f"fill<<<1, 1>>>(Table); {own}"),
                "main.cu": main(f"  {SYNC}();\n  Host = *Table;",
                                "extern int *Table;\n")})
        self.assertIn(SYNC, patch(f"{SYNC}()", ""))
        self.assertEqual("", patch("", f"{SYNC}()"))

    def moved_download(self, header, caller="", callee=""):
        self.write("size.h", header)
        return self.patch({
            "main.cu": caller + '#include "size.h"\n' + main("""\
  int Result[64], Other = N;
  solve(Data, Result);
  for (int I = 0; I < 100000; ++I)
    Other = Other * 3 + I;
  Host = Result[7] + Other;""", "void solve(int *, int *);\n"),
            "solve.cu": callee + '#include "size.h"\n' + COMMON + """
                void solve(int *Data, int *Result) {
                  fill<<<1, 1>>>(Data);
                  cudaMemcpy(Result, Data, SIZE, cudaMemcpyDeviceToHost);
                }"""})

    def test_moved_call_keeps_its_macros(self):
        header = "#pragma once\n#define SIZE 256\n"
        self.assertIn("cudaMemcpy", self.moved_download(header))
        self.assertEqual("", self.moved_download(
            header, '#include "size.h"\n#undef SIZE\n#define SIZE 4\n'))

    def test_moved_call_keeps_what_its_headers_mean(self):
        header = "constexpr int SIZE = TILE;\n"
        large = "#define TILE 256\n"
        self.assertIn("cudaMemcpy", self.moved_download(header, large, large))
        self.assertEqual(
            "", self.moved_download(header, "#define TILE 4\n", large))

    def test_added_parameters_clash_with_nothing(self):
        def patch(ahead="", other=""):
            return self.patch({
                "main.cu": main("""\
  int Result[64];
  fill<<<1, 1>>>(Data);
  cudaMemcpy(Result, Data, 256, cudaMemcpyDeviceToHost);
  Host = verify(Result);""", "int verify(int *);\n"),
                "other.cu": other, "verify.cu": ahead + """
                    int verify(int *Result) {
                      int Sum = 0;
                      for (int I = 0; I < 100000; ++I)
                        Sum = Sum * 3 + I;
                      return Sum + *Result;
                    }"""})
        self.assertIn("cudaMemcpy", patch())
        self.assertEqual("", patch(ahead="#define Data 1\n"))
        self.assertEqual(
            "", patch(other="int verify(int *, int *) { return 0; }\n"))

    def test_handlers_differ_by_a_type_that_a_build_chooses(self):
        def patch(directive):
            types = f"""struct Base {{}};
                {directive}
                struct Fault {{}};
                #else
                using Fault = Base;
                #endif
                void fault(), base();
                """
            body = ("try {\n" + handled("fault()", "base()") +
                    "\n} catch (Base &) { return 3; } catch (...) { return 4; }")
            return self.patch({
                "main.cu": main(body, types), "raise.cu": types + """
                    void fault() { throw Fault(); }
                    void base() { throw Base(); }"""})
        self.assertIn(SYNC, patch("#if 0"))
        self.assertNotIn(SYNC, patch("#ifdef RICH"))

    def test_deleter_of_a_global_sees_the_work_at_exit(self):
        def patch(action):
            return self.patch({"main.cu": "#include <memory>\n" + main("""\
  int *Sums = Kept.get();
  fill<<<1, 1>>>(Data);
  if (cudaMemcpy(&Host, Data, 4, cudaMemcpyDeviceToHost))
    exit(1);
  for (int I = 0; I < 100000; ++I)
    Sums[I % 4] += I;""", f"""
                #include <stdio.h>
                struct Saver {{
                  int Index;
                  void operator()(int *Sums) const {{ {action}; }}
                }};
                std::unique_ptr<int[], Saver> Kept(new int[4](), Saver{{3}});""")})
        self.assertEqual("", patch('printf("%d", Sums[Index])'))

    def test_variable_of_a_system_header_may_point_anywhere(self):
        self.write("vendor/status.h", "extern int *Status;\n")

        def patch(buffer):
            return self.patch({"main.cu": main(f"""\
  for (int Step = 0; Step < 100; ++Step) {{
    fill<<<1, 1>>>({buffer});
    cudaDeviceSynchronize();
    Host += *Status;
  }}""", "#include <status.h>\n")}, main=["-isystem", "vendor"])
        self.assertNotIn(SYNC, patch("Status"))
