"""What each kind of fix is predicted to save, on invented profiles."""

import json
import shutil

from project import REPOSITORY, ProjectTest

MS = 1_000_000
KIB = 1024
SOURCE = """\
#include <cstdlib>
__global__ void step(int *Out, const int *In) {
  Out[threadIdx.x] += In[threadIdx.x];
}
static int *Device, *Other;
static void compute(int *Out) {
  for (int I = 0; I < 100000; ++I)
    Out[I % 64] = Out[I % 64] * 31 + I;
}
static void loops() {
  for (int I = 0; I < 1000; ++I) {
    step<<<1, 64>>>(Device, Other);
    cudaDeviceSynchronize(); // long wait
  }
  cudaMemset(Device, 0, 256);
  for (int I = 0; I < 1000; ++I) {
    step<<<1, 64>>>(Other, Device);
    cudaDeviceSynchronize(); // short wait
  }
}
static int overlap() {
  int Result[64], Reference[64] = {};
  step<<<1, 64>>>(Device, Other);
  cudaDeviceSynchronize(); // wait ahead of the download
  cudaMemcpy(Result, Device, 256, cudaMemcpyDeviceToHost); // download
  compute(Reference);
  return Result[0] == Reference[0];
}
static void steps() {
  for (int I = 0; I < 1000; ++I) // seems short
    step<<<1, 64>>>(Device, Device); // small grid
  cudaMemset(Other, 0, 256);
  for (int I = 0; I < 1000; ++I) // seems long
    step<<<65536, 64>>>(Other, Other); // large grid
}
static void rows(const int *Host, int Rows, int Size) {
  for (int Row = 0; Row < Rows; ++Row)
    cudaMemcpy(Device + Row * Size, Host + Row * Size, // row
               Size * sizeof(int), cudaMemcpyHostToDevice);
}
static void frames(int *Frame, int Count) {
  for (int I = 0; I < Count; ++I) {
    int *Scratch;
    cudaMalloc(&Scratch, 256); // allocation
    step<<<1, 64>>>(Scratch, Device);
    step<<<1, 64>>>(Device, Scratch);
    cudaFree(Scratch); // free
  }
  for (int I = 0; I < Count; ++I) {
    Frame[0] += I;
    cudaMemcpy(Device, Frame, 1 << 24, cudaMemcpyHostToDevice); // frame
    step<<<1, 64>>>(Device, Other);
    cudaMemcpy(Frame, Device, 1 << 24, cudaMemcpyDeviceToHost); // way back
  }
  for (int I = 0; I < Count; ++I) {
    cudaMemcpy(Other, Frame, 256, cudaMemcpyHostToDevice); // invariant
    step<<<1, 64>>>(Device, Other);
  }
}
int main(int, char **Argv) {
  cudaMalloc(&Device, 1 << 24);
  cudaMalloc(&Other, 1 << 24);
  int *Host = new int[1 << 22]();
  rows(Host, std::atoi(Argv[1]), std::atoi(Argv[2]));
  frames(Host, std::atoi(Argv[3]));
  loops();
  steps();
  return overlap();
}
"""


def line_of(comment, source=SOURCE):
    return 1 + [line.endswith(f"// {comment}")
                for line in source.splitlines()].index(True)


def site(line, api, calls=1000, file="main.cu", follower=None, **cost):
    """Times are in milliseconds."""
    counts = {key: cost.pop(key) for key in list(cost)
              if key.endswith(("bytes", "calls"))}
    if "Launch" not in api and "Malloc" not in api:
        cost["blocked"] = cost["time"]
    return {"api": api, "next": follower,
            "stack": [{"file": file, "line": line, "function": "f"}],
            "cost": {"calls": calls, **counts,
                     **{f"{key}_ns": int(time * MS)
                        for key, time in cost.items()}}}


def profile(*sites):
    return json.dumps({
        "format": "gsohc-profile", "version": 1, "command": ["app"],
        "exit_status": 0, "wall_ns": 1000 * MS, "startup_ns": 0,
        "transfers": True, "device": True, "sources": {}, "sites": sites})


def at(comment, *arguments, **cost):
    return site(line_of(comment), *arguments, **cost)


