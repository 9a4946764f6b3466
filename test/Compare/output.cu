// When two runs have printed and written the same.
// RUN: rm -rf %t && mkdir -p %t/work/data && cd %t/work
// RUN: echo 41 > data/input.txt && echo 1 > ../above.txt && echo old > result.txt
// RUN: compare-scenarios %s | FileCheck %s --implicit-check-not=fault:
//
// Nothing of the user's has changed.
// RUN: cd %t && grep -r '' . | sort | FileCheck %s --check-prefix=FILES --implicit-check-not=./
// FILES: ./above.txt:1
// FILES-NEXT: ./work/data/input.txt:41
// FILES-NEXT: ./work/result.txt:old
//
// gpuport-verify: ignore-lines ^lanes:
// gpuport-verify: ignore-file *.log
#include "Inputs/scenarios.h"
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

__global__ void put(float *out, float value) { *out = value; }
__global__ void greet(bool backwards, int extra) {
  int i = backwards ? 3 - threadIdx.x : threadIdx.x;
  printf("thread %d", i);
  printf(" has %f\n", i + extra + (backwards ? 0.500001f : 0.5f));
}
__global__ void list(bool backwards) {
  for (int i = 0; i < 3; ++i) printf("%d\n", backwards ? 2 - i : i);
}

static void say(const char *original, const char *port) { fputs(Port ? port : original, stdout); }
static float roundedResult() {
  BUFFER(float, out, 1);
  put<<<1, 1>>>(out, Port ? 12.34502f : 12.34498f);
  return fetch(out, 1)[0];
}

// CHECK-LABEL: signOfNothing: equivalent
SCENARIO(signOfNothing) { say("-0.000 nan\n", "0.000 -nan\n"); }

// No device result differs, so this is the host code's doing.
// CHECK-LABEL: printedFloats: inconclusive
// CHECK-NEXT: --tolerance=1e-05 would accept it
SCENARIO(printedFloats) { say("x=1.500001ms 2.5e+10\n", "x=1.500003ms 2.50001e+10\n"); }

// CHECK-LABEL: smallValueBesideRounding: different
SCENARIO(smallValueBesideRounding) { printf("%e\n", roundedResult() * (Port ? 1e-6 : 1e-9)); }

// CHECK-LABEL: hostReactsToRounding: inconclusive
// CHECK-NEXT: the host code magnifies a difference
SCENARIO(hostReactsToRounding) { puts(roundedResult() < 12.345f ? "PASSED" : "FAILED"); }

// CHECK-LABEL: numberAfterAFileName: different
SCENARIO(numberAfterAFileName) { printf("%s: %d errors\n", __FILE__, 3 + Port); }

// CHECK-LABEL: printedIntegers: different
// CHECK-NEXT: standard output differs from line 2 on
// CHECK-NEXT: same
// CHECK-NEXT: - sum 1000000000
// CHECK-NEXT: + sum 1000000001
SCENARIO(printedIntegers) { say("same\nsum 1000000000\n", "same\nsum 1000000001\n"); }

// CHECK-LABEL: shortFloat: different
SCENARIO(shortFloat) { roundedResult(); say("0.5\n", "0.6\n"); }
// CHECK-LABEL: wholeFloat: different
SCENARIO(wholeFloat) { say("499500.0\n", "499499.0\n"); }
// CHECK-LABEL: tinyFloat: different
SCENARIO(tinyFloat) { say("1.5e-08\n", "0.0e+00\n"); }
// CHECK-LABEL: printedDouble: different
SCENARIO(printedDouble) { say("0.333333333333333\n", "0.333333343267441\n"); }
// CHECK-LABEL: hash: different
SCENARIO(hash) { say("12345678e1 0x7f00deadbeef01\n", "12345679e1 0x7f00deadbeef01\n"); }
// CHECK-LABEL: longHash: different
SCENARIO(longHash) { say("0x1234deadbeef\n", "0x1234deadbeee\n"); }
// CHECK-LABEL: spacing: different
SCENARIO(spacing) { say("a b\n", "a  b\n"); }
// CHECK-LABEL: lineEnd: different
// CHECK: + done (no line end)
SCENARIO(lineEnd) { say("done\n", "done"); }
// CHECK-LABEL: escapes: different
// CHECK: + \x1b[2J
SCENARIO(escapes) { say("a\n", "\033[2J\n"); }

