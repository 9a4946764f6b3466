#!/usr/bin/env python3
"""Compares predicted times with what an H100 measured, which calibration/h100 keeps.

With no arguments, it runs calibration/exercises.cu, and times what prediction adds to checked runs.
  predicted_time.py memory atomics   runs those programs of calibration/ instead
  predicted_time.py --courses DIR    reads the reports of `gpuport run --profile --json` on the programs
                                     that calibration/h100/courses.tsv names, each as DIR/PROGRAM.json
"""

import argparse
import csv
import itertools
import json
import resource
import statistics
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
CALIBRATION = BENCH / "calibration"
SAMPLES = BENCH.parent / "samples/cuda"
CLEAR_GAP = 1.3
ROUNDS = 3
TIMED_SAMPLES = {
    "03-throughput/event_timer.cu": "20011",
    "03-throughput/julia_set.cu": "1024",
    "03-throughput/vector_transform.cu": "16777216",
    "04-memory/coalescing.cu": "4096",
    "04-memory/matmul_square.cu": "512",
    "07-convolution/convolution.cu": "2048",
}


@dataclass
class Timing:
    group: str
    name: str
    real: float
    predicted: float

    @property
    def factor(self) -> float:
        return max(self.real / self.predicted, self.predicted / self.real)


def summarise(title: str, timings: list[Timing], worst: int) -> None:
    factors = [each.factor for each in timings]
    in_order = [
        (a.real < b.real) == (a.predicted < b.predicted)
        for a, b in itertools.combinations(timings, 2)
        if a.group == b.group and max(a.real / b.real, b.real / a.real) >= CLEAR_GAP
    ]
    print(
        f"{title}: {len(timings)} times, mean factor {statistics.geometric_mean(factors):.3f},"
        f" median {statistics.median(factors):.3f}, {sum(f <= 1.25 for f in factors)} within 1.25,"
        f" {sum(f <= 1.5 for f in factors)} within 1.5; {sum(in_order)} of {len(in_order)} pairs in order"
    )
    for each in sorted(timings, key=lambda each: -each.factor)[:worst]:
        print(f"  {each.factor:5.2f} {each.real:10.1f} us real {each.predicted:10.1f} predicted  {each.name}")


def microseconds(output: str) -> dict[str, float]:
    return {words[0]: float(words[1]) for words in map(str.split, output.splitlines())}


def compare_calibration(program: str, worst: int) -> None:
    command = ["gpuport", "run", "--no-check", "--timeout=0", str(CALIBRATION / f"{program}.cu")]
    predicted = microseconds(subprocess.check_output(command, text=True))
    real = microseconds((CALIBRATION / f"h100/{program}.txt").read_text())
    timings = [Timing(name.split(":")[0], name, real[name], max(predicted[name], 0.01)) for name in real]
    summarise(program, timings, worst)


def predicted_totals(report: Path) -> dict[tuple[str, str], tuple[int, int]]:
    """The calls and the nanoseconds of each kernel and launch shape."""
    totals: dict[tuple[str, str], tuple[int, int]] = defaultdict(lambda: (0, 0))
    for each in json.loads(report.read_text()).get("times", {}).get("activities", []):
        if kernel := each.get("kernel"):
            shape = " ".join(
                ",".join(str(kernel[size][axis]) for axis in "xyz") for size in ("grid", "block")
            )
            key = each["name"].split("<")[0], shape
            totals[key] = totals[key][0] + each["calls"], totals[key][1] + each["total_ns"]
    return totals


def compare_courses(reports: Path, worst: int) -> None:
    """A kernel's time is that of its average launch, over the shapes that both runs have."""
    sums: dict[tuple[str, str, str], list[float]] = defaultdict(lambda: [0, 0, 0])
    with (CALIBRATION / "h100/courses.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            report = reports / f"{row['program']}.json"
            calls, total = (
                predicted_totals(report)[row["kernel"], row["shape"]] if report.exists() else (0, 0)
            )
            if calls:
                kernel = sums[row["half"], row["program"], row["kernel"]]
                kernel[0] += int(row["calls"])
                kernel[1] += int(row["total_ns"]) / 1000
                kernel[2] += int(row["calls"]) * total / calls / 1000
    for wanted in ("tuning", "held-out"):
        timings = [
            Timing(program, f"{name} in {program}", real / calls, predicted / calls)
            for (half, program, name), (calls, real, predicted) in sums.items()
            if half == wanted
        ]
        if timings:
            summarise(wanted, timings, worst)


def cpu_seconds(*command: str | Path, folder: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True, cwd=folder)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_prediction() -> None:
    print("CPU time of a checked run with its build, without prediction and with it")
    with tempfile.TemporaryDirectory() as folder:
        for sample, size in TIMED_SAMPLES.items():
            # A program that reads no timer is not predicted.
            text = (SAMPLES / sample).read_text()
            untimed = text.replace("cudaEventElapsedTime(&ms,", "[](auto...) { return cudaSuccess; }(ms = 1,")
            untimed = untimed.replace("steady_clock::now()", "steady_clock::time_point()")
            rounds: list[list[float]] = [[], []]
            for _, (seconds, source) in itertools.product(
                range(ROUNDS), zip(rounds, (untimed, text), strict=True)
            ):
                Path(folder, "sample.cu").write_text(source)
                seconds.append(cpu_seconds("gpuport", "run", "sample.cu", "--", size, folder=folder))
            plain, predicted = min(rounds[0]), min(rounds[1])
            print(
                f"  {sample:36} {size:>9} {plain:6.2f} s {predicted:6.2f} s   ratio {predicted / plain:4.2f}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programs", nargs="*")
    parser.add_argument("--courses", type=Path)
    parser.add_argument("--worst", type=int, default=10, help="how many of the worst predictions to list")
    options = parser.parse_args()
    if options.courses:
        compare_courses(options.courses, options.worst)
        return
    for program in options.programs or ["exercises"]:
        compare_calibration(program, options.worst)
    if not options.programs:
        time_prediction()


if __name__ == "__main__":
    main()
