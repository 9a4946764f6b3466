#!/usr/bin/env python3
"""Checks the project's own code. Run it as `./dev lint [FILE...]`."""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import tidy

ROOT = Path(__file__).resolve().parent.parent
INCLUDED_LIBRARY = re.compile(r'^#include "([A-Z]\w+)/', re.MULTILINE)
INCLUDED_RUNTIME_FOLDER = re.compile(r'^#include "Runtime/(\w+)/', re.MULTILINE)
# From the bottom up. The folders of one layer may include each other.
RUNTIME_LAYERS = [
    "Core",
    "Checks",
    "Engine Warp",
    "Device",
    "Proof",
    "Timing",
    "Record",
    "Host",
    "Adapter Cuda Hip",
]


def project_files() -> list[Path]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, text=True).split("\0")
    return [Path(name) for name in names if Path(name).is_file()]


def is_script(path: Path, suffix: str, interpreter: bytes) -> bool:
    if path.suffix:
        return path.suffix == suffix
    with path.open("rb") as file:
        return re.match(rb"#!.*\b" + interpreter, file.readline()) is not None


def is_our_cpp(path: Path, built: set[Path]) -> bool:
    """Samples and test inputs are CUDA or HIP, and keep the look that they are there to show."""
    product = path.parts[0] in ("lib", "tools", "cmake") and path.suffix in (".cpp", ".h")
    return product or path in built


def tool(*command: str) -> Callable[[list[Path]], bool]:
    return lambda files: subprocess.run([*command, *files], check=False).returncode == 0


def runtime_faults(path: Path) -> list[str]:
    """The headers outside Runtime's folders are below them all."""
    height = {folder: at for at, layer in enumerate(RUNTIME_LAYERS) for folder in layer.split()}
    own = path.parts[2]
    if len(path.parts) > 3 and own not in height:
        return [f"{path}: error: give Runtime/{own} its place in RUNTIME_LAYERS"]
    return [
        f"{path}: error: Runtime/{own} may not depend on Runtime/{used}"
        for used in INCLUDED_RUNTIME_FOLDER.findall(path.read_text())
        if height.get(used, len(height)) > height.get(own, -1)
    ]


def depends_downward(files: list[Path]) -> bool:
    """A library includes only those that CMakeLists.txt lists before it, and Runtime has layers."""
    listed = re.search(r"foreach\(library ([^)]*)\)", Path("CMakeLists.txt").read_text())
    assert listed
    order = listed[1].split()
    faults = [
        f"{path}: error: {path.parts[1]} may not depend on {used}"
        for path in files
        for used in INCLUDED_LIBRARY.findall(path.read_text())
        if used in order[order.index(path.parts[1]) + 1 :]
    ]
    faults += [fault for path in files if path.parts[1] == "Runtime" for fault in runtime_faults(path)]
    for fault in faults:
        print(fault)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="keeps clang-tidy's results")
    parser.add_argument("--jobs", "-j", type=int, help="how many clang-tidy runs at once")
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders; default: all")
    arguments = parser.parse_args()

    chosen = [path.resolve() for path in arguments.paths] or [ROOT]
    files = [f for f in project_files() if any(f.resolve().is_relative_to(p) for p in chosen)]
    commands = tidy.compile_commands()
    cpp = [f for f in files if is_our_cpp(f, set(commands))]
    python = [f for f in files if is_script(f, ".py", b"python")]
    mypy_cache = f"--cache-dir={ROOT / 'build/mypy'}"
    checks = {
        "clang-format": (tool("clang-format", "--dry-run", "--Werror"), cpp),
        "layering": (depends_downward, [f for f in cpp if f.parts[0] == "lib"]),
        "shellcheck": (tool("shellcheck", "-x"), [f for f in files if is_script(f, ".sh", b"(ba)?sh")]),
        "ruff check": (tool("ruff", "check", "--quiet"), python),
        "ruff format": (tool("ruff", "format", "--quiet", "--diff"), python),
        "mypy": (
            tool("mypy", "--strict", "--scripts-are-modules", "--no-error-summary", mypy_cache),
            [f for f in python if f.parts[0] != "test"],
        ),
        "clang-tidy": (
            lambda sources: tidy.check(sources, commands, arguments.cache, arguments.jobs),
            [f for f in cpp if f.suffix == ".cpp"],
        ),
    }
    results = {}
    for name, (check, subjects) in checks.items():
        if subjects:
            results[name] = check(subjects)
            print(f"{name}: {'ok' if results[name] else 'FAILED'} ({len(subjects)} files)", flush=True)
    Path("build/lint-results.json").write_text(json.dumps(results))
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
