"""Makes seeded random kernels as data, and writes them out as one program."""

import random
from dataclasses import dataclass, field

ARRAY_BYTES = 4096
TYPES = {1: "unsigned char", 2: "unsigned short", 4: "unsigned", 8: "unsigned long long"}


@dataclass
class Statement:
    """What the threads that meet the condition do. Expressions mean the same in C++ and Python.

    In them, `b` is the block, `t` the thread in it, `l` its lane and `g` its place in the grid.
    """

    kind: str  # read, write, atomic, barrier, meet, fence, signal or wait
    condition: str = "1"
    array: str = ""
    size: int = 4
    index: str = "0"
    narrow: bool = False  # whether an atomic or fence has a block's scope
    number: int = 0  # a meeting's mask, or a flag
    line: int = 0


@dataclass
class Kernel:
    blocks: int
    threads: int
    statements: list[Statement] = field(default_factory=list)


def stored_byte(place: int, statement: int) -> int:
    """What a write puts in each of its bytes."""
    return (place + 101 * statement) % 255 + 1


class Generator:
    def __init__(self, seed: int, lanes: int) -> None:
        self.random = random.Random(seed)
        self.lanes = lanes
        self.kernel = Kernel(1, 1)
        self.actors: list[tuple[int, int]] = []

    def one_thread(self) -> str:
        block, thread = self.random.choice(self.actors)
        return f"(b == {block}) & (t == {thread})"

    def some_threads(self) -> str:
        block, thread = self.random.choice(self.actors)
        crowds = ["1", f"b == {block}", f"t == {thread}", f"l < {thread % self.lanes + 1}", "t % 2 == 0"]
        crowds.append(f"(b == {block}) & (t - l == {thread - thread % self.lanes})")
        return self.random.choice(crowds) if self.random.random() < 0.5 else self.one_thread()

    def access(self, condition: str, array: str, index: str, size: int) -> Statement:
        kind = self.random.choice(["read", "read", "write", "write", "atomic"])
        if kind == "write" and index.isdigit() and self.random.random() < 0.8:
            condition = (
                condition if condition.count("==") == 2 and "- l" not in condition else self.one_thread()
            )
        narrow = self.random.random() < 0.3
        return Statement(kind, condition, array, 4 if kind == "atomic" else size, index, narrow)

    def meeting(self) -> Statement:
        everyone = (1 << self.lanes) - 1
        mask = self.random.choice(
            [everyone, everyone, 0xFFFF, everyone ^ 0xFF, self.random.getrandbits(self.lanes)]
        )
        return Statement("meet", f"({mask} >> l) & 1", number=mask)

    def ordering(self) -> list[Statement]:
        return self.random.choice(
            [[], [self.meeting()], [self.meeting(), self.meeting()], [Statement("barrier")]]
        )

    def exchanges(self) -> list[Statement]:
        """Accesses by crowds, with barriers and meetings between some of them."""
        statements = []
        for array in self.random.sample(["shared0", "shared1", "global0", "global1"], 2):
            own = "t" if array.startswith("shared") else "g"
            size = self.random.choice(list(TYPES))
            for _ in range(self.random.randint(2, 4)):
                indices = [own, own, own, f"{own} ^ 1", f"{own} ^ 16", f"{own} + 1", f"{own} - l", "0", "1"]
                if self.random.random() < 0.15:
                    size = self.random.choice(list(TYPES))
                statements.append(self.access(self.some_threads(), array, self.random.choice(indices), size))
                statements += self.ordering()
        return statements

    def handoffs(self) -> list[Statement]:
        """A chain of flags from thread to thread, in which any step may be missing or too weak."""
        statements: list[Statement] = []
        sender = self.one_thread()

        def near(thread: str) -> str:
            return thread if self.random.random() < 0.75 else self.some_threads()

        def touch(thread: str) -> None:
            for array in ("global0", "global1", "shared0"):
                if self.random.random() < 0.8:
                    statements.append(self.access(near(thread), array, "0", self.random.choice([1, 4, 4, 8])))

        def fence(thread: str) -> None:
            if self.random.random() < 0.25:
                statements.extend(self.ordering())
            if self.random.random() < 0.85:
                statements.append(Statement("fence", near(thread), narrow=self.random.random() < 0.25))
            if self.random.random() < 0.25:
                statements.extend(self.ordering())

        touch(sender)
        for flag in range(self.random.randint(1, 3)):
            receiver = self.one_thread()
            fence(sender)
            statements.append(Statement("signal", sender, number=flag))
            statements.append(Statement("wait", receiver, number=flag))
            fence(receiver)
            if self.random.random() < 0.4:
                touch(receiver)
            sender = receiver if self.random.random() < 0.85 else self.one_thread()
        touch(sender)
        return statements

    def next_kernel(self) -> Kernel:
        threads = self.random.choice([self.lanes, self.lanes + 8, 2 * self.lanes])
        self.kernel = Kernel(self.random.randint(1, 3), threads)
        places = [0, 1, 17, self.lanes - 1, threads - 1]
        self.actors = [
            (self.random.randrange(self.kernel.blocks), self.random.choice(places)) for _ in range(4)
        ]
        self.kernel.statements = self.random.choice([self.exchanges, self.handoffs])()
        return self.kernel


