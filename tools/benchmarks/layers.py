"""Times convolutions against cuDNN, and quantized linear layers against cuBLAS in bf16.

`prepare` needs tilefit and no GPU. `conv` and `quantized` need the GPU, PyTorch, the tilefit
package and the folder that `prepare` wrote.
"""

from __future__ import annotations

import argparse
import importlib
import math
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from matmul import GRAPH_WORK, MOST_LAUNCHES, ROOT, ROTATION_BYTES, TORCH_TYPES, Case

GROUP = 128
NARROW = """
  %out = tensor.empty({m}) : {y}
  %y = linalg.copy ins(%sum : {sum}) outs(%out : {y}) -> {y}
  return %y : {y}
}}
"""
ZERO = """
  %nothing = arith.constant 0.0 : f32
  %empty = tensor.empty({m}) : {sum}
  %init = linalg.fill ins(%nothing : f32) outs(%empty : {sum}) -> {sum}
"""
CONVOLUTION = """
  %zero = arith.constant 0.0 : f16
  %padded = tensor.pad %x low[0, {pad}, {pad}, 0] high[0, {pad}, {pad}, 0] {{
  ^bb0(%n: index, %i: index, %j: index, %c: index):
    tensor.yield %zero : f16
  }} : {x} to {padded}
  %sum = linalg.conv_2d_nhwc_fhwc {{strides = dense<{stride}> : vector<2xi64>}}
    ins(%padded, %w : {padded}, {w}) outs(%init : {sum}) -> {sum}
"""
DEQUANTIZE = """
  %{x}_wide = tensor.empty() : {wide}
  %{x}_real = linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel"]}}
      ins({arrays}) outs(%{x}_wide : {wide}) {{
  ^bb0({elements}, %unused: {real}):{decode}
    %weight = arith.mulf %value, %scale : {real}
    linalg.yield %weight : {real}
  }} -> {wide}
"""
NIBBLE = """
    %{x}_each = arith.constant {each} : index
    %{x}_four = arith.constant 4 : index
    %{x}_mask = arith.constant 15 : {word}
    %{x}_index = linalg.index {dim} : index
    %{x}_field = arith.remui %{x}_index, %{x}_each : index
    %{x}_place = arith.muli %{x}_field, %{x}_four : index
    %{x}_shift = arith.index_cast %{x}_place : index to {word}
    %{x}_moved = arith.shrui %{x}, %{x}_shift : {word}
    %{x}_bits = arith.andi %{x}_moved, %{x}_mask : {word}"""
LINEAR = """
  %sum = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
      affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
    ins({a}, %w_real : {a_type}, {b_type}) outs(%init : {sum}) -> {sum}
"""


def tensor(element: str, *shape: int | str) -> str:
    return f"tensor<{'x'.join(map(str, shape))}x{element}>"


class Convolution(NamedTuple):
    images: int
    size: int
    channels: int
    filters: int
    taps: int
    stride: int

    @property
    def suite(self) -> str:
        return f"batch {self.images}"

    def source(self) -> str:
        n, size, c, f, taps, stride = self
        pad, out = taps // 2, size // stride
        text = "func.func @{name}(%x: {x}, %w: {w}) -> {y} {{" + ZERO + CONVOLUTION + NARROW
        return text.format(
            name=name_of(self),
            m="",
            pad=pad,
            stride=stride,
            x=tensor("f16", n, size, size, c),
            padded=tensor("f16", n, size + 2 * pad, size + 2 * pad, c),
            w=tensor("f16", f, taps, taps, c),
            sum=tensor("f32", n, out, out, f),
            y=tensor("f16", n, out, out, f),
        )


