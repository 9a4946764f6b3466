"""Prints the counters of each launch in a report that Nsight Compute has too."""

import json
import sys
from pathlib import Path

NAMES = (
    "global_load_requests",
    "global_load_sectors",
    "global_store_requests",
    "global_store_sectors",
    "shared_load_conflicts",
    "shared_store_conflicts",
)

for kernel in json.loads(Path(sys.argv[1]).read_text())["kernels"]:
    print(kernel["name"].split("<")[0], *(kernel["counters"][name] for name in NAMES))
