"""Small programs of several files, and the lines that their fixes take away."""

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


class PatchTest(ProjectTest):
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
