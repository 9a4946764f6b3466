"""properties.py SEED COUNT: translates seeded random programs, in the current folder.

Translating a port again must change nothing, and the first translation must touch only
what it reports.
"""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

# '~' stands for any spacing. These lines have nothing to port, however they look.
INERT = [
    'puts~(~"cudaMalloc failed: k<<<1, 1>>> \\"cudaFree\\""~)~;',
    'puts~(~R"x(cudaSuccess )" warpSize)x"~)~;',
    "{~int cudaCount~=~1'000~,~my_cudaFree~=~2~;~n~+=~cudaCount~<<~my_cudaFree~;~}",
    "{~struct~{~int cudaMemcpy~;~}~own~=~{~3~}~;~n~+=~own~.~cudaMemcpy~;~}",
    "n~=~n~>>~1~>~2~?~'<'~:~'\"'~;",
    "// caf\xe9, in Latin-1",
]
RENAMED = [
    "if~(~cudaMalloc~(~&~v~,~256~)~!=~cudaSuccess~)~return 1~;",
    "cudaMemcpy~(~&~n~,~v~,~4~,~cudaMemcpyDeviceToHost~)~;",
    "{~cudaStream_t s~;~cudaStreamCreate~(~&~s~)~;~cudaStreamDestroy~(~s~)~;~}",
    "WAIT~;~cudaFree~(~v~)~;",
    "#if 0\ncudaEventRecord~(~unknown~)~;\n#endif",
]
REWRITTEN = [
    "*~v~=~__shfl_down_sync~(~0xffffffff~,~*~v~,~1~)~;",
    "*~v~+=~threadIdx~.~x~%~warpSize~;",
    "*~v~=~__popc~(~*~v~)~-~5~;",
    'asm~(~"mov.u32 %0, %%laneid;"~:~"=r"~(~*~v~)~)~;',
    "#ifdef __CUDA_ARCH__\n*~v~=~1~;\n#endif",
    "{~float4 f~=~{~1~}~;~*~v~=~f~.~y~;~}",
]
WORD = re.compile(rb"(\w+)")


def program(dice, rewrites):
    def lines(choices, count):
        chosen = dice.choices(choices, k=count)
        return [re.sub("~", lambda _: dice.choice(["", "", " ", "\t", " /*,*/ "]), line) for line in chosen]

    inert = lines(INERT, dice.randrange(1, 8))
    body = inert + lines(RENAMED, dice.randrange(1, 8))
    dice.shuffle(body)
    text = "\n".join(
        [
            "#include <cuda_runtime.h>",
            "#define WAIT cudaDeviceSynchronize()",
            "__global__ void k(int *v) {",
            *lines(REWRITTEN, rewrites),
            "}",
            "int main() {",
            "int n = 0, *v = nullptr;",
            *body,
            "k<<<1, 32>>>(v);",
            "}" + dice.choice(["", "\n"]),
        ]
    )
    text = text.replace("\n", dice.choice(["\n", "\r\n"]))
    return dice.choice([b"", b"\xef\xbb\xbf"]) + text.encode("latin-1"), inert


def check(entry, inert, is_plain):
    original, port = Path(entry["file"]).read_bytes(), Path(entry["output"]).read_bytes()
    kept = set(port.splitlines())
    assert all(line.encode("latin-1") in kept for line in inert)
    assert 0 < sum(line not in kept for line in original.splitlines()) <= entry["changed_lines"]
    assert port.count(b"\r\n") in (0, port.count(b"\n"))
    if is_plain:
        before, after = (WORD.split(text.split(b"\n", 1)[1]) for text in (original, port))
        changed = [old.decode() for old, new in zip(before, after, strict=True) if old != new]
        reported = {name: count for name, count in entry["ported"].items() if "." not in name}
        assert {name: changed.count(name) for name in changed} == reported
    else:
        assert entry["rewritten"] or "__CUDA_ARCH__" in entry["ported"]


def main():
    seed, count = map(int, sys.argv[1:])
    dice = random.Random(seed)
    Path("cuda").mkdir()
    made = {}
    for number in range(count):
        text, inert = program(dice, rewrites=number % 2 * 3)
        Path(f"cuda/p{number}.cu").write_bytes(text)
        made[f"cuda/p{number}.cu"] = (inert, number % 2 == 0)
    subprocess.run(["gpuport", "cuda", "-o", "hip", "--quiet-warnings", "--json=report.json"], check=True)
    subprocess.run(["gpuport", "hip", "-o", "again", "--quiet-warnings"], check=True)
    subprocess.run(["diff", "-r", "hip", "again"], check=True)
    entries = json.loads(Path("report.json").read_text())["files"]
    entries = [entry for entry in entries if not entry["output"].endswith("gpuport_support.h")]
    assert len(entries) == count
    for entry in entries:
        print(entry["file"])
        check(entry, *made[entry["file"]])


main()
