#!/usr/bin/env python3
"""Times whole programs under `gpuport run`, with checks and without. The times include compiling.

It takes the programs in Inputs/programs, or the files that it is given. Each time is the least CPU time, of
all cores together, of two rounds in which the modes take turns. The first round also warms the caches.
"""

import resource
import statistics
import subprocess
import sys
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "Inputs/programs"
ROUNDS = 2


def cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if result.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{result.stdout}{result.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    ratios = []
    print(f"  {'':30}{'checked':>9}{'--no-check':>12}{'ratio':>7}")
    for program in [Path(name) for name in sys.argv[1:]] or sorted(PROGRAMS.glob("*.cu")):
        run = ["gpuport", "run", str(program)]
        rounds = [(cpu_seconds(run), cpu_seconds([*run, "--no-check"])) for _ in range(ROUNDS)]
        checked, unchecked = min(each[0] for each in rounds), min(each[1] for each in rounds)
        ratios.append(checked / unchecked)
        print(f"  {program.stem:30}{checked:7.2f} s{unchecked:10.2f} s{ratios[-1]:7.2f}", flush=True)
    print(f"the geometric mean of the ratios is {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
