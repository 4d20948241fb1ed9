"""Times the libraries of `tilefit compile` against cuBLAS, on one NVIDIA GPU.

`prepare` needs tilefit and no GPU. The other steps need the GPU, PyTorch, the tilefit package and
the folder that `prepare` wrote. `run` times C = A B, `gelu` a linear layer with bias and GELU, and
`repeat` checks that back-to-back launches, and two streams at once, give the same bits.
"""

from __future__ import annotations

import argparse
import importlib
import json
import math
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
# Copies of B take turns, so that none is still in L2.
ROTATION_BYTES = 128 << 20
MOST_COPIES = 64
# A graph has launches worth about so many multiply-adds, within these counts.
GRAPH_WORK, FEWEST_LAUNCHES, MOST_LAUNCHES = 1e12, 2, 16
ROUNDS = 5
LAUNCHES_TO_REPEAT = 1000
TORCH_TYPES = {
    "bf16": "bfloat16",
    "f16": "float16",
    "f32": "float32",
    "f8E4M3FN": "float8_e4m3fn",
    "i8": "int8",
    "i32": "int32",
}

PRODUCT = """
  %zero = arith.constant {zero} : {sum}
  %empty = tensor.empty({sizes}) : {c}
  %init = linalg.fill ins(%zero : {sum}) outs(%empty : {c}) -> {c}
  %c = linalg.contract indexing_maps = [{maps}] {{{tile}}}
    ins(%a, %b : {a}, {b}) outs(%init : {c}) -> {c}
"""
GELU = """
  %out = tensor.empty() : {y}
  %y = linalg.generic {{
      indexing_maps = [affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (n)>,
                       affine_map<(m, n) -> (m, n)>],
      iterator_types = ["parallel", "parallel"]}}
      ins(%c, %bias : {c}, {bias}) outs(%out : {y}) {{
  ^bb0(%sum: f32, %narrow: bf16, %unused: bf16):
    %half = arith.constant 0.5 : f32
    %one = arith.constant 1.0 : f32
    %root = arith.constant 1.41421356 : f32
    %wide = arith.extf %narrow : bf16 to f32
    %x = arith.addf %sum, %wide : f32
    %scaled = arith.divf %x, %root : f32
    %erf = math.erf %scaled : f32
    %twice = arith.addf %erf, %one : f32
    %share = arith.mulf %twice, %half : f32
    %gelu = arith.mulf %x, %share : f32
    %result = arith.truncf %gelu : f32 to bf16
    linalg.yield %result : bf16
  }} -> {y}
"""

# Takes a copy of B.
Launcher = Callable[[Any], object]


class Problem(NamedTuple):
    suite: str
    type: str
    result: str
    layout: str
    batch: int
    m: int
    n: int
    k: int
    # Its tilefit.tile, if any.
    tile: str = ""

    @property
    def name(self) -> str:
        """Of its function. Problems that differ only in a dynamic M share one."""
        known = self._replace(m=0) if self.suite == "dynamic-m" else self
        return re.sub(r"\W+", "_", " ".join(map(str, known)).strip())

    def loops(self, operand: int) -> str:
        """The dimensions of A, B or C, in the order in which they are stored."""
        pair = ("mk", "kn", "mn")[operand]
        return "b" * (self.batch > 1) + (
            pair if (self.layout + "r")[operand] == "r" else pair[::-1]
        )

    def shape(self, operand: int) -> list[int]:
        sizes = dict(zip("bmnk", (self.batch, self.m, self.n, self.k)))
        return [sizes[loop] for loop in self.loops(operand)]

    def tensor(self, operand: int, element: str) -> str:
        sizes = [
            "?" if loop == "m" and self.suite == "dynamic-m" else str(size)
            for loop, size in zip(self.loops(operand), self.shape(operand))
        ]
        return f"tensor<{'x'.join(sizes)}x{element}>"

    def source(self) -> str:
        has_gelu = self.suite == "gelu"
        loops = ", ".join("bmnk" if self.batch > 1 else "mnk")
        fields = {
            "a": self.tensor(0, self.type),
            "b": self.tensor(1, self.type),
            "c": self.tensor(2, "f32" if has_gelu else self.result),
            "y": self.tensor(2, self.result),
            "bias": f"tensor<{self.n}x{self.result}>",
            "sum": "f32" if has_gelu else self.result,
            "tile": self.tile and f"tilefit.tile = {{{self.tile}}}",
            "zero": "0" if self.type == "i8" else "0.0",
            "sizes": "%m" if self.suite == "dynamic-m" else "",
            "maps": ", ".join(
                f"affine_map<({loops}) -> ({', '.join(self.loops(i))})>" for i in range(3)
            ),
        }
        text = "func.func @{name}(%a: {a}, %b: {b}" + ", %bias: {bias}" * has_gelu + ") -> {y} {{"
        if fields["sizes"]:
            text += "\n  %first = arith.constant 0 : index\n  %m = tensor.dim %a, %first : {a}"
        text += PRODUCT + (GELU + "  return %y" if has_gelu else "  return %c") + " : {y}\n}}\n"
        return text.format(name=self.name, **fields)


