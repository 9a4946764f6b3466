"""Prints the closing line of a CI run. A step that left no results counts as one failure."""

import json
import sys
from collections import Counter
from pathlib import Path

LIT_OUTCOMES = {"PASS": "passed", "XFAIL": "passed", "UNSUPPORTED": "skipped"}


def main() -> int:
    tests, lints = Path("build/test-results.json"), Path("build/lint-results.json")
    counts = Counter("failed" for results in (tests, lints) if not results.exists())
    if tests.exists():
        counts.update(LIT_OUTCOMES.get(t["code"], "failed") for t in json.loads(tests.read_text())["tests"])
    if lints.exists():
        counts.update("passed" if ok else "failed" for ok in json.loads(lints.read_text()).values())
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
