#!/usr/bin/env python3
"""Scores tilefit's picks for attention, and the best fixed tiles, against measured times.

It uses the problems of a card that were kept out of the fit, and needs no GPU.
"""

from __future__ import annotations

import argparse
import statistics
from collections.abc import Sequence
from pathlib import Path

from command import pick
from timings import ATTENTION_SUITES, CARDS, ROOT, Case, Tile, read_cases, score, score_header

TRIED = 4


def best_fixed_tiles(cases: Sequence[Case], head: int) -> list[Tile]:
    """With hindsight: the best tile for a head size, then the one that adds most, and so on."""
    own = [case for case in cases if case.problem.k == head]
    common = sorted(set.intersection(*(set(case.times) for case in own)))
    chosen: list[Tile] = []

    def speed_with(tile: Tile) -> float:
        return statistics.geometric_mean(case.speed([*chosen, tile]) for case in own)

    while len(chosen) < TRIED:
        chosen.append(max(common, key=speed_with))
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--role", default="test", help="the rows to score")
    parser.add_argument("--card", choices=CARDS, default="h100")
    args = parser.parse_args()

    cases = read_cases(args.role, ATTENTION_SUITES, args.card)
    fixed = {head: best_fixed_tiles(cases, head) for head in {case.problem.k for case in cases}}
    rankings = {
        "tilefit": [
            list(pick(args.build, c.target, c.types, c.problem, c.times, c.keys)) for c in cases
        ],
        "a fixed tile for each head size": [fixed[case.problem.k] for case in cases],
    }
    print(f"{f'attention: {len(cases)} problems':36}{score_header(TRIED)}")
    for name, ranked in rankings.items():
        print(f"  {name:34}{score(cases, ranked, TRIED)}")

    firsts = [
        next(iter(pick(args.build, c.target, c.types, c.problem, None, c.keys))) for c in cases
    ]
    speeds = [case.speed([first]) for case, first in zip(cases, firsts) if first in case.times]
    print(f"searched: the first pick was measured for {len(speeds)} of {len(cases)} problems")
    if speeds:
        mean = statistics.geometric_mean(speeds)
        print(f"  {'tilefit, with no candidates':34}{mean:8.1%}{min(speeds):8.1%}")


if __name__ == "__main__":
    main()
