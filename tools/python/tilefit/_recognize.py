"""Telling, from a Triton kernel's arguments, which problem it computes and with which tile."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._api import Tile, Types
from ._compiler import is_descriptor
from ._library import Error

# Each pattern is matched against a whole name, in lower case and without its underscores.
_BLOCK = "(?:blocksize|block|tile|b)"
_PATTERNS = {
    "block_m": f"{_BLOCK}(?:m|q)",
    "block_n": f"{_BLOCK}(?:n|kv)",
    "block_k": f"{_BLOCK}k",
    "split_k": "splitk?|(?:num)?ksplits?",
    "m": "m|(?:num)?(?:valid)?tokens",
    "n": "n",
    "k": "k",
    "queries": "(?:max)?seq(?:len)?q?|qlen|nctx",
    "keys": "(?:max)?seq(?:len)?(?:kv?)?|kv?len|nctx",
    "head_dim": "(?:block)?(?:d|dmodel|dhead|headdim|headsize)(?:qk)?",
    "value_dim": "(?:block)?(?:dv|vdim|headdimv|vheaddim)",
    "causal": "(?:is)?causal",
    "pack": "pack(?:factor)?",
    "scale_groups": ".*groups|groupk|groupsize",
    "flatten": "flatten",
    "warp_specialize": "(?:warp)?specialize",
    "persistent": "flatten|numsms|(?:is)?persistent",
}
_TENSORS = {
    "a": "a|x|lhs|input|mat1",
    "b": "b|y?w|q?weights?|rhs|mat2",
    "c": "c|y|o|out(?:put)?",
    "q": "q|query",
    "k": "k|key",
    "v": "v|value",
    "gradient": "d(?:o|out|q|k|v)|grad.*",
    "scale": ".*scales?.?|[ab]s",
}
AMD_OPTIONS = ("matrix_instr_nonkdim", "kpack", "waves_per_eu")
_SCALE_BLOCK = 128


class Unrecognized(Exception):
    """Says what a kernel lacks to be taken for one that is modelled."""


@dataclass(frozen=True)
class Hints:
    """What the user says of a kernel, in place of what its arguments suggest."""

    sizes: Sequence[str] | None = None
    block: Sequence[str] | None = None
    types: Types | None = None
    op: object = None
    #: tl.dot rounds f32 to tf32.
    rounds_f32: bool = False


def rounds_f32(gpu: Mapping[str, Any], source: str, arguments: Mapping[str, Any]) -> bool:
    """tl.dot's default, unless the environment, the kernel or an argument overrides it."""
    has_tf32 = bool(re.match(r"sm_([89]\d|\d{3})|gfx942", gpu["arch"]))
    said = [os.environ.get("TRITON_F32_DEFAULT", ""), re.sub("#.*", "", source)]
    said += [f"{name}={value}" for name, value in arguments.items() if type(value) in (str, bool)]
    return has_tf32 and not re.search(r"ieee|allow_tf32=false", " ".join(said).lower())


def require_dot(source: str) -> None:
    if not re.search(r"\bdot(?:_scaled)?\(", source):
        raise Unrecognized("it does not call tl.dot")


def _is_tensor(value: object) -> bool:
    return hasattr(value, "data_ptr") or is_descriptor(value)


def _base(tensor: Any) -> Any:
    return tensor.base if is_descriptor(tensor) else tensor


def _dtype(tensor: Any) -> str:
    return str(_base(tensor).dtype).removeprefix("torch.")


def _elements(tensor: Any) -> int:
    """0 for a stand-in with no shape."""
    return math.prod(tensor.shape) if hasattr(tensor, "shape") else 0


class _Call:
    """A launch's arguments, looked up by what they mean."""

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        self.arguments = arguments
        self.tensors, self.numbers = {}, {}
        for name, value in arguments.items():
            plain = name.lower().replace("_", "")
            if _is_tensor(value):
                self.tensors[re.sub("^(?:desc|ptr)|(?:desc|ptr)$", "", plain)] = value
            elif isinstance(value := getattr(value, "value", value), int):
                self.numbers[plain] = int(value)

    def number(self, meaning: str) -> int | None:
        pattern = _PATTERNS.get(meaning, meaning)
        return next((v for name, v in self.numbers.items() if re.fullmatch(pattern, name)), None)

    def tensor(self, meaning: str) -> Any:
        pattern = _TENSORS[meaning]
        return next((v for name, v in self.tensors.items() if re.fullmatch(pattern, name)), None)

    def named(self, names: Sequence[str], parameter: str) -> list[int]:
        if missing := [name for name in names if name not in self.arguments]:
            raise Error(f"the kernel has no {', '.join(missing)}, which {parameter}= names")
        return [int(self.arguments[name]) for name in names]

    def required(self, meaning: str) -> int:
        if (number := self.number(meaning)) is None:
            raise Unrecognized(f"it has no argument for {meaning}; name its blocks with block=")
        return number


def _is_attention(call: _Call, hints: Hints) -> bool:
    if hints.op:
        return hints.op == "attention"
    return all(call.tensor(name) is not None for name in "qkv")


def _input_type(tensor: Any, hints: Hints) -> str:
    is_rounded = hints.rounds_f32 and _dtype(tensor) in ("float32", "fp32")
    return "tf32" if is_rounded else _dtype(tensor)


def _head_dim(call: _Call) -> int:
    shape = getattr(call.tensor("q"), "shape", ())
    return call.number("head_dim") or (shape[-1] if shape else call.required("head_dim"))


