"""autotune.py [ARCH...]: what tilefit.autotune keeps, compiled again from our own signature."""

import re
import sys
import unittest
import warnings
from types import SimpleNamespace
from unittest import mock

import tilefit
import triton
import triton.language as tl
import triton_kernels
from backward import backward
from compiler import allocate, gpu, isolated
from styles import SHARED_MEMORY, UNALIGNED
from triton.compiler import ASTSource
from triton.tools.tensor_descriptor import TensorDescriptor

ARCHS = sys.argv[1:] or list(SHARED_MEMORY)
TOP = 2
SIZES = {"M": 1000, "N": 4096, "K": 4096, "groups": 33, "tokens": 1000}
SIZES |= {"seq_q": 1001, "seq_k": 4001, "row_stride": 4096, "scale": 0.1}
OTHER_TYPES = {"Slots": tl.int32, "Experts": tl.int32}
OTHER_TYPES |= dict.fromkeys(["Lse", "Delta", "Gates", "ScaleA", "ScaleB"], tl.float32)
CASES = [
    (triton_kernels.attention, {"D": 128, "DV": 128, "CAUSAL": True}, {}),
    (triton_kernels.moe, {"GATED": True}, {}),
    (triton_kernels.block_scaled, {}, {"A": tl.int8, "B": tl.int8}),
    (triton_kernels.w4a16, {"PACK": 8}, {"B": tl.int32}),
    (triton_kernels.tma_persistent, {"FLATTEN": True, "SPECIALIZE": False}, {}),
    (triton_kernels.bias_gelu, {}, {}),
    (triton_kernels.split_k, {"SPLIT": 4}, {"C": tl.float32}),
    (backward, {}, {}),
]


def tensor(dtype):
    return SimpleNamespace(dtype=dtype, data_ptr=lambda: 0)


def set_blocks(arguments):
    for name, (rows, columns) in {"A": "MK", "B": "NK", "C": "MN"}.items():
        arguments[name].block_shape = [arguments["B" + rows], arguments["B" + columns]]


def configs_of(kernel):
    hook = set_blocks if kernel is triton_kernels.tma_persistent else None
    return [
        triton.Config(
            {key: size for key, size in zip(["BM", "BN", "BK"], block) if key in kernel.arg_names},
            num_warps=warps,
            num_stages=stages,
            pre_hook=hook,
        )
        for *block, warps, stages in [
            (256, 256, 128, 8, 4),
            (128, 256, 64, 8, 4),
            (128, 128, 128, 8, 3),
            (128, 64, 64, 4, 3),
            (64, 64, 64, 4, 2),
            (32, 32, 32, 4, 1),
        ]
    ]


def arguments_of(kernel, constants, types):
    arguments = dict(constants)
    for each in kernel.params:
        if each.is_constexpr:
            continue
        is_size = each.name in SIZES and not (each.name == "K" and "Q" in kernel.arg_names)
        dtype = {**OTHER_TYPES, **types}.get(each.name, tl.float16)
        value = SIZES[each.name] if is_size else tensor(dtype)
        if kernel is triton_kernels.tma_persistent and not is_size:
            value = TensorDescriptor(value, [4096, 4096], [4096, 1], [16, 16])
        arguments[each.name] = value
    # Keywords may come in any order.
    return dict(reversed(arguments.items()))


def source_of(kernel, arguments, config, arch):
    call = {p.name: p.default for p in kernel.params if p.has_default} | arguments | config.kwargs
    if config.pre_hook:
        config.pre_hook(call)
    signature, constants, attributes = {}, {}, {}
    for index, each in enumerate(kernel.params):
        value = call[each.name]
        if each.is_constexpr:
            signature[each.name], constants[each.name] = "constexpr", value
        elif isinstance(value, TensorDescriptor):
            signature[each.name] = f"tensordesc<fp16{value.block_shape}>"
        elif isinstance(value, SimpleNamespace):
            signature[each.name] = "*" + str(value.dtype).replace("int", "i")
            attributes[(index,)] = [["tt.divisibility", 16]]
            attributes[(index,)] += [["tt.pointer_range", 32]] * arch.startswith("gfx")
        else:
            signature[each.name] = "fp32" if isinstance(value, float) else "i32"
            if each.name not in UNALIGNED:
                attributes[(index,)] = [["tt.divisibility", 16]]
    return ASTSource(kernel, signature, constants, attributes)


def settings_of(config):
    return {"num_warps": config.num_warps, "num_stages": config.num_stages}


def launches(kernel, arguments, config, arch):
    source = source_of(kernel, arguments, config, arch)
    text = isolated(allocate, source, arch, settings_of(config))
    if text is None:
        return False
    columns = re.search(r"tensor_memory_size = (\d+)", text)
    shared = int(re.search(r"ttg.shared = (\d+)", text)[1])
    return shared <= SHARED_MEMORY[arch] and (not columns or int(columns[1]) <= 512)


