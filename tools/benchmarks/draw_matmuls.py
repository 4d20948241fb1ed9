"""Prints a list of problems for matmul.py, with the suites of kernel_problems.tsv and other shapes.

No shape is one of that list, or one that the cost model was fitted on.
"""

from __future__ import annotations

import argparse
import math
import re
from collections.abc import Iterator
from random import Random

from matmul import ROOT, Problem, read_problems

REFERENCE = ROOT / "test/Inputs/reference/kernel_problems.tsv"
FITTED = ROOT / "tools/benchmarks/pick/tma_times.tsv"
# The widths of transformers, each with that of its feed-forward layer.
WIDTHS = {
    768: 3072,
    1024: 4096,
    1280: 5120,
    1536: 8960,
    2048: 8192,
    2304: 9216,
    2560: 10240,
    3072: 8192,
    3584: 18944,
    4096: 14336,
    5120: 13824,
    6144: 16384,
    7168: 18432,
}
LAYER_SUITES = ("bf16", "dynamic-m", "transposed", "fp8", "int8", "tf32")
# A size is drawn from this far below the reference's, to as far above it.
SPREAD = 1.5
# torch._int_mm takes no fewer rows.
LEAST_INT8_ROWS = 17
LARGEST_ALIGNMENT = 64


def near(random: Random, size: int, unit: int) -> int:
    return max(round(size * math.pow(SPREAD, random.uniform(-1, 1)) / unit), 1) * unit


def as_aligned(random: Random, size: int) -> int:
    """A size near this one, which the same powers of two divide."""
    unit = min(size & -size, LARGEST_ALIGNMENT)
    drawn = near(random, size, unit)
    return drawn if unit == LARGEST_ALIGNMENT else drawn | unit


def redraw(random: Random, problem: Problem) -> Problem:
    if problem.suite not in LAYER_SUITES:
        m, n, k = (as_aligned(random, size) for size in (problem.m, problem.n, problem.k))
        batch = near(random, problem.batch, 1) if problem.batch > 1 else 1
        return problem._replace(batch=batch, m=m, n=n, k=k)
    width, inner = random.choice(list(WIDTHS.items()))
    n, k = random.choice([(width, width), (3 * width, width), (inner, width), (width, inner)])
    m = as_aligned(random, problem.m)
    return problem._replace(m=max(m, LEAST_INT8_ROWS) if problem.type == "i8" else m, n=n, k=k)


def shape_of(problem: Problem) -> str:
    return f"{problem.batch}x{problem.m}x{problem.n}x{problem.k}"


def draw(seed: int) -> Iterator[Problem]:
    random, reference = Random(seed), read_problems(REFERENCE)
    taken = {*map(shape_of, reference), *re.findall(r"\d+x\d+x\d+x\d+", FITTED.read_text())}
    for model in reference:
        while shape_of(problem := redraw(random, model)) in taken:
            continue
        taken.add(shape_of(problem))
        yield problem


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    seed = parser.parse_args().seed
    print(f"# From `draw_matmuls.py {seed}`. Nothing was tuned or fitted on these.")
    print(*Problem._fields[:-1], sep="\t")
    for problem in draw(seed):
        print(*problem[:-1], sep="\t")


if __name__ == "__main__":
    main()
