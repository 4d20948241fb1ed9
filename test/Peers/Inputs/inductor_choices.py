"""Has Inductor lower products for a stand-in H100, and looks at the choices that it would time."""

import unittest
import warnings
from types import SimpleNamespace
from unittest import mock

import tilefit
import torch
from torch._inductor import choices, config, select_algorithm
from torch._inductor.debug import DebugContext
from torch._inductor.exc import LoweringException
from torch._inductor.graph import GraphLowering
from torch._inductor.virtualized import V
from torch._subclasses import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx
from triton.backends.compiler import GPUTarget
from triton.runtime import driver

TOP = 3
H100 = SimpleNamespace(
    name="NVIDIA H100 80GB HBM3",
    major=9,
    minor=0,
    multi_processor_count=132,
    total_memory=80 << 30,
    regs_per_multiprocessor=65536,
    max_threads_per_multi_processor=2048,
    max_threads_per_block=1024,
    warp_size=32,
    shared_memory_per_block_optin=232448,
    L2_cache_size=50 << 20,
)
aten = torch.ops.aten


def linear(x, w):
    return aten.mm(x, aten.permute(w, [1, 0]))


def timed(function, *shapes, dtype=torch.bfloat16):
    """The choices of the function's one product, by template."""
    with FakeTensorMode() as mode:
        inputs = [torch.empty(shape, device="cuda", dtype=dtype) for shape in shapes]
    module = make_fx(lambda *each: function(*each), tracing_mode="fake")(*inputs)
    cache, templates = select_algorithm.AlgorithmSelectorCache, {}
    with mode, V.set_fake_mode(mode), V.set_debug_handler(DebugContext()):
        graph = GraphLowering(module, inputs)
        with V.set_graph_handler(graph), mock.patch.object(cache, "__call__") as select:
            select.side_effect = InterruptedError
            try:
                graph.run(*inputs)
            except LoweringException:
                if not select.called:
                    raise
    for choice in select.call_args.args[1]:
        templates.setdefault(choice.name.rstrip("0123456789"), []).append(choice)
    return templates


def counts(*arguments, **keys):
    return sorted(map(len, timed(*arguments, **keys).values()))


def tile_of(choice):
    keys = dict(pair.split("=") for pair in choice.description.split(", "))
    block = [int(keys[f"BLOCK_{dim}"]) for dim in "MNK"]
    return {"block": block, "warps": int(keys["num_warps"]), "stages": int(keys["num_stages"])}


class Pruning(unittest.TestCase):
    def setUp(self):
        self.addCleanup(choices.unregister_inductor_choices, "tilefit")
        warnings.filterwarnings("error", "tilefit")

    def test_keeps_the_picks(self):
        for m, n, k in (1000, 3072, 2048), (16, 4096, 1024):
            choices.unregister_inductor_choices("tilefit")
            every = [*map(tile_of, timed(linear, (m, k), (n, k))["triton_mm_"])]
            keys = {"backend": "triton", "backend_version": "3.9", "candidates": every}
            picks = tilefit.pick(H100.name, "bf16,bf16,f32,bf16", (m, n, k), top=TOP, **keys)
            tilefit.prune_inductor(TOP, target=H100.name)
            kept = timed(linear, (m, k), (n, k))
            self.assertIn("mm", kept)
            self.assertGreater(len(every), 3 * TOP)
            self.assertEqual(
                [*map(tile_of, kept["triton_mm_"])], [every[p.candidate] for p in picks]
            )

    def test_other_ops_and_templates(self):
        tilefit.prune_inductor(TOP, target=H100.name)
        a, b, batch = (300, 1024), (1024, 512), (8, 256, 256)
        self.assertEqual(counts(lambda x: aten.bmm(x, x), batch)[-1], TOP)
        self.assertEqual(counts(aten.baddbmm, batch, batch, batch)[-1], TOP)
        self.assertEqual(counts(aten.addmm, (512,), a, b)[-1], TOP)
        self.assertEqual(counts(aten._int_mm, a, b, dtype=torch.int8)[-1], TOP)
        self.assertEqual(counts(aten.mm, a, b, dtype=torch.float32)[-1], TOP)
        with config.patch({"triton.enable_persistent_tma_matmul": True}):
            self.assertEqual(counts(aten.mm, a, b)[-2:], [TOP, TOP])

    def test_composes_with_the_users_handler_and_keys_the_cache(self):
        class Own(choices.InductorChoices):
            def uuid(self):
                return "own"

            def get_conv_configs(self):
                return "own"

        with config.patch(inductor_choices_class=Own):
            tilefit.prune_inductor(TOP, target=H100.name)
            self.assertEqual(V.choices.get_conv_configs(), "own")
            self.assertEqual(counts(aten.mm, (300, 1024), (1024, 512))[-1], TOP)
            before = config.save_config_portable()
            tilefit.prune_inductor(TOP + 1, target=H100.name)
            self.assertNotEqual(config.save_config_portable(), before)

    def test_a_release_with_no_registry(self):
        with mock.patch.dict(vars(choices)), config.patch(inductor_choices_class=None):
            del choices.register_inductor_choices
            tilefit.prune_inductor(TOP, target=H100.name)
            self.assertEqual(counts(aten.mm, (300, 1024), (1024, 512))[-1], TOP)
            self.assertIn(b"tilefit", config.save_config())


config.max_autotune = True
torch.cuda.is_available = lambda: True
torch.cuda.device_count = lambda: 1
torch.cuda.current_device = torch.cuda._lazy_init = lambda: 0
torch.cuda._get_device_properties = lambda _: H100
driver.set_active(mock.Mock(get_current_target=lambda: GPUTarget("cuda", 90, 32)))
unittest.main()
