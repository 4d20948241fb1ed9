"""Compiles the tiles that tilefit picks for seeded problems, and prints what each spills.

tilefit's own kernels are compiled with no tile asked for, so a library may hold several.
"""

import random

from kernels import check, worst_usage
from measure import DRAWS, parse_arguments, turns

SIZES = [256, 1024, 3072, 4096, 4096, 8192, 12544]


def draw_problem(rng, row):
    if row["kernel"] == "attention":
        length = rng.choice(["?", 1000, 4096, 8192])
        return f"16x{length}x{length}x{rng.choice([64, 128, 128, 256])}"
    # Each dynamic size gives a library more kernels.
    may_vary = row["kernel"] == "matmul" and row["backend"] == "codegen"
    m = rng.choice([*SIZES, 16, 1000, "?"])
    n, k = (rng.choice(SIZES + ["?", 1000] * may_vary) for _ in range(2))
    return f"{m}x{n}x{k}"


def main():
    args = parse_arguments(__doc__)
    rng = random.Random(args.seed)
    spilling = 0
    for kernel, target in turns(args):
        row = {"kernel": kernel, "backend": args.backend, "target": target, "flags": ""}
        DRAWS[kernel](rng, row)
        del row["block"]
        row["flags"] = " ".join(it for it in row["flags"].split() if not it.startswith("--set"))
        if kernel != "conv":
            row["problem"] = draw_problem(rng, row)
        tile = check(row)["tile"]
        if args.backend == "codegen":
            tile = {key: tile[key] for key in tile if key == "scale_block"}
        registers, spilled = worst_usage(args.opt, row, tile)
        print(*row.values(), registers, spilled, sep="\t", flush=True)
        spilling += spilled > 0
    print(f"{args.count} picks, {spilling} spill")


if __name__ == "__main__":
    main()
