"""sample.py COUNT: compiles fresh random tiles, and compares tilefit's predictions.

Set TILEFIT_SEED to repeat a run.
"""

import collections
import os
import random
import re
import sys

import triton
from compiler import (
    RELEASE,
    allocate,
    assembly_of,
    exported_layouts,
    gpu,
    has_instruction,
    isolated,
    wrong_maps,
)
from gemm import source_of
from triton_tiles import SHARED_MEMORY, check, errors_of, instruction_of, tilefit

LIMITS = {"shared-memory", "tensor-memory", "registers", "threads"}
# Rarer GPUs, with the LDS that a block may use.
ODD_TARGETS = dict.fromkeys(["gfx906", "gfx1010", "gfx1030", "gfx1151"], 65536)
TYPES = ["f16,f16,f32", "bf16,bf16,f32", "i8,i8,i32", "f8E4M3FN,f8E4M3FN,f32"]
ODD_TYPES = [
    *("f16,f16,f16", "tf32,tf32,f32", "f32,f32,f32", "f64,f64,f64", "bf16,i8,f32"),
    *("f8E5M2,f8E4M3FN,f32", "f8E4M3FNUZ,f8E4M3FNUZ,f32", "f8E5M2,f8E5M2,f16"),
]


def draw(chance):
    """Half of the tiles are what autotuners try, and half go well beyond that."""
    is_odd = chance.random() < 0.5

    def pick(usual, odd):
        return chance.choice(odd if is_odd and chance.random() < 0.35 else usual)

    m, n = (pick([16, 32, 64, 128, 256], [1, 2, 4, 8, 512]) for _ in "mn")
    case = {
        "target": pick(list(SHARED_MEMORY), [*SHARED_MEMORY, *ODD_TARGETS]),
        "backend": "triton",
        "backend_version": RELEASE,
        "types": pick(TYPES, ODD_TYPES) + "," + pick(["f16", "bf16"], ["f32", "f8E5M2"]),
        "layout": pick(["rcr"], ["rrr", "rrr", "ccr", "crr", "rcc"]),
        "problem": pick(["512x512x512"], ["500x512x512", "512x500x512", "512x512x500"]),
        "block": f"{m}x{n}x{pick([32, 64, 128], [8, 16, 256])}",
        "warps": pick([4, 8], [1, 2, 16]),
        "stages": pick([1, 2, 3, 4], [5, 6]),
    }
    if case["target"].startswith("gfx") and pick([False], [True]):
        side, kpack = chance.choice([16, 16, 32]), chance.choice([1, 2])
        case["set"] = f"matrix_instr_nonkdim={side},kpack={kpack}"
    return case


def config_of(case):
    """The Config that a user would write."""
    sizes = zip("MNK", case["block"].split("x"), strict=True)
    settings = [(f"BLOCK_SIZE_{dim}", size) for dim, size in sizes]
    settings += re.findall(r"(\w+)=(\d+)", case.get("set", ""))
    return triton.Config(
        {key: int(value) for key, value in settings},
        num_warps=case["warps"],
        num_stages=case["stages"],
    )


def exported_config(case):
    return eval(tilefit("export", to="triton", **case))


def allocate_case(case, config):
    source, settings = source_of(case, config)
    return allocate(source, case["target"], settings)


def assemble_case(case, config):
    source, settings = source_of(case, config)
    return assembly_of(triton.compile(source, gpu(case["target"]), settings))


def warps_of(encoding):
    if found := re.search(r"warpsPerCTA = \[(\d+), (\d+)\]", encoding):
        return [int(found[1]), int(found[2])]
    bases = re.findall(r"\[(\d+), (\d+)\]", encoding)
    return [2 ** sum(basis[dim] != "0" for basis in bases) for dim in (0, 1)]


