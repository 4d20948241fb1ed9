"""styles.py COUNT [KERNEL...]: compiles fresh random tiles of each kernel in triton_kernels.py.

One tile in four is unusual. Set TILEFIT_SEED to repeat a run.
"""

import collections
import os
import random
import re
import sys

import triton
import triton_kernels
from compiler import allocate, isolated
from triton.compiler import ASTSource
from triton_kernel_tables import score
from triton_tiles import SHARED_MEMORY

KERNELS = [
    *("attention", "moe", "bias_gelu", "block_scaled", "w4a16", "split_k", "cast"),
    *("persistent", "tma", "tma_persistent"),
]
USUAL_ARCHS = [f"sm_{n}" for n in (80, 86, 89, 90, 100, 120)] + ["gfx942", "gfx950", "gfx1100"]
FP8 = dict.fromkeys(["sm_89", "sm_90", "sm_100", "sm_103", "sm_120", "gfx950"], "fp8e4nv")
FP8["gfx942"] = "fp8e4b8"
UNALIGNED = {"scale", "seq_q", "seq_k", "tokens", "M", "groups"}
LEAST_SHARES = {"verdicts": 0.995, "safe": 1, "bytes": 0.95, "columns": 0.95}


def draw(kernel, chance):
    is_odd = chance.random() < 0.25

    def pick(usual, odd=()):
        return chance.choice(odd if odd and is_odd and chance.random() < 0.5 else usual)

    arch = pick(USUAL_ARCHS, ["sm_103", "sm_121", "gfx90a", "gfx1201", "gfx1250"])
    if kernel.startswith("tma"):
        arch = pick(["sm_90", "sm_100", "sm_120", arch])
    half, is_amd = pick(["fp16", "bf16"]), arch.startswith("gfx")
    row = {"triton": triton.__version__, "arch": arch, "dtype": half, "result": half}
    row["num_stages"] = pick([1, 2, 2, 3] if is_amd else [1, 2, 3, 3, 4, 5], [4, 6])
    row["nonkdim"] = pick([0, 16]) if arch.startswith("gfx9") else 0
    while "BM" not in row or row["BM"] * max(row["BN"], row["DV"]) > 4096 * row["num_warps"]:
        row["num_warps"] = pick([2, 4, 4, 8], [1, 16])
        row["BM"], row["BN"] = pick([16, 32, 64, 64, 128, 128, 256]), pick([32, 64, 128, 256], [16])
        row["DV"] = pick([64, 128, 128, 256], [32, 512]) if kernel == "attention" else 0
    if kernel == "attention":
        row["D"] = pick([row["DV"], row["DV"], 128, 256], [32, 512])
        row["BN"] = max(16, row["BN"] // 2)
        row["dtype"] = pick([half], [half, "fp32"])
    else:
        row["BK"] = pick([64, 128] if kernel == "block_scaled" else [32, 64, 128, 256])
    if kernel == "block_scaled":
        row["dtype"] = FP8.get(arch, "i8")
    elif kernel == "cast":
        row[pick(["A", "B"])] = pick(["i8", "i16", "fp8e5"])
    elif kernel == "split_k":
        row["result"] = pick([half, "fp32"])
    elif kernel in ("moe", "persistent", "tma", "tma_persistent"):
        row["dtype"] = pick([half, FP8.get(arch, half)])
    flags = {
        "CAUSAL": pick([0, 1]),
        "GATED": pick([0, 1]),
        "PACK": pick([2, 8]),
        "SPLIT": pick([2, 4, 8]),
        "FLATTEN": pick([0, 1, 1]),
        "SPECIALIZE": pick([0, 1]) if re.match("sm_1", arch) else 0,
    }
    names = getattr(triton_kernels, kernel).arg_names
    return row | {name: value for name, value in flags.items() if name in names}


def types_of(kernel, row):
    """The types of the kernel's arguments, where they are not i32."""
    own, result = row["dtype"], row["result"]
    if kernel == "attention":
        pointers = dict.fromkeys("QKV", own) | {"Out": result, "Lse": "fp32"}
        return {name: f"*{type}" for name, type in pointers.items()} | {"scale": "fp32"}
    if kernel.startswith("tma"):
        blocks = {"A": (own, "BM", "BK"), "B": (own, "BN", "BK"), "C": (result, "BM", "BN")}
        return {name: f"tensordesc<{t}[{row[r]}, {row[c]}]>" for name, (t, r, c) in blocks.items()}
    pointers = {name: row.get(name, own) for name in ("A", "B", "Scales", "Bias")} | {"C": result}
    pointers |= dict.fromkeys(["Slots", "Experts"], "i32")
    pointers |= dict.fromkeys(["Gates", "ScaleA", "ScaleB"], "fp32")
    if kernel == "w4a16":
        pointers["B"] = "u8" if row["PACK"] == 2 else "i32"
    return {name: f"*{type}" for name, type in pointers.items()}


def source_of(kernel, row):
    """As a launch specializes it: all aligned but the rows, and in tensors under 2 GiB."""
    function, types = getattr(triton_kernels, kernel), types_of(kernel, row)
    constants = {p.name: row[p.name] for p in function.params if p.is_constexpr}
    constants |= {name: bool(row[name]) for name in ("FLATTEN", "SPECIALIZE") if name in row}
    signature = {
        n: "constexpr" if n in constants else types.get(n, "i32") for n in function.arg_names
    }
    attributes = {}
    for index, (name, type) in enumerate(signature.items()):
        is_pointer = type.startswith("*")
        if name not in UNALIGNED and (is_pointer or type == "i32"):
            attributes[(index,)] = [["tt.divisibility", 16]]
            if is_pointer and row["arch"].startswith("gfx"):
                attributes[(index,)].append(["tt.pointer_range", 32])
    return ASTSource(function, signature, constants, attributes)


def outcome_of(kernel, row):
    settings = {key: row[key] for key in ("num_warps", "num_stages")}
    if row["nonkdim"]:
        settings["matrix_instr_nonkdim"] = row["nonkdim"]
    text = isolated(allocate, source_of(kernel, row), row["arch"], settings)
    if text is None:
        return {"verdict": "refused", "shared": "-", "tmem_columns": "-"}
    shared = int(re.search(r"ttg.shared = (\d+)", text)[1])
    columns = int(found[1]) if (found := re.search(r"tensor_memory_size = (\d+)", text)) else 0
    verdict = "fits" if columns <= 512 else "tensor-memory"
    verdict = verdict if shared <= SHARED_MEMORY[row["arch"]] else "shared-memory"
    return {"verdict": verdict, "shared": shared, "tmem_columns": columns}


def main():
    seed = int(os.environ.get("TILEFIT_SEED") or random.randrange(10**9))
    print(f"Triton {triton.__version__}, TILEFIT_SEED={seed}", file=sys.stderr)
    chance = random.Random(seed)
    asked, right = collections.Counter(), collections.Counter()
    for kernel in sys.argv[2:] or KERNELS:
        # Each process that is forked would otherwise hash the kernel again.
        assert getattr(triton_kernels, kernel).cache_key
        rows = [draw(kernel, chance) for _ in range(int(sys.argv[1]))]
        counts = score(kernel, [row | outcome_of(kernel, row) for row in rows], sys.stderr)
        asked.update(counts[0])
        right.update(counts[1])
    print(f"exact: {right['exact']} of {asked['exact']}")
    for question, share in LEAST_SHARES.items():
        outcome = "pass" if right[question] >= share * asked[question] > 0 else "FAIL"
        print(f"{question}: {outcome}, {right[question]} of {asked[question]}")


if __name__ == "__main__":
    main()
