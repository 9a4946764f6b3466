"""Prints what a report of verify lists as never run. Both sides must agree."""

import json
import sys
from pathlib import Path

report = json.loads(Path(sys.argv[1]).read_text())
(program,) = report["programs"]
original, port = (
    [f"kernel {kernel['name']}" for kernel in side["kernels_not_run"]]
    + [f"{Path(lines['file']).name}:{lines['first']}-{lines['last']}" for lines in side["lines_not_executed"]]
    for side in (program["cuda"], program["hip"])
)
assert original == port, (original, port)
print("\n".join(original))