def agrees_on_instruction(text, tile):
    found = re.search(r"(nvidia_mma|amd_mfma|amd_wmma|tensor_memory_encoding)<.*?>", text)
    if not found or "instruction" not in tile:
        return not found and "instruction" not in tile
    kind, shape = instruction_of(found[0])
    if ".f64" in tile["instruction"]:
        shape = []  # Its encoding may stand for two instructions.
    return (
        re.match(rf"(v_)?{kind}[._]", tile["instruction"])
        and tile["instr"][: len(shape)] == shape
        and (kind == "tcgen05" or tile["warps"] == warps_of(found[0]))
    )


def confuses_fp8(assembly, case):
    """Whether an MFMA names A's type first, though Triton gives it B first."""
    a, b = ("bf8" if "E5M2" in name else "fp8" for name in case["types"].split(",")[:2])
    return a != b and re.search(rf"v_mfma\w+_{a}_{b}\s", assembly)


def compare(case, may_assemble):
    """Yields each question that applies to the case, and whether tilefit is right."""
    verdict = check(**case)
    errors = errors_of(verdict)
    config = exported_config(case) if verdict["valid"] else config_of(case)
    text = isolated(allocate_case, case, config)
    if text is None or errors - LIMITS:
        # A refusal may come after the allocation.
        assembly = text and isolated(assemble_case, case, config)
        is_unusable = not assembly or confuses_fp8(assembly, case)
        yield "refusals", is_unusable and not verdict["valid"]
        return
    shared = int(re.search(r"ttg.shared = (\d+)", text)[1])
    limit = (SHARED_MEMORY | ODD_TARGETS)[case["target"]]
    columns = re.search(r"tensor_memory_size = (\d+)", text)
    yield (
        "verdicts",
        (
            ("shared-memory" in errors) == (shared > limit)
            and ("tensor-memory" in errors) == bool(columns and int(columns[1]) > 512)
        ),
    )
    yield "bytes", verdict["shared_memory"] == shared
    yield "instructions and warps", agrees_on_instruction(text, verdict["tile"])
    if not verdict["valid"] or "instruction" not in verdict["tile"]:
        return
    lines = tilefit("export", to="triton", form="ttg", **case).splitlines()
    used = [line.split(" = ", 1)[1] for line in lines if not line.startswith("#a_reg")]
    yield "encodings", len(used) == 3 and all(attribute in text for attribute in used)
    yield "maps", not wrong_maps(exported_layouts(**case), **case)
    # Larger loop bodies take the assemblers minutes.
    m, n, k = verdict["tile"]["block"]
    if may_assemble and m * n * k <= case["warps"] * 2**17:
        assembly = isolated(assemble_case, case, config) or ""
        yield "binaries", has_instruction(assembly, verdict["tile"]["instruction"])


def main():
    seed = int(os.environ.get("TILEFIT_SEED") or random.randrange(10**9))
    print(f"Triton {triton.__version__}, TILEFIT_SEED={seed}", file=sys.stderr)
    chance = random.Random(seed)
    # Each process that is forked would otherwise load all of this again.
    warm = draw(random.Random(0)) | {"target": "sm_80", "types": "f16,f16,f32,f16"}
    assemble_case(warm, config_of(warm | {"block": "16x16x16"}))
    asked, right = collections.Counter(), collections.Counter()
    for index in range(int(sys.argv[1])):
        case = draw(chance)
        for question, is_right in compare(case, may_assemble=index % 5 == 0):
            asked[question] += 1
            right[question] += bool(is_right)
            if not is_right:
                flags = (f"--{key.replace('_', '-')} {case[key]}" for key in case)
                print(f"wrong {question}:", *flags, file=sys.stderr)
    for question in sorted(asked):
        least = 1 if question in ("verdicts", "maps") else 0.98
        outcome = "pass" if right[question] >= least * asked[question] else "FAIL"
        print(f"{question}: {outcome}, {right[question]} of {asked[question]}")


if __name__ == "__main__":
    main()
