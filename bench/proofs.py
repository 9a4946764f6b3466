#!/usr/bin/env python3
"""Times proving a tiled matrix product equal to the plain one, beside verifying the same pair.

Each time is the least CPU time of a few rounds, in which the two commands take turns.
"""

import resource
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

PROGRAMS = Path(__file__).resolve().parent.parent / "samples/proofs"
SIZES = [32, 128, 256, 512]
ROUNDS = 2


def cpu_seconds(command: list[str], expected: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if expected not in output:
        raise SystemExit(f"{command} did not say '{expected}':\n{output}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    with TemporaryDirectory() as folder:
        port = str(Path(folder) / "tiled.cpp")
        subprocess.run(["gpuport", "translate", PROGRAMS / "tiled.cu", "-o", port], check=True)
        verify = ["gpuport", "verify", str(PROGRAMS / "plain.cu"), port]
        least = 0.0
        for size in SIZES:
            rounds = [
                (
                    cpu_seconds([*verify, "--", str(size)], "equivalent"),
                    cpu_seconds([*verify, "--prove", "--", str(size)], "proved"),
                )
                for _ in range(ROUNDS)
            ]
            plain, proof = (min(times) for times in zip(*rounds, strict=True))
            least = least or proof
            print(
                f"  {size:4} by {size:<4} {proof / plain:5.1f} times a plain verify"
                f" ({proof:.1f} s against {plain:.1f} s);"
                f" {(proof - least) / size**3 * 1e9:4.0f} ns more for each product"
            )


if __name__ == "__main__":
    main()
