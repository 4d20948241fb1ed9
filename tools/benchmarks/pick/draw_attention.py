#!/usr/bin/env python3
"""Prints seeded random attention problems that no table has, as the first columns of rows."""

from __future__ import annotations

import argparse
import itertools
import math
import random
from typing import NamedTuple

from timings import ATTENTION_SUITES, Problem, read_attention

HEAD_SIZES = (64, 128, 256)
#: Over a whole batch.
HEADS = (8, 10, 12, 16, 20, 24, 28, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256, 384)
#: Multiply-adds of the first product, so that a table takes minutes to measure.
MOST_WORK = 2**38


class Kind(NamedTuple):
    """The least and the most of each size. With no `keys` there is one for each query."""

    heads: tuple[int, int]
    queries: tuple[int, int]
    keys: tuple[int, int] | None = None


KINDS = {
    "attention": [
        Kind((48, 384), (128, 512)),
        Kind((8, 128), (512, 2560)),
        Kind((8, 48), (2560, 8192)),
        Kind((16, 192), (1024, 4096), (64, 512)),
        Kind((16, 128), (16, 256), (2048, 16384)),
    ],
    "causal_attention": [
        Kind((8, 80), (256, 640)),
        Kind((8, 80), (640, 1600)),
        Kind((8, 80), (1600, 4096)),
        Kind((8, 48), (4096, 16384)),
    ],
}


def draw_length(generator: random.Random, bounds: tuple[int, int]) -> int:
    """A power of two, one time in three, or else a multiple of 16."""
    exponent = generator.uniform(*map(math.log2, bounds))
    if generator.random() < 1 / 3:
        return 1 << round(exponent)
    return 16 * round(math.exp2(exponent) / 16)


def draw(generator: random.Random, kind: Kind, head_size: int) -> Problem:
    while True:
        heads = generator.choice([h for h in HEADS if kind.heads[0] <= h <= kind.heads[1]])
        queries = draw_length(generator, kind.queries)
        keys = draw_length(generator, kind.keys) if kind.keys else queries
        if math.prod(problem := Problem(heads, queries, keys, head_size)) <= MOST_WORK:
            return problem


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=ATTENTION_SUITES)
    parser.add_argument("role", choices=["fit", "test"])
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True)
    args = parser.parse_args()

    generator = random.Random(f"{args.suite} {args.seed}")
    cases = read_attention("fit") + read_attention("test")
    seen = {case.problem for case in cases if case.suite == args.suite}
    strata = itertools.cycle(itertools.product(KINDS[args.suite], HEAD_SIZES))
    for kind, head_size in itertools.islice(strata, args.count):
        while (problem := draw(generator, kind, head_size)) in seen:
            pass
        seen.add(problem)
        print(args.role, *problem, sep="\t")


if __name__ == "__main__":
    main()
