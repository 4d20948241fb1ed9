"""Products with scales, against sums in Python: upstream has no fp8 or packed i4 for the CPU.

An AMD target runs in the emulator, and an NVIDIA one on the GPU. Every value is a small multiple
of a power of two, so that the results are exact in any order.
"""

import argparse
import ctypes
import math
import operator
import random
from pathlib import Path
from typing import NamedTuple

from compare import CUDA, Emulated, pack, run, unpack

MAPS = "affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>"
SUM_MAP = "affine_map<(m, n, k) -> (m, n)>"
DEQUANTIZE = """
  %{name}_wide = tensor.empty() : {wide}
  %{name}_real = linalg.generic {{indexing_maps = [#same, affine_map<(i, k) -> ({index})>, #same],
      iterator_types = ["parallel", "parallel"]}}
      ins(%{name}, %{name}_scales : {stored}, {scales}) outs(%{name}_wide : {wide}) {{
  ^bb0(%byte: {type}, %scale: f32, %unused: {real}):
    %value = {cast} %byte : {type} to f32
    %scaled = arith.mulf %value, %scale : f32
    {result}
  }} -> {wide}"""
NARROW = "%real = arith.truncf %scaled : f32 to bf16\n    linalg.yield %real : bf16"
ON_PRODUCTS = """
  %y = linalg.generic {{indexing_maps = [{maps}],
      iterator_types = ["parallel", "parallel", "reduction"]}}
      ins(%a, %b, %a_scales, %b_scales : {types}) outs(%init : {y}) attrs = {tile} {{
  ^bb0(%p: {type}, %q: {type}, %u: f32, %v: f32, %sum: f32):
    %0 = arith.extf %p : {type} to f32
    %1 = arith.extf %q : {type} to f32
    %2 = arith.mulf %0, %1 : f32
    %3 = arith.mulf %2, %u : f32
    %4 = arith.mulf %3, %v : f32
    %5 = arith.addf %sum, %4 : f32
    linalg.yield %5 : f32
  }} -> {y}"""


