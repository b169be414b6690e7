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

    def test_streams_that_it_is_given_may_differ(self):
        for first, second in (("A", "fill<<<1, 1, 0, B>>>(Data)"),
                              ("A", "cudaMemset(Data, 0, 4)"),
                              ("0", "cudaMemset(Data, 0, 4)")):
            with self.subTest(first=first, second=second):
                patch = self.patch({"pipe.cu": COMMON + f"""
                    struct Pipe {{
                      int *Data;
                      cudaStream_t A, B;
                      void produce(), consume();
                    }};
                    void Pipe::produce() {{
                      fill<<<1, 1, 0, {first}>>>(Data);
                    }}
                    void Pipe::consume() {{
                      cudaDeviceSynchronize();
                      {second};
                      cudaDeviceSynchronize();
                    }}"""}, "--library")
                self.assertEqual(SYNC in patch, first == "0")

    def test_a_parameter_that_is_set_leaves_the_callers_object(self):
        for walk in ("", "while (At->Next) At = At->Next;"):
            with self.subTest(walk):
                patch = self.patch({"list.cu": COMMON + f"""
                    struct Node {{ Node *Next; int Count; }};
                    struct Buffers {{ int *Data; }};
                    void run(Buffers *Own, Node *At) {{
                      {walk}
                      fill<<<1, 1>>>(Own->Data);
                      cudaDeviceSynchronize();
                      At->Count += 1;
                      fill<<<1, 1>>>(Own->Data);
                      cudaDeviceSynchronize();
                    }}"""}, "--library")
                self.assertEqual(SYNC in patch, not walk)
