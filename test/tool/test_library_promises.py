"""What `--library` takes on trust ends where the library itself breaks it."""

from patches import COMMON, SYNC, PatchTest


class LibraryPromisesTest(PatchTest):
    def counter(self, begin, work="fill<<<1, 1>>>(Data)", use="Sum += Last"):
        return self.patch({"counter.cu": COMMON + f"""
            struct Counter {{
              int *Data, *To, Last, Sum;
              cudaStream_t Side;
              void begin(), run();
            }};
            static Counter *Current;
            static void mark(void *) {{ ++Current->Last; }}
            static void fetch(int &To, const int *From) {{
              cudaMemcpyAsync(&To, From, 4, cudaMemcpyDeviceToHost);
            }}
            void Counter::begin() {{ {begin}; }}
            void Counter::run() {{
              {work};
              cudaDeviceSynchronize();
              {use};
              fill<<<1, 1>>>(Data);
              cudaDeviceSynchronize();
            }}"""}, "--library")

    def test_members_are_out_of_the_devices_reach(self):
        self.assertIn(SYNC, self.counter("Last = 0", "fill<<<1, 1>>>(To)"))

    def test_the_same_call_may_lend_a_member(self):
        for work in ("To = &Last; fill<<<1, 1>>>(To)",
                     "cudaMemcpyAsync(To, Data, 4, cudaMemcpyDeviceToHost)",
                     "Current = this; cudaLaunchHostFunc(0, mark, nullptr)"):
            with self.subTest(work):
                self.assertNotIn(SYNC, self.counter("Last = 0", work))

    def test_an_earlier_call_may_lend_a_member(self):
        for begin in ("cudaHostRegister(&Last, 4, cudaHostRegisterMapped)",
                      "fetch(Last, Data)",
                      "int *Address = &Last; fill<<<1, 1>>>(Address)",
                      "int *Address = &Last; if (Sum) Address = Data;"
                      "fill<<<1, 1>>>(Address)"):
            with self.subTest(begin):
                self.assertNotIn(SYNC, self.counter(begin))

    def test_an_earlier_call_may_use_a_stream_of_the_librarys(self):
        for begin in ("cudaStreamCreateWithFlags(&Side, cudaStreamNonBlocking)",
                      "fill<<<1, 1, 0, Side>>>(Data)"):
            with self.subTest(begin):
                self.assertNotIn(SYNC, self.counter(begin, use=""))