def read_problems(path: Path) -> list[Problem]:
    _, *rows = (line.split("\t") for line in path.read_text().splitlines() if line[0] != "#")
    return [Problem._make([*row[:4], *map(int, row[4:8]), "".join(row[8:])]) for row in rows]


def prepare(args: argparse.Namespace) -> None:
    problems = read_problems(args.problems)
    problems += [problem._replace(suite="gelu") for problem in problems if problem.suite == "bf16"]
    args.folder.mkdir(parents=True, exist_ok=True)
    source = args.folder / "matmul.mlir"
    source.write_text("".join({problem.name: problem.source() for problem in problems}.values()))
    command = [args.tilefit, "compile", source, "--target", args.target, "--allow-tf32"]
    command += ["--format", args.format]
    subprocess.run([*command, "-o", args.folder / "libmatmul.so"], check=True)
    (args.folder / "problems.json").write_text(json.dumps(problems))


class Case:
    """A problem's tensors on the GPU, and the ways to compute it."""

    def __init__(self, problem: Problem, library: Any) -> None:
        self.torch = torch = importlib.import_module("torch")
        self.problem, self.function = problem, library[problem.name]
        self.a, b = self.random(0), self.random(1)
        copies = min(math.ceil(ROTATION_BYTES / b.nbytes), MOST_COPIES)
        work = problem.batch * problem.m * problem.n * problem.k
        count = max(copies, min(int(GRAPH_WORK / work), MOST_LAUNCHES), FEWEST_LAUNCHES)
        distinct = [b.clone() for _ in range(max(copies, FEWEST_LAUNCHES))]
        self.copies = distinct * max(count // len(distinct), 1)
        result = getattr(torch, TORCH_TYPES[problem.result])
        self.c = torch.empty(problem.shape(2), dtype=result, device="cuda")
        self.bias = [torch.randn_like(self.c[0])] if problem.suite == "gelu" else []
        self.one = torch.ones((), device="cuda")

    def random(self, operand: int) -> Any:
        values = self.torch.randn(self.problem.shape(operand), device="cuda")
        # Sums then have a variance of 1, where GELU is not yet a straight line.
        scale = self.problem.k**-0.25 if self.problem.suite == "gelu" else 1
        if self.problem.type == "i8":
            scale = 20
        return (values * scale).to(getattr(self.torch, TORCH_TYPES[self.problem.type]))

    def factors(self, b: Any) -> list[Any]:
        return [x if order == "r" else x.mT for x, order in zip((self.a, b), self.problem.layout)]

    def expected(self) -> Any:
        self.torch.backends.cuda.matmul.allow_tf32 = self.problem.type != "f32"
        # The narrower types are exact in tf32, and f64 keeps the sums of i8 exact.
        wide = self.torch.float64 if self.problem.type == "i8" else self.torch.float32
        a, b = (x.to(wide) for x in self.factors(self.copies[0]))
        product = a @ b
        self.torch.backends.cuda.matmul.allow_tf32 = True
        return self.torch.nn.functional.gelu(product + self.bias[0]) if self.bias else product

    def ours(self, b: Any) -> Any:
        return self.function(self.a, b, *self.bias, out=self.c)

    def cublas(self, b: Any) -> Any:
        torch, (a, b) = self.torch, self.factors(b)
        if self.bias:
            return torch._addmm_activation(*self.bias, a, b, use_gelu=True, out=self.c)
        if self.problem.type == "i8":
            return torch._int_mm(a, b, out=self.c)
        if self.problem.type == "f8E4M3FN":
            options = {"out_dtype": self.c.dtype, "use_fast_accum": True, "out": self.c}
            return torch._scaled_mm(a, b, self.one, self.one, **options)
        return torch.matmul(a, b, out=self.c)

    def compiled(self, layer: Any, b: Any) -> Any:
        return layer(self.a, b, *self.bias)

    def measure(self, launchers: Sequence[Launcher]) -> tuple[list[float], list[float]]:
        """Each launcher's median time in microseconds, and its relative error."""
        cuda, expected = self.torch.cuda, self.expected()
        errors, graphs = [], []
        for launch in launchers:
            self.c.fill_(-1)
            errors.append(float((launch(self.copies[0]) - expected).norm() / expected.norm()))
            graphs.append(cuda.CUDAGraph())
            graphs[-1].capture_begin()
            for b in self.copies:
                launch(b)
            graphs[-1].capture_end()
        times: list[list[float]] = [[] for _ in graphs]
        start, end = (cuda.Event(enable_timing=True) for _ in range(2))
        # Rounds take the launchers in turn, each way, so that a warming GPU slows them alike.
        for turn in range(ROUNDS):
            for index in sorted(range(len(graphs)), reverse=turn % 2 == 1):
                graphs[index].replay()
                start.record()
                graphs[index].replay()
                end.record()
                end.synchronize()
                times[index].append(start.elapsed_time(end) * 1000 / len(self.copies))
        return list(map(statistics.median, times)), errors


def load(args: argparse.Namespace) -> tuple[list[Problem], Any]:
    torch = importlib.import_module("torch")
    torch.cuda.set_stream(torch.cuda.Stream())
    print(f"# {torch.cuda.get_device_name()}, PyTorch {torch.__version__}", flush=True)
    problems = [Problem(*row) for row in json.loads((args.folder / "problems.json").read_text())]
    library = importlib.import_module("tilefit").load(args.folder / "libmatmul.so")
    return problems[:: args.every], library


def run(args: argparse.Namespace) -> bool:
    problems, library = load(args)
    torch = sys.modules["torch"]
    layer = None
    if args.torch_compile:
        functions = torch.nn.functional
        layer = torch.compile(lambda *x: functions.gelu(functions.linear(*x)), dynamic=True)
    print(*Problem._fields[:-1], "tilefit", "peer", "speed", "error", "peer's", sep="\t")
    speeds, wrong = defaultdict(list), 0
    for problem in problems:
        if (problem.suite == "gelu") != (args.step == "gelu"):
            continue
        case = Case(problem, library)
        launchers: list[Launcher] = [case.ours, case.cublas]
        if layer and case.bias:
            launchers.append(partial(case.compiled, layer))
        (ours, *peers), (error, peer_error, *_) = case.measure(launchers)
        speeds[problem.suite].append(min(peers) / ours)
        wrong += not error <= 2 * peer_error
        figures = f"{ours:.2f}\t{min(peers):.2f}\t{min(peers) / ours:.3f}"
        print(*problem[:-1], figures, f"{error:.2e}", f"{peer_error:.2e}", sep="\t", flush=True)
    for suite, values in speeds.items():
        mean = statistics.geometric_mean(values)
        print(
            f"# {suite}: {mean:.1%} of the peer's speed on {len(values)}, worst {min(values):.1%}"
        )
    print(f"# {wrong} have more than twice cuBLAS's error")
    return not wrong


def repeat(args: argparse.Namespace) -> bool:
    problems, library = load(args)
    torch = sys.modules["torch"]
    streams, differing = [torch.cuda.current_stream(), torch.cuda.Stream()], 0
    for problem in problems:
        case = Case(problem, library)
        first = case.ours(case.copies[0]).clone()
        results = [torch.full_like(first, -1) for _ in streams]
        torch.cuda.synchronize()
        # First on one stream, and then on both at once.
        for count in (1, len(streams)):
            for i in range(args.launches):
                case.function(
                    case.a,
                    case.copies[0],
                    *case.bias,
                    out=results[i % count],
                    stream=streams[i % count],
                )
            torch.cuda.synchronize()
            differing += not all(torch.equal(first, result) for result in results[:count])
        print(*problem[:-1], sep="\t", flush=True)
    print(f"# {len(problems)} problems, {args.launches} launches twice: {differing} differ")
    return not differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["prepare", "run", "gelu", "repeat"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--problems", type=Path, default=ROOT / "tools/benchmarks/matmul.tsv")
    parser.add_argument("--target", default="H100")
    parser.add_argument("--format", default="isa", help="bin saves the driver's compile")
    parser.add_argument("--tilefit", type=Path, default=ROOT / "build/bin/tilefit")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth problem")
    parser.add_argument("--launches", type=int, default=LAUNCHES_TO_REPEAT)
    parser.add_argument("--torch-compile", action="store_true", help="a second peer for gelu")
    args = parser.parse_args()
    if args.step == "prepare":
        prepare(args)
    elif not (repeat if args.step == "repeat" else run)(args):
        sys.exit(1)


if __name__ == "__main__":
    main()
