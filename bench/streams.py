#!/usr/bin/env python3
"""Times checked work on 5,000 live streams, beside the same work on 1,000. Linear cost gives a ratio of 5.

Each time is the least CPU time of several rounds, in which the two sizes take turns.
"""

import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "Inputs/streams.cu"
FEW, MANY = 1000, 5000
ROUNDS = 5
PATTERNS = {
    "free": "a launch in each",
    "wait": "and a wait for each",
    "copy": "and a copy and a wait",
    "legacy": "between launches in the default stream",
    "join": "forked and joined by events",
    "chain": "each after the one before",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "streams"
        subprocess.run(["gpuport", "cc", SOURCE, "-o", program], check=True)
        for pattern, meaning in PATTERNS.items():
            times: dict[int, list[float]] = {FEW: [], MANY: []}
            for _ in range(ROUNDS):
                for count, seconds in times.items():
                    seconds.append(float(subprocess.check_output([program, pattern, str(count)])))
            few, many = min(times[FEW]), min(times[MANY])
            print(f"  {meaning:40} {few:6.3f} s {many:6.3f} s   ratio {many / few:4.1f}", flush=True)


if __name__ == "__main__":
    main()
