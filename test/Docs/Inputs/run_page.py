"""run_page.py PAGE...: runs the commands of Markdown pages, in order, in the current folder.

In a `console` block, each line that starts with '$ ' is a command, and the lines after it must
be among those that it prints, in order; '...' stands for any text. In other blocks, the lines
that use gpuport are run. None may end with a status above 1.
"""

import re
import subprocess
import sys
from pathlib import Path

USES_GPUPORT = re.compile(r"gpuport |make NVCC|PATH=|mkdir -p ~|patch |cat ")
# test/Execute runs the first kind against a stand-in for nvcc, and test/Samples the second.
TESTED_ELSEWHERE = re.compile(r"-on=gpu|--collect|verify (samples/)?cuda (samples/)?hip +#")


def commands(page):
    found, fence = [], None
    for line in page.splitlines():
        if line.startswith("```"):
            fence = line[3:] if fence is None else None
        elif fence == "console" and line.startswith("$ "):
            found.append((line[2:], []))
        elif fence == "console":
            found[-1][1].append(line)
        elif (fence in ("", "sh") or line.startswith("    ")) and USES_GPUPORT.match(line.strip()):
            found.append((line.strip(), []))
    return [each for each in found if not TESTED_ELSEWHERE.search(each[0])]


for path in sys.argv[1:]:
    for command, expected in commands(Path(path).read_text()):
        print(f"{Path(path).name}: {command}", flush=True)
        done = subprocess.run(
            ["bash", "-c", f"exec 2>&1; {command}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
        printed = iter(done.stdout.splitlines())
        for line in expected:
            pattern = ".*".join(map(re.escape, line.split("...")))
            if not any(re.fullmatch(pattern, each) for each in printed):
                sys.exit(f"{done.stdout}\nlacks: {line}")
        if done.returncode not in (0, 1) or re.search("-error\\]|No such file|\\*\\*\\*", done.stdout):
            sys.exit(f"{done.stdout}\nended with {done.returncode}")
