#!/usr/bin/env python3
"""The virtual GPU with and without checks, beside itself, PoCL and Oclgrind.

Every launch follows a fresh upload, so none can be skipped as a repeat. To compare with another
build of gpuport as well, name its executable in GPUPORT_BENCH_PEER.
"""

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
    "shuffles": 1 << 23,
    "scan": 1 << 22,
    "softmax": 1 << 22,
    "stencil": 4096,
    "convolution": 2048,
    "histogram": 1 << 24,
    "julia": 1024,
}
# Oclgrind would take hours over the large ones.
SMALL = {
    "saxpy": 1 << 18,
    "matmul": 96,
    "reduction": 1 << 16,
    "shuffles": 1 << 16,
    "scan": 1 << 15,
    "softmax": 1 << 15,
    "stencil": 384,
    "convolution": 128,
    "histogram": 1 << 17,
    "julia": 128,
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
        capture_output=True,
        text=True,
    ).stdout
    *rows, (peak,) = (line.split() for line in output.splitlines())
    kernels = {
        name: Timing(float(wall), float(checksum), int(size)) for name, wall, _, checksum, size in rows
    }
    return Run(kernels, int(peak))


def best_of(rounds: int, contenders: dict[str, Callable[[], Run]]) -> dict[str, Run]:
    """Each one's least time for each kernel. They take turns, so that load hits all alike."""
    best = {name: contender() for name, contender in contenders.items()}
    for _ in range(rounds - 1):
        for name, contender in contenders.items():
            for kernel, timing in contender().kernels.items():
                kept = best[name].kernels[kernel]
                kept.seconds = min(kept.seconds, timing.seconds)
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
            f"  {name:12} {ratios[-1]:8.2f}"
            f"   {first.seconds * 1e3:.2f} ms against {second.seconds * 1e3:.2f} ms"
        )
    print(f"  {'geom. mean':12} {statistics.geometric_mean(ratios):8.2f}")


def driver(*flags: str, gpuport: str = "gpuport") -> list[str]:
    return [gpuport, "run", *flags, "driver.cu", "--"]


def compare_speeds(opencl: str, folder: str) -> None:
    contenders: dict[str, Callable[[], Run]] = {
        "unchecked": lambda: measure(driver("--no-check"), LARGE, 3, GPUPORT_THREADS="2"),
        "checked": lambda: measure(driver(), LARGE, 3, GPUPORT_THREADS="2"),
        "one core": lambda: measure(driver(), LARGE, 3, GPUPORT_THREADS="1"),
        "profiled": lambda: measure(driver("--profile"), LARGE, 3, GPUPORT_THREADS="2"),
        "PoCL": lambda: measure([opencl], LARGE, 3, POCL_CACHE_DIR=folder, POCL_MAX_PTHREAD_COUNT="2"),
    }
    if peer := os.environ.get("GPUPORT_BENCH_PEER", ""):
        other = driver("--no-check", gpuport=peer)
        contenders["peer"] = lambda: measure(other, LARGE, 3, GPUPORT_THREADS="2")
    best = best_of(3, contenders)
    unchecked = best["unchecked"]
    compare("checks against --no-check", best["checked"], unchecked)
    compare("--profile against checks", best["profiled"], best["checked"])
    compare("one core against two, with checks", best["one core"], best["checked"])
    compare("--no-check against PoCL", unchecked, best["PoCL"])
    if peer:
        compare("--no-check against the other build's", unchecked, best["peer"])
    ratio = unchecked.kernels["shuffles"].seconds / unchecked.kernels["reduction"].seconds
    print(f"without checks, the shuffles take {ratio:.2f} times as long as the tree")

    oclgrind = ["oclgrind", "--data-races", "--uninitialized", opencl]
    theirs = measure(oclgrind, SMALL, 2)
    compare("Oclgrind against checks", theirs, measure(driver(), SMALL, 5, GPUPORT_THREADS="2"))


def compare_memory() -> None:
    print("memory under checks against the device's data, the host's arrays aside")
    for name, size in LARGE.items():
        idle = measure(driver(), {name: 256}, 1)
        run = measure(driver(), {name: size}, 2)
        # The host has a copy of each device array.
        device, least = run.kernels[name].device_bytes, idle.kernels[name].device_bytes
        ratio = (run.peak_bytes - idle.peak_bytes) / (device - least) - 1
        print(f"  {name:12} {ratio:8.2f}   of {device >> 20} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        opencl = str(Path(folder) / "driver")
        build = ["g++", "-O2", "-DOPENCL", "-xc++", "driver.cu", "-lOpenCL", "-o", opencl]
        subprocess.run(build, cwd=INPUTS, check=True)
        compare_speeds(opencl, folder)
    compare_memory()


if __name__ == "__main__":
    main()