// No rounding turns this digit: the kernels store other numbers.
// CHECK-LABEL: lastDigitFlips: inconclusive
SCENARIO(lastDigitFlips) { printf("%.2f\n", roundedResult()); }

__global__ void third(float *out, float x) { *out = Port ? x * (1 / 3.f) : x / 3; }

// CHECK-LABEL: errorAgainstAReference: equivalent
// CHECK-NEXT: handed-results: in standard output
SCENARIO(errorAgainstAReference) {
  BUFFER(float, out, 1);
  third<<<1, 1>>>(out, 5);
  printf("off by %e\n", fabs(fetch(out, 1)[0] - 5. / 3));
}

// The results are within the tolerance, but no rounding moves them so far.
// CHECK-LABEL: smallStepOfTheWrongSign: inconclusive
SCENARIO(smallStepOfTheWrongSign) { printf("moved %f\n", roundedResult() - 12.345); }

// CHECK-LABEL: rateOfAWrongSum: inconclusive
SCENARIO(rateOfAWrongSum) {
  clock_t start = clock();
  printf("%f a tick\n", (Port ? 1e3 : 2e3) / (clock() - start));
}

static void printRate(double bytes) {
  clock_t start = clock();
  roundedResult();
  if (Port) clock();
  printf("%f bytes a tick\n", bytes / (clock() - start));
}

// CHECK-LABEL: oneMoreReading: equivalent
// CHECK-NEXT: timing:
SCENARIO(oneMoreReading) { printRate(4000); }

// CHECK-LABEL: oneMoreReadingAndWrongUnits: inconclusive
SCENARIO(oneMoreReadingAndWrongUnits) { printRate(Port ? 1000 : 4000); }

// CHECK-LABEL: sumNearTheStack: different
SCENARIO(sumNearTheStack) { printf("%ld\n", 0x7ffd00000000 + Port); }

// CHECK-LABEL: spacingBesideAnAddress: different
SCENARIO(spacingBesideAnAddress) { printf(Port ? "%p: %d %d\n" : "%p: %8d %8d\n", __builtin_frame_address(0), 1, 2); }

// CHECK-LABEL: errorsByMeaning: equivalent
SCENARIO(errorsByMeaning) {
  void *huge;
  put<<<1, 4096>>>(nullptr, 0);
  for (auto status : {API(GetLastError)(), API(Malloc)(&huge, size_t(1) << 50), API(Success)})
    printf("%-32s %s|\n", API(GetErrorName)(status), API(GetErrorString)(status));
  say("cudaErrorMemoryAllocation\n", "hipErrorOutOfMemory\n");
}

// CHECK-LABEL: otherError: different
SCENARIO(otherError) { puts(API(GetErrorName)(Port ? API(ErrorInvalidDevice) : API(ErrorInvalidValue))); }

// CHECK-LABEL: apiName: different
SCENARIO(apiName) { say("cudaMalloc ok\n", "hipMalloc ok\n"); }

// CHECK-LABEL: placesAndNames: equivalent
SCENARIO(placesAndNames) {
  if (Port) { BUFFER(char, shift, 1 << 20); }
  BUFFER(int, device, 1);
#ifdef __HIP__
  hipDeviceProp_t gpu;
#else
  cudaDeviceProp gpu;
#endif
  API(GetDeviceProperties)(&gpu, 0);
  printf("%p %p %p on %s, in %s\n", device, &gpu, malloc(1), gpu.name, __FILE__);
#ifdef __HIP__
  printf("line %d\n", __LINE__);
#else
  printf("line %d\n", __LINE__);
#endif
  printf("lanes: %d\nin %s\n", gpu.warpSize, getcwd(nullptr, 0));
}

