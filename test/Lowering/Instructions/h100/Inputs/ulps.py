#!/usr/bin/env python3
"""Compares two outputs of approximate.cu.

For each operation it prints the largest distance between the two, in units in the
last place, and how many of the results are the same. Two NaNs are the same.
"""

import math
import struct
import sys
from pathlib import Path

# The hardware bounds the absolute error of these, so results below 1 are measured
# in units of 2^-24, the last place of a float just below 1.
FIXED_POINT = ("sin.approx", "cos.approx", "lg2.approx")


def format_of(name: str) -> tuple[int, int]:
    """The exponent and fraction bits of an operation's result."""
    if name.endswith(".bf16"):
        return 8, 7
    if name.endswith(".f16"):
        return 5, 10
    return (11, 52) if name.endswith(".f64") or "(D" in name else (8, 23)


def rank(name: str, bits: int) -> float:
    """The place of a result among all floats, with NaNs far from any."""
    exponent, fraction = format_of(name)
    sign = 1 << (exponent + fraction)
    size = bits & (sign - 1)
    if size > sign - (1 << fraction):
        return 4 * sign
    if name.endswith(".ftz.f64"):
        size >>= 32  # These compute only the upper word.
    if name.startswith(FIXED_POINT):
        one = 0x3F800000
        (value,) = struct.unpack("f", struct.pack("I", size))
        size = value * 2**24 if size < one else size - one + 2**24
    return -size if bits & sign else size


def read(path: str) -> dict[str, list[float]]:
    rows = (line.split(":") for line in Path(path).read_text().splitlines())
    return {name: [rank(name, int(word, 16)) for word in words.split()] for name, words in rows}


def main() -> None:
    recorded, actual = read(sys.argv[1]), read(sys.argv[2])
    for name, values in recorded.items():
        distances = [abs(a - b) for a, b in zip(values, actual[name], strict=True)]
        same = distances.count(0)
        print(f"{name}: {math.ceil(max(distances))} ulp, {same} of {len(values)} same")


if __name__ == "__main__":
    main()
