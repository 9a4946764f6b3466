// The lessons of the translator's findings.

#include "Lint/Check.h"

namespace gpuport::lint {

static const Lesson Lessons[] = {
    {"unported", CheckGroup::Translation, Severity::Error,
     "This has no faithful port, and is left as it was.",
     R"(
HIP has nothing that does the same, or gpuport does not know of it. The finding's
help line says what to do instead. The rest of the file is ported, so change the
CUDA and translate again, or finish the port by hand. Then check it with
`gpuport verify`.
)",
     R"(
 __global__ void child() {}
-__global__ void parent() { child<<<1, 32>>>(); }
+__global__ void parent() {}

 int main() {
   parent<<<1, 1>>>();
+  child<<<1, 32>>>();
 }
)"},
    {"port-unchecked", CheckGroup::Translation, Severity::Error,
     "The original does not parse, so only its names were ported.",
     R"(
Many differences between CUDA and HIP depend on types, and without a parse they go
unseen. Mend the error, or give the folders and macros that the build uses: `-I`,
`-D`, or `-p` with a `compile_commands.json`. As a note, this finding means that
ROCm's headers are missing, so that the port could not be test-compiled.
)",
     R"(
-#include "not_on_the_path.h"
+#define THREADS 64

 __global__ void work() {}

 int main() { work<<<1, THREADS>>>(); }
)"},
    {"port-error", CheckGroup::Translation, Severity::Error,
     "The port does not compile as HIP at this line.",
     R"(
Each port is test-compiled against ROCm's headers, and the compiler's error is
reported at the line of the original. Here, two types of CUDA become one of HIP,
so that two specialisations become one that is defined twice. Change the CUDA and
translate again, or change that line of the port by hand.
)",
     R"(
 #include <cuda.h>

 template <class Status> const char *api() { return "driver"; }
 template <> const char *api<cudaError_t>() { return "runtime"; }
-template <> const char *api<CUresult>() { return "driver"; }
)"},
    {"port-differs", CheckGroup::Translation, Severity::Warning,
     "This is ported, but may give other results on AMD's GPUs.",
     R"(
The port compiles and is as close as HIP allows. The finding says what differs:
hipRAND's numbers, for one, are as random as cuRAND's but are not the same numbers.
Decide whether the program depends on it.
)",
     R"(
-#include <curand_kernel.h>
-
 __global__ void draw(unsigned *out) {
-  curandState state;
-  curand_init(7, threadIdx.x, 0, &state);
-  out[threadIdx.x] = curand(&state);
+  out[threadIdx.x] = (7 + threadIdx.x) * 2654435761u;
 }
)"},
    {"warp-size", CheckGroup::Translation, Severity::Warning,
     "Under --warp=native, this depends on the width of a warp.",
     R"(
With `--warp=native` a warp becomes the GPU's wavefront, which has 64 lanes on AMD's
data-centre GPUs. Each shuffle, vote and number that looks like a warp's width is
reported, for you to check. Without that option the port keeps warps of 32.
)",
     R"(
 __global__ void clear(int *perWarp) {
-  if (threadIdx.x % 32 == 0)
-    perWarp[threadIdx.x / 32] = __shfl_sync(1, 0, 0);
+  perWarp[threadIdx.x] = 0;
 }
)"},
    {"edit-conflict", CheckGroup::Translation, Severity::Error,
     "Two rewrites wanted to change the same text, and one was not made.",
     R"(
The finding's help line says what the second would have written. Work that into
the port by hand, or split the expression in the CUDA so that each part stands
alone, and translate again. Then check the port with `gpuport verify`.
)"},
    {"build-file", CheckGroup::Translation, Severity::Error,
     "A Makefile or CMake file names a part of CUDA that was not carried over.",
     R"(
Build files are programs, and only their common patterns are ported. This is an
error if the build needs what is named, such as `-lcudnn` or `-ptx`, and a warning
if it does not, such as a rule that runs `nvprof`. Change that line of the ported
build file by hand.
)"},
};

llvm::ArrayRef<Lesson> translationLessons() { return Lessons; }

} // namespace gpuport::lint
