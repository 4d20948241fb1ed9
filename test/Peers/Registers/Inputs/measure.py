"""Compiles a seeded sample of accepted tiles, and prints the registers and spills of each.

The tiles are those that an autotuner would try, up to accumulators that alone take a quarter more
than a thread may have.
"""

import argparse
import functools
import math
import random

import cases
from kernels import COLUMNS, check, measure

TYPES = {
    "sm_75": ["f16", "i8"],
    "sm_80": ["f16", "bf16", "i8", "tf32"],
    "sm_89": ["f16", "bf16", "f8E4M3FN"],
    "sm_90a": ["f16", "bf16", "f8E4M3FN"],
    "sm_120a": ["f16", "bf16", "f8E4M3FN"],
    "gfx90a": ["f16", "bf16", "f32"],
    "gfx942": ["f16", "bf16", "i8"],
    "gfx950": ["f16", "bf16", "f8E4M3FN"],
    "gfx1100": ["f16", "bf16", "i8"],
    "gfx1201": ["f16", "bf16", "f8E4M3FN"],
}
# tilefit has no kernel for these: they take tcgen05, or no matrix instruction.
TRITON_TYPES = {
    "sm_89": ["f32"],
    "sm_100a": ["f16", "bf16", "f8E4M3FN"],
    "gfx1100": ["f32"],
}
# In the proportions in which they are drawn.
KERNELS = {
    "codegen": ["matmul"] * 4 + ["linear", "fused", "quantized", "conv"] + ["attention"] * 2,
    "triton": ["matmul", "matmul", "attention"],
}


@functools.cache
def limits_of(target):
    return cases.tilefit("target", target)


def types_of(backend, target):
    if backend == "codegen":
        return TYPES.get(target, [])
    return [it for it in TYPES.get(target, []) + TRITON_TYPES.get(target, []) if it != "i8"]


def draw_type(rng, row):
    """Only plain products take every type."""
    types = types_of(row["backend"], row["target"])
    if row["kernel"] in ("matmul", "linear"):
        return rng.choice(types)
    return rng.choice([it for it in types if it.endswith("f16")])


def draw_product(rng, row):
    is_own = row["backend"] == "codegen"
    element = draw_type(rng, row)
    acc = "i32" if element == "i8" else "f32"
    result = rng.choice([acc, element]) if element.endswith("f16") else acc
    sides = [32, 64, 128, 128, 256] + [96, 160, 192] * is_own
    m, n = rng.choice(sides), rng.choice(sides)
    k = rng.choice([64, 64, 128, 128, 256]) // cases.BYTES.get(element, 1)
    row |= {"layout": "rcr", "problem": "?x4096x4096", "block": f"{m}x{n}x{k}"}
    row["types"] = f"{element},{element},{acc},{result if is_own else 'bf16'}"
    if is_own:
        row["layout"] = rng.choice(["rcr", "rcr", "rrr", "rrr", "crr", "ccr"])
        row["problem"] = rng.choice(["?x?x?", "?x4096x4096", "3072x3072x3072"])
    if row["kernel"] != "matmul" and row["target"] == "sm_90a":
        options = ["tma", *(it for it in ("persistent", "ping_pong", "swap") if rng.random() < 0.4)]
        row["flags"] = " ".join(f"--set={option}=true" for option in options)
    return m * n


def draw_quantized(rng, row):
    element = draw_type(rng, row)
    m, n = rng.choice([16, 32, 64, 128, 256]), rng.choice([32, 64, 128, 128, 256])
    row["types"] = f"{element},{rng.choice(['i4', 'i4', 'i8'])},f32,{element}"
    row |= {"layout": "rcr", "problem": rng.choice(["?x4096x4096", "3072x3072x3072"])}
    row["block"] = f"{m}x{n}x{rng.choice([32, 64, 128, 256])}"
    row["flags"] = f"--scale-type={element} --scale-block={rng.choice([32, 128, 128])}"
    return m * n


def draw_conv(rng, row):
    accumulators = draw_product(rng, row)
    side, channels, filters = rng.choice([(56, 64, 256), (28, 128, 128), (14, 256, 1024)])
    taps, stride = rng.choice([(3, 1), (3, 1), (3, 2), (1, 2)])
    sizes = f"n={rng.choice([8, 64])},h={side},w={side},c={channels},f={filters},r={taps},s={taps}"
    row["flags"] += f" --conv={sizes},stride={stride},pad={taps // 2}"
    row |= {"layout": "", "problem": ""}
    return accumulators


def draw_attention(rng, row):
    element = draw_type(rng, row)
    m, n = rng.choice([32, 64, 128, 128, 256]), rng.choice([32, 64, 128])
    head = rng.choice([64, 128, 128, 256])
    row |= {"types": f"{element},{element},f32,{element}", "layout": "rcr"}
    row["problem"] = f"16x{rng.choice(['?x?', '4096x4096'])}x{head}"
    row["block"] = f"{m}x{n}x{head}"
    masks = ["", " --causal"] + [" --masked"] * (row["backend"] == "codegen")
    row["flags"] = "--op=attention" + rng.choice(masks)
    return m * (n + head)


# Each adds a problem and a block to a row, and returns the block's accumulators.
DRAWS = {
    "matmul": draw_product,
    "linear": draw_product,
    "fused": draw_product,
    "quantized": draw_quantized,
    "conv": draw_conv,
    "attention": draw_attention,
}


def is_short(row, warps):
    """Triton unrolls a step that has no matrix instruction, and compiles a long one for minutes."""
    multiply_adds = math.prod(map(int, row["block"].split("x")))
    return row["backend"] == "triton" and multiply_adds <= 2**16 * warps


def draw(rng, kernel, backend, target):
    """A row, and the tile that it is accepted as."""
    limits = limits_of(target)
    while True:
        warps = rng.choice([2, 4, 4, 8, 8, 16] + [12] * (backend == "codegen"))
        stages = rng.randint(2, 4) if target.startswith("sm") else rng.randint(1, 2)
        row = dict(
            kernel=kernel, backend=backend, target=target, warps=warps, stages=stages, flags=""
        )
        accumulators = DRAWS[kernel](rng, row)
        budget = min(
            limits["max_registers_per_thread"] * warps * limits["warp_size"],
            limits["registers_per_block"],
        )
        if not budget / 16 <= accumulators <= budget * 1.25:
            continue
        verdict = check(row)
        if verdict["valid"] and (verdict["kind"] != "none" or is_short(row, warps)):
            return row, verdict["tile"]


def parse_arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("backend", choices=list(KERNELS))
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--opt", help="mlir-opt with the plugin")
    parser.add_argument("--kernel", choices=KERNELS["codegen"], help="draw only these")
    parser.add_argument("--count", type=int, default=280)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    args.targets = args.targets or [it for it in TYPES | TRITON_TYPES if types_of(args.backend, it)]
    return args


def turns(args):
    """The kernel and the target of each draw."""
    kernels = [args.kernel] if args.kernel else KERNELS[args.backend]
    for index in range(args.count):
        turn, place = divmod(index, len(args.targets))
        yield kernels[(turn + place) % len(kernels)], args.targets[place]


def main():
    args = parse_arguments(__doc__)
    print(*COLUMNS, sep="\t")
    rng = random.Random(args.seed)
    for kernel, target in turns(args):
        measure(args.opt, *draw(rng, kernel, args.backend, target))


if __name__ == "__main__":
    main()
