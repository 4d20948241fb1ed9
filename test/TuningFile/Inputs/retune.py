"""Retunes small files, and reads the results with Python's own parsers."""

import csv
import itertools
import json
import subprocess
from pathlib import Path

AMD_KEYS = {"waves_per_eu": 2, "matrix_instr_nonkdim": 16, "kpack": 2}
BLOCK = [f"BLOCK_SIZE_{dim}" for dim in "MNK"]
TILE = dict(zip(BLOCK, (64, 64, 64), strict=True)) | {"num_warps": 4, "num_stages": 2}


def tilefit(*words):
    return subprocess.run(["tilefit", *words], capture_output=True, text=True, check=True).stdout


def retune(name, text, target, *flags):
    """The new text, which must be valid on the target with no warning about its keys."""
    Path(name).write_text(text)
    tilefit("check", name, "--target", target, "--retune", "-o", name, *flags)
    assert "warning: key" not in tilefit("check", name, "--target", target, *flags)
    return Path(name).read_text()


def entries(name, document, target, *flags):
    return json.loads(retune(name, json.dumps(document, indent=4), target, *flags))


# A dense entry gets what `pick` gives for its M and the name's N and K.
name = "N=4096,K=7168,device_name=AMD_Instinct_MI300X.json"
for m, entry in entries(name, {"8": TILE, "4096": TILE}, "A100").items():
    flags = ["--target=A100", "--types=f16,f16,f32", "--backend=triton", "--split-k=1"]
    picked = tilefit("pick", *flags, f"--problem={m}x4096x7168", "--top=1")
    assert "x".join(str(entry[key]) for key in BLOCK) in picked.split(), (entry, picked)

# An expert sees only its share of the tokens.
few, many = (
    entries(f"E={experts},N=2048,device_name=NVIDIA_H200.json", {"512": TILE}, "H200")["512"]
    for experts in (256, 8)
)
assert few["BLOCK_SIZE_M"] < many["BLOCK_SIZE_M"], (few, many)

# Experts that get 64 rows on average are best served by 64, though half of them then take two
# blocks, and few warps or stages lose. So vLLM's kernel was timed on an H200.
layer = dict.fromkeys(["1", "8", "64", "1024"], TILE)
layer = entries("E=128,N=192,device_name=NVIDIA_H200.json", layer, "H200")
assert [layer["1024"][key] for key in BLOCK] == [64, 128, 64], layer
assert all(entry["num_warps"] >= 4 and entry["num_stages"] >= 3 for entry in layer.values()), layer

# Rows of blocks go in bands, unless an expert has just one or its weights stay in L2.
layer = dict.fromkeys(["16", "4096"], TILE | {"GROUP_SIZE_M": 1})
for n, bands in (8192, [1, 8]), (64, [1, 1]):
    ported = entries(f"E=8,N={n},device_name=AMD_Instinct_MI300X.json", layer, "H100")
    assert [entry["GROUP_SIZE_M"] for entry in ported.values()] == bands, ported

# With few tokens, Hopper's fp8 kernel gets its wgmma by swapping A and B, and not from a larger M.
name = "E=256,N=512,device_name=NVIDIA_H200,dtype=fp8_w8a8,block_shape=[128,128].json"
assert entries(name, {"64": TILE}, "H200")["64"]["BLOCK_SIZE_M"] < 64

# Scaled sums are in registers on Blackwell too, where ptxas spills those of 128 for each thread.
entry = entries(name, {"8192": TILE}, "B200")["8192"]
assert entry["BLOCK_SIZE_M"] * entry["BLOCK_SIZE_N"] < 128 * 32 * entry["num_warps"], entry

# K stays within the scale block, and an expert's two products share their M.
up, down = (
    entries(
        f"E=64,N=512,device_name=NVIDIA_H200,dtype=fp8_w8a8,block_shape=[64, 64]{part}.json",
        dict.fromkeys(["1", "256", "8192"], TILE),
        "B200",
    )
    for part in ("", "_down")
)
for key, entry in up.items():
    assert entry["BLOCK_SIZE_K"] <= 64 and down[key]["BLOCK_SIZE_K"] <= 64
    assert entry["BLOCK_SIZE_M"] == down[key]["BLOCK_SIZE_M"]

# An M that is in the key stays.
keyed = {"bm16_n4096_k4096": {key: TILE[key] for key in list(TILE)[1:]}}
Path("gfx950-A8W4.json").write_text(json.dumps(keyed))
report = tilefit("check", "gfx950-A8W4.json", "--retune", "-o", "out", "--json")
assert json.loads(report)["retuned"] and json.loads(report)["tile"]["block"][0] == 16

# AMD's keys go wherever they stand, and come back. All else stays, the layout too.
name = "E=8,N=64,device_name=AMD_Instinct_MI300X.json"
Path(name).write_text(json.dumps({"1": TILE | AMD_KEYS}))
for flags in [], ["--fix", "-o", "out"]:
    assert tilefit("check", name, "--target", "H200", *flags).count("KeyError") == len(AMD_KEYS)
ours, theirs = [*(TILE | {"GROUP_SIZE_M": 8}).items()], [*AMD_KEYS.items()]
for first, second, indent in itertools.product((0, 3, 6), (0, 6), (None, 4)):
    items = ours[:first] + theirs[:2] + ours[first:]
    items.insert(second and len(items), theirs[2])
    text = retune(name, json.dumps({"1": dict(items)}, indent=indent), "H200")
    entry = json.loads(text)["1"]
    assert list(entry) == [key for key, _ in ours] and entry["GROUP_SIZE_M"] == 8
    assert text == json.dumps({"1": entry}, indent=indent)
text = retune(name, text, "MI300X")
assert json.loads(text)["1"].keys() == {*entry, *AMD_KEYS}
assert text == json.dumps(json.loads(text), indent=4)
assert "kpack" not in retune(name, text, "MI355X")

# A table's rows move to the new GPU, with the sizes in their own cells.
table = "gpu,dtype,M,N,K,block_m,block_n,block_k,warps,threads,stages,note\n"
table += "".join(f"H100,f16,{m},4096,4096,128,256,64,8,256,4,kept\n" for m in (16, 8192))
small, large = csv.DictReader(retune("port.csv", table, "RTX 4090").splitlines())
assert int(small["block_m"]) <= 32 < int(large["block_m"])
for row in small, large:
    assert (row["gpu"], row["note"]) == ("RTX 4090", "kept")
    assert int(row["threads"]) == 32 * int(row["warps"])
