"""Runs AMD kernels on the CPU, and compares them with a reference.

What runs is the optimized LLVM IR that tilefit-codegen hands to the AMDGPU back end. Its matrix
instruction is replaced by emulator.c's, which places elements as amd_layouts.tsv says.
"""

import argparse
import random
import re
import subprocess
from pathlib import Path

import cases

# The table has no CDNA4, so gfx950 is run with the instructions that it shares with CDNA3.
FAMILIES = {
    "gfx908": "cdna1",
    "gfx90a": "cdna2",
    "gfx942": "cdna3",
    "gfx950": "cdna3",
    "gfx1100": "rdna3",
    "gfx1201": "rdna4",
}
BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}
TYPE = r"<\d+ x \w+>|\w+"
MATRIX = r"@llvm\.amdgcn\.((?:mfma|wmma)[\w.]+)"
# x86 rounds to bf16 by this call, which libgcc has only from GCC 13.
ROUND_TO_BF16 = """
define bfloat @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %half = add i32 %odd, 32767
  %sum = add i32 %bits, %half
  %rounded = lshr i32 %sum, 16
  %short = trunc i32 %rounded to i16
  %result = bitcast i16 %short to bfloat
  ret bfloat %result
}"""

SHUFFLES = """
declare i32 @emulate_mbcnt_lo(i32, i32)
declare i32 @emulate_mbcnt_hi(i32, i32)
declare i32 @emulate_bpermute(i32, i32)
declare i32 @emulate_swizzle(i32, i32)
declare i32 @emulate_swap(i32, i32, i32, i32)
define { i32, i32 } @swap(i32 %x, i32 %y, i32 %row) {
  %first = call i32 @emulate_swap(i32 %x, i32 %y, i32 %row, i32 0)
  %second = call i32 @emulate_swap(i32 %x, i32 %y, i32 %row, i32 1)
  %half = insertvalue { i32, i32 } poison, i32 %first, 0
  %both = insertvalue { i32, i32 } %half, i32 %second, 1
  ret { i32, i32 } %both
}"""


def read_layouts(path):
    rows = (line.split("\t") for line in path.read_text().splitlines() if line[0] != "#")
    return {(arch, name, int(wave), operand): bases for arch, name, wave, operand, *bases in rows}


def expand(bases):
    """The position of each index, or None where there is no element."""
    positions = [(0, 0, 0)]
    for basis in [] if bases == "none" else bases.split(","):
        positions += [
            None if basis == "-" else xor(p, map(int, basis.split(":"))) for p in positions
        ]
    return positions


def xor(x, y):
    return x and y and tuple(i ^ j for i, j in zip(x, y))


def letters(name):
    """What an intrinsic's name and its instruction's have in common."""
    return re.sub(r"\.v\d.*|^v_|_\d+b(?=_)|[._]1k|[._]", "", name)


def operand_types(target, intrinsic, call):
    """As the call says, not as the case does."""
    acc, inputs = re.match(
        r"\w+\.(\w+)\.\d+x\d+x\d+\.?([a-z]\w+(?:\.[fb][pf]8)?)", intrinsic
    ).groups()
    if inputs == "iu8":
        return *(
            "i8" if flag == "true" else "ui8" for flag in re.findall(r"i1 (\w+)", call)[:2]
        ), acc
    if "." not in inputs:
        return *[inputs.replace("xf32", "tf32")] * 2, acc
    flavours = {"fp8": "f8E4M3FN", "bf8": "f8E5M2"}
    if target == "gfx942":
        flavours = {"fp8": "f8E4M3FNUZ", "bf8": "f8E5M2FNUZ"}
    return *(flavours[name] for name in inputs.split(".")), acc


def describe_instruction(target, name, lanes, layouts, intrinsic, call):
    assert letters(intrinsic) == letters(name), (intrinsic, name)
    for i, element in enumerate(operand_types(target, intrinsic, call)):
        by_element, by_lane = map(expand, layouts[FAMILIES[target], name, lanes, "ABD"[i]])
        slots = [n for x in by_lane for y in by_element for n in xor(x, y) or (-1, 0, 0)]
        yield f'@type{i} = constant [{len(element) + 1} x i8] c"{element}\\00"'
        yield f"@elements{i} = constant i32 {len(by_element)}"
        yield f"@slots{i} = constant [{len(slots)} x i8] [{', '.join(f'i8 {n}' for n in slots)}]"


def numbered(types):
    return ", ".join(f"{name} %v{i}" for i, name in enumerate(types))


def define_matrix(result, parameters):
    types = [re.match(TYPE, parameter)[0] for parameter in parameters.split(", ")]
    # The other parameters are flags.
    operands = [i for i, name in enumerate(types) if name != "i1"][:3]
    yield f"define {result} @matrix({numbered(types)}) {{"
    for i in operands:
        yield f"%p{i} = alloca {types[i]}\nstore {types[i]} %v{i}, ptr %p{i}"
    yield f"call void @emulate_matrix({', '.join(f'ptr %p{i}' for i in operands)})"
    yield f"%d = load {result}, ptr %p{operands[2]}\nret {result} %d\n}}"


def define_entry(function, parameters):
    types = [parameter.split()[0] for parameter in re.sub(r"\([^)]*\)", "", parameters).split(", ")]
    yield f"@argument_count = constant i32 {len(types)}"
    yield "define void @entry(ptr %all) {"
    for i, name in enumerate(types):
        yield f"%p{i} = getelementptr i64, ptr %all, i64 {i}\n%v{i} = load {name}, ptr %p{i}"
    yield f"call void @{function}({numbered(types)})"
    yield "ret void\n}"