def source_of(statement: Statement, position: int) -> str:
    element = f"(({TYPES[statement.size]} *){statement.array})[{statement.index}]"
    scope = "_block" if statement.narrow else ""
    action = {
        "read": f"sum += {element};",
        "write": f"{element} = 0x0101010101010101ull * ((g + 101 * {position}) % 255 + 1);",
        "atomic": f"ADD{scope}(&{element});",
        "barrier": "__syncthreads();",
        "meet": f"MEET({statement.number}ull);",
        "fence": f"__threadfence{scope}();",
        "signal": f"atomicExch(flags + {statement.number}, 1);",
        "wait": f"while (atomicAdd(flags + {statement.number}, 0) == 0) {{}}",
    }[statement.kind]
    condition = statement.condition.replace(" >> l", "ull >> l")
    return f"  if ({condition}) {action}"


PRELUDE = f"""#include "portable.h"
#define ADD(p) atomicAdd(p, 1)
#ifdef __HIP__
#define ADD_block(p) __hip_atomic_fetch_add(p, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP)
#define MEET(mask) __builtin_amdgcn_wave_barrier()
#else
#define ADD_block(p) atomicAdd_block(p, 1)
#define MEET(mask) __syncwarp(unsigned(mask))
#endif
__shared__ unsigned long long shared0[{ARRAY_BYTES // 16}], shared1[{ARRAY_BYTES // 16}];
__device__ __noinline__ void clear() {{
  for (unsigned i = threadIdx.x; i < {ARRAY_BYTES // 16}; i += blockDim.x) shared0[i] = shared1[i] = 0;
  __syncthreads();
}}
void launch(void (*kernel)(char *, char *, int *, unsigned *), int blocks, int threads) {{
  void *memory[4], *arguments[4];
  for (int i = 0; i < 4; ++i) {{
    API(Malloc)(&memory[i], {ARRAY_BYTES});
    API(Memset)(memory[i], 0, {ARRAY_BYTES});
    arguments[i] = &memory[i];
  }}
  if (API(LaunchKernel)((void *)kernel, blocks, threads, arguments, 0, 0) != API(Success)) abort();
  for (void *buffer : memory) API(Free)(buffer);
}}"""


def program_of(kernels: list[Kernel], lanes: int) -> str:
    """Also gives each statement its line."""
    lines = PRELUDE.splitlines()
    for number, kernel in enumerate(kernels):
        lines.append(
            f"__global__ void kernel{number}(char *global0, char *global1, int *flags, unsigned *sums) {{"
        )
        lines.append(
            f"  unsigned b = blockIdx.x, t = threadIdx.x, l = t % {lanes}, g = b * blockDim.x + t, sum = 0;"
        )
        lines.append("  clear();")
        for position, statement in enumerate(kernel.statements):
            lines.append(source_of(statement, position))
            statement.line = len(lines)
        lines += ["  __syncthreads();", "  sums[g] = sum;", "}"]
    lines.append("int main() {")
    lines += [f"  launch(kernel{number}, {k.blocks}, {k.threads});" for number, k in enumerate(kernels)]
    return "\n".join([*lines, "}", ""])
