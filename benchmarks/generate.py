"""Writes CUDA projects of any size, whose findings are known."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent / "include"
CALLS_PER_FILE = 4

PRELUDE = """\
#include <tiny_cuda.h>

static __global__ void scale(float *Data) { Data[0] *= 2; }
"""
STAGE = """\
{declarations}
void launch{number}(float *Data) {{ scale<<<1, 1>>>(Data); }}

float stage{number}() {{
  float *Data;
  cudaMalloc((void **)&Data, sizeof(float));
  float Result = 1;
  cudaMemcpy(Data, &Result, sizeof(float), cudaMemcpyHostToDevice);
  launch{launcher}(Data);
  cudaDeviceSynchronize();
  cudaMemcpy(&Result, Data, sizeof(float), cudaMemcpyDeviceToHost);
  if (Result < 0)
    Result = 0;
  cudaFree(Data);
{calls}  return Result;
}}
"""
MAIN = """
int main() {{
  float *Data, Result, Sum = 0;
  cudaMalloc((void **)&Data, sizeof(float));
{}  cudaMemcpy(&Result, Data, sizeof(float), cudaMemcpyDeviceToHost);
  return Sum + Result > 0;
}}
"""
WAIT = "  scale<<<1, 1>>>(Data);\n  cudaDeviceSynchronize();\n"
STEP = WAIT + """\
  cudaMemcpy(&Result, Data, sizeof(float), cudaMemcpyDeviceToHost);
  if (Result > Sum)
    Sum += Result;
"""
STATEMENTS_PER_STEP = 5
# All streams go through one of these before any goes through the next.
STREAM_PHASES = ["""\
  cudaStream_t Stream{0};
  cudaStreamCreate(&Stream{0});
  float *Device{0}, *Host{0};
  cudaMalloc((void **)&Device{0}, sizeof(float));
  cudaMallocHost((void **)&Host{0}, sizeof(float));
""", """\
  scale<<<1, 1, 0, Stream{0}>>>(Device{0});
  cudaMemcpyAsync(Host{0}, Device{0}, sizeof(float), cudaMemcpyDeviceToHost,
                  Stream{0});
""", """\
  cudaStreamSynchronize(Stream{0});
  cudaStreamSynchronize(Stream{0});
  Sum += *Host{0};
"""]


@dataclass
class Project:
    sources: list[str]
    redundant_waits: int


def stage(number: int, launcher: int, callees: range = range(0)) -> str:
    declarations = [f"void launch{launcher}(float *Data);\n"]
    declarations += [f"float stage{callee}();\n" for callee in callees]
    return PRELUDE + STAGE.format(
        number=number, launcher=launcher, declarations="".join(declarations),
        calls="".join(f"  Result += stage{callee}();\n" for callee in callees))


def application(count: int) -> Project:
    """Files that call each other as a tree, and launch through the next."""
    sources = []
    for number in range(count):
        first = number * CALLS_PER_FILE + 1
        sources.append(stage(number, (number + 1) % count, range(
            first, min(first + CALLS_PER_FILE, count))))
    sources[0] += "\nint main() { return stage0() > 0; }\n"
    return Project(sources, count)


def library(count: int) -> Project:
    """Files in groups that launch through their first, and share no more."""
    return Project([stage(number, number - number % CALLS_PER_FILE)
                    for number in range(count)], count)


def call_graph(count: int) -> Project:
    """Functions that each wait, and then call the next two."""
    functions = "".join(
        f"\nstatic void step{number}(float *Data) {{\n{WAIT}"
        + "".join(f"  step{callee}(Data);\n"
                  for callee in range(number + 1, min(number + 3, count)))
        + "}\n" for number in reversed(range(count)))
    return Project([PRELUDE + functions + MAIN.format("  step0(Data);\n")],
                   count)


def long_function(statements: int) -> Project:
    """One function that launches, waits, downloads and adds up, in turn."""
    steps = statements // STATEMENTS_PER_STEP
    return Project([PRELUDE + MAIN.format(STEP * steps)], steps)


def streams(count: int) -> Project:
    """One function that has work pending on all its streams at once."""
    body = "".join(phase.format(number)
                   for phase in STREAM_PHASES for number in range(count))
    return Project([PRELUDE + MAIN.format(body)], count)


Generator = Callable[[int], Project]


def source_name(number: int) -> str:
    return f"src/{number // 100}/stage{number}.cu"


def write(project: Project, root: Path) -> None:
    """Writes the sources and an nvcc database under `root`."""
    entries = []
    for number, text in enumerate(project.sources):
        name = source_name(number)
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
        flags = ["-nocudainc", "-isystem", str(INCLUDE)]
        entries.append({"directory": str(root), "file": name,
                        "arguments": ["nvcc", *flags, "-c", name]})
    (root / "compile_commands.json").write_text(json.dumps(entries))
