#!/usr/bin/env python3
"""Times verifying vector addition after an edit, beside building it for both real GPUs.

Times are medians of CPU time, taken in turns so that load hits both alike.
"""

import json
import resource
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

SAMPLES = Path(__file__).resolve().parent.parent / "samples"
ROUNDS = 5


def cpu_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def amd_compiler(folder: Path) -> list[str]:
    """hipcc, or else the Clang that it would run."""
    if shutil.which("hipcc"):
        return ["hipcc"]
    cpu_seconds(["gpuport", "doctor", "rocm", "--json", "doctor.json"], folder)
    rocm = Path(json.loads((folder / "doctor.json").read_text())["components"][0]["place"])
    return [
        *("clang++-22", "-x", "hip", "-D__AMDGCN_WAVEFRONT_SIZE=64"),
        f"--rocm-path={rocm}",
        f"--rocm-device-lib-path={next(rocm.rglob('ocml.bc')).parent}",
    ]


def main() -> None:
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    if not nvcc:
        raise SystemExit("this benchmark needs nvcc")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commands = {
            "gpuport verify": ["gpuport", "verify", "add.cu", "add.cpp"],
            "nvcc": [nvcc, "-O2", "-arch=sm_90", "add.cu"],
            "gfx942, not linked": [*amd_compiler(folder), "-O2", "--offload-arch=gfx942", "-c", "add.cpp"],
        }
        times: dict[str, list[float]] = {label: [] for label in commands}
        for edit in range(ROUNDS + 1):
            for tree, suffix in (("cuda", ".cu"), ("hip", ".cpp")):
                text = (SAMPLES / tree / f"02-indexing/vector_add{suffix}").read_text()
                (folder / f"add{suffix}").write_text(text.replace("10007", str(10007 + edit)))
            for label, command in commands.items():
                times[label].append(cpu_seconds(command, folder))
    # The first round warms the caches.
    ours, *builds = medians = [statistics.median(each[1:]) for each in times.values()]
    for label, seconds in zip(times, medians, strict=True):
        print(f"  {label:20} {seconds:5.2f} s")
    print(f"verify takes {ours / sum(builds):.2f} times as long as the two builds")


if __name__ == "__main__":
    main()
