#!/usr/bin/env python3
"""Deletes or weakens each guard and barrier of samples/cuda in turn, and lints the result.

A mutant counts if the virtual GPU finds a fault in it, which shows that the guard or barrier
was needed. It is caught if the linter has a finding that the original did not have.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path

SAMPLES = Path(__file__).resolve().parent.parent / "samples/cuda"
LINTS = "missing-bounds-check,divergent-barrier,shared-race,global-race"
FAULTS = {"out-of-bounds", "uninitialized-read", "shared-race", "global-race", "divergent-barrier"}

DEVICE_FUNCTION = re.compile(r"^[^\n/]*__(?:global|device)__[^;{]*\{\n.*?^\}", re.MULTILINE | re.DOTALL)
OPERAND = r"[\w.]+(?: [-+*/%] [\w.]+)*"
COMPARISON = re.compile(rf"(?<![\w.\]]){OPERAND} (<|>=|>|<=) {OPERAND}(?![\w.\[(])")
LEAVES = re.compile(r"[^;{?]*\)\s*(return|continue|break)\b[^;]*;")


@dataclass
class Mutant:
    sample: Path
    start: int
    end: int
    replacement: str

    def text(self) -> str:
        original = self.sample.read_text()
        return original[: self.start] + self.replacement + original[self.end :]

    def __str__(self) -> str:
        original = self.sample.read_text()
        line = original.count("\n", 0, self.start) + 1
        change = f"{original[self.start : self.end]} -> {self.replacement}"
        return f"{self.sample.relative_to(SAMPLES)}:{line}: {change}"


def mutants_of(sample: Path) -> Iterator[Mutant]:
    text = sample.read_text()
    for function in DEVICE_FUNCTION.finditer(text):
        for barrier in re.compile(r"__syncthreads\(\)").finditer(text, *function.span()):
            yield Mutant(sample, *barrier.span(), "(void)0")
            yield Mutant(sample, *barrier.span(), "__syncwarp()")
        for guard in COMPARISON.finditer(text, *function.span()):
            before = text[text.rfind("\n", 0, guard.start()) : guard.start()]
            if "//" in before:
                continue
            leaves = LEAVES.match(text, guard.end()) is not None
            # Without its test a loop would never end.
            if not re.search(r"\b(for|while) \(", before):
                yield Mutant(sample, *guard.span(), "false" if leaves else "true")
            looser = {"<=": "<", ">=": ">"} if leaves else {"<": "<=", ">": ">="}
            if guard[1] in looser:
                yield Mutant(sample, *guard.span(1), looser[guard[1]])


def findings(sample: Path, text: str, *command: str) -> set[tuple[str, int]]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, sample.name).write_text(text)
        subprocess.run(
            ["gpuport", *command, sample.name, f"-I{sample.parent}", "--json", "report.json"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        report = json.loads(Path(folder, "report.json").read_text())
    return {(finding["check"], finding["line"]) for finding in report["findings"]}


def has_fault(sample: Path, text: str) -> bool:
    return any(check in FAULTS for check, _ in findings(sample, text, "run", "--timeout=20"))


def lint(sample: Path, text: str) -> set[tuple[str, int]]:
    return {f for f in findings(sample, text, "lint", f"--checks={LINTS}") if f[0] != "compile-error"}


def trial(sample: Path) -> list[tuple[Mutant, bool, bool]]:
    """Each mutant, whether it is faulty, and whether it is caught."""
    mutants = list(mutants_of(sample))
    if not mutants or has_fault(sample, sample.read_text()):
        return []
    known = lint(sample, sample.read_text())
    return [(m, has_fault(sample, m.text()), bool(lint(sample, m.text()) - known)) for m in mutants]


def main() -> int:
    with ThreadPoolExecutor(int(sys.argv[1]) if sys.argv[1:] else cpu_count()) as pool:
        results = [result for each in pool.map(trial, sorted(SAMPLES.rglob("*.cu"))) for result in each]
    for mutant, faulty, caught in results:
        if faulty != caught:
            print(f"{'missed' if faulty else 'flagged without a fault in this run'}: {mutant}")
    needed = [caught for _, faulty, caught in results if faulty]
    print(f"{len(results)} mutants, {len(needed)} faulty, {sum(needed)} of those flagged")
    return int(sum(needed) < 0.9 * len(needed))


if __name__ == "__main__":
    sys.exit(main())
