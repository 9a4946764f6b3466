"""mutate.py SAMPLES FOLDER WRONG HARMLESS: edits the course's ports, and has verify judge them.

A wrong mutant has one seeded edit, in a kernel or in a line that feeds or launches
one. It counts if the program's own check against the CPU then prints FAILED. Each
such edit is judged alone, and again beside a harmless one, which must not hide it.
Verify gets a harder task: the pair with all printing and the exit status taken out,
so that only the device results can tell.

A harmless mutant has one or more harmless edits alone. It counts if the program runs
with no fault and prints PASSED. Every second one keeps its printing, unless that names
the block size and so really differs.
"""

import collections
import itertools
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


def wrong_edits(text):
    """Each spoiled text, with the line that was changed."""
    lines = text.split("\n")
    in_kernel = False
    for number, line in enumerate(lines):
        code = line.split("//")[0].rstrip()
        if in_kernel or HOST_LINE.search(code):
            for edited in edits(code):
                yield "\n".join([*lines[:number], edited, *lines[number + 1 :]]), edited.strip()
        in_kernel = line != "}" and (in_kernel or ("__global__" in line and "}" not in line))


def smaller_blocks(text):
    return re.sub(r"\b(threads|THREADS|TILE|BLOCK) = (\d+)\b", lambda m: f"{m[1]} = {int(m[2]) // 2}", text)


def larger_blocks(text):
    return re.sub(r"\b(threads|THREADS|TILE|BLOCK) = (\d+)\b", lambda m: f"{m[1]} = {int(m[2]) * 2}", text)


def padded(text):
    text = re.sub(r"(hipMalloc(?:Managed)?\(&\w+, [^;]*)(\)\);)", r"\1 + 256\2", text)
    return re.sub(r"(__shared__ \w+ \w+\[\w+\]\[\w+)\]", r"\1 + 1]", text)


def renamed(text):
    return re.sub(r"\bd_(\w+)", r"\1_on_gpu", text)


def managed(text):
    return text.replace("hipMalloc(", "hipMallocManaged(")


HARMLESS = [smaller_blocks, larger_blocks, padded, renamed, managed]


def silenced(text):
    text = re.sub(r"\b(printf|puts)\(", "(void)(", text)
    return re.sub(r"return wrong == 0 .*;", "volatile int used = wrong;", text)


class Judge:
    """Runs and verifies edited ports in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def gpuport(self, port, *arguments):
        # On 64 lanes a difference costs a third build, to look for its cause.
        target = "--target=" + ("mi300x" if "warps" in port.parent.name else "rx7900")
        command = ["gpuport", *arguments, target, "--timeout=20"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, errors="replace")

    def run(self, port, text, *options):
        (self.folder / "port.cpp").write_text(text)
        return self.gpuport(port, "run", "port.cpp", *options)

    def verify(self, port, text, treat):
        original = port.parents[2] / "cuda" / port.parent.name / f"{port.stem}.cu"
        (self.folder / "original.cu").write_text(treat(original.read_text()))
        (self.folder / "port.cpp").write_text(treat(text))
        self.gpuport(port, "verify", "original.cu", "port.cpp", "--json=report.json")
        (report,) = json.loads((self.folder / "report.json").read_text())["programs"]
        (self.folder / "report.json").unlink()
        if report["verdict"] != "different":
            return report["verdict"]
        return "different by " + report["differences"][0]["kind"]

    def fails(self, port, text):
        return "FAILED" in self.run(port, text, "--no-check").stdout

    def wrong(self, turn, port, text, line, disguises):
        """The outcomes of one wrong edit: alone, and beside a harmless one."""
        if not self.fails(port, text):
            return []
        for disguise in disguises:
            if disguise(text) != text and self.fails(port, disguise(text)):
                return [
                    (self.verify(port, text, silenced), line),
                    (self.verify(port, disguise(text), silenced), f"{line} and {disguise.__name__}"),
                ]
        return []

    def harmless(self, turn, port, text, names):
        done = self.run(port, text)
        if done.returncode != 0 or "PASSED" not in done.stdout:
            return []
        keeps_printing = turn % 2 and done.stdout == self.run(port, port.read_text()).stdout
        return [(self.verify(port, text, str if keeps_printing else silenced), names)]


def tally(folder, method, candidates, wanted):
    """The outcomes of the first candidates that count, from two workers."""

    def work(worker):
        judge, outcomes = Judge(folder / str(worker)), collections.Counter()
        for port, *mutant in candidates[worker::2]:
            if outcomes.total() >= wanted // 2:
                break
            for outcome, edit in method(judge, outcomes.total(), port, *mutant):
                outcomes[outcome] += 1
                print(f"{outcome}: {port.name}: {edit}", file=sys.stderr)
        return outcomes

    with ThreadPoolExecutor() as pool:
        outcomes = sum(pool.map(work, (0, 1)), collections.Counter())
    for outcome, count in sorted(outcomes.items()):
        print(f"{count} {outcome}")
    return outcomes


def harmless_edits(text):
    """Each distinct text that some of the harmless edits make, with their names."""
    found = {text: ""}
    for count in (1, 2, 3):
        for chosen in itertools.combinations(HARMLESS, count):
            edited = text
            for edit in chosen:
                edited = edit(edited)
            found.setdefault(edited, " and ".join(edit.__name__ for edit in chosen))
    return list(found.items())[1:]


def main():
    samples, folder = Path(sys.argv[1]), Path(sys.argv[2])
    ports = {p: p.read_text() for p in sorted(samples.glob("hip/*/*.cpp")) if p.stem not in SKIPPED}
    ports = {port: text for port, text in ports.items() if "PASSED" in text}
    chance = random.Random(SEED)

    wrong = [
        (port, *mutant, chance.sample(HARMLESS, len(HARMLESS)))
        for port, text in ports.items()
        for mutant in wrong_edits(text)
    ]
    chance.shuffle(wrong)
    outcomes = tally(folder, Judge.wrong, wrong, int(sys.argv[3]))
    print(f"{outcomes['equivalent']} of {outcomes.total()} wrong ports called equivalent")

    harmless = [(port, *mutant) for port, text in ports.items() for mutant in harmless_edits(text)]
    chance.shuffle(harmless)
    outcomes = tally(folder, Judge.harmless, harmless, int(sys.argv[4]))
    different = outcomes.total() - outcomes["equivalent"] - outcomes["inconclusive"]
    print(f"{different} of {outcomes.total()} harmless edits called different")


if __name__ == "__main__":
    main()
