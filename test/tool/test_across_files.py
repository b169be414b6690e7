"""What another file does, or how it is built, may keep a fix back."""

from patches import COMMON, SYNC, PatchTest, handled, main

DOWNLOAD = "cudaMemcpy(&Host, Data, 4, cudaMemcpyDeviceToHost);"


class AcrossFilesTest(PatchTest):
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
            return (f"static struct {name} {{ {name}() {{\n"
                    f"  {body};\n}} }} It;\n")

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
                    "\n} catch (Base &) { return 3; }"
                    " catch (...) { return 4; }")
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
                std::unique_ptr<int[], Saver> Kept(new int[4](), Saver{{3}});
                """)})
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

    def test_handlers_differ_by_what_they_flush(self):
        def patch(stream):
            body = handled(f"{{ fflush({stream}); abort(); }}",
                           "{ fflush(stderr); abort(); }")
            return self.patch({"main.cu": main(body, "#include <stdio.h>\n")})
        self.assertIn(SYNC, patch("stderr"))
        self.assertNotIn(SYNC, patch("stdout"))

    def test_handlers_differ_by_what_they_throw(self):
        def patch(first, second):
            body = ("try {\n" + handled(first, second) +
                    "\n} catch (const Error &Caught) { return Caught.Code; }"
                    " catch (...) { return 9; }")
            return self.patch({"main.cu": main(body, """
                #include <exception>
                struct Error { int Code; };
                struct Other {};
                const Error Kernel{2}, Copy{3};
                void kernelFailed() { throw Kernel; }
                void copyFailed() { throw Copy; }""")})
        self.assertIn(SYNC, patch("copyFailed()", "copyFailed()"))
        self.assertNotIn(SYNC, patch("kernelFailed()", "copyFailed()"))
        self.assertNotIn(SYNC, patch("std::throw_with_nested(Other())",
                                     "std::throw_with_nested(Error())"))

    def test_handlers_differ_by_the_codes_that_they_exit_with(self):
        def patch(code):
            return self.patch({"main.cu": main("""\
  cublasHandle_t Handle;
  cublasCreate(&Handle);
  const float Two = 2;
  fill<<<1, 1>>>(Data);
  LEAVE(cudaDeviceSynchronize());
  LEAVE(cublasSscal(Handle, 1, &Two, (float *)Data, 1));
  LEAVE(cudaMemcpy(&Host, Data, 4, cudaMemcpyDeviceToHost));""", f"""
                #include <cublas_v2.h>
                #define LEAVE(Call) {{ int S = Call; if (S) exit({code}); }}
                """)})
        self.assertIn(SYNC, patch("1"))
        self.assertNotIn(SYNC, patch("S"))

    def test_destructor_of_a_global_may_call_through_a_pointer(self):
        def patch(kept):
            return self.patch({"main.cu": main("""\
  cudaMallocHost(&Kept.Data, 4);
  finish(Kept.Data);
  fill<<<1, 1>>>(Kept.Data);""", f"""
                #include <stdio.h>
                static void ignore(int *) {{}}
                static void finish(int *Data) {{
                  cudaDeviceSynchronize();
                  printf("%d", *Data);
                }}
                static struct Guard {{
                  ~Guard() {{ Finish(Data); }}
                  void (*Finish)(int *);
                  int *Data;
                }} Kept{{{kept}, nullptr}};""")})
        self.assertIn(SYNC, patch("ignore"))
        self.assertNotIn(SYNC, patch("finish"))

    def test_thread_local_may_be_initialized_at_its_first_use(self):
        def patch(storage):
            return self.patch({"main.cu": main("""\
  fill<<<1, 1>>>(Data);
  cudaDeviceSynchronize();
  const long Began = Started;
  cudaMemcpy(&Host, Data, 4, cudaMemcpyDeviceToHost);
  Host += Began;""", f"#include <time.h>\n{storage} long Started = clock();")})
        self.assertIn(SYNC, patch("static"))
        self.assertNotIn(SYNC, patch("thread_local"))

    def test_exception_is_destroyed_at_the_end_of_its_handler(self):
        def patch(last):
            return self.patch({"main.cu": main(f"""\
  int *Pinned;
  cudaMallocHost(&Pinned, 4);
  try {{
    throw Done{{Pinned}};
  }} catch (const Done &) {{
    fill<<<1, 1>>>(Pinned);
    cudaDeviceSynchronize();
    {last}
  }}
  fill<<<1, 1>>>(Data);
  cudaDeviceSynchronize();""", """
                #include <stdio.h>
                struct Done {
                  ~Done() { printf("%d", *Data); }
                  int *Data;
                };""")})
        self.assertIn(SYNC, patch(f"{SYNC}();"))
        self.assertNotIn(SYNC, patch(""))

    def test_arguments_of_a_launch_may_change_its_stream(self):
        def patch(action):
            return self.patch({"main.cu": main("""\
  Ring Streams;
  cudaStreamCreate(&Streams.Now);
  cudaStreamCreate(&Streams.Next);
  fill<<<1, 1, 0, Streams.Now>>>(Streams.take(Data));
  cudaDeviceSynchronize();
  fill<<<1, 1, 0, Streams.Now>>>(Data);
  """ + DOWNLOAD, f"""
                struct Ring {{
                  int *take(int *Data) {{ {action} return Data; }}
                  cudaStream_t Now, Next;
                }};""")})
        self.assertIn(SYNC, patch(""))
        self.assertNotIn(SYNC, patch("Now = Next;"))