def watch_shared_access(match):
    count, _, element = match[1].strip("<>").rpartition(" x ")
    size = int(count or 1) * (BITS.get(element) or int(element[1:])) // 8
    site = match.string.count("\n", 0, match.start())
    return f"call void @emulate_shared_access(ptr {match[2]}, i32 {size}, i32 {site})\n{match[0]}"


def emulate_matrix(target, name, lanes, layouts, code):
    """Without a `name`, the instruction is the one that the code's intrinsic is called like."""
    declared = re.search(rf"declare ({TYPE}) {MATRIX}\((.*)\)", code)
    if not declared:
        return
    result, intrinsic, parameters = declared.groups()
    call = re.search(rf"call .*{MATRIX}.*", code)[0]
    known = (key[1] for key in layouts if key[0] == FAMILIES[target])
    name = name or next(other for other in known if letters(other) == letters(intrinsic))
    yield from describe_instruction(target, name, lanes, layouts, intrinsic, call)
    yield from define_matrix(result, parameters)


def for_cpu(target, tile, layouts, code):
    lanes = tile.get("warp_size", 32 if "rdna" in FAMILIES[target] else 64)
    matrix = list(emulate_matrix(target, tile.get("instruction"), lanes, layouts, code))
    entry = list(define_entry(*re.search(r"amdgpu_kernel void @(\w+)\((.*)\) ", code).groups()))
    access = rf"(?m)^  (?:\S+ = load|store) ({TYPE}).*?, ptr addrspace\(3\) (.*), align \d+.*$"
    code = re.sub(access, watch_shared_access, code)
    for pattern, replacement in [
        (r"(?m)^(target |attributes |declare .*@llvm\.amdgcn).*$", ""),
        (r"(?m)^(  fence |.*call .*\.(s\.barrier\.signal|sched\.barrier)).*$", ""),
        (r'(?:tail )?call .* asm sideeffect "", "=v,0"\(([^)]*)\).*', r"freeze \1"),
        (r"(?:tail )?call .*@llvm\.amdgcn\.readfirstlane\.i32\(([^)]*)\).*", r"freeze \1"),
        (r" addrspace\(\d\)| amdgpu_kernel| #\d+| inreg", ""),
        (r"addrspacecast ptr", "bitcast ptr"),
        (r"@llvm\.amdgcn\.workitem\.id\.x", "@emulate_thread_id"),
        (r"@llvm\.amdgcn\.workgroup\.id\.x", "@emulate_block_id"),
        (r"@llvm\.amdgcn\.s\.barrier.*", "@emulate_barrier()"),
        (r"@llvm\.amdgcn\.mbcnt\.", "@emulate_mbcnt_"),
        (r"@llvm\.amdgcn\.ds\.", "@emulate_"),
        (r"@llvm\.amdgcn\.permlane(\d+)\.swap\((.*), i1 false, i1 false", r"@swap(\2, i32 \1"),
        (MATRIX, "@matrix"),
        (r"@llvm\.amdgcn\.exp2", "@llvm.exp2"),
    ]:
        code = re.sub(pattern, replacement, code)
    return "\n".join(
        [
            code,
            ROUND_TO_BF16,
            "declare i32 @emulate_thread_id()\ndeclare i32 @emulate_block_id()",
            "declare void @emulate_barrier()\ndeclare void @emulate_matrix(ptr, ptr, ptr)",
            "declare void @emulate_shared_access(ptr, i32, i32)",
            SHUFFLES,
            f"@lanes = constant i32 {lanes}",
            f"@banks = constant i32 {64 if target == 'gfx950' else 32}",
            *matrix,
            *entry,
        ]
    )


def build_for_cpu(target, tile, layouts, bitcode):
    """Returns the path of a shared library, beside that of the bitcode."""
    code = subprocess.check_output(["llvm-dis", bitcode, "-o", "-"], text=True)
    source, objects, library = map(bitcode.with_suffix, (".ll", ".o", ".so"))
    source.write_text(for_cpu(target, tile, layouts, code))
    subprocess.run(
        ["llc", "-O0", "-relocation-model=pic", "-filetype=obj", source, "-o", objects], check=True
    )
    subprocess.run(["cc", "-shared", objects, "-lm", "-o", library], check=True)
    return library


def build_library(case, layouts, kernel):
    kernel.path = build_for_cpu(case.target, case.tile, layouts, kernel.path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opt", help="mlir-opt with the plugin")
    parser.add_argument("layouts", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("targets", nargs="+", choices=FAMILIES)
    parser.add_argument("--count", type=int, default=0, help="default: every instruction")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--wrong-map", choices=["a", "b", "acc"])
    parser.add_argument(
        "--block", type=int, nargs=3, help="in place of those drawn, on 2x2 waves of 32"
    )
    args = parser.parse_args()
    layouts = read_layouts(args.layouts)
    sample = []
    for target in args.targets:
        known = {name for arch, name, _, _ in layouts if arch == FAMILIES[target]}
        instructions = [row for row in cases.lowered_instructions(target) if row["name"] in known]
        sample += cases.sample(args.seed, target, args.count, instructions)
    if args.block:
        for case in sample:
            case.tile |= {"block": args.block, "warps": [2, 2], "stages": 1, "warp_size": 32}
    if args.wrong_map:
        outputs = [
            cases.generate_with_wrong_map(args.opt, case, args.wrong_map, "llvm") for case in sample
        ]
    else:
        outputs = cases.generate(args.opt, sample, "llvm")
    kernels = cases.save_kernels(sample, outputs, args.folder.resolve(), ".bc")
    rng, runs = random.Random(args.seed), ""
    for case, kernel in zip(sample, kernels):
        build_library(case, layouts, kernel)
        runs += case.runs(kernel, rng)
    return subprocess.run(["amd-emulator"], input=runs, text=True, check=False).returncode


if __name__ == "__main__":
    raise SystemExit(main())
