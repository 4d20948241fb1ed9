"""Choosing which of Inductor's Triton templates torch.compile's max-autotune times."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from ._api import Target, pick
from ._library import Error, version
from ._recognize import Hints, Unrecognized, tile_of
from ._triton import installed_version

#: The ops whose templates are one plain product.
_OPS = ("mm", "addmm", "bmm", "baddbmm", "int_mm")


def _query(inputs: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    a, b = inputs.mat1mat2()
    types = [str(each.get_dtype()).removeprefix("torch.") for each in (a, b)]
    if settings.get("ALLOW_TF32"):
        types = ["tf32" if name == "float32" else name for name in types]
    accumulator = str(settings.get("ACC_TYPE", "tl.float32")).removeprefix("tl.")
    *batch, _, _ = inputs.shapes_hinted()[inputs.nodes().index(a)]
    strides = [inputs.strides_hinted()[inputs.nodes().index(each)] for each in (a, b)]
    return {
        "types": [*types, accumulator, str(inputs.out_dtype())],
        "problem": [max(int(size), 1) for size in (*batch, *inputs.mnk_hinted())],
        "layout": "".join("r" if each[-1] == 1 else "c" for each in strides) + "r",
    }


def _fastest(choices: Sequence[Any], name: str, inputs: Any, top: int, gpu: Target) -> list[Any]:
    """Of one template's choices. A template that is not modelled keeps them all."""
    settings = [choice.params.to_kwargs() for choice in choices]
    try:
        tiles = [tile_of(each, Hints(op="gemm")) for each in settings]
        for tile in tiles:
            tile["options"] |= {style: True for style in ("tma", "persistent") if style in name}
        query = _query(inputs, settings[0])
        query |= {"backend": "triton", "backend_version": installed_version(gpu)}
        ranked = pick(gpu, top=top, candidates=tiles, **query)
    except Unrecognized:
        ranked = []
    except Error as error:
        warnings.warn(f"tilefit keeps every config of {name}: {error}", stacklevel=2)
        ranked = []
    return [choices[each.candidate] for each in ranked if each.candidate is not None] or [*choices]


def _make_handler(top: int, target: Target | None) -> Any:
    import torch
    from torch._inductor.choices import InductorChoices

    class Choices(InductorChoices):  # type: ignore[misc]
        def uuid(self) -> str:
            return f"tilefit {version()} {top} {target}"

        def _finalize_template_configs(
            self,
            template_choices: Mapping[str, Iterable[Any]],
            kernel_inputs: Any,
            templates: Sequence[Any],
            op_name: str,
            *more: Any,
        ) -> Any:
            kept, device = {}, kernel_inputs.device()
            gpu = target or f"{'hip' if torch.version.hip else 'cuda'}:{device.index or 0}"
            for name, generator in template_choices.items():
                kept[name] = [*generator]
                if len(kept[name]) > top and op_name in _OPS and device.type == "cuda":
                    kept[name] = _fastest(kept[name], name, kernel_inputs, top, gpu)
            finalize = super()._finalize_template_configs
            return finalize(kept, kernel_inputs, templates, op_name, *more)

    return Choices()


def prune_inductor(top: int = 4, *, target: Target | None = None) -> None:
    """From now on, max-autotune times only the `top` fastest configs of each matmul template."""
    from torch._inductor import choices, config, virtualized

    if top < 1:
        raise Error("top must be 1 or more")
    # Inductor pickles its config, which a local class would prevent.
    factory = partial(_make_handler, top, target)
    if hasattr(choices, "register_inductor_choices"):
        choices.register_inductor_choices("tilefit", factory)
        return
    config.inductor_choices_class = factory
    # This thread may already have made its default handler.
    virtualized.V.set_choices_handler(factory())