class Input(NamedTuple):
    """`block` is the rows and columns that share a scale. bf16 has none."""

    type: str
    rows: int
    k: int
    block: tuple[int, int]

    def tensor(self, type=None):
        return f"tensor<{self.rows}x{self.k}x{type or self.type}>"

    def scale_shape(self):
        return [math.ceil(size / each) for size, each in zip((self.rows, self.k), self.block)]

    def scales(self):
        return "tensor<{}x{}xf32>".format(*self.scale_shape())

    def index(self, row):
        return "{} floordiv {}, k floordiv {}".format(row, *self.block)

    def dequantize(self, name, real):
        return DEQUANTIZE.format(
            name=name,
            index=self.index("i"),
            type=self.type,
            real=real,
            cast="arith.sitofp" if self.type.startswith("i") else "arith.extf",
            result=NARROW if real == "bf16" else "linalg.yield %scaled : f32",
            stored=self.tensor(),
            wide=self.tensor(real),
            scales=self.scales(),
        )

    def draw(self, rng):
        """The bytes of the data and of the scales, and the rows that they stand for."""
        values = rng.choices([-3, -2, -1, 0, 1, 2, 3], k=self.rows * self.k)
        count, columns = math.prod(self.scale_shape()), self.scale_shape()[1]
        scales = rng.choices([1] if self.type == "bf16" else [0.5, 2, -1, 1.5], k=count)
        rows = [
            [
                values[i * self.k + k] * scales[i // self.block[0] * columns + k // self.block[1]]
                for k in range(self.k)
            ]
            for i in range(self.rows)
        ]
        if self.type.startswith("f8"):
            one = 0x40 if self.type.endswith("UZ") else 0x38
            data = bytes([0, one, one + 8, one + 12][abs(it)] | (it < 0) << 7 for it in values)
        elif self.type == "i4":
            data = bytes(
                low & 15 | (high & 15) << 4 for low, high in zip(values[::2], values[1::2])
            )
        else:
            data = pack(self.type, values)
        return data, pack("f32", scales), rows


class Case(NamedTuple):
    name: str
    a: Input
    b: Input
    tile: str = ""
    scales_products: bool = False

    def source(self):
        name, a, b = self[:3]
        y = f"tensor<{a.rows}x{b.rows}xf32>"
        types = [a.tensor(), b.tensor(), a.scales(), b.scales()]
        names = ["%a", "%b", "%a_scales", "%b_scales"]
        arguments = ", ".join(map(": ".join, zip(names, types)))
        text = (
            f"func.func @{name}({arguments}) -> {y} {{\n  %init = arith.constant dense<0.0> : {y}"
        )
        tile = f"{{tilefit.tile = {{{self.tile}}}}}" if self.tile else "{}"
        if self.scales_products:
            maps = [f"affine_map<(m, n, k) -> ({it})>" for it in (a.index("m"), b.index("n"))]
            maps = ", ".join([MAPS, *maps, SUM_MAP])
            text += ON_PRODUCTS.format(
                maps=maps, types=", ".join(types), y=y, tile=tile, type=a.type
            )
        else:
            real, first = ("bf16", "%a") if a.type == "bf16" else ("f32", "%a_real")
            text += (a.type != "bf16") * a.dequantize("a", real) + b.dequantize("b", real)
            text += f"\n  %y = linalg.contract indexing_maps = [{MAPS}, {SUM_MAP}] {tile}"
            text += f" ins({first}, %b_real : {a.tensor(real)}, {b.tensor(real)})"
            text += f" outs(%init : {y}) -> {y}"
        return f"{text}\n  return %y : {y}\n}}\n"


def cases(fp8, is_emulated):
    def blocks(m, n, k, columns=128):
        return Input(fp8, m, k, (1, 128)), Input(fp8, n, k, (columns, 128))

    def whole(type, m, n, k):
        return Input(type, m, k, (1, k)), Input(type, n, k, (1, k))

    whole_k, split = "split_k = 1", "block = [64, 64, 64], split_k = 2"
    weights = Input("bf16", 2, 256, (1, 256)), Input("f8E4M3FN", 160, 256, (128, 128))
    found = [
        Case("weights", *weights, "block = [16, 64, 64], split_k = 1"),
        Case("nibbles", weights[0], Input("i4", 40, 256, (1, 32)), whole_k),
        Case("on_products", *blocks(5, 144, 320), whole_k, scales_products=True),
        Case("on_inputs", *blocks(18, 40, 384, columns=1), split),
        Case("by_rows", *whole(fp8, 7, 40, 96), whole_k, scales_products=True),
        Case("integers", *whole("i8", 7, 40, 192), split),
    ]
    no_tma = "block = [128, 128, 128], options = {tma = false}"
    return found + (not is_emulated) * [
        Case("tall", *blocks(300, 272, 400), scales_products=True),
        Case("ping_pong", *blocks(200, 256, 256), "options = {ping_pong = true}"),
        Case("no_tma", *blocks(150, 144, 384), no_tma),
        Case("registers", *blocks(40, 144, 384), "block = [32, 64, 128], options = {tma = false}"),
        Case("tall_integers", *whole("i8", 200, 144, 256)),
        Case(
            "wgmma",
            Input("bf16", 70, 320, (1, 320)),
            Input("i4", 144, 320, (1, 32)),
            "options = {tma = true}",
        ),
        Case(
            "cluster",
            weights[0],
            Input("i4", 40, 256, (1, 32)),
            "block = [16, 32, 64], cluster = [1, 1, 3]",
        ),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("target")
    parser.add_argument("--step", choices=["prepare", "run"], help="for a GPU without MLIR")
    args, flags = parser.parse_known_args()
    is_emulated = args.target.startswith("gfx")
    fp8 = "f8E4M3FNUZ" if args.target == "gfx942" else "f8E4M3FN"
    chosen = cases(fp8, is_emulated or args.target not in ("H100", "sm_90a"))
    args.folder.mkdir(parents=True, exist_ok=True)
    library = args.folder.resolve() / "ours.so"
    if args.step != "run":
        source = "#same = affine_map<(i, k) -> (i, k)>\n" + "".join(it.source() for it in chosen)
        flags += ["--format=llvm"] * (is_emulated and not args.step)
        command = ["tilefit", "compile", "-", "--require-all", f"--target={args.target}", *flags]
        run([*command, "-o", library], source)
    if args.step == "prepare":
        return
    device = Emulated(args.target, args.folder) if is_emulated else CUDA()
    for case in chosen:
        rng = random.Random(case.name)
        (a, a_scales, a_rows), (b, b_scales, b_rows) = case.a.draw(rng), case.b.draw(rng)
        expected = [sum(map(operator.mul, x, y)) for x in a_rows for y in b_rows]
        contents = [a, b, a_scales, b_scales, pack("f32", [math.nan] * len(expected))]
        found, launches = device.call(ctypes.CDLL(str(library)), case.name, [], contents)
        wrong = sum(map(operator.ne, unpack("f32", found[-1]), expected))
        print(f"{case.name}: {wrong} of {len(expected)} wrong, launches {launches}", flush=True)


if __name__ == "__main__":
    main()
