"""A call that moves to another place has to mean the same there."""

from patches import COMMON, PatchTest, main

SIZE = "#pragma once\n#define SIZE 256\n"


class MovedTextTest(PatchTest):
    def move(self, header, caller="", callee="", local=""):
        """Gives the lines that go when `main` takes over a download of SIZE."""
        self.write("size.h", header)
        return self.patch({
            "main.cu": caller + '#include "size.h"\n' + main(local + """\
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

    def test_macro_may_be_defined_again(self):
        again = "#undef SIZE\n#define SIZE 4\n"
        included = '#include "size.h"\n'
        self.assertIn("cudaMemcpy", self.move(SIZE))
        self.assertEqual("", self.move(SIZE, included + again))
        self.assertEqual(
            "", self.move(SIZE, f"{included}#ifdef PREVIEW\n{again}#endif\n"))

    def test_header_may_rest_on_a_macro_of_its_includer(self):
        header = "constexpr int SIZE = TILE;\n"
        large = "#define TILE 256\n"
        self.assertIn("cudaMemcpy", self.move(header, large, large))
        self.assertEqual("", self.move(header, "#define TILE 4\n", large))

    def test_another_overload_may_be_in_sight(self):
        header = ("inline int bytesOf(long Count) { return 4 * Count; }\n"
                  "#define SIZE bytesOf(64)\n")
        self.assertIn("cudaMemcpy", self.move(header))
        self.assertEqual("", self.move(
            header, "inline int bytesOf(int Bits) { return Bits / 8; }\n"))

    def test_static_function_of_a_header_stays_in_use(self):
        self.assertIn("cudaMemcpy", self.move(
            "static int bytes() { return 256; }\n#define SIZE bytes()\n"))
        self.attempt("check", "-p", "build", "--whole-program", "--fix")
        self.assertIn("(void)bytes;", self.read("solve.cu"))

    def test_another_build_may_declare_the_name(self):
        def move(name):
            return self.move("constexpr int SIZE = 256;\n", local=(
                f"#ifdef VERBOSE\n  int {name} = N;\n#endif\n"))
        self.assertIn("cudaMemcpy", move("Level"))
        self.assertEqual("", move("SIZE"))

    def test_later_using_directive_may_bring_an_overload(self):
        def patch(rival):
            return self.patch({"main.cu": main("""\
  int Result[64], Other = N;
  solve(Data, Result);
  for (int I = 0; I < 100000; ++I)
    Other = Other * 3 + I;
  Host = Result[7] + Other;""", f"""
                int bytesOf(long Count) {{ return 4 * Count; }}
                namespace bits {{ int {rival}(int N) {{ return N / 8; }} }}
                static void solve(int *Data, int *Result) {{
                  fill<<<1, 1>>>(Data);
                  cudaMemcpy(Result, Data, bytesOf(64), cudaMemcpyDeviceToHost);
                }}
                using namespace bits;""")})
        self.assertIn("cudaMemcpy", patch("octetsOf"))
        self.assertEqual("", patch("bytesOf"))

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
