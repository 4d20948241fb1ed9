"""Triton's own verdict on any kernel."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from . import _api
from ._api import Finding, Target, Verdict
from ._compiler import Allocation, Compiler, bind, configure


def current_gpu() -> str:
    from triton.runtime import driver

    return f"{driver.active.get_current_target().backend}:{driver.active.get_current_device()}"


def _buffer_sum(allocation: Allocation, space: str) -> str:
    terms = [
        f"{each['count']} x " * (each["count"] > 1)
        + f"{each['name']} {each.get('bytes', each.get('columns'))}"
        for each in allocation.buffers
        if each["space"] == space
    ]
    return f", for {', '.join(terms)} and any scratch" if terms else ""


def errors_of(allocation: Allocation, gpu: Mapping[str, Any]) -> Iterator[Finding]:
    if allocation.refusal:
        yield Finding("traits", "error", f"Triton refuses it: {allocation.refusal}")
    threads = allocation.warps * gpu["warp_size"]
    for rule, needed, unit, detail, limit in [
        ("threads", threads, "threads", "", gpu.get("max_threads_per_block")),
        (
            "shared-memory",
            allocation.shared_memory,
            "bytes",
            _buffer_sum(allocation, "shared"),
            gpu.get("shared_memory_per_block"),
        ),
        (
            "tensor-memory",
            allocation.tensor_memory_columns,
            "columns",
            _buffer_sum(allocation, "tensor"),
            gpu["tensor_memory_columns"],
        ),
    ]:
        if limit and needed > limit:
            yield Finding(rule, "error", f"needs {needed} {unit}{detail}; a block may use {limit}")


def _as_config(config: Any) -> Any:
    import triton

    if not isinstance(config, Mapping):
        return config
    own = {key: config[key] for key in ("num_warps", "num_stages", "num_ctas") if key in config}
    return triton.Config({key: config[key] for key in config if key not in own}, **own)


def _is_size(value: object) -> bool:
    return isinstance(value, int) and value > 0


def _distance(a: Mapping[str, Any], b: Mapping[str, Any]) -> tuple[int, float]:
    """How many keys differ, and then by what factor."""
    changed = [(a.get(key, 0), b.get(key, 0)) for key in {*a, *b} if a.get(key) != b.get(key)]
    factors = (max(x, y) / min(x, y) for x, y in changed if _is_size(x) and _is_size(y))
    return len(changed), math.prod(factors)


def _spell(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in settings.items())


def _verdict(config: Any, allocation: Allocation, gpu: Mapping[str, Any]) -> Verdict:
    findings, settings = [*errors_of(allocation, gpu)], config.all_kwargs()
    subject = f"config {_spell(settings)}"
    lines = [
        f"error: {subject} does not fit {gpu['arch']} [{each.rule}]\nnote: {each.message}"
        for each in findings
    ]
    return Verdict(
        valid=not findings,
        arch=gpu["arch"],
        kind=allocation.kind,
        tile=settings,
        threads=allocation.warps * gpu["warp_size"],
        shared_memory=allocation.shared_memory,
        findings=findings,
        fix=None,
        text="\n".join(lines or [f"{subject} fits {gpu['arch']}"]),
        buffers=allocation.buffers,
        tensor_memory_columns=allocation.tensor_memory_columns,
    )


def check_kernel(
    kernel: Any,
    config: Any,
    target: Target | None = None,
    arguments: Sequence[Any] | Mapping[str, Any] = (),
    *,
    candidates: Iterable[Any] = (),
) -> Verdict:
    """Has the installed Triton compile `kernel` under `config`, and says whether it can launch.

    `arguments` are those of a launch, in order or by name, with a dtype in place of any tensor
    that is not at hand. If the config does not fit, `fix` is the nearest of `candidates` that does.
    """
    gpu = _api.target(target or current_gpu())
    compiler, bound = Compiler(kernel, gpu), bind(kernel, arguments)

    def judge(each: Any) -> Verdict:
        return _verdict(each, compiler.allocate([configure(kernel, each, bound)])[0], gpu)

    verdict = judge(_as_config(config))
    if verdict:
        return verdict
    others = sorted(
        map(_as_config, candidates), key=lambda each: _distance(verdict.tile, each.all_kwargs())
    )
    fix = next((each.tile for each in map(judge, others) if each), None)
    if fix is None:
        return verdict
    changes = {key: value for key, value in fix.items() if verdict.tile.get(key) != value}
    text = f"{verdict.text}\nnote: nearest config that fits: {_spell(changes)}"
    return dataclasses.replace(verdict, fix=fix, text=text)