def _heads(call: _Call, queries: int | None) -> int:
    """Over the whole batch: from the size of Q, or else from the grid."""
    if queries and (elements := _elements(call.tensor("q"))):
        return max(elements // (queries * _head_dim(call)), 1)
    grid = call.arguments.get("grid", ())
    return int(math.prod((grid(call.arguments) if callable(grid) else grid or ())[1:]))


def _attention_problem(call: _Call, hints: Hints) -> dict[str, Any]:
    q = call.tensor("q")
    if q is None and not hints.types:
        raise Unrecognized("it has no tensor called q; give types=")
    queries, keys = call.number("queries"), call.number("keys")
    if hints.sizes:
        queries, keys = call.named(hints.sizes, "sizes")[:2]
    return {
        "op": "attention",
        "types": hints.types or [_input_type(q, hints)] * 2 + ["f32"],
        "problem": [_heads(call, queries) or 1, queries or None, keys or None, _head_dim(call)],
        "value_dim": call.number("value_dim") or None,
        # The tutorial's kernel, and its many copies, say STAGE=3.
        "causal": bool(call.number("causal")) or call.number("stage") == 3,
    }


def _inputs(call: _Call) -> tuple[Any, Any]:
    """By name, since keywords come in any order, or else the first two tensors."""
    a, b = call.tensor("a"), call.tensor("b")
    if a is not None and b is not None:
        return a, b
    if len(call.tensors) < 2:
        raise Unrecognized("it does not take two tensors; give types=")
    a, b = [*call.tensors.values()][:2]
    return a, b


def _is_packed(call: _Call, b: Any, sizes: Sequence[int | None]) -> bool:
    """Whether integers beside a 16-bit A hold 4-bit weights."""
    if pack := call.number("pack"):
        return pack > 1
    n, k = sizes[-2:]
    if n and k and _elements(b) and "8" in _dtype(b):
        return _elements(b) % (n * k) != 0
    return _dtype(b) in ("uint8", "int32", "uint32")


def _gemm_types(call: _Call, hints: Hints, sizes: Sequence[int | None]) -> dict[str, Any]:
    a, b = _inputs(call)
    types = [_input_type(a, hints), _input_type(b, hints)]
    is_integer = ["int" in name for name in types]
    types.append("i32" if all(is_integer) else "f64" if types[0].endswith("64") else "f32")
    if (c := call.tensor("c")) is not None and c is not a and c is not b:
        types.append(_dtype(c))
    query: dict[str, Any] = {"types": types}
    if is_integer == [False, True] and _is_packed(call, b, sizes):
        query |= {"scale_type": types[0], "scale_block": _SCALE_BLOCK}
        query["options"] = {"packed_in": "i8" if "8" in types[1] else "i32"}
        types[1] = "i4"
    elif "8" in types[0] and call.tensor("scale") is not None and call.number("scale_groups"):
        query |= {"scale_type": "f32", "scale_block": _SCALE_BLOCK}
    return query


def _layout(call: _Call) -> str | None:
    """From the strides that the kernel is passed, of which the contiguous one is 1."""
    a, b = call.number("strideam") == 1, call.number("stridebn") == 1
    if not (a or b) or call.number("strideak") == call.number("stridebk") == 1:
        return None
    return ("c" if a and call.number("strideak") != 1 else "r") + ("r" if b else "c") + "r"


def _gemm_problem(call: _Call, hints: Hints) -> dict[str, Any]:
    given = call.named(hints.sizes, "sizes") if hints.sizes else map(call.number, "mnk")
    sizes = [None if size is None else max(size, 1) for size in given]
    types = {"types": hints.types} if hints.types else _gemm_types(call, hints, sizes)
    return {"problem": sizes, "layout": _layout(call), **types}


def problem_of(arguments: Mapping[str, Any], hints: Hints) -> dict[str, Any]:
    """The keys of a query that do not change from one config to the next."""
    call = _Call(arguments)
    if call.tensor("gradient") is not None and not hints.op:
        raise Unrecognized("it takes gradients, and only forward attention is modelled")
    return (_attention_problem if _is_attention(call, hints) else _gemm_problem)(call, hints)


def tile_of(arguments: Mapping[str, Any], hints: Hints) -> Tile:
    """`arguments` include a config's."""
    call = _Call(arguments)
    is_attention = _is_attention(call, hints)
    if hints.block:
        block = call.named(hints.block, "block")
    else:
        block = [call.required("block_m"), call.required("block_n")]
    if len(block) == 2 and is_attention:
        block.append(1 << (_head_dim(call) - 1).bit_length())
    elif len(block) == 2:
        block.append(call.required("block_k"))
    options = {key: arguments[key] for key in AMD_OPTIONS if key in arguments}
    options |= {key: True for key in ("flatten", "warp_specialize") if call.number(key)}
    if call.number("persistent") is not None:
        options["persistent"] = True
    if any(map(is_descriptor, [*call.tensors.values()])):
        options["tma"] = True
    blocks = arguments.get("num_ctas", 1)
    return {
        # The block sizes span the whole cluster.
        "block": [max(block[0] // blocks, 1), *block[1:]],
        "cluster": [blocks, 1] if blocks > 1 else None,
        "warps": call.required("numwarps"),
        # Triton compiles 0 stages as 1.
        "stages": call.number("numstages") or 1,
        "split_k": None if is_attention else call.number("split_k") or None,
        "options": options,
    }
