"""Asking the installed Triton what a kernel allocates, with no GPU."""

from __future__ import annotations

import copy
import json
import math
import os
import re
import signal
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Any

from ._library import Error

#: The releases whose pipelines are known to have allocated everything before LLVM is reached.
_KNOWN_RELEASES = ("3.6", "3.7", "3.8", "3.9")
_TIME_LIMIT_SECONDS = 300


@dataclass(frozen=True)
class Allocation:
    """What one compile takes, or why there was none."""

    refusal: str | None = None
    shared_memory: int = 0
    tensor_memory_columns: int = 0
    warps: int = 0
    kind: str = "none"
    buffers: list[dict[str, Any]] = field(default_factory=list)


class _Pointer:
    """Stands for an aligned tensor of a dtype."""

    def __init__(self, dtype: object) -> None:
        self.dtype = dtype

    def data_ptr(self) -> int:
        return 0

    def ptr_range(self) -> int:
        return 0


def is_descriptor(value: object) -> bool:
    return hasattr(value, "block_shape") and hasattr(value, "base")


def _wrappers(kernel: Any) -> Iterator[Any]:
    """The autotuners and heuristics around a kernel, outermost first, and then the kernel."""
    from triton.runtime import JITFunction, KernelInterface

    while isinstance(kernel, KernelInterface):
        yield kernel
        if isinstance(kernel, JITFunction):
            return
        kernel = kernel.fn
    raise Error(f"expected a kernel from triton.jit, not a {type(kernel).__name__}")


def jit_function(kernel: Any) -> Any:
    return [*_wrappers(kernel)][-1]


def source_of(kernel: Any) -> str:
    """Of a kernel, and of the JIT functions that it calls."""
    from triton.runtime import JITFunction

    functions = [jit_function(kernel)]
    for function in functions:
        for path in re.findall(r"([\w.]+)\(", function.src):
            first, *rest = path.split(".")
            called = function.fn.__globals__.get(first)
            for name in rest:
                called = getattr(called, name, None)
            if isinstance(called, JITFunction) and not any(called is f for f in functions):
                functions.append(called)
    return "\n".join(function.src for function in functions)


def bind(kernel: Any, arguments: Sequence[Any] | Mapping[str, Any]) -> dict[str, Any]:
    """A call's arguments by name, in the kernel's order and with its defaults."""
    function = jit_function(kernel)
    if not isinstance(arguments, Mapping):
        arguments = dict(zip(function.arg_names, arguments))
    bound = {
        each.name: arguments.get(each.name, each.default)
        for each in function.params
        if each.name in arguments or each.has_default
    }
    return {**bound, **arguments}


