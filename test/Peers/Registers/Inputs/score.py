"""Holds the warnings of spills against tables that measure.py wrote."""

import sys
from collections import Counter

from kernels import check
from support import table

# A compiler may spill this much for reasons that no count foresees.
SLIGHT_BYTES = 64

counts = Counter()
for row in (row for path in sys.argv[1:] for row in table(path)):
    spilled, _ = int(row.pop("spilled_bytes")), row.pop("registers")
    verdict = check(row)
    assert verdict["valid"], row
    is_warned = any(finding["rule"] == "registers" for finding in verdict["findings"])
    is_missed, is_false = spilled > SLIGHT_BYTES and not is_warned, is_warned and not spilled
    if is_missed or is_false:
        print("MISSED" if is_missed else "FALSE", *row.values(), spilled)
    counts.update(
        kernels=1, spill=spilled > SLIGHT_BYTES, missed=is_missed, warned=is_warned, false=is_false
    )
print(", ".join(f"{count:d} {name}" for name, count in counts.items()))
