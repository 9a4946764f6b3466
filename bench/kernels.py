#!/usr/bin/env python3
"""The virtual GPU beside PoCL without checks, and beside Oclgrind with them."""

from __future__ import annotations

import math
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

INPUTS = Path(__file__).resolve().parent / "Inputs"
LARGE = {
    "saxpy": 1 << 24,
    "matmul": 768,
    "reduction": 1 << 23,
    "convolution": 2048,
    "histogram": 1 << 24,
    "julia": 1024,
}
# Oclgrind would take hours over the large ones.
SMALL = {
    "saxpy": 1 << 16,
    "matmul": 64,
    "reduction": 1 << 14,
    "convolution": 64,
    "histogram": 1 << 15,
    "julia": 64,
}


@dataclass
class Timing:
    seconds: float
    checksum: float
    device_bytes: int


@dataclass
class Run:
    kernels: dict[str, Timing]
    peak_bytes: int


def measure(command: list[str], sizes: dict[str, int], repeats: int, **environment: str) -> Run:
    arguments = [str(word) for pair in sizes.items() for word in pair]
    output = subprocess.run(
        [*command, str(repeats), *arguments],
        cwd=INPUTS,
        env=os.environ | environment,
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout
    *rows, (peak,) = (line.split() for line in output.splitlines())
    kernels = {
        name: Timing(float(wall), float(checksum), int(size)) for name, wall, _, checksum, size in rows
    }
    return Run(kernels, int(peak))


def best_of(rounds: int, *contenders: Callable[[], Run]) -> list[Run]:
    """Each one's least time for each kernel. They take turns, so that load hits all alike."""
    best = [contender() for contender in contenders]
    for _ in range(rounds - 1):
        for run, contender in zip(best, contenders, strict=True):
            for name, timing in contender().kernels.items():
                run.kernels[name].seconds = min(run.kernels[name].seconds, timing.seconds)
    return best


def compare(title: str, slow: Run, fast: Run) -> None:
    """Prints how many times as long `slow` takes, having checked that both agree."""
    print(title)
    ratios = []
    for name, first in slow.kernels.items():
        second = fast.kernels[name]
        if not math.isclose(first.checksum, second.checksum, rel_tol=0.02):
            raise SystemExit(f"{name}: the results differ, {first.checksum} and {second.checksum}")
        ratios.append(first.seconds / second.seconds)
        print(
            f"  {name:12} {ratios[-1]:7.2f}"
            f"   {first.seconds * 1e3:.2f} ms against {second.seconds * 1e3:.2f} ms"
        )
    print(f"  {'geom. mean':12} {statistics.geometric_mean(ratios):7.2f}")


def main() -> None:
    checked = ["gpuport", "run", "driver.cu", "--"]
    unchecked = ["gpuport", "run", "--no-check", "driver.cu", "--"]
    with tempfile.TemporaryDirectory() as folder:
        opencl = str(Path(folder) / "driver")
        build = ["g++", "-O2", "-DOPENCL", "-xc++", "driver.cu", "-lOpenCL", "-o", opencl]
        subprocess.run(build, cwd=INPUTS, check=True)
        two, one, pocl = best_of(
            5,
            lambda: measure(unchecked, LARGE, 5, GPUPORT_THREADS="2"),
            lambda: measure(unchecked, LARGE, 5, GPUPORT_THREADS="1"),
            lambda: measure([opencl], LARGE, 5, POCL_CACHE_DIR=folder, POCL_MAX_PTHREAD_COUNT="2"),
        )
        compare("--no-check against PoCL, on two cores", two, pocl)
        compare("one core against two", one, two)
        oclgrind = ["oclgrind", "--data-races", "--uninitialized", opencl]
        theirs, ours = best_of(3, lambda: measure(oclgrind, SMALL, 2), lambda: measure(checked, SMALL, 2))
        compare("Oclgrind against checks", theirs, ours)

    # saxpy reads and writes all of its memory, which is the most that checks can cost.
    run = measure(checked, {"saxpy": LARGE["saxpy"]}, 1)
    device = run.kernels["saxpy"].device_bytes
    print(
        f"checked saxpy takes {run.peak_bytes / device:.2f} times its {device >> 20} MB of device"
        " memory, the host's own array included"
    )


if __name__ == "__main__":
    main()