WAIT, COPY, LAUNCH = "cudaDeviceSynchronize", "cudaMemcpy", "cudaLaunchKernel"
SITES = [
    at("wait ahead of the download", WAIT, 1, follower=1, time=40, waited=40),
    at("download", COPY, 1, time=1, host=25, bytes=256),
    at("long wait", WAIT, time=500, waited=495, idle=7),
    at("short wait", WAIT, time=12, waited=1, idle=12),
    at("allocation", "cudaMalloc", 10, time=10, idle=10),
    at("free", "cudaFree", 10, time=50, waited=30, idle=20),
    at("invariant", COPY, 4, time=9, idle=1, device=7, bytes=1024),
    at("small grid", LAUNCH, time=300, device=300),
    at("large grid", LAUNCH, time=5, device=1, idle=2)]


class GainTest(ProjectTest):
    def findings(self, sites, *arguments):
        self.write("main.cu", SOURCE)
        self.write("p.json", profile(*sites))
        self.result = self.gsohc(1, "check", "--profile=p.json", "main.cu",
                                 "--format=json", *arguments, "--")
        return json.loads(self.result.stdout)["findings"]

    def test_each_remedy_saves_its_part_and_the_greatest_comes_first(self):
        frame = {"time": 100, "bytes": 10 * 10**8}
        findings = self.findings([
            *SITES, at("row", COPY, time=9, idle=4, device=1, bytes=10**6),
            at("frame", COPY, 10, **frame), at("way back", COPY, 10, **frame)])
        self.assertEqual(
            [(f["line"], f["gain_ns"] / MS) for f in findings if f["gain_ns"]],
            [(line_of(comment), gain) for comment, gain in [
                ("frame", 140), ("free", 27),
                ("wait ahead of the download", 25), ("download", 25),
                ("short wait", 12),
                ("long wait", 7), ("invariant", 6), ("row", 4.9),
                ("seems long", 3)]])
        messages = {f["line"]: f["message"] for f in findings}
        self.assertIn("a fix should save 25.0 ms, or 2.5%, together with that "
                      f"of main.cu:{line_of('download')})",
                      messages[line_of("wait ahead of the download")])
        self.assertIn("a launch ran for 1.00 us",
                      messages[line_of("seems long")])
        self.assertNotIn(line_of("seems short"), messages)
        self.assertIn(", 1 hidden;", self.result.stderr)

    def test_measured_sizes_overrule_the_guesses(self):
        lines = [f["line"] for f in self.findings([
            at("row", COPY, time=90, bytes=1000 * 512 * KIB),
            at("frame", COPY, 2, time=9, bytes=1 << 25)])]
        self.assertNotIn(line_of("row"), lines)
        self.assertNotIn(line_of("frame"), lines)
        # The run says nothing about a loop that it did not reach.
        self.assertIn(line_of("seems short"), lines)

    def test_threshold_keeps_fixes_that_gain_only_together(self):
        self.findings(SITES, "--min-gain=1%", "--min-cost=1ms", "--fix")
        text = self.read("main.cu")
        self.assertNotIn("cudaDeviceSynchronize(); // wait ahead", text)
        self.assertLess(text.index("compute(Reference)"),
                        text.index("cudaMemcpy(Result"))
        self.assertIn("    cudaDeviceSynchronize(); // long wait", text)
        self.assertNotIn("    cudaDeviceSynchronize(); // short wait", text)

    def test_messages_of_the_other_checks_lead_to_their_remedies(self):
        shutil.copytree(REPOSITORY / "examples/gains", self.root / "gains")
        for name, call, gain in [("logistic", "thrust::transform", 5),
                                 ("cooling", "DeviceToHost", 7),
                                 ("preview", "cudaDeviceSynchronize", 5)]:
            file = f"gains/{name}.cu"
            self.write("p.json", profile(*(
                site(number, WAIT, file=file, time=90, idle=5, device=2)
                for number, line in enumerate(self.read(file).splitlines(), 1)
                if call in line)))
            report = self.gsohc(1, "check", "--profile=p.json", file,
                                "--whole-program", "--format=json", "--")
            first = json.loads(report.stdout)["findings"][0]
            self.assertEqual(first["gain_ns"], gain * MS, name)
