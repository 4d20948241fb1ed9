"""Runs each function of a file through `tilefit compile`, and through upstream's CPU lowering.

An AMD target runs in the emulator, and an NVIDIA one on the GPU. Comments before a function say:

    // SIZES 3 5     its dynamic sizes, once for each run
    // RANGE 0 9     the range of its inputs, for those that need one
    // LAUNCHES 2    how many kernels the emulator must see in the first run

Buffers have guards on both sides. Results, guards and the workspace start as NaNs.
"""

import argparse
import ctypes
import json
import math
import random
import re
import struct
import subprocess
import sys
from pathlib import Path

TEST = Path(__file__).resolve().parents[3]
sys.path.append(str(TEST / "MLIR" / "Lower" / "Inputs"))

BUFFERIZE = (
    "inline,convert-elementwise-to-linalg,func.func(llvm-request-c-wrappers),"
    "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops "
    "copy-before-write function-boundary-type-conversion=identity-layout-map}"
)
TO_LLVM = (
    "convert-linalg-to-loops,memref-expand,expand-strided-metadata,lower-affine,"
    "math-extend-to-supported-types,math-expand-ops{ops=rsqrt},"
    "convert-math-to-libm,arith-expand,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts"
)
# The format for `struct`, and the error allowed as a part of the largest value.
TYPES = {
    "f64": ("d", 1e-12),
    "f32": ("f", 2e-5),
    "f16": ("e", 3e-3),
    "bf16": ("H", 2e-2),
    **{name: (code, 0) for name, code in dict(i1="?", i8="b", i16="h", i32="i", i64="q").items()},
}
GUARD = 256


def pack(type, values):
    if type == "bf16":
        return b"".join(struct.pack("f", value)[2:] for value in values)
    return struct.pack(f"{len(values)}{TYPES[type][0]}", *values)


def unpack(type, data):
    values = [value for (value,) in struct.iter_unpack(TYPES[type][0], data)]
    if type == "bf16":
        return [struct.unpack("f", struct.pack("I", value << 16))[0] for value in values]
    return values


def draw(rng, type, count, low, high):
    if type.startswith("i"):
        low, high = (0, 1) if type == "i1" else (int(low), int(high))
        return [rng.randint(low, high) for _ in range(count)]
    return [rng.uniform(low, high) for _ in range(count)]


def run(command, text=None):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def prepare(source, folder, target, flags):
    import emulate

    emulated = ["--format=llvm"] * target.startswith("gfx")
    run(
        [
            "tilefit",
            "compile",
            source,
            f"--target={target}",
            "-o",
            folder / "ours.so",
            *emulated,
            *flags,
        ]
    )
    code = run(["mlir-opt", source, "-p", f"builtin.module({BUFFERIZE})"])
    # A strided memref.copy would need MLIR's own runtime.
    code = re.sub(
        r"memref.copy (\S+), (\S+) : (.*) to (.*)", r"linalg.copy ins(\1 : \3) outs(\2 : \4)", code
    )
    code = run(["mlir-opt", "-p", f"builtin.module({TO_LLVM})"], code)
    code = run(["mlir-translate", "--mlir-to-llvmir"], code) + emulate.ROUND_TO_BF16
    run(["llc", "-O0", "-relocation-model=pic", "-filetype=obj", "-o", folder / "cpu.o"], code)
    run(["cc", "-shared", folder / "cpu.o", "-lm", "-o", folder / "cpu.so"])


def on_cpu(library, function, shapes, inputs):
    """Returns the shape and the bytes of each argument and result."""
    buffers = [ctypes.create_string_buffer(data, len(data) + 1) for data in inputs]
    memrefs = [
        (ctypes.c_int64 * (3 + 2 * len(shape)))(
            *[ctypes.addressof(buffer)] * 2,
            0,
            *shape,
            *(math.prod(shape[d + 1 :]) for d in range(len(shape))),
        )
        for buffer, shape in zip(buffers, shapes)
    ]
    results = (ctypes.c_int64 * 256)()
    library[f"_mlir_ciface_{function['name']}"](*[results] * bool(function["results"]), *memrefs)
    found, words = [(shape, it.raw[:-1]) for shape, it in zip(shapes, buffers)], list(results)
    for result in function["results"]:
        rank, each = len(result["shape"]), struct.calcsize(TYPES[result["type"]][0])
        shape = words[3 : 3 + rank]
        found.append((shape, ctypes.string_at(words[1] + words[2] * each, math.prod(shape) * each)))
        del words[: 3 + 2 * rank]
    return found


class Emulated:
    def __init__(self, target, folder):
        import emulated_hip

        layouts = TEST / "Inputs" / "reference" / "amd_layouts.tsv"
        self.device, self.buffer = emulated_hip.Device(target, layouts, folder), emulated_hip.Buffer

    def call(self, library, name, sizes, contents):
        """Returns what the buffers then hold, and how many kernels ran."""
        buffers = [self.buffer("i8", unpack("i8", data)) for data in contents]
        launches = self.device.call(library, name, buffers, sizes)
        return [pack("i8", buffer.values()) for buffer in buffers], launches


