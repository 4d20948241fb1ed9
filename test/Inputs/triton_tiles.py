"""What the tests of the triton backend share."""

import csv
import json
import re
import subprocess

# The most that one block may use, from the vendors' manuals.
SHARED_MEMORY = {
    "sm_75": 65536,
    "sm_80": 166912,
    **dict.fromkeys(["sm_86", "sm_89", "sm_120", "sm_121"], 101376),
    **dict.fromkeys(["sm_90", "sm_100", "sm_103"], 232448),
    **dict.fromkeys(["gfx908", "gfx90a", "gfx942", "gfx1100", "gfx1201"], 65536),
    "gfx950": 163840,
    "gfx1250": 327680,
}


def read_table(path):
    with open(path) as file:
        lines = (line for line in file if not line.startswith("#"))
        return list(csv.DictReader(lines, delimiter="\t"))


def tilefit(*words, **flags):
    """Runs the command. An invalid tile is no failure."""
    spelt = [f"--{key.replace('_', '-')}={value}" for key, value in flags.items()]
    done = subprocess.run(["tilefit", *words, *spelt], capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), (spelt, done.stderr)
    return done.stdout


def check(**flags):
    return json.loads(tilefit("check", "--json", **{"backend": "triton", **flags}))


def check_all(tiles):
    """As `check` for each of some dictionaries of flags, in one run of the command."""
    done = subprocess.run(
        ["tilefit", "check", "--json", "--backend=triton", "-"],
        input="\n".join(map(json.dumps, tiles)),
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    assert done.returncode in (0, 1)
    return [json.loads(line) for line in done.stdout.splitlines()]


def errors_of(verdict):
    return {f["rule"] for f in verdict["findings"] if f["severity"] == "error"}


def instruction_of(encoding):
    """The kind of a `#ttg.` encoding, and as much as it says of the vendor's shape."""
    if found := re.search(r"blockM = (\d+), blockN = (\d+)", encoding):
        pair = 2 if "twoCTAs = true" in encoding else 1
        return "tcgen05", [pair * int(found[1]), int(found[2])]
    found = re.search(r"instrShape = (\[.*?\])", encoding)
    shape = json.loads(found[1]) if found else [16, 16, 16]
    if "versionMajor = 3" in encoding:
        return "wgmma", [64, *shape[1:]]
    if "versionMajor = 2" in encoding:
        return "mma", shape
    if "amd_wmma" in encoding:
        return "wmma", shape
    # 16 blocks of 4x4 each take a part of K, but for gfx908's bf16, whose K is 2.
    return "mfma", [4, 4, shape[2] // 16 or shape[2]] if 4 in shape[:2] else shape
