"""Compiles vLLM's and SGLang's own kernels for an entry of a tuning file, as their launchers would.

The kernels are cut out of the wheels, so neither project is installed.
"""

import ast
import functools
import importlib
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import compiler
import triton.language as tl
from triton.compiler import ASTSource

VLLM_MOE = "vllm/model_executor/layers/fused_moe/fused_moe.py"
VLLM_FP8 = "vllm/model_executor/layers/quantization/utils/fp8_utils.py"
SGLANG_MOE = "sglang/kernels/ops/moe/fused_moe_triton_kernels.py"
SGLANG_FP8 = "sglang/kernels/ops/gemm/fp8_kernel.py"
SGLANG_INT8 = "sglang/kernels/ops/gemm/int8_kernel.py"

OPTIONS = {"num_warps", "num_stages", "num_ctas", "waves_per_eu", "kpack", "matrix_instr_nonkdim"}
UNIT_STRIDES = {"stride_" + name for name in ("ak", "bk", "cn", "ask", "bsk", "As_k", "Bs_k")}
# A size of the layer that no file's name gives, and sizes that 16 does not divide.
HIDDEN = 4096
RAGGED = {"M", "EM", "num_valid_tokens", "stride_bsn", "stride_Bs_n"}


@dataclass(frozen=True)
class Launch:
    source: str
    kernel: str
    arch: str
    # Pointers and descriptors are given as their types.
    arguments: tuple


@functools.cache
def kernels_of(source):
    """A module with just the JIT functions of a file under the working folder."""
    text = Path(source).read_text()
    lines = text.splitlines()
    cut = ["import triton", "import triton.language as tl"]
    for node in ast.parse(text).body:
        if any("triton.jit" in ast.unparse(d) for d in getattr(node, "decorator_list", [])):
            cut += ["@triton.jit", *lines[node.lineno - 1 : node.end_lineno]]
    name = source.removesuffix(".py").replace("/", "_")
    Path(name + ".py").write_text("\n".join(cut) + "\n")
    sys.path.insert(0, ".")
    importlib.invalidate_caches()
    return importlib.import_module(name)


def input_type(dtype, arch):
    if dtype.startswith(("fp8_w8a8", "float8")):
        return "fp8e4b8" if arch == "gfx942" else "fp8e4nv"
    return {"int8_w8a8": "i8", "float32": "fp32", "bf16": "bf16"}.get(dtype, "fp16")


def moe(is_vllm, fields, shape, arch, config):
    dtype = fields.get("dtype", "")
    a = input_type(dtype, arch)
    is_fp8, is_down = a.startswith("fp8"), "down" in fields
    m, n, k = (config[f"BLOCK_SIZE_{dim}"] for dim in "MNK")
    result = a if a in ("fp32", "bf16") else "fp16"
    arguments = {
        **dict.fromkeys(["a_scale_ptr", "b_scale_ptr", "topk_weights_ptr"], "*fp32"),
        **dict.fromkeys(["sorted_token_ids_ptr", "expert_ids_ptr"], "*i32"),
        "num_tokens_post_padded_ptr": "*i32",
        "a_ptr": "*" + a,
        "b_ptr": "*i8" if dtype == "int8_w8a16" else "*" + a,
        "c_ptr": "*" + result,
        "compute_type": tl.dtype(result),
        "top_k": 1 if is_down else 2,
        "MUL_ROUTED_WEIGHT": is_down,
        "use_fp8_w8a8": is_fp8,
        f"use_{dtype}": True,
        "even_Ks": True,
        "group_n": shape[0],
        "group_k": shape[1],
        "per_channel_quant": "per_channel_quant" in fields or a == "i8",
    }
    source = VLLM_MOE if is_vllm else SGLANG_MOE
    uses_tma = config.pop("USE_TMA", is_vllm) and arch.startswith("sm_") and int(arch[3:]) >= 90
    if dtype == "int4_w4a16":
        arguments |= {"b_ptr": "*u8", "b_scale_ptr": "*fp16", "group_size": 128}
        arguments |= {"N": HIDDEN, "K": HIDDEN, "block_k_diviable": True}
        return source, "fused_moe_kernel_gptq_awq", arguments | config
    swaps = is_fp8 and m < 64 <= n
    if is_vllm:
        k = config["BLOCK_SIZE_K"] = min(k, *shape) if shape[1] else k
        columns = HIDDEN if is_down else 2 * int(fields["N"])
        uses_tma = uses_tma and is_fp8 and shape[1] and int(arch[3:]) < 110 and columns % n == 0
        arguments |= {"SWAP_AB": swaps and arch == "sm_90", "USE_TMA_B": bool(uses_tma)}
    else:
        arguments["swap_ab"] = swaps and arch == "sm_90"
        if uses_tma and is_down:
            arguments["a_desc"] = f"tensordesc<{a}[{m}, {k}]>"
    if uses_tma:
        arguments["b_desc"] = f"tensordesc<{arguments['b_ptr'][1:]}[1, {n}, {k}]>"
    return source, "fused_moe_kernel", arguments | config


