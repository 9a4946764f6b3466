"""near.py RECORDING FACTOR: fails unless each time on standard input is that near the H100's,
and variants of one exercise that differ by 1.3 times there come in the same order."""

import itertools
import sys
from collections.abc import Iterable
from pathlib import Path


def read(lines: Iterable[str]) -> dict[str, float]:
    return {words[0]: float(words[1]) for words in map(str.split, lines)}


real = read(Path(sys.argv[1]).read_text().splitlines())
got = read(sys.stdin)
wrong = [
    f"{name}: {time}, against {real[name]}"
    for name, time in got.items()
    if max(time / real[name], real[name] / time) > float(sys.argv[2])
]
wrong += [
    f"{a} is not faster than {b}"
    for a, b in itertools.permutations(got, 2)
    if a.split(":")[0] == b.split(":")[0] and real[a] * 1.3 <= real[b] and got[a] >= got[b]
]
print(len(got), "times")
sys.exit("\n".join(wrong) or 0)
