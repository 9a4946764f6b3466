"""fields.py OLD NEW: prints each value of the JSON report OLD that NEW lacks or has changed."""

import json
import sys
from pathlib import Path


def changes(old, new, place):
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from changes(value, new.get(key), f"{place}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from changes(*pair, f"{place}[{index}]")
    elif old != new:
        yield f"{place} was {old!r} and is {new!r}"


for change in changes(*(json.loads(Path(name).read_text()) for name in sys.argv[1:]), ""):
    print(change)