def kept_by_autotune(kernel, configs, arguments, arch):
    tuner = tilefit.autotune(configs, [], top=TOP, target=arch, do_bench=print)(kernel)
    tuner.nargs = {}
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        try:
            kept = tuner.prune_configs(arguments)
        except tilefit.Error as error:
            assert "no config can run" in str(error)
            kept = []
    return kept, [str(each.message) for each in said]


@triton.jit
def product(left, right, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m, n, k = tl.arange(0, BM), tl.arange(0, BN), tl.arange(0, BK)
    return tl.dot(tl.load(left + m[:, None] * BK + k), tl.load(right + k[:, None] * BN + n))


@triton.jit
def unusual(left, right, result, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr = 64):
    offsets = tl.arange(0, BM)[:, None] * BN + tl.arange(0, BN)
    tl.store(result + offsets, product(left, right, BM, BN, BK))


@triton.jit
def copy(left, right, result, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr = 64):
    tl.store(result + tl.arange(0, BM), tl.load(left + tl.arange(0, BM)))


class Hook(unittest.TestCase):
    def kept(self, kernel, configs):
        hook = tilefit.prune_configs_by(1, target="RTX 4090")
        tuner = triton.autotune(configs, [], hook, do_bench=print)(kernel)
        tuner.nargs = {}
        arguments = {"result": tl.float32, "right": tl.float16, "left": tl.float16}
        return tuner.prune_configs({name: tensor(each) for name, each in arguments.items()})

    def test_sees_the_kernels_defaults_order_and_options(self):
        # Two stages of the first take 131072 bytes, and NVIDIA's Triton refuses kpack.
        configs = [triton.Config({"BM": side, "BN": side}, 8) for side in (512, 64, 16)]
        configs.append(triton.Config({"BM": 128, "BN": 128, "kpack": 1}, 8))
        self.assertEqual(self.kept(unusual, configs), configs[1:2])

    def test_keeps_all_of_a_kernel_with_no_dot(self):
        configs = [triton.Config({"BM": side, "BN": side}) for side in (512, 64, 16)]
        with self.assertWarnsRegex(UserWarning, "does not call tl.dot"):
            self.assertEqual(self.kept(copy, configs), configs)


class Autotune(unittest.TestCase):
    def test_keeps_only_what_launches(self):
        for arch in ARCHS:
            for kernel, constants, types in CASES:
                with self.subTest(arch=arch, kernel=kernel.__name__):
                    configs, arguments = configs_of(kernel), arguments_of(kernel, constants, types)
                    kept, said = kept_by_autotune(kernel, configs, arguments, arch)
                    tried = configs if kernel is backward or len(kept) < TOP else kept
                    fitting = [c for c in tried if launches(kernel, arguments, c, arch)]
                    self.assertCountEqual(kept, fitting)
                    is_unknown = any("cannot tell" in message for message in said)
                    self.assertEqual(is_unknown, kernel is backward or not kept)
                    self.assertTrue(kernel is backward or len(kept) <= TOP)

    def test_check_kernel_agrees_with_a_whole_compile(self):
        kernel, constants, types = CASES[0]
        configs, arguments = configs_of(kernel), arguments_of(kernel, constants, types)
        whole = triton.compile(
            source_of(kernel, arguments, configs[2], "sm_86"), gpu("sm_86"), settings_of(configs[2])
        )
        verdict = tilefit.check_kernel(
            kernel, configs[2], "RTX 3090", arguments, candidates=configs
        )
        self.assertEqual(verdict.shared_memory, whole.metadata.shared)
        self.assertEqual([each.rule for each in verdict.findings], ["shared-memory"])
        # Two stages each of K and V, of 128 x 128 halves.
        rings = [each["bytes"] for each in verdict.buffers if each["count"] == 2]
        self.assertEqual(rings, [32768, 32768])
        self.assertTrue(tilefit.check_kernel(kernel, verdict.fix, "RTX 3090", arguments))
        with mock.patch.object(triton, "__version__", "99.0"):
            unseen = tilefit.check_kernel(kernel, configs[2], "RTX 3090", arguments)
        self.assertEqual(unseen.shared_memory, whole.metadata.shared)

    def test_refusals(self):
        kernel, config = triton_kernels.bias_gelu, {"BM": 64, "BN": 64, "BK": 64}
        arguments = [*[tl.float16] * 4, 64, 64, 64]
        self.assertTrue(tilefit.check_kernel(kernel, config, "sm_80", arguments))
        for wrong, reason in [
            ({"BM": 48}, "power of 2"),
            ({"kpack": 2}, "kpack"),
            ({"num_warps": 64}, "2048 threads"),
        ]:
            verdict = tilefit.check_kernel(kernel, config | wrong, "sm_80", arguments)
            self.assertIn(reason, str(verdict))
            self.assertFalse(verdict)
        with self.assertRaisesRegex(tilefit.Error, "K is neither an argument"):
            tilefit.check_kernel(kernel, config, "sm_80", arguments[:-1])


unittest.main(argv=sys.argv[:1])
