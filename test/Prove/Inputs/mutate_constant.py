"""mutate_constant.py SAMPLES FOLDER WRONG HARMLESS: the mutation test, with inputs of ones and --prove.

The mutants are those of Verify/Inputs/mutate.py, and count by how they fare on the program's own
data. Both sides then have their arrays filled with ones, and their printing taken out.
"""

import json
import random
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "Verify/Inputs"))
import mutate

FILLING = re.compile(r"\b(?!expected)(\w+\[i\]) = [^;]*;")


def with_ones(text):
    start = text.index("int main")
    end = text.find("Malloc", start)
    return text[:start] + FILLING.sub(r"\1 = 1;", text[start:end]) + text[end:]


def prove(judge, port, text):
    original = port.parents[2] / "cuda" / port.parent.name / f"{port.stem}.cu"
    (judge.folder / "original.cu").write_text(mutate.silenced(with_ones(original.read_text())))
    (judge.folder / "port.cpp").write_text(mutate.silenced(with_ones(text)))
    judge.gpuport(port, "verify", "--prove", "original.cu", "port.cpp", "--json=report.json")
    (report,) = json.loads((judge.folder / "report.json").read_text())["programs"]
    (judge.folder / "report.json").unlink()
    return report["proof"] + " by other data" * ("counterexample" in report)


def wrong(judge, turn, port, text, line):
    return [(prove(judge, port, text), line)] if judge.fails(port, text) else []


def harmless(judge, turn, port, text, names):
    done = judge.run(port, text)
    return [(prove(judge, port, text), names)] if done.returncode == 0 and "PASSED" in done.stdout else []


samples, folder = Path(sys.argv[1]), Path(sys.argv[2])
ports = {p: p.read_text() for p in sorted(samples.glob("hip/*/*.cpp")) if p.stem not in mutate.SKIPPED}
ports = {port: text for port, text in ports.items() if "PASSED" in text and with_ones(text) != text}
for method, edits, count in ((wrong, mutate.wrong_edits, 3), (harmless, mutate.harmless_edits, 4)):
    mutants = [(port, *mutant) for port, text in ports.items() for mutant in edits(text)]
    random.Random(mutate.SEED).shuffle(mutants)
    outcomes = mutate.tally(folder, method, mutants, int(sys.argv[count]))
    refuted = outcomes["refuted"] + outcomes["refuted by other data"]
    print(f"of {outcomes.total()} {method.__name__} edits, {outcomes['proved']} proved, {refuted} refuted")
