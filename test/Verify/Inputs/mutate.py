"""mutate.py SAMPLES FOLDER COUNT: spoils the course's ports, and has verify judge them.

Each mutant has one seeded edit, in a kernel or in a line that feeds or launches
one. It counts if the program's own check against the CPU then prints FAILED.
Verify gets a harder task: the pair with all printing and the exit status taken
out, so that only the device results can tell.
"""

import collections
import json
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SEED = 1
# Programs that are large, or that compute nothing on the GPU.
SKIPPED = {"caesar_cipher", "julia_set", "four_streams", "error_checking", "vector_add_cpu"}
HOST_LINE = re.compile(r"<<<|hipMemcpy|hipMemset|dim3 |blocks =")
SWAPS = {
    " + ": [" - ", " * "],
    " - ": [" + "],
    " * ": [" + "],
    " / ": [" % "],
    " % ": [" / "],
    " < ": [" <= ", " > ", " + 1 < "],
    " >= ": [" > "],
    " == ": [" != "],
    " && ": [" || "],
    " += ": [" -= ", " = "],
    " = ": [" = 1 + "],
    ".x": [".y"],
    ".y": [".x"],
    "threadIdx": ["blockIdx"],
    "blockDim": ["gridDim"],
    "sizeof(int)": ["1"],
    "sizeof(float)": ["2"],
    "bytes": ["bytes - 4"],
    "__syncthreads();": [";"],
    "atomicAdd": ["atomicMax", "atomicExch"],
    "DeviceToHost": ["HostToDevice"],
    "d_a": ["d_b"],
    "d_c": ["d_a"],
    "d_out": ["d_in"],
    "row": ["column"],
    "width": ["height"],
}


def edits(line):
    for old, replacements in SWAPS.items():
        edge = r"\b" if old[-1].isalnum() else ""
        for match in re.finditer(re.escape(old) + edge, line):
            for new in replacements:
                yield line[: match.start()] + new + line[match.end() :]
    for match in re.finditer(r"(?<![\w.])\d+(?![\w.])", line):
        yield line[: match.start()] + str(int(match[0]) + 1) + line[match.end() :]
    if re.fullmatch(r" *CHECK\(hipMem(cpy|set).*;", line):
        yield ";"


def mutants(port):
    lines = port.read_text().split("\n")
    in_kernel = False
    for number, line in enumerate(lines):
        code = line.split("//")[0].rstrip()
        if in_kernel or HOST_LINE.search(code):
            for edited in edits(code):
                yield port, number + 1, "\n".join([*lines[:number], edited, *lines[number + 1 :]])
        in_kernel = line != "}" and (in_kernel or ("__global__" in line and "}" not in line))


def silenced(text):
    text = re.sub(r"\b(printf|puts)\(", "(void)(", text)
    return re.sub(r"return wrong == 0 .*;", "volatile int used = wrong;", text)


def gpuport(folder, *arguments):
    command = ["gpuport", *arguments, "--timeout=20"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


def judge(folder, port, text):
    """How verify judges the mutant, or None if its result is unchanged."""
    (folder / "port.cpp").write_text(text)
    # On 64 lanes a difference costs a third build, to look for its cause.
    target = "--target=" + ("mi300x" if "warps" in port.parent.name else "rx7900")
    if "FAILED" not in gpuport(folder, "run", "--no-check", target, "port.cpp").stdout:
        return None
    original = port.parents[2] / "cuda" / port.parent.name / f"{port.stem}.cu"
    (folder / "original.cu").write_text(silenced(original.read_text()))
    (folder / "port.cpp").write_text(silenced(text))
    gpuport(folder, "verify", "original.cu", "port.cpp", target, "--json=report.json")
    (report,) = json.loads((folder / "report.json").read_text())["programs"]
    (folder / "report.json").unlink()
    if report["verdict"] != "different":
        return report["verdict"]
    return "different by " + report["differences"][0]["kind"]


def work(folder, candidates, wanted):
    folder.mkdir(parents=True, exist_ok=True)
    outcomes = collections.Counter()
    for port, line, text in candidates:
        if outcomes.total() == wanted:
            break
        if outcome := judge(folder, port, text):
            outcomes[outcome] += 1
            edited = text.split("\n")[line - 1].strip()
            print(f"{outcome}: {port.name}:{line}: {edited}", file=sys.stderr)
    return outcomes


def main():
    samples, folder, wanted = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
    ports = [p for p in sorted(samples.glob("hip/*/*.cpp")) if p.stem not in SKIPPED]
    candidates = [m for p in ports if "PASSED" in p.read_text() for m in mutants(p)]
    random.Random(SEED).shuffle(candidates)
    with ThreadPoolExecutor() as pool:
        halves = pool.map(lambda n: work(folder / str(n), candidates[n::2], wanted // 2), (0, 1))
        outcomes = sum(halves, collections.Counter())
    for outcome, count in sorted(outcomes.items()):
        print(f"{count} {outcome}")
    print(f"{outcomes['equivalent']} of {outcomes.total()} called equivalent")


if __name__ == "__main__":
    main()