// CHECK-LABEL: anotherCheckFails: inconclusive
SCENARIO(anotherCheckFails) {
  if (Port) printf("failed at %d\n", __LINE__);
  if (!Port) printf("failed at %d\n", __LINE__);
}

// CHECK-LABEL: clocksAndSeeds: equivalent
SCENARIO(clocksAndSeeds) {
  timeval now;
  gettimeofday(&now, nullptr);
  srand(time(nullptr));
  printf("%ld %ld %d %u %ld\n", now.tv_usec, clock(), rand(), std::random_device()(),
         long(std::chrono::steady_clock::now().time_since_epoch().count()));
}

// CHECK-LABEL: standardError: different
// CHECK-NEXT: standard error differs
SCENARIO(standardError) { fputs(Port ? "FAILED\n" : "", stderr); }

// CHECK-LABEL: exitStatus: different
// CHECK-NEXT: the exit status is 0 in CUDA and 1 in HIP
SCENARIO(exitStatus) { exit(Port); }

// CHECK-LABEL: endsAbruptly: inconclusive
SCENARIO(endsAbruptly) { _exit(0); }

// CHECK-LABEL: printfInAnyOrder: equivalent
SCENARIO(printfInAnyOrder) { greet<<<1, 4>>>(Port, 0); API(DeviceSynchronize)(); }

// CHECK-LABEL: printfDiffers: different
// CHECK-NEXT: what the kernels print differs
// CHECK-NEXT: - thread 0 has 0.500000
SCENARIO(printfDiffers) { greet<<<1, 4>>>(false, Port); API(DeviceSynchronize)(); }

// CHECK-LABEL: loneThreadKeepsItsOrder: different
SCENARIO(loneThreadKeepsItsOrder) { list<<<1, 1>>>(Port); API(DeviceSynchronize)(); }

__global__ void show(int value) { printf("%d\n", value); }
__global__ void showFloat(float value) { printf("%.2f\n", value); }
__global__ void showDouble(double value) { printf("%.9f\n", value); }

// CHECK-LABEL: launchesKeepTheirOrder: different
SCENARIO(launchesKeepTheirOrder) {
  for (int i = 0; i < 3; ++i) show<<<1, 1>>>(Port ? 2 - i : i);
  API(DeviceSynchronize)();
}

// CHECK-LABEL: eachThreadKeepsItsOrder: different
SCENARIO(eachThreadKeepsItsOrder) { list<<<1, 2>>>(Port); API(DeviceSynchronize)(); }

__global__ void takeTurns() {
  for (int turn = 0; turn < 4; ++turn) {
    if (threadIdx.x == (Port ? 3 - turn : turn)) printf("row %d\n", threadIdx.x);
    __syncthreads();
  }
}

// CHECK-LABEL: barriersKeepTheOrder: different
// CHECK-NEXT: though their threads take turns in CUDA
SCENARIO(barriersKeepTheOrder) { greet<<<1, 4>>>(false, 0); takeTurns<<<1, 4>>>(); API(DeviceSynchronize)(); }

__global__ void labelled() {
  printf("thread %d\n", threadIdx.x);
  printf("got %d\n", Port ? threadIdx.x : 3 - threadIdx.x);
}

// CHECK-LABEL: valueUnderAnotherLabel: inconclusive
SCENARIO(valueUnderAnotherLabel) { labelled<<<1, 4>>>(); API(DeviceSynchronize)(); }

// CHECK-LABEL: kernelPrintsTheWrongSign: different
SCENARIO(kernelPrintsTheWrongSign) { showFloat<<<1, 1>>>(Port ? -0.004f : 0.004f); API(DeviceSynchronize)(); }