class Array(NamedTuple):
    """A part of a quantized matrix of N x K. Each element serves so many along N and K, or all."""

    type: str
    along_n: int
    along_k: int
    is_transposed: bool = False

    def ordered(self, *pair: Any) -> Any:
        return pair[::-1] if self.is_transposed else pair

    def shape(self, n: int, k: int) -> Any:
        return self.ordered(n // (self.along_n or n), k // (self.along_k or k))

    def map(self) -> str:
        indices = [f"{x} floordiv {each}" if each else "0" for x, each in zip("nk", self[1:3])]
        return f"affine_map<(n, k) -> ({', '.join(self.ordered(*indices))})>"

    @property
    def nibbles(self) -> int:
        """In each element, or 0 if it is not packed."""
        return 8 if self.type == "i32" else 2 * (self.type == "i8" and self.along_k == 2)

    @property
    def packed_dim(self) -> int:
        return int(self.along_n == 1)


PACKED_ZEROS = [Array("bf16", 1, GROUP, True), Array("i32", 8, GROUP, True)]
# The data, the scales, and any zero points.
FORMS = {
    "int4": [Array("i8", 1, 2), Array("bf16", 1, GROUP), Array("bf16", 1, GROUP)],
    "int8": [Array("i8", 1, 1), Array("bf16", 1, 0)],
    "int4_words_along_k": [Array("i32", 1, 8, True), *PACKED_ZEROS],
    "int4_words_along_n": [Array("i32", 8, 1, True), *PACKED_ZEROS],
    "int8_along_n": [Array("i8", 1, 1, True), Array("bf16", 1, 0, True)],
    "fp8": [Array("f8E4M3FN", 1, 1), Array("f32", GROUP, GROUP)],
}
FP8_ACTIVATIONS = [Array("f8E4M3FN", 1, 1), Array("f32", 1, GROUP)]


def dequantize(x: str, arrays: list[Array], n: int, k: int) -> tuple[list[str], str]:
    """Returns the arguments, and the ops that make a matrix of the scale's type of them."""
    real, roles = arrays[1].type, ["data", "scale", "zero"][: len(arrays)]
    names, types = [f"%{x}_{it}" for it in roles], [tensor(a.type, *a.shape(n, k)) for a in arrays]
    decode, floats = "", []
    for role, array in zip(roles[::2], arrays[::2]):
        value, cast = f"%{role}", {"i": "sitofp", "f": "extf"}.get(array.type[0])
        if array.nibbles:
            dim = array.packed_dim
            decode += NIBBLE.format(x=role, each=array.nibbles, word=array.type, dim=dim)
            value += "_bits"
        if cast:
            result = f"%{role}_float" if "zero" in roles else "%value"
            decode += f"\n    {result} = arith.{cast} {value} : {array.type} to {real}"
            value = result
        floats.append(value)
    if "zero" in roles:
        decode += f"\n    %value = arith.subf {', '.join(floats)} : {real}"
    return list(map(": ".join, zip(names, types))), DEQUANTIZE.format(
        x=x,
        wide=tensor(real, n, k),
        real=real,
        maps=", ".join([*(it.map() for it in arrays), Array(real, 1, 1).map()]),
        arrays=f"{', '.join(names)} : {', '.join(types)}",
        elements=", ".join(f"%{role}: {it.type}" for role, it in zip(roles, arrays)),
        decode=decode,
    )


class Linear(NamedTuple):
    form: str
    m: int
    n: int
    k: int
    is_dynamic: bool = False

    @property
    def suite(self) -> str:
        rows = "M up to 16" if self.m <= 16 else f"M = {self.m}"
        return f"{self.form}, {rows}" + ", dynamic" * self.is_dynamic

    def source(self) -> str:
        form, m, n, k, is_dynamic = self
        rows, real = "?" if is_dynamic else m, FORMS[form][1].type
        a, a_type = "%x", tensor(real, rows, k)
        inputs, body = [f"{a}: {a_type}"], ""
        if form == "fp8":
            a, (inputs, body) = "%x_real", dequantize("x", FP8_ACTIVATIONS, m, k)
        if is_dynamic:
            body = f"\n  %first = arith.constant 0 : index\n  %m = tensor.dim %x, %first : {a_type}"
        weights, ops = dequantize("w", FORMS[form], n, k)
        y = tensor("bf16", rows, n)
        head = f"func.func @{name_of(self)}({', '.join(inputs + weights)}) -> {y} {{"
        rest = (ZERO + LINEAR + NARROW).format(
            m="%m" * is_dynamic,
            a=a,
            a_type=a_type,
            b_type=tensor(real, n, k),
            sum=tensor("f32", rows, n),
            y=y,
        )
        return head + body + ops + rest


def name_of(layer: Convolution | Linear) -> str:
    """Layers that differ only in a dynamic M share a function."""
    if isinstance(layer, Linear) and layer.is_dynamic:
        layer = layer._replace(m=0)
    return "_".join(map(str, ["layer", *layer]))


def resnet50(images: int) -> list[Convolution]:
    """Its 23 distinct convolutions."""
    shapes, size, channels = [(224, 3, 64, 7, 2)], 56, 64
    for width, stride in (64, 1), (128, 2), (256, 2), (512, 2):
        shapes += [(size, channels, width, 1, 1), (size, width, width, 3, stride)]
        shapes += [(size, channels, 4 * width, 1, stride)]
        size, channels = size // stride, 4 * width
        shapes += [(size, width, channels, 1, 1), (size, channels, width, 1, 1)]
        shapes += [(size, width, width, 3, 1)]
    return [Convolution(images, *shape) for shape in dict.fromkeys(shapes)]


def linear_layers() -> list[Linear]:
    """N x K. The cost model was fitted to none of these."""
    weights = [(4608, 4096), (6656, 6656), (13824, 5120), (4096, 12288), (17920, 6656)]
    weights += [(5120, 27648), (10240, 8192), (29568, 8192)]
    weights += [(4352, 4096), (7680, 6144), (12288, 4608), (4608, 18432), (16384, 7168)]
    weights += [(6656, 17920), (9216, 9216), (27648, 5120)]
    few, common = weights[::2], ["int4", "int8"]
    dynamic = few[0:2] + few[4:6]
    layers = [Linear(form, m, *it) for form in common for m in (1, 7, 16) for it in weights]
    layers += [Linear(form, m, *it) for form in list(FORMS)[2:] for m in (1, 16) for it in few]
    layers += [
        Linear(form, m, *it) for form in [*common, "fp8"] for m in (64, 256, 4096) for it in few
    ]
    return layers + [Linear("int4", m, *it, True) for it in dynamic for m in (1, 16, 64, 4096)]


LAYERS: dict[str, list[Any]] = {"conv": resnet50(8) + resnet50(64), "quantized": linear_layers()}


class ConvolutionCase(Case):
    """The filter stays in L2, as cuDNN's autotuner assumes."""

    def __init__(self, layer: Convolution, library: Any) -> None:
        self.torch = torch = importlib.import_module("torch")
        self.layer, self.function = layer, library[name_of(layer)]
        n, size, c, f, taps, stride = layer
        options = {"dtype": torch.float16, "device": "cuda"}
        self.a = torch.randn(n, size, size, c, **options)
        self.copies = [torch.randn(f, taps, taps, c, **options)] * MOST_LAUNCHES
        self.c = torch.empty(n, size // stride, size // stride, f, **options)

    def convolve(self, image: Any, filters: Any, tunes: bool) -> Any:
        self.torch.backends.cudnn.benchmark = tunes
        operands = [x.permute(0, 3, 1, 2) for x in (image, filters)]
        result = self.torch.conv2d(*operands, None, self.layer.stride, self.layer.taps // 2)
        return result.permute(0, 2, 3, 1)

    def expected(self) -> Any:
        return self.convolve(self.a.float(), self.copies[0].float(), tunes=False)

    def ours(self, b: Any) -> Any:
        return self.function(self.a, b, out=self.c)

    def peer(self, b: Any) -> Any:
        return self.convolve(self.a, b, tunes=True)


class LinearCase(Case):
    """Each copy is the quantized weights, and the same weights in bf16."""

    def __init__(self, layer: Linear, library: Any) -> None:
        self.torch = torch = importlib.import_module("torch")
        self.function = library[name_of(layer)]
        form, m, n, k, _ = layer
        self.a = torch.randn(m, k, dtype=torch.bfloat16, device="cuda")
        self.inputs, self.c = [self.a], self.a.new_empty(m, n)
        self.exact_a = self.a
        if form == "fp8":
            self.inputs, self.exact_a = self.draw(FP8_ACTIVATIONS, m, k)
            self.a = self.exact_a.bfloat16()
        stored, self.exact_b = self.draw(FORMS[form], n, k)
        self.copies = [
            [x.clone() for x in (*stored, self.exact_b.bfloat16().contiguous())]
            for _ in range(max(math.ceil(ROTATION_BYTES / stored[0].nbytes), 2))
        ]
        launches = min(int(GRAPH_WORK / (m * n * k)), MOST_LAUNCHES)
        self.copies *= max(launches // len(self.copies), 1)

    def draw(self, arrays: list[Array], n: int, k: int) -> tuple[list[Any], Any]:
        """Random arrays, and the matrix that they stand for, in the scale's type."""
        torch, stored, parts = self.torch, [], []
        real = getattr(torch, TORCH_TYPES[arrays[1].type])
        for i, array in enumerate(arrays):
            dtype, shape = getattr(torch, TORCH_TYPES[array.type]), array.shape(n, k)
            if dtype.is_floating_point:
                low, high = [(-4, 4), (0.5, 1.5), (0, 15)][i]
                x = torch.empty(shape, device="cuda").uniform_(low, high).to(dtype)
            else:
                limits = torch.iinfo(dtype)
                x = torch.randint(limits.min, limits.max, shape, dtype=dtype, device="cuda")
            stored.append(x)
            x, dim = x.mT if array.is_transposed else x, array.packed_dim
            if array.nibbles:
                nibbles = [x >> 4 * field & 15 for field in range(array.nibbles)]
                x = torch.stack(nibbles, dim + 1).flatten(dim, dim + 1)
            x = x.to(real).repeat_interleave(n // x.shape[0], 0)
            parts.append(x.repeat_interleave(k // x.shape[1], 1))
        return stored, (parts[0] - sum(parts[2:])) * parts[1]

    def expected(self) -> Any:
        return self.exact_a.float() @ self.exact_b.float().mT

    def ours(self, b: Any) -> Any:
        return self.function(*self.inputs, *b[:-1], out=self.c)

    def peer(self, b: Any) -> Any:
        return self.torch.matmul(self.a, b[-1].mT, out=self.c)


def prepare(args: argparse.Namespace) -> None:
    args.folder.mkdir(parents=True, exist_ok=True)
    for kind, layers in LAYERS.items():
        command = [args.tilefit, "compile", "-", "--target", args.target, "--require-all"]
        source = "".join({name_of(layer): layer.source() for layer in layers}.values())
        command += ["-o", args.folder / f"lib{kind}.so"]
        subprocess.run(command, input=source, text=True, check=True)


def run(args: argparse.Namespace) -> bool:
    torch = importlib.import_module("torch")
    torch.cuda.set_stream(torch.cuda.Stream())
    print(f"# {torch.cuda.get_device_name()}, PyTorch {torch.__version__}", flush=True)
    library = importlib.import_module("tilefit").load(args.folder / f"lib{args.step}.so")
    layers = LAYERS[args.step]
    print(*layers[0]._fields, "tilefit", "peer", "speed", "error", "peer's", sep="\t")
    speeds, wrong = defaultdict(list), 0
    for layer in layers:
        case: Any = (ConvolutionCase if args.step == "conv" else LinearCase)(layer, library)
        (ours, peer), (error, peer_error) = case.measure([case.ours, case.peer])
        speeds[layer.suite].append(peer / ours)
        wrong += not error <= 2 * peer_error
        figures = f"{ours:.2f}\t{peer:.2f}\t{peer / ours:.3f}\t{error:.2e}\t{peer_error:.2e}"
        print(*layer, figures, sep="\t", flush=True)
    for suite, values in speeds.items():
        mean = statistics.geometric_mean(values)
        print(f"# {suite}: {mean:.2f} times the peer's speed, worst {min(values):.2f}")
    print(f"# {wrong} have more than twice the peer's error")
    return not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["prepare", *LAYERS])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--target", default="H100")
    parser.add_argument("--tilefit", type=Path, default=ROOT / "build/bin/tilefit")
    args = parser.parse_args()
    if args.step == "prepare":
        prepare(args)
    elif not run(args):
        sys.exit(1)


if __name__ == "__main__":
    main()
