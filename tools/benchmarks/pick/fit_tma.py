#!/usr/bin/env python3
"""Fits the tma_ constants of lib/Cost/Constants.def to tma_times.tsv.

With --decoding, it fits the decoding_ ones to decoding_times.tsv.
It runs the library's own model, through Predict.c. Needs NumPy and SciPy.
"""

from __future__ import annotations

import argparse
import ctypes
import subprocess
from pathlib import Path

import numpy as np
from fit_model import (
    COMMON_ERROR_FORGIVEN,
    CONSTANTS,
    DEFINITION,
    PICK_SOFTNESS,
    SHARE,
    TYPICAL_ERROR,
    Vector,
)
from scipy.optimize import least_squares
from timings import HERE, ROOT, read_rows

# A loss of speed by the pick, and a constant's change in log, against the errors of the times.
REGRET_WEIGHT = 1.0
CHANGE_WEIGHT = 0.02
# The columns before these are the same for all tiles of one problem.
PROBLEM_COLUMNS = 5


class Model:
    """Predicts the log times of all rows."""

    def __init__(self, library: ctypes.CDLL, rows: list[list[str]]) -> None:
        self.library = library
        self.queries = (ctypes.c_void_p * len(rows))(*map(self.create_query, rows))
        problems: dict[tuple[str, ...], int] = {}
        self.problems = np.array(
            [problems.setdefault(tuple(row[:PROBLEM_COLUMNS]), len(problems)) for row in rows]
        )
        self.measured = np.log([float(row[-1]) for row in rows])
        self.slowdown = self.above_least(self.measured)
        self.weights = np.exp(-3 * self.slowdown) + 0.02

    def create_query(self, row: list[str]) -> ctypes.c_void_p:
        _, gpu, types, layout, problem, tile, options, _ = row
        settings = [("backend", "codegen"), ("types", types), ("layout", layout)]
        settings += [("problem", problem), ("options", options)]
        settings += [(key, value) for key, value in (pair.split("=") for pair in tile.split())]
        target, query = ctypes.c_void_p(), ctypes.c_void_p()
        if (
            self.library.tilefit_target_create(gpu.encode(), ctypes.byref(target), None)
            or self.library.tilefit_query_create(target, ctypes.byref(query), None)
            or any(
                self.library.tilefit_query_set(query, key.encode(), value.encode(), None)
                for key, value in settings
            )
        ):
            raise SystemExit(f"tilefit does not take {settings}")
        return query

    def above_least(self, values: Vector) -> Vector:
        least = np.full(self.problems.max() + 1, np.inf)
        np.minimum.at(least, self.problems, values)
        return values - least[self.problems]

    def means(self, values: Vector, weights: Vector) -> Vector:
        """One for each problem."""
        sums = np.bincount(self.problems, values * weights)
        return np.asarray(sums / np.bincount(self.problems, weights))

    def predict(self, constants: Vector) -> Vector:
        times = np.empty(len(self.queries))
        count = ctypes.c_size_t(len(times))
        if not self.library.predict_queries(self.queries, count, constants.ctypes, times.ctypes):
            raise SystemExit("tilefit rejects a tile that ran")
        return np.log(times)

    def regrets(self, predicted: Vector, softness: float) -> Vector:
        return self.means(self.slowdown, np.exp(-self.above_least(predicted) / softness))

    def residuals(self, constants: Vector) -> Vector:
        predicted = self.predict(constants)
        errors = predicted - self.measured
        errors -= COMMON_ERROR_FORGIVEN * self.means(errors, self.weights)[self.problems]
        errors *= np.sqrt(self.weights)
        errors /= (1 + (errors / TYPICAL_ERROR) ** 2) ** 0.25
        regrets = self.regrets(predicted, PICK_SOFTNESS)
        return np.append(errors, np.sqrt(REGRET_WEIGHT * regrets + 1e-9))


def fit(model: Model, names: list[str], constants: Vector, prefix: str) -> Vector:
    is_free = np.array([name.startswith(prefix) for name in names])
    upper = np.array([0 if SHARE.search(name) else np.inf for name in names])[is_free]
    start = np.minimum(np.log(constants[is_free]), upper - 1e-3)

    def with_logs(logs: Vector) -> Vector:
        changed = constants.copy()
        changed[is_free] = np.exp(logs)
        return changed

    def residuals(logs: Vector) -> Vector:
        return np.append(model.residuals(with_logs(logs)), CHANGE_WEIGHT * (logs - start))

    result = least_squares(residuals, start, bounds=(-np.inf, upper), ftol=1e-4, max_nfev=25)
    return with_logs(result.x)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--write", action="store_true", help="update Constants.def")
    parser.add_argument("--decoding", action="store_true", help="fit the kernels that decode")
    args = parser.parse_args()
    prefix = "decoding_" if args.decoding else "tma_"

    build = ["cmake", "--build", args.build, "--target", "tilefit-predict"]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    library = ctypes.CDLL(str(args.build / "lib" / "libtilefit-predict.so"))
    library.predict_queries.restype = ctypes.c_bool
    model = Model(library, read_rows(HERE / f"{prefix}times.tsv")[1:])

    text = CONSTANTS.read_text()
    names, values = map(list, zip(*DEFINITION.findall(text)))
    constants = fit(model, names, np.array(values, dtype=np.float64), prefix)
    fitted = {name: float(f"{value:.3g}") for name, value in zip(names, constants)}
    for name, before in zip(names, values):
        if name.startswith(prefix):
            print(f"{name:36}{before:>8} -> {fitted[name]:g}")
    speeds = np.exp(-model.regrets(model.predict(constants), 1e-9))
    print(f"picks have {np.exp(np.log(speeds).mean()):.1%} of the best tile's speed")
    print(
        f"the worst has {speeds.min():.1%}; loss {np.square(model.residuals(constants)).sum():.2f}"
    )
    if args.write:
        CONSTANTS.write_text(
            DEFINITION.sub(lambda match: f"TF_CONSTANT({match[1]}, {fitted[match[1]]:g})", text)
        )


if __name__ == "__main__":
    main()
