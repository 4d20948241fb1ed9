"""Choosing which configs triton.autotune times."""

from __future__ import annotations

import dataclasses
import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from . import _api
from ._api import Target, Tile, Types, Verdict, check, pick
from ._check_kernel import current_gpu, errors_of
from ._compiler import Compiler, bind, configure, jit_function, source_of
from ._library import Error
from ._recognize import (
    AMD_OPTIONS,
    Hints,
    Unrecognized,
    problem_of,
    require_dot,
    rounds_f32,
    tile_of,
)

#: The arguments that a config is launched with, by name.
Call = Mapping[str, Any]


def installed_version(gpu: Target) -> str | None:
    import triton

    try:
        check(gpu, "f16,f16,f32", backend="triton", backend_version=triton.__version__)
    except Error as error:
        warnings.warn(f"tilefit will use its default model of Triton: {error}", stacklevel=2)
        return None
    return str(triton.__version__)


class _Model:
    """What the cost model makes of one launch's configs, each known by its index."""

    def __init__(
        self, gpu: Target, calls: Sequence[Call], hints: Hints, keys: Mapping[str, Any]
    ) -> None:
        self._gpu = gpu
        problem = problem_of(calls[0], hints)
        shared = {**problem.pop("options", {}), **keys.get("options", {})}
        self._query = {"backend": "triton", **problem, **keys, "options": None}
        if "backend_version" not in keys and self._query["backend"] == "triton":
            self._query["backend_version"] = installed_version(gpu)
        self._tiles = [tile_of(call, hints) for call in calls]
        for tile in self._tiles:
            tile["options"] |= shared
        choices = pick(gpu, top=len(calls), candidates=self._tiles, **self._query)
        #: Those that fit, fastest first.
        self.ranked = [choice.candidate for choice in choices if choice.candidate is not None]

    def by_tile(self, indices: Sequence[int]) -> list[list[int]]:
        """Groups the variants of each tile, in the order of its first."""
        groups: dict[str, list[int]] = {}
        for index in indices:
            tile: Tile = {**self._tiles[index], "split_k": None}
            groups.setdefault(repr(tile), []).append(index)
        return [*groups.values()]

    def require_types(self) -> None:
        """Types that tl.dot does not take were read from the wrong tensors, or are cast."""
        for finding in self.verdict(0).findings:
            if (finding.rule, finding.severity) == ("types", "error"):
                raise Unrecognized(f"{finding.message}; give types=")

    def verdict(self, index: int) -> Verdict:
        return check(self._gpu, **{**self._query, **self._tiles[index]})


def _warn_of_unknown(reason: object) -> None:
    message = (
        f"tilefit cannot tell what the kernel is, so it keeps every config that fits: {reason}"
    )
    warnings.warn(message, stacklevel=3)


def _has_room_for_threads(config: Any, gpu: Mapping[str, Any]) -> bool:
    limit = gpu.get("max_threads_per_block")
    return not limit or bool(config.num_warps * gpu["warp_size"] <= limit)


def _launch_options(config: Any) -> dict[str, Any]:
    options = {"num_warps": config.num_warps, "num_stages": config.num_stages}
    return {**config.kwargs, **options, "num_ctas": getattr(config, "num_ctas", None) or 1}