def gemm(is_vllm, fields, shape, arch, config):
    a = "*" + input_type(fields["dtype"], arch)
    if not shape[1]:
        arguments = {"a_ptr": a, "b_ptr": a, "c_ptr": "*fp16", "ACCUMULATOR_DTYPE": tl.float32}
        arguments |= {"scale_a_ptr": "*fp32", "scale_b_ptr": "*fp32"}
        for operand, dim in ("AM", "BN"):
            arguments[f"BLOCK_SIZE_SCALE_{operand}"] = config[f"BLOCK_SIZE_{dim}"]
        return SGLANG_FP8, "scaled_mm_kernel", arguments | config
    arguments = {"A": a, "B": a, "C": "*fp16", "As": "*fp32", "Bs": "*fp32"}
    if a == "*i8":
        return SGLANG_INT8, "_w8a8_block_int8_matmul", arguments | config
    if is_vllm:
        return VLLM_FP8, "_w8a8_triton_block_scaled_mm", arguments | config
    if arch.startswith("gfx"):
        config["BLOCK_SIZE_K"] = max(config["BLOCK_SIZE_K"], shape[1])
    is_split = config.get("SPLIT_K", 1) > 1
    if arch == "sm_90" and (config.get("SWAP_AB") or is_split):
        arguments |= {"SPLIT_K": 1, "C": "*fp32" if is_split else "*fp16"}
        return SGLANG_FP8, "_w8a8_block_fp8_matmul_hopper", arguments | config
    return SGLANG_FP8, "_w8a8_block_fp8_matmul", arguments | config


def launch_of(path, arch, entry):
    """None for a kernel that is not known here, or a GPU that stock Triton lacks."""
    name = path.name.removesuffix(".json")
    fields = dict(re.findall(r"(\w+)=(\[.*?\]|[^,]*)", name.removesuffix("_down")))
    fields |= {"down": True} if name.endswith("_down") else {}
    shape = ast.literal_eval(fields.get("block_shape", "[0, 0]"))
    if "N" not in fields or "backend" in fields or fields.get("dtype") == "bf16_fp32":
        return None
    if "device_name" not in fields or not arch.startswith(("sm_", "gfx")):
        return None
    arch = arch.removesuffix("a") if arch.startswith("sm_") else arch
    project = moe if "E" in fields else gemm
    # The order of the blocks changes no allocation.
    config = entry | {"GROUP_SIZE_M": 8}
    source, kernel, arguments = project("vllm" in path.parts, fields, shape, arch, config)
    return Launch(source, kernel, arch, tuple(sorted(arguments.items())))


def source_of(launch):
    """What Triton compiles, and its options."""
    kernel = getattr(kernels_of(launch.source), launch.kernel)
    given = dict(launch.arguments)
    signature, constants, attributes = {}, {}, {}
    for index, parameter in enumerate(kernel.params):
        name = parameter.name
        value = given.get(name)
        if parameter.is_constexpr:
            constants[name] = given.get(name, parameter.has_default and parameter.default)
        elif name in UNIT_STRIDES:
            constants[name] = 1
        elif value is None and name.endswith(("_ptr", "_desc")):
            constants[name] = None
        else:
            signature[name] = value if isinstance(value, str) else "i32"
            if name not in RAGGED and not name.endswith("_desc"):
                attributes[index,] = [["tt.divisibility", 16]]
            if signature[name][0] == "*" and launch.arch.startswith("gfx"):
                attributes[index,].append(["tt.pointer_range", 32])
        signature.setdefault(name, "constexpr")
    options = {name: value for name, value in given.items() if name in OPTIONS}
    return ASTSource(kernel, signature, constants, attributes), options


def allocate(launch):
    """Bytes of shared memory, and columns of tensor memory."""
    source, options = source_of(launch)
    text = compiler.allocate(source, launch.arch, options)
    columns = re.search(r"ttg.tensor_memory_size = (\d+)", text)
    return int(re.search(r"ttg.shared = (\d+)", text)[1]), int(columns[1]) if columns else 0
