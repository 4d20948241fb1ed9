"""Holds the peak memory of `tilefit check` against the size of the JSON that it reads."""

import os
from pathlib import Path

SIZE = 2_000_000


def peak(filler, count):
    path = Path("filled.json")
    with path.open("w") as file:
        file.write('{"block": [64, 64, 32], "data": [')
        for _ in range(count // 1000):
            file.write(filler * 1000)
        file.write("0]}")
    command = ["tilefit", "check", path, "--target", "sm_86", "--types", "f16,f16,f32"]
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    assert status == 0
    return usage.ru_maxrss * 1024


# The window doubles as it grows, and ASan keeps the old ones.
for filler in ("1,", "[1],", '{"us":1},'):
    assert peak(filler, SIZE // len(filler)) - peak(filler, 0) < 5 * SIZE, filler