def configure(kernel: Any, config: Any, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """What the kernel is called with under a config, once its hook and heuristics have run."""
    call = {**arguments, **config.all_kwargs()}
    # A hook sets the descriptors' blocks. Any other would only clear the caller's tensors.
    if config.pre_hook and any(map(is_descriptor, call.values())):
        call = {name: copy.copy(v) if is_descriptor(v) else v for name, v in call.items()}
        config.pre_hook(call)
    for wrapper in _wrappers(kernel):
        for name, heuristic in getattr(wrapper, "values", {}).items():
            call[name] = heuristic(call)
    return call


def _backend_for(gpu: Mapping[str, Any]) -> Any:
    from triton.backends.compiler import BaseBackend, GPUTarget
    from triton.compiler import make_backend

    if capability := re.fullmatch(r"sm_(\d+)[af]?", gpu["arch"]):
        return make_backend(GPUTarget("cuda", int(capability[1]), gpu["warp_size"]))
    if not gpu["arch"].startswith("gfx"):
        raise Error(f"Triton compiles for NVIDIA's and AMD's GPUs, not for {gpu['arch']}")
    backend = make_backend(GPUTarget("hip", gpu["arch"], gpu["warp_size"]))
    if "torch" not in sys.modules:
        # AMD's backend would import PyTorch to see that a tensor is under 2 GiB.
        general = BaseBackend.get_tensor_specialization
        backend.get_tensor_specialization = lambda value, **keys: general(value, **keys) + "S"
    return backend


def _specialize(function: Any, backend: Any, call: Mapping[str, Any]) -> tuple[Any, Any]:
    """The source and the options that a launch would compile."""
    import triton.language as tl
    from triton.compiler import ASTSource
    from triton.runtime.jit import create_function_from_signature

    call = {name: value for name, value in call.items() if name not in ("grid", "warmup")}
    for each in function.params:
        if each.name not in call:
            raise Error(f"the kernel's {each.name} is neither an argument nor in the config")
        value = call[each.name]
        is_dtype = isinstance(value, tl.dtype) or type(value).__qualname__ == "dtype"
        if is_dtype and not each.is_constexpr:
            call[each.name] = _Pointer(value)
    binder = create_function_from_signature(function.signature, function.params, backend)
    options, *specialization = function._pack_args(backend, call, *binder(**call))
    if function.is_gluon():
        from triton.experimental.gluon._runtime import GluonASTSource

        return GluonASTSource(function, *specialization), options
    return ASTSource(function, *specialization), options


class _Allocated(Exception):
    pass


def _compile_until_allocated(source: Any, backend: Any, options: Any) -> Allocation:
    """Changes Triton for good, so it needs a process of its own."""
    from triton._C.libtriton import amd, ir, nvidia

    context, stages = ir.context(), dict[str, Callable[..., Any]]()
    ir.load_dialects(context)
    backend.load_dialects(context)
    backend.add_stages(stages, options, source.language)
    hooks = backend.get_codegen_implementation(options), backend.get_module_map()
    module = source.make_ir(backend.target, options, *hooks, context)

    def stop(manager: Any, *_: object) -> None:
        manager.run(module, "allocate")
        raise _Allocated

    amd.passes.ttgpuir.add_membar = amd.passes.ttgpuir.add_to_llvmir = stop
    nvidia.passes.ttgpuir.add_to_llvmir = stop
    metadata = {"target": backend.target, **vars(options)}
    try:
        for stage in stages.values():
            module = stage(module, metadata)
    except _Allocated:
        pass
    return _describe(
        str(module),
        shared_memory=module.get_int_attr("ttg.shared") or 0,
        tensor_memory_columns=module.get_int_attr("ttg.tensor_memory_size") or 0,
        warps=module.get_int_attr("ttg.total-num-warps") or options.num_warps,
    )


def _compile_whole(source: Any, backend: Any, options: Any) -> Allocation:
    import triton

    compiled = triton.compile(source, backend.target, vars(options))
    return _describe(
        compiled.asm["ttgir"],
        shared_memory=compiled.metadata.shared,
        tensor_memory_columns=getattr(compiled.metadata, "tmem_size", None) or 0,
        warps=compiled.metadata.num_warps,
    )


_KINDS = {
    "ttng.tc_gen5_mma": "tcgen05",
    "ttng.warp_group_dot": "wgmma",
    "#ttg.nvidia_mma": "mma",
    "#ttg.amd_mfma": "mfma",
    "#ttg.amd_wmma": "wmma",
}
_ALLOCATION = re.compile(
    r"%(?P<name>\w+?)(?:_\d+)?(?:, %\w+)? = ttn?g\.(?P<op>local|tmem)_alloc .*"
    r"-> \(?!ttg\.memdesc<(?P<shape>(?:\d+x)+)[a-zA-Z]+(?P<bits>\d+)"
)


def _buffers(ttgir: str) -> Iterator[dict[str, Any]]:
    for found in _ALLOCATION.finditer(ttgir):
        shape = [int(extent) for extent in found["shape"].split("x")[:-1]]
        count = shape.pop(0) if len(shape) > 2 else 1
        name = "unnamed" if found["name"].isdigit() else found["name"]
        if found["op"] == "local":
            size = {"space": "shared", "bytes": math.prod(shape) * int(found["bits"]) // 8}
        else:
            size = {"space": "tensor", "columns": -(-math.prod(shape) * int(found["bits"]) // 4096)}
        yield {"name": name, "count": count, **size}


def _describe(ttgir: str, **totals: Any) -> Allocation:
    kind = next((kind for marker, kind in _KINDS.items() if marker in ttgir), "none")
    return Allocation(kind=kind, buffers=[*_buffers(ttgir)], **totals)


def _first_complaint(log: str, otherwise: str) -> str:
    found = re.search(r"(?:error: |LLVM ERROR|Assertion ).*", log)
    return found[0].removeprefix("error: ") if found else otherwise


def _start(compile_: Callable[[], Allocation], result: IO[str], log: IO[str]) -> int:
    """Compiles in a child process, since Triton aborts on some configs."""
    with warnings.catch_warnings():
        # The child runs only the compiler, which makes threads of its own.
        warnings.simplefilter("ignore", DeprecationWarning)
        if child := os.fork():
            return child
    try:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(_TIME_LIMIT_SECONDS)
        try:
            allocation = compile_()
        except Exception as error:
            while isinstance(error.__cause__, Exception):
                error = error.__cause__
            allocation = Allocation(refusal=(str(error) or repr(error)).strip().splitlines()[-1])
        json.dump(vars(allocation), result)
        result.flush()
    finally:
        os._exit(0)


def _finish(child: int, result: IO[str], log: IO[str]) -> Allocation:
    status = os.waitpid(child, 0)[1]
    result.seek(0)
    log.seek(0)
    if os.WIFSIGNALED(status):
        name = signal.Signals(os.WTERMSIG(status)).name
        return Allocation(refusal=_first_complaint(log.read(), f"the compiler died of {name}"))
    allocation = Allocation(**json.load(result))
    if allocation.refusal:
        return Allocation(refusal=_first_complaint(log.read(), allocation.refusal))
    return allocation


class Compiler:
    """Compiles one kernel for one GPU, and each specialization of it only once."""

    def __init__(self, kernel: Any, gpu: Mapping[str, Any]) -> None:
        import triton

        self._function = jit_function(kernel)
        self._backend = _backend_for(gpu)
        is_known = ".".join(triton.__version__.split(".")[:2]) in _KNOWN_RELEASES
        self._compile = _compile_until_allocated if is_known else _compile_whole
        self._known: dict[str, Allocation] = {}

    def allocate(self, calls: Iterable[Mapping[str, Any]]) -> list[Allocation]:
        """Compiles side by side."""
        keys, pending = [], {}
        for call in calls:
            try:
                source, options = _specialize(self._function, self._backend, call)
            except (AssertionError, KeyError) as error:
                # These are how Triton refuses an option, such as AMD's on an NVIDIA GPU.
                keys.append(repr(error))
                self._known[keys[-1]] = Allocation(refusal=str(error).strip("'\""))
                continue
            keys.append(repr((source.signature, source.constants, source.attrs, options)))
            if keys[-1] not in self._known:
                pending[keys[-1]] = partial(self._compile, source, self._backend, options)
        queue, width = [*pending.items()], len(os.sched_getaffinity(0))
        for first in range(0, len(queue), width):
            with ExitStack() as stack:
                running = []
                for key, compile_ in queue[first : first + width]:
                    files = [
                        stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
                        for _ in ("result", "log")
                    ]
                    running.append((key, _start(compile_, *files), files))
                for key, child, files in running:
                    self._known[key] = _finish(child, *files)
        return [self._known[key] for key in keys]
