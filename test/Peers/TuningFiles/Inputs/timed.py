"""Times the entries of MoE files with vLLM's kernel, on the Hopper GPU in this machine.

usage: timed.py FOLDER...

The folders have files of the same names, and the speeds are shares of the first one's. A time is
that of both of a layer's products, for tokens that are routed at random. Needs PyTorch.
"""

import dataclasses
import functools
import json
import math
import multiprocessing
import re
import statistics
import sys
from pathlib import Path

import compiler
import launches
import torch
import triton
from triton.tools.tensor_descriptor import TensorDescriptor

ARCH = "sm_90"
TOKENS = (1, 8, 64, 256, 1024, 4096)
SCALE_BLOCK = 128


def sizes_of(name):
    """The experts, those that a token goes to, and their intermediate size."""
    experts, n = map(int, re.match(r"E=(\d+),N=(\d+)", name).groups())
    return experts, max(1, min(experts // 4, 8)), n


def launches_of(name, entry):
    """Of the first product, and of the second."""
    for suffix, top_k in (".json", sizes_of(name)[1]), ("_down.json", 1):
        launch = launches.launch_of(Path("vllm", name.replace(".json", suffix)), ARCH, entry)
        given = dict(launch.arguments) | {"top_k": top_k, "GROUP_SIZE_M": entry["GROUP_SIZE_M"]}
        yield dataclasses.replace(launch, arguments=tuple(sorted(given.items())))


@functools.cache
def compiled(launch):
    source, options = launches.source_of(launch)
    return triton.compile(source, target=compiler.gpu(ARCH), options=options)


def fill_cache(launch):
    compiled(launch)


def sort_by_expert(routes, experts, block):
    """As vLLM's moe_align_block_size: the rows, each block's expert, and the rows with padding."""
    chosen, order = routes.flatten().sort(stable=True)
    counts = chosen.bincount(minlength=experts)
    blocks = (counts + block - 1) // block
    padding = (blocks * block - counts).cumsum(0) - (blocks * block - counts)
    most = min(len(order) + experts * (block - 1), len(order) * block)
    rows = order.new_full((triton.cdiv(most, block) * block,), len(order))
    rows[torch.arange(len(order), device=order.device) + padding[chosen]] = order
    return rows.int(), torch.repeat_interleave(blocks).int(), (blocks.sum() * block).int()


def random(dtype, *shape):
    return (torch.randn(shape, device="cuda", dtype=torch.float16) / 4).to(dtype)


class Product:
    def __init__(self, name, n, k):
        experts, routes, _ = sizes_of(name)
        dtype = torch.float8_e4m3fn if "fp8_w8a8" in name else torch.float16
        rows, groups = max(TOKENS) * routes, triton.cdiv(k, SCALE_BLOCK)
        self.a, self.b = random(dtype, rows, k), random(dtype, experts, n, k)
        self.c = random(torch.float16, rows, n)
        ones = torch.ones(max(rows, experts * n) * groups, device="cuda")
        self.arguments = {
            **dict.fromkeys(["a_scale_ptr", "b_scale_ptr", "topk_weights_ptr"], ones),
            **dict.fromkeys(["K", "stride_am", "stride_bn"], k),
            **dict.fromkeys(["N", "stride_cm"], n),
            **dict.fromkeys(["stride_asm", "stride_bsn"], groups),
            "stride_bse": triton.cdiv(n, SCALE_BLOCK) * groups,
            "stride_be": n * k,
            "a_ptr": self.a,
            "b_ptr": self.b,
            "c_ptr": self.c,
        }

    def run(self, launch, routes, rows, experts, padded):
        kernel, given = compiled(launch), dict(launch.arguments)
        m, n, k = (given[f"BLOCK_SIZE_{dim}"] for dim in "MNK")
        given |= self.arguments | {"EM": len(rows), "num_valid_tokens": routes.numel()}
        given |= {"sorted_token_ids_ptr": rows, "expert_ids_ptr": experts}
        given["num_tokens_post_padded_ptr"] = padded
        if "b_desc" in given:
            given["b_desc"] = TensorDescriptor.from_tensor(self.b, [1, n, k])
        grid = len(rows) // m * triton.cdiv(given["N"], n), 1, 1
        kernel[grid](*(given.get(name, 0) for name in kernel.src.fn.arg_names))

    def check(self, routes):
        """The first row, which is the first token's with its first expert."""
        exact = self.b[int(routes[0, 0])].float() @ self.a[0].float()
        assert (self.c[0] - exact).norm() < 0.05 * exact.norm()
        self.c[0] = 0


class Layer:
    def __init__(self, name):
        self.name, (self.experts, top_k, n) = name, sizes_of(name)
        self.products = Product(name, 2 * n, launches.HIDDEN), Product(name, launches.HIDDEN, n)
        # Few tokens take other experts each time, so that the weights come from DRAM.
        self.routings = {
            tokens: torch.rand(8 if tokens < 64 else 2, tokens, self.experts, device="cuda")
            .topk(top_k)
            .indices
            for tokens in TOKENS
        }
        self.sorted = {}

    def time(self, tokens, entry):
        """In microseconds."""
        routings, block = self.routings[tokens], entry["BLOCK_SIZE_M"]
        if (tokens, block) not in self.sorted:
            self.sorted[tokens, block] = [sort_by_expert(r, self.experts, block) for r in routings]
        pairs = [*zip(self.products, launches_of(self.name, entry), strict=True)]
        for _, launch in pairs:
            compiled(launch)[1, 1, 1]
        graph = torch.cuda.CUDAGraph()
        graph.capture_begin()
        for routes, blocks in zip(routings, self.sorted[tokens, block], strict=True):
            for product, launch in pairs:
                product.run(launch, routes, *blocks)
        graph.capture_end()
        fastest = math.inf
        for _ in range(3):
            start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
            start.record()
            graph.replay()
            stop.record()
            stop.synchronize()
            fastest = min(fastest, 1000 * start.elapsed_time(stop) / len(routings))
        for product in self.products:
            product.check(routings[-1])
        return fastest


def main(folders):
    names = sorted(path.name for path in folders[0].glob("E=*.json"))
    entries = {
        (name, tokens): [json.loads((each / name).read_text())[str(tokens)] for each in folders]
        for name in names
        for tokens in TOKENS
    }
    launches.kernels_of(launches.VLLM_MOE)
    jobs = {x for (name, _), row in entries.items() for e in row for x in launches_of(name, e)}
    with multiprocessing.get_context("fork").Pool() as pool:
        pool.map(fill_cache, jobs, 1)
    torch.cuda.set_stream(torch.cuda.Stream())
    speeds = []
    for name in names:
        layer = Layer(name)
        for tokens in TOKENS:
            times = [layer.time(tokens, entry) for entry in entries[name, tokens]]
            print(name, tokens, *(f"{each:.1f}" for each in times), sep="\t")
            speeds.append([times[0] / each for each in times])
    for folder, own in zip(folders, zip(*speeds, strict=True), strict=True):
        print(f"{folder}: {statistics.geometric_mean(own):.1%}, and {min(own):.1%} at worst")


if __name__ == "__main__":
    main([*map(Path, sys.argv[1:])])
