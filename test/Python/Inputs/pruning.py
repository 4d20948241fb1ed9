"""prune_configs_by, which needs no Triton. The sizes that fit are in test/Inputs/reference."""

import unittest
from types import SimpleNamespace

import tilefit


def tensor(dtype="float16", **more):
    return SimpleNamespace(dtype=f"torch.{dtype}", data_ptr=None, **more)


def config(m, n, k, stages, warps=4, ctas=1, **more):
    sizes = {"BLOCK_M": m, "BLOCK_N": n} | ({"BLOCK_K": k} if k else {})
    return SimpleNamespace(kwargs=sizes | more, num_warps=warps, num_stages=stages, num_ctas=ctas)


def prune(configs, arguments, top=8, target="RTX 3090", **keys):
    hook = tilefit.prune_configs_by(top, target=target, backend_version="3.6", **keys)
    return hook["early_config_prune"](configs, {}, **arguments)


GEMM = {"a": tensor(), "b": tensor(), "M": 4096, "N": 4096, "K": 4096}


class Pruning(unittest.TestCase):
    def test_keeps_the_fastest_that_fit(self):
        tiny, too_large = config(16, 16, 32, 2), config(128, 256, 128, 4)
        good = [config(128, 128, 32, 3), config(128, 64, 32, 4)]
        self.assertCountEqual(prune([tiny, too_large, *good], GEMM, top=2), good)
        with self.assertRaisesRegex(tilefit.Error, r"no config can run(.|\n)*shared-memory"):
            prune([too_large], GEMM)
        with self.assertRaisesRegex(tilefit.Error, "has no depth"):
            prune(good, GEMM, sizes=["M", "N", "depth"])

    def test_tensors_are_known_by_name(self):
        # 2 x (128 + 128) x 64 halves fit, and as many floats do not.
        tile = config(128, 128, 64, 3)
        arguments = {"bias": tensor("float32"), "c_ptr": tensor("float32"), **GEMM}
        self.assertEqual(prune([tile], arguments), [tile])

    def test_variants_are_one_tile(self):
        variants = [config(128, 128, 32, 3, GROUP_M=rows) for rows in (1, 4, 8)]
        self.assertEqual(prune([config(16, 16, 32, 2), *variants], GEMM, top=1), variants)

    def test_splits_are_ranked(self):
        whole, split = (config(64, 64, 64, 3, SPLIT_K=parts) for parts in (1, 16))
        deep = GEMM | {"M": 64, "N": 64, "K": 65536}
        self.assertEqual(prune([whole, split], deep, top=1), [split, whole])
        self.assertEqual(prune([split, whole], GEMM | {"K": 1024}, top=1), [whole, split])

    def test_float32_is_tf32(self):
        tiles = [config(32, 32, 32, 3), config(128, 128, 32, 3)]
        arguments = GEMM | {"a": tensor("float32"), "b": tensor("float32")}
        kept = prune(tiles, arguments, top=1, target="H100")
        self.assertEqual(kept, prune(tiles, GEMM, top=1, target="H100", types="tf32,tf32,f32"))
        self.assertEqual(kept, tiles[1:])

    def test_float32_is_tf32_on_gfx942_unless_an_argument_says_no(self):
        tiles = [config(m, n, 32, 2) for m in (32, 64, 128, 256) for n in (32, 64, 128)]
        arguments = GEMM | {"a": tensor("float32"), "b": tensor("float32")}
        rounded, exact = (
            prune(tiles, GEMM, target="MI300X", types=f"{name},{name},f32")
            for name in ("tf32", "f32")
        )
        self.assertNotEqual(rounded, exact)
        self.assertEqual(prune(tiles, arguments, target="MI300X"), rounded)
        for said in {"PRECISION": "ieee"}, {"ALLOW_TF32": False}:
            self.assertEqual(prune(tiles, arguments | said, target="MI300X"), exact)

    def test_types_that_cannot_be_right_are_no_verdict(self):
        configs = [config(64, 64, 32, 2), config(32, 32, 32, 2)]
        arguments = {"result": tensor("float32"), "left": tensor(), "right": tensor()}
        with self.assertWarnsRegex(UserWarning, "give types="):
            self.assertEqual(prune(configs, arguments, top=1), configs)

    def test_attention(self):
        # Triton takes 139264 bytes for the first.
        tiles = [config(64, 64, None, 3), config(64, 32, None, 2)]
        arguments = {name: tensor("bfloat16") for name in ("V", "K", "Q")}
        arguments |= {"HEAD_DIM": 256, "HEAD_DIM_V": 128, "seqlen_q": 4096, "seqlen_k": 4096}
        self.assertEqual(prune(tiles, arguments, target="L40"), tiles[1:])

    def test_descriptors(self):
        # Four stages take 196608 bytes, and the result's own buffer 65536 more.
        tiles = [config(128, 256, 64, stages, warps=8, FLATTEN=True) for stages in (4, 3)]
        descriptor = SimpleNamespace(base=tensor(), block_shape=[1, 1])
        arguments = {"a_desc": descriptor, "b_desc": descriptor, "M": 4096, "N": 4096, "K": 4096}
        self.assertEqual(prune(tiles, arguments, target="H100"), tiles[1:])

    def test_a_cluster_shares_the_block(self):
        pair = config(256, 256, 64, 4, warps=8, ctas=2)
        self.assertEqual(prune([config(256, 256, 64, 4, 8), pair], GEMM, target="H100"), [pair])

    def test_an_unknown_kernel_keeps_its_configs(self):
        configs = [config(64, 64, None, 2), config(64, 64, None, 2, warps=64)]
        with self.assertWarnsRegex(UserWarning, "cannot tell what the kernel is"):
            self.assertEqual(prune(configs, GEMM, top=1), configs[:1])


unittest.main()
