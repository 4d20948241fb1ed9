#!/usr/bin/env python3
"""Fits lib/Cost/Constants.def to the "fit" problems in h100/ and h200/.

It runs the library's own model, through Predict.c. Needs NumPy and SciPy.
"""

from __future__ import annotations

import argparse
import ctypes
import re
import subprocess
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from timings import (
    ROOT,
    Case,
    read_attention,
    read_cases,
    read_long_table,
    score,
    score_header,
)

Vector: TypeAlias = NDArray[np.float64]

CONSTANTS = ROOT / "lib" / "Cost" / "Constants.def"
DEFINITION = re.compile(r"^TF_CONSTANT\((\w+), ([\d.]+)\)", re.MULTILINE)

# Shares cannot pass 1.
SHARE = re.compile(r"_(efficiency|share|cost)$")

# Errors beyond this, in log time, count less than their squares.
TYPICAL_ERROR = 0.05
# How much of an error that all of a problem's tiles share is forgiven.
COMMON_ERROR_FORGIVEN = 0.7
# Tiles predicted within about this of the fastest count as picked.
PICK_SOFTNESS = 0.015
# A loss of speed by the pick, against the errors of the times.
REGRET_WEIGHT = 3.0
ATTENTION_REGRET_WEIGHT = 1.5
# Attention has many near ties, so a great loss must count for more than several small ones.
ATTENTION_REGRET_GROWTH = 15
GREAT_LOSS = 0.3
# Keeps a constant that the times say little about near its last value.
DRIFT_WEIGHT = 0.05


class Model:
    """Predicts the log times of one case's tiles."""

    def __init__(self, library: ctypes.CDLL, case: Case) -> None:
        self.library = library
        self.tiles = np.array(list(case.times), dtype=np.int32)
        self.measured = np.log(list(case.times.values()))
        self.slowdown = self.measured - self.measured.min()
        # The times of hopeless tiles hardly matter.
        self.weights = np.exp(-2 * self.slowdown) + 0.03
        self.regrets = self.slowdown * (ATTENTION_REGRET_WEIGHT if case.keys else REGRET_WEIGHT)
        if case.keys:
            self.regrets *= 1 + ATTENTION_REGRET_GROWTH * np.minimum(self.slowdown, GREAT_LOSS)
        target, self.query = ctypes.c_void_p(), ctypes.c_void_p()
        settings = {"backend": "triton", "types": case.types, "problem": str(case.problem)}
        settings = case.keys | settings
        if (
            library.tilefit_target_create(case.target.encode(), ctypes.byref(target), None)
            or library.tilefit_query_create(target, ctypes.byref(self.query), None)
            or any(
                library.tilefit_query_set(self.query, key.encode(), value.encode(), None)
                for key, value in settings.items()
            )
        ):
            raise SystemExit(f"tilefit does not take {settings}")

    def predict(self, constants: Vector) -> Vector:
        times = np.empty(len(self.tiles))
        count = ctypes.c_size_t(len(times))
        if not self.library.predict(
            self.query, constants.ctypes, self.tiles.ctypes, count, times.ctypes
        ):
            raise SystemExit("tilefit rejects a tile that ran")
        return np.log(times)

    def residuals(self, constants: Vector) -> Vector:
        predicted = self.predict(constants)
        errors = predicted - self.measured
        errors -= COMMON_ERROR_FORGIVEN * np.average(errors, weights=self.weights)
        errors *= np.sqrt(self.weights)
        errors /= (1 + (errors / TYPICAL_ERROR) ** 2) ** 0.25
        chances = np.exp((predicted.min() - predicted) / PICK_SOFTNESS)
        return np.append(errors, np.sqrt(np.average(self.regrets, weights=chances) + 1e-9))


def residuals(models: list[Model], constants: Vector) -> Vector:
    return np.concatenate([model.residuals(constants) for model in models])


def fit(models: list[Model], names: list[str], constants: Vector, is_attention: bool) -> Vector:
    """Attention's constants and the GEMM's are fitted apart."""
    free = [i for i, name in enumerate(names) if name.startswith("attention_") == is_attention]
    upper = [0 if SHARE.search(names[i]) else np.inf for i in free]
    start = np.minimum(np.log(constants[free]), upper)

    def with_logs(logs: Vector) -> Vector:
        trial = constants.copy()
        trial[free] = np.exp(logs)
        return trial

    def all_residuals(logs: Vector) -> Vector:
        return np.append(residuals(models, with_logs(logs)), DRIFT_WEIGHT * (logs - start))

    result = least_squares(all_residuals, start, bounds=(-np.inf, upper), ftol=1e-5, max_nfev=30)
    return with_logs(result.x)


def report(cases: list[Case], models: list[Model], constants: Vector) -> None:
    print(f"\nloss {np.square(residuals(models, constants)).sum():.2f}\n{'':12}{score_header()}")
    for suite in dict.fromkeys(case.suite for case in cases):
        chosen = [pair for pair in zip(cases, models) if pair[0].suite == suite]
        rankings = [
            [list(case.times)[i] for i in np.argsort(model.predict(constants), kind="stable")[:8]]
            for case, model in chosen
        ]
        print(f"{suite:12}{score([case for case, _ in chosen], rankings)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path, help="more bf16 times, a tile a row")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--write", action="store_true", help="update Constants.def")
    parser.add_argument("--attention", action="store_true", help="fit attention's constants")
    args = parser.parse_args()

    build = ["cmake", "--build", args.build, "--target", "tilefit-predict"]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    library = ctypes.CDLL(str(args.build / "lib" / "libtilefit-predict.so"))
    library.predict.restype = ctypes.c_bool
    cases = read_attention("fit") if args.attention else read_cases("fit")
    cases += [case for path in args.tables for case in read_long_table(path)]
    models = [Model(library, case) for case in cases]

    text = CONSTANTS.read_text()
    names, values = map(list, zip(*DEFINITION.findall(text)))
    constants = np.array(values, dtype=np.float64)
    constants = fit(models, names, constants, args.attention)
    fitted = {name: float(f"{value:.3g}") for name, value in zip(names, constants)}
    for name, before in zip(names, values):
        print(f"{name:32}{before:>8} -> {fitted[name]:g}")
    report(cases, models, np.array(list(fitted.values())))
    if args.write:
        CONSTANTS.write_text(
            DEFINITION.sub(lambda match: f"TF_CONSTANT({match[1]}, {fitted[match[1]]:g})", text)
        )


if __name__ == "__main__":
    main()