class CUDA:
    def allocate(self, data):
        pointer, padded = ctypes.c_void_p(), b"\xff" * GUARD + data + b"\xff" * GUARD
        allocate = ctypes.CDLL("libcuda.so.1").cuMemAllocManaged
        assert allocate(ctypes.byref(pointer), ctypes.c_size_t(len(padded)), 1) == 0
        ctypes.memmove(pointer, padded, len(padded))
        return pointer.value + GUARD

    def call(self, library, name, sizes, contents):
        sizes = (ctypes.c_int64 * len(sizes))(*sizes)
        count, error = library[f"{name}_workspace_bytes"], library[f"{name}_error"]
        count.restype, error.restype = ctypes.c_int64, ctypes.c_char_p
        # This gives the thread a context.
        assert library.tilefit_device_select(0) == 0, error()
        contents = [*contents, b"\xff" * count(sizes)]
        addresses = (ctypes.c_void_p * len(contents))(*map(self.allocate, contents))
        status = library[f"{name}_run"](None, ctypes.c_void_p(addresses[-1]), addresses, sizes)
        assert status == 0 and library.tilefit_device_finish_device() == 0, error()
        found = []
        for address, data in zip(addresses, contents):
            whole = ctypes.string_at(address - GUARD, len(data) + 2 * GUARD)
            assert whole[:GUARD] + whole[-GUARD:] == b"\xff" * 2 * GUARD, "a guard was written"
            found.append(whole[GUARD:-GUARD])
        return found[:-1], None


def check(device, ours, cpu, function, sizes, bounds):
    """Returns how many kernels ran, if the device knows."""
    rng, rest = random.Random(function["name"]), iter(sizes)
    shapes = [[next(rest) if n is None else n for n in it["shape"]] for it in function["arguments"]]
    inputs = [
        pack(it["type"], draw(rng, it["type"], math.prod(shape), *bounds))
        for it, shape in zip(function["arguments"], shapes)
    ]
    expected = on_cpu(cpu, function, shapes, inputs)
    results = expected[len(inputs) :]
    contents = inputs + [b"\xff" * len(data) for _, data in results]
    found, launches = device.call(ours, function["name"], sizes, contents)
    given, result_sizes = (ctypes.c_int64 * len(sizes))(*sizes), (ctypes.c_int64 * 64)()
    assert ours[f"{function['name']}_result_sizes"](given, result_sizes) == 0
    dynamic = [
        size
        for (shape, _), it in zip(results, function["results"])
        for size, known in zip(shape, it["shape"])
        if known is None
    ]
    assert result_sizes[: len(dynamic)] == dynamic, f"sizes {result_sizes[:4]}, not {dynamic}"
    for i, it in enumerate(function["arguments"] + function["results"]):
        assert it["written"] or found[i] == inputs[i], f"input {i} was written"
        got, theirs = unpack(it["type"], found[i]), unpack(it["type"], expected[i][1])
        allowed = TYPES[it["type"]][1] * max(
            (abs(y) for y in theirs if math.isfinite(y)), default=0
        )
        for n, (x, y) in enumerate(zip(got, theirs)):
            is_right = x == y or abs(x - y) <= allowed or (math.isnan(x) and math.isnan(y))
            assert is_right, f"element {n} of buffer {i} is {x}, not {y}"
    return launches


def notes(comments, word):
    return [line.split() for line in re.findall(rf"// {word}(.*)", comments)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("target")
    parser.add_argument("--step", choices=["prepare", "run"], help="for a GPU without MLIR")
    args, flags = parser.parse_known_args()
    folder = args.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if args.step != "run":
        prepare(args.source, folder, args.target, flags)
    if args.step == "prepare":
        return 0
    device = Emulated(args.target, folder) if args.target.startswith("gfx") else CUDA()
    ours, cpu = (ctypes.CDLL(str(folder / name)) for name in ("ours.so", "cpu.so"))
    manifest = ctypes.string_at(ctypes.addressof(ctypes.c_char.in_dll(ours, "tilefit_manifest")))
    functions, failures = json.loads(manifest)["functions"], 0
    for function in functions:
        comments = re.search(
            rf"((?://.*\n)*)func.func @{function['name']}\(", args.source.read_text()
        )[1]
        bounds = list(map(float, (notes(comments, "RANGE") or [[-2, 2]])[0]))
        for number, sizes in enumerate(notes(comments, "SIZES") or [[]]):
            try:
                launches = check(device, ours, cpu, function, list(map(int, sizes)), bounds)
                for (wanted,) in [] if number or launches is None else notes(comments, "LAUNCHES"):
                    assert launches == int(wanted), f"{launches} kernels ran"
            except (AssertionError, RuntimeError) as error:
                print("FAIL", function["name"], *sizes, error, flush=True)
                failures += 1
    print(f"{len(functions)} functions, {failures} failures")
    return int(failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
