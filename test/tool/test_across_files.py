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
