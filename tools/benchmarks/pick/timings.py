"""Measured times of tiles on an H100 or an H200, and how good a ranking of them is."""

from __future__ import annotations

import re
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
# The folders of tables. The H200's has only attention.
CARDS = {"h100": "NVIDIA H100 80GB HBM3", "h200": "NVIDIA H200"}
TARGET = CARDS["h100"]

# The tables in h100/, and the types that each was measured with.
SUITES = {
    "bf16": "bf16,bf16,f32,bf16",
    "batched": "bf16,bf16,f32,bf16",
    "fp8": "f8E4M3FN,f8E4M3FN,f32,bf16",
    "int8": "i8,i8,i32,bf16",
    "tf32": "tf32,tf32,f32,bf16",
    "other_tiles": "bf16,bf16,f32,bf16",
    "searched": "bf16,bf16,f32,bf16",
}
ATTENTION_SUITES = dict.fromkeys(["attention", "causal_attention"], "bf16,bf16,f32,bf16")


class Tile(NamedTuple):
    m: int
    n: int
    k: int
    warps: int
    stages: int

    def __str__(self) -> str:
        return f"{self.m}x{self.n}x{self.k}w{self.warps}s{self.stages}"


class Problem(NamedTuple):
    batch: int
    m: int
    n: int
    k: int

    def __str__(self) -> str:
        return "x".join(map(str, self))


@dataclass(frozen=True)
class Case:
    """One problem, and the microseconds of each tile that ran it."""

    suite: str
    problem: Problem
    times: dict[Tile, float]
    target: str = TARGET

    @property
    def types(self) -> str:
        return (SUITES | ATTENTION_SUITES)[self.suite]

    @property
    def keys(self) -> dict[str, str]:
        """What a query needs beside the types and the sizes."""
        if self.suite not in ATTENTION_SUITES:
            return {}
        return {"op": "attention", "causal": str(self.suite == "causal_attention").lower()}

    @cached_property
    def fastest(self) -> float:
        return min(self.times.values())

    def speed(self, tiles: Sequence[Tile]) -> float:
        """The fastest of `tiles`, as a share of the fastest of all."""
        return self.fastest / min(self.times[tile] for tile in tiles)


def read_rows(path: Path) -> list[list[str]]:
    lines = path.read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def read_tiles(header: list[str]) -> list[Tile]:
    return [Tile(*map(int, re.findall(r"\d+", name))) for name in header[5:]]


def read_cases(role: str, suites: Iterable[str] = SUITES, card: str = "h100") -> list[Case]:
    """The problems for "fit", or those that were kept for "test"."""
    cases = []
    for suite in suites:
        header, *rows = read_rows(HERE / card / f"{suite}.tsv")
        tiles = read_tiles(header)
        for row in rows:
            if row[0] == role:
                times = {t: float(cell) for t, cell in zip(tiles, row[5:]) if cell != "-"}
                cases.append(Case(suite, Problem(*map(int, row[1:5])), times, CARDS[card]))
    return cases


def read_attention(role: str) -> list[Case]:
    """Those of every card."""
    return [case for card in CARDS for case in read_cases(role, ATTENTION_SUITES, card)]


def read_long_table(path: Path) -> list[Case]:
    """A bf16 table with the columns m, n, k, the five of a tile, and microseconds."""
    times: dict[Problem, dict[Tile, float]] = {}
    for row in read_rows(path)[1:]:
        problem = Problem(1, *map(int, row[:3]))
        times.setdefault(problem, {})[Tile(*map(int, row[3:8]))] = float(row[8])
    return [Case("bf16", problem, by_tile) for problem, by_tile in times.items()]


class Score(NamedTuple):
    """Shares of the best tile's speed: geometric means, but for `worst`."""

    first: float
    worst: float
    best_of_all: float

    def __str__(self) -> str:
        return f"{self.first:8.1%}{self.worst:8.1%}{self.best_of_all:11.2%}"


def score_header(count: int = 8) -> str:
    return f"   first   worst  best of {count}"


def score(cases: Sequence[Case], rankings: Sequence[Sequence[Tile]], count: int = 8) -> Score:
    first = [case.speed(ranking[:1]) for case, ranking in zip(cases, rankings)]
    few = [case.speed(ranking[:count]) for case, ranking in zip(cases, rankings)]
    return Score(statistics.geometric_mean(first), min(first), statistics.geometric_mean(few))