__global__ void showInFormat(float value) { Port ? printf("%.0f\n", value) : printf("%.4f\n", value); }

// CHECK-LABEL: formatLostBesideRounding: different
SCENARIO(formatLostBesideRounding) { showInFormat<<<1, 1>>>(Port ? 0.6190001f : 0.619f); API(DeviceSynchronize)(); }

__global__ void twoBranches() {
  if (threadIdx.x == 5) printf("first %d\n", threadIdx.x);
  if (threadIdx.x == 6) printf("second\n");
}

__global__ void twoBranchesSwapped() {
  if (threadIdx.x == 6) printf("second\n");
  if (threadIdx.x == 5) printf("first %d\n", threadIdx.x);
}

// CHECK-LABEL: branchesPrintInAnyOrder: equivalent
SCENARIO(branchesPrintInAnyOrder) { twoBranches<<<1, 32>>>(); API(DeviceSynchronize)(); }

// CHECK-LABEL: branchesMayBeSwapped: equivalent
SCENARIO(branchesMayBeSwapped) {
  if (Port) twoBranchesSwapped<<<1, 32>>>();
  else twoBranches<<<1, 32>>>();
  API(DeviceSynchronize)();
}

// CHECK-LABEL: kernelsLastDigitFlips: equivalent
SCENARIO(kernelsLastDigitFlips) { showFloat<<<1, 1>>>(Port ? 12.34502f : 12.34498f); API(DeviceSynchronize)(); }

// CHECK-LABEL: kernelPrintsAFloatForADouble: different
SCENARIO(kernelPrintsAFloatForADouble) { showDouble<<<1, 1>>>(Port ? 1.f / 3 : 1. / 3); API(DeviceSynchronize)(); }

// CHECK-LABEL: onlyOneRemoves: different
// CHECK-NEXT: only HIP removes 'result.txt'
SCENARIO(onlyOneRemoves) { if (Port) remove("result.txt"); }

// CHECK-LABEL: filesAgree: equivalent
// CHECK-NOT: both sides fail
SCENARIO(filesAgree) {
  int a = 0, b = 0, c = 0;
  std::ifstream("data/input.txt") >> a;
  std::ifstream("../above.txt") >> b;
  std::ofstream("data/input.txt", std::ios::app) << a + b << '\n';
  std::ifstream("data/input.txt") >> c >> c;
  std::ofstream("run.log") << Port;
  if (c != 42 || mkdir("data/new", 0777) || remove("../above.txt") || rename("result.txt", "data/new/moved.txt"))
    exit(1);
}

// CHECK-LABEL: overwrittenFileDiffers: different
// CHECK-NEXT: the written file 'result.txt' differs from line 1 on
SCENARIO(overwrittenFileDiffers) { fprintf(fopen("result.txt", "w"), "%d\n", Port); }

// CHECK-LABEL: fileNotWritten: different
// CHECK-NEXT: only CUDA writes the file 'result.txt'
SCENARIO(fileNotWritten) { if (!Port) std::ofstream("result.txt") << "old\n"; }

// CHECK-LABEL: binaryFloats: equivalent
SCENARIO(binaryFloats) {
  BUFFER(float, out, 1);
  third<<<1, 1>>>(out, 5);
  float x = fetch(out, 1)[0];
  FILE *file = fopen("dump.bin", "wb");
  fputc(0, file);
  fwrite(&x, sizeof x, 1, file);
}

// CHECK-LABEL: binarySmallStep: inconclusive
SCENARIO(binarySmallStep) {
  float moved[2] = {roundedResult() - 12.345f};
  fwrite(moved, sizeof moved, 1, fopen("dump.bin", "wb"));
}

// CHECK-LABEL: binaryDiffers: different
// CHECK-NEXT: byte 2 is 0 in CUDA and 1 in HIP
SCENARIO(binaryDiffers) { fprintf(fopen("dump.bin", "wb"), "P%c%c", 0, Port); }