def _kernel_being_tuned() -> Any:
    """Triton does not pass a hook its kernel, but the autotuner that calls the hook has it."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__") != "triton.runtime.autotuner":
        frame = frame.f_back
    try:
        kernel = getattr(frame.f_locals.get("self"), "fn", None) if frame else None
        return kernel if kernel and jit_function(kernel) else None
    except Error:
        return None


def _takes_options(kernel: Any, config: Any, gpu: Mapping[str, Any]) -> bool:
    """Another vendor's Triton takes AMD's options for arguments."""
    foreign = {*AMD_OPTIONS} - {*jit_function(kernel).arg_names}
    return gpu["arch"].startswith("gfx") or foreign.isdisjoint(config.kwargs)


def _model_of(
    name: Target, kernel: Any, calls: Sequence[Call], hints: Hints, keys: Mapping[str, Any]
) -> _Model:
    """`kernel` is None if it is not known."""
    source = source_of(kernel) if kernel else ""
    if kernel and not hints.op:
        require_dot(source)
    is_rounded = rounds_f32(_api.target(name), source, calls[0])
    return _Model(name, calls, dataclasses.replace(hints, rounds_f32=is_rounded), keys)


def prune_configs_by(
    top: int = 8,
    *,
    sizes: Sequence[str] | None = None,
    block: Sequence[str] | None = None,
    target: Target | None = None,
    types: Types | None = None,
    **keys: object,
) -> dict[str, Callable[..., list[Any]]]:
    """For `triton.autotune(prune_configs_by=...)`: keeps the configs of the `top` fastest tiles.

    `sizes` and `block` name the kernel's M, N and K and its block sizes. The target defaults to
    the current device, and the types to those of the tensors. `keys` go to `pick`.
    """

    def prune(configs: Sequence[Any], named_args: Call, /, **kwargs: Any) -> list[Any]:
        if not configs:
            return []
        name = target or current_gpu()
        gpu = _api.target(name)
        kernel, arguments = _kernel_being_tuned(), {**named_args, **kwargs}
        if kernel:
            configs = [each for each in configs if _takes_options(kernel, each, gpu)] or configs
            calls = [configure(kernel, config, bind(kernel, arguments)) for config in configs]
        else:
            calls = [{**arguments, **_launch_options(config)} for config in configs]
        try:
            model = _model_of(name, kernel, calls, Hints(sizes, block, types, keys.get("op")), keys)
            if not model.ranked and not types:
                model.require_types()
        except Unrecognized as reason:
            _warn_of_unknown(reason)
            return [config for config in configs if _has_room_for_threads(config, gpu)]
        if not model.ranked:
            raise Error(f"no config can run. The first:\n{model.verdict(0)}")
        return [configs[index] for tile in model.by_tile(model.ranked)[:top] for index in tile]

    return {"early_config_prune": prune}


def _confirm(
    tiles: Sequence[Sequence[int]], top: int, fit: Callable[[Sequence[int]], Sequence[int]]
) -> list[int]:
    """Goes down the list until `top` tiles each have a variant that fits."""
    kept: list[int] = []
    while top > 0 and tiles:
        leaders, tiles = tiles[:top], tiles[top:]
        fitting = fit([index for tile in leaders for index in tile])
        top -= sum(any(index in fitting for index in tile) for tile in leaders)
        kept += fitting
    return kept


class _Pruner:
    """An `early_config_prune` that has the kernel, and so can ask the compiler."""

    def __init__(self, kernel: Any, top: int, target: Target | None, keys: dict[str, Any]) -> None:
        self._kernel, self._top, self._target = kernel, top, target
        self._hints = {key: keys.pop(key, None) for key in ("sizes", "block", "types")}
        self._keys = keys
        self._compilers: dict[str, Compiler] = {}

    def _rank(self, name: Target, calls: Sequence[Call]) -> tuple[list[list[int]], int]:
        """The tiles in the order to try them, and how many to keep."""
        everything = range(len(calls))
        try:
            hints = Hints(**self._hints, op=self._keys.get("op"))
            model = _model_of(name, self._kernel, calls, hints, self._keys)
        except (Unrecognized, Error) as reason:
            _warn_of_unknown(reason)
            return [[index] for index in everything], len(calls)
        if not model.ranked:
            _warn_of_unknown(f"the model finds that none does:\n{model.verdict(0)}")
            return [[index] for index in everything], len(calls)
        # The model may be wrong about this kernel, so what it rejects comes last.
        rejected = [index for index in everything if index not in model.ranked]
        return model.by_tile(model.ranked + rejected), self._top

    def __call__(self, configs: Sequence[Any], named_args: Call, /, **kwargs: Any) -> list[Any]:
        if not configs:
            return []
        name = self._target or current_gpu()
        gpu = _api.target(name)
        if gpu["arch"] not in self._compilers:
            self._compilers[gpu["arch"]] = Compiler(self._kernel, gpu)
        arguments = bind(self._kernel, {**named_args, **kwargs})
        calls = [configure(self._kernel, config, arguments) for config in configs]
        complaints: list[str] = []

        def fit(indices: Sequence[int]) -> list[int]:
            allocations = self._compilers[gpu["arch"]].allocate(calls[i] for i in indices)
            errors = [[*errors_of(each, gpu)] for each in allocations]
            complaints.extend(f"{configs[i]}: {e[0].message}" for i, e in zip(indices, errors) if e)
            return [index for index, found in zip(indices, errors) if not found]

        kept = _confirm(*self._rank(name, calls), fit)
        if not kept:
            raise Error(f"no config can run on {gpu['arch']}. The first:\n{complaints[0]}")
        return [configs[index] for index in kept]


#: The parameters of triton.autotune that are passed on as they are.
_TRITON_PARAMETERS = (
    *("reset_to_zero", "restore_value", "pre_hook", "post_hook"),
    *("warmup", "rep", "use_cuda_graph", "do_bench", "cache_results"),
)


def autotune(
    configs: Sequence[Any],
    key: Sequence[str],
    prune_configs_by: Mapping[str, Any] | None = None,
    *more: Any,
    top: int = 8,
    target: Target | None = None,
    **keys: Any,
) -> Callable[[Any], Any]:
    """`triton.autotune`, timing only the `top` fastest tiles that Triton confirms can launch.

    It takes Triton's parameters and those of `tilefit.prune_configs_by`. A pruning function of the
    caller's own runs first.
    """
    import triton

    if top < 1:
        raise Error("top must be 1 or more")
    passed_on = {name: keys.pop(name) for name in _TRITON_PARAMETERS if name in keys}
    pruning = dict(prune_configs_by or {})
    first = pruning.get("early_config_prune") or (lambda configs, _, /, **kwargs: configs)

    def decorate(kernel: Any) -> Any:
        pruner = _Pruner(kernel, top, target, dict(keys))

        def prune(configs: Sequence[Any], named_args: Call, /, **kwargs: Any) -> list[Any]:
            return pruner(first(configs, named_args, **kwargs), named_args, **kwargs)

        hooks = {**pruning, "early_config_prune": prune}
        return triton.autotune(configs, key, hooks, *more, **passed_on)(kernel)

    return decorate
