"""Holds the API map to the text of ROCm's headers, with none of the generator's pairing.

usage: map_reasons.py DATA_FOLDER ROCM_7 ROCM_6

A name without a port or a reason is said to have no counterpart in HIP, so HIP may have no name that is
made of the same words. Each name that a row or a reason gives must be in the headers that it claims.
"""

import re
import sys
from pathlib import Path

LIBRARIES = ("hip", "hipblas*", "hipfft", "hiprand", "hipsolver", "hipsparse", "rccl", "roctracer")
VENDOR = re.compile(r"^_*(i?hip(drv|module)?|cudart|cuda|cu|nv(?=rtc)|nvtx|roctx)", re.IGNORECASE)
# HIP's names of the same words mean something else.
COINCIDENCES = {"CUDART_DEVICE", "CUDART_VERSION", "NVTX_API", "NVTX_SUCCESS"}
SHORTER = {"attribute": "attr", "maximum": "max", "memory": "mem", "device": "dev", "cuda": "hip"}


def identifiers(root: str) -> set[str]:
    found: set[str] = set()
    for library in LIBRARIES:
        for header in Path(root, "include").glob(f"{library}/**/*.h"):
            # Those name the other vendor's API, or trace calls.
            if not re.search(r"nvidia|nvcc|prof_str|ostream_ops", str(header.relative_to(root))):
                code = re.sub(r"/\*.*?\*/|//[^\n]*", " ", header.read_text(errors="replace"), flags=re.DOTALL)
                found.update(re.findall(r"\w+", code))
    return found


def likenesses(name: str) -> set[str]:
    """What stays of a name whatever the vendor, case and suffix: its letters, and its words in any order."""
    name = re.sub(r"(_v\d|_t|_st|_enum)$", "", VENDOR.sub("", name))
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]
    words = [SHORTER.get(word, word) for word in words]
    return {"".join(words), " ".join(sorted(words))}


def rows(path: Path, columns: int) -> list[list[str]]:
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return [(line.split("\t") + [""] * columns)[:columns] for line in lines]


def main(data: str, latest_root: str, older_root: str) -> int:
    latest, older = identifiers(latest_root), identifiers(older_root)
    table = rows(Path(data, "api-map.tsv"), 5)
    notes = {name: (since, reason) for name, since, reason in rows(Path(data, "api-notes.tsv"), 3)}
    own = (name for name in latest if re.match(r"_*(i?hip|roctx)", name, re.IGNORECASE) and name[-2:] != "_H")
    alike = {likeness: name for name in own for likeness in likenesses(name)}
    problems = []
    for name, kind, _, hip, support in table:
        since, reason = notes.get(name, ("", ""))
        if kind == "header" or support:
            continue
        if not hip and not reason and VENDOR.match(name) and name not in COINCIDENCES:
            for other in {alike[likeness] for likeness in likenesses(name) if likeness in alike}:
                problems.append(f"{name} is said to have no counterpart, but HIP has {other}")
        if hip.lower().startswith("hip") and (hip not in latest or not (since or hip in older)):
            problems.append(f"{name} becomes {hip}, which one of the releases lacks")
        if (named := re.match(r"HIP's (\w+) (takes|is) ", reason)) and named[1] not in latest:
            problems.append(f"the reason for {name} names {named[1]}, which HIP lacks")
    print(*problems, f"{len(table)} names, {len(problems)} problems", sep="\n")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
