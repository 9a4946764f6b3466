"""Runs clang-tidy, and remembers each clean file by its contents, in any checkout."""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

QUOTED_INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
PRECOMPILED = re.compile(r'-Xclang -include-pch -Xclang ("[^"]*"|\S+)')


def compile_commands() -> dict[Path, list[str]]:
    """The flags of each file that the build compiles, but for its precompiled header.

    clang-tidy would load all of that, which takes longer than parsing what the file includes.
    """
    commands = {}
    for entry in json.loads(Path("build/compile_commands.json").read_text()):
        words = shlex.split(PRECOMPILED.sub("", entry["command"]))
        commands[Path(os.path.relpath(entry["file"]))] = words[1 : words.index("-o")]
    return commands


@functools.cache
def sdk_flags(sdk: str) -> list[str]:
    with tempfile.NamedTemporaryFile("r") as report:
        doctor = ["build/bin/gpuport", "doctor", sdk, "--json", report.name]
        subprocess.run(doctor, check=True, stdout=subprocess.DEVNULL)
        (found,) = json.loads(Path(report.name).read_text())["components"]
    return [f"-isystem{folder}" for folder in found["include_folders"]]


def adapter_flags(source: Path) -> list[str]:
    """The runtime's adapters are compiled by gpuport itself, against the user's SDK."""
    is_hip = "Hip" in source.parts
    vendor = ["-D__HIP_PLATFORM_AMD__", *sdk_flags("rocm")] if is_hip else sdk_flags("cuda")
    return ["-std=c++20", "-Wall", "-Wno-deprecated-declarations", "-Ilib", *vendor]


def own_inputs(source: Path, flags: list[str]) -> set[Path]:
    """The file, and those of the project that it includes."""
    folders = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    found, pending = {source.resolve()}, [source]
    while pending:
        includer = pending.pop()
        for name in QUOTED_INCLUDE.findall(includer.read_text()):
            for header in (folder / name for folder in [includer.parent, *folders]):
                if header.is_file() and header.resolve() not in found:
                    found.add(header.resolve())
                    pending.append(header)
    return found


@functools.cache
def tool_version() -> bytes:
    return subprocess.check_output(["clang-tidy", "--version"])


def fingerprint(source: Path, flags: list[str]) -> str:
    digest = hashlib.sha256(tool_version())
    digest.update(" ".join([str(source), *flags]).replace(os.getcwd(), "").encode())
    settings = [folder / ".clang-tidy" for folder in source.parents]
    for path in [*filter(Path.is_file, settings), *sorted(own_inputs(source, flags))]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def check(sources: list[Path], commands: dict[Path, list[str]], cache: Path, jobs: int | None) -> bool:
    def check_one(source: Path) -> bool:
        flags = commands.get(source) or adapter_flags(source)
        known_clean = cache / fingerprint(source, flags)
        if known_clean.exists():
            return True
        command = ["clang-tidy", "--quiet", str(source), "--", *flags]
        done = subprocess.run(command, check=False, capture_output=True, text=True, errors="replace")
        if done.returncode == 0:
            known_clean.touch()
        else:
            print(done.stdout or done.stderr, end="", flush=True)
        return done.returncode == 0

    cache.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(jobs or len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(check_one, sources)))
