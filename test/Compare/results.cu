// Which device result of the port answers to which of the original.
// RUN: compare-scenarios %s | FileCheck %s --implicit-check-not=fault:
// gpuport-verify: ignore-buffer excused
#include "Inputs/scenarios.h"
#include <algorithm>

__global__ void ramp(int *out, int n, int step, int first = 0) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = (first + i) * step + 1;
}
__global__ void countOdd(const int *in, int *out, int n) {
  *out = 0;
  for (int i = 0; i < n; ++i) *out += in[i] % 2;
}
__global__ void substitute() {}
static volatile int sink;

// CHECK-LABEL: otherBlockSize: equivalent
SCENARIO(otherBlockSize) {
  BUFFER(int, out, 100);
  ramp<<<Port ? 2 : 4, Port ? 64 : 32>>>(out, 100, 3);
  fetch(out, 100);
}

// CHECK-LABEL: gridTooSmall: different
// CHECK-NEXT: out[96] is 289 in CUDA and never written in HIP (4 differences in all)
SCENARIO(gridTooSmall) {
  BUFFER(int, out, 100);
  ramp<<<Port ? 3 : 4, 32>>>(out, 100, 3);
  fetch(out, 100);
}

static void renamedAndReordered(bool prints, bool swapped) {
  std::vector<int> first, second;
  if (Port) {
    BUFFER(int, temporary, 7); BUFFER(int, y, 50); BUFFER(int, x, 50);
    ramp<<<1, 64>>>(temporary, 7, 9); ramp<<<1, 64>>>(y, 50, 3); ramp<<<1, 64>>>(x, 50, 2);
    fetch(temporary, 7); second = fetch(y, 50); first = fetch(x, 50);
    if (swapped) first.swap(second);
  } else {
    BUFFER(int, a, 50); BUFFER(int, b, 50);
    ramp<<<1, 64>>>(a, 50, 2); ramp<<<1, 64>>>(b, 50, 3);
    first = fetch(a, 50); second = fetch(b, 50);
  }
  // Both results start with 1.
  if (prints) printf("%d %d\n", first[0], second[0]);
}

// CHECK-LABEL: reorderedAndUsedAlike: equivalent
// CHECK-NEXT: same-use: device result 'a'
SCENARIO(reorderedAndUsedAlike) { renamedAndReordered(true, false); }

// CHECK-LABEL: reorderedAndUnused: inconclusive
// CHECK-NEXT: two results may have changed places
SCENARIO(reorderedAndUnused) { renamedAndReordered(false, false); }

// CHECK-LABEL: reorderedAndSwapped: inconclusive
SCENARIO(reorderedAndSwapped) { renamedAndReordered(true, true); }

// CHECK-LABEL: renamed: equivalent
SCENARIO(renamed) {
  BUFFER(int, a, 50); BUFFER(int, b, 50); BUFFER(int, x, 50); BUFFER(int, y, 50);
  ramp<<<1, 64>>>(Port ? x : a, 50, 2); ramp<<<1, 64>>>(Port ? y : b, 50, 3);
  fetch(Port ? x : a, 50); fetch(Port ? y : b, 50);
}

// CHECK-LABEL: swappedResults: different
// CHECK-NEXT: a[1] is 3 in CUDA and 4 in HIP
SCENARIO(swappedResults) {
  BUFFER(int, a, 50); BUFFER(int, b, 50);
  ramp<<<1, 64>>>(Port ? b : a, 50, 2); ramp<<<1, 64>>>(Port ? a : b, 50, 3);
  fetch(a, 50); fetch(b, 50);
}

// CHECK-LABEL: swappedDestinations: different
// CHECK-NEXT: 'a' {{.*}}: it is copied to 'x' in CUDA and to 'y' in HIP
SCENARIO(swappedDestinations) {
  BUFFER(int, a, 50); BUFFER(int, b, 50);
  ramp<<<1, 64>>>(a, 50, 2); ramp<<<1, 64>>>(b, 50, 3);
  int x[50], y[50], *first = Port ? b : a, *second = Port ? a : b;
  API(Memcpy)(x, first, sizeof x, API(MemcpyDeviceToHost));
  API(Memcpy)(y, second, sizeof y, API(MemcpyDeviceToHost));
}

// CHECK-LABEL: sharedDestination: inconclusive
// CHECK-NEXT: 'b' {{.*}}: it is copied to 'y' in CUDA and to 'x' in HIP, which another result also uses
SCENARIO(sharedDestination) {
  BUFFER(int, a, 50); BUFFER(int, b, 50);
  ramp<<<1, 64>>>(a, 50, 2); ramp<<<1, 64>>>(b, 50, 3);
  std::vector<int> x(50), y(50);
  API(Memcpy)(x.data(), a, 200, API(MemcpyDeviceToHost));
  if (Port) API(Memcpy)(x.data(), b, 200, API(MemcpyDeviceToHost));
  else API(Memcpy)(y.data(), b, 200, API(MemcpyDeviceToHost));
}

template <int Which> static void toOwnArray(int *from) {
  int x[50], y[50];
  if (Which ^ Port) API(Memcpy)(x, from, sizeof x, API(MemcpyDeviceToHost));
  else API(Memcpy)(y, from, sizeof y, API(MemcpyDeviceToHost));
}

// CHECK-LABEL: renamedInOtherFunctions: equivalent
SCENARIO(renamedInOtherFunctions) {
  BUFFER(int, a, 50); BUFFER(int, b, 50);
  ramp<<<1, 64>>>(a, 50, 2); ramp<<<1, 64>>>(b, 50, 3);
  toOwnArray<0>(a); toOwnArray<1>(b);
}

// CHECK-LABEL: wrongHostPitch: different
// CHECK-NEXT: its parts follow each other in 'rows' in CUDA, and lie elsewhere in HIP
SCENARIO(wrongHostPitch) {
  BUFFER(int, out, 64);
  ramp<<<1, 64>>>(out, 64, 2);
  int rows[64];
  API(Memcpy2D)(rows, Port ? 64 : 40, out, 64, 40, 4, API(MemcpyDeviceToHost));
}

// CHECK-LABEL: copyDropped: different
// CHECK-NEXT: device result 'out' (allocated at results.cu:[[#@LINE+2]]): it never reaches the host in HIP
SCENARIO(copyDropped) {
  BUFFER(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2);
  if (!Port) fetch(out, 50);
}

// CHECK-LABEL: copyTooShort: different
// CHECK-NEXT: the host gets 200 bytes of it in CUDA and 50 in HIP
SCENARIO(copyTooShort) {
  BUFFER(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2);
  int host[50];
  API(Memcpy)(host, out, Port ? 50 : sizeof host, API(MemcpyDeviceToHost));
}

// CHECK-LABEL: moreElements: inconclusive
// CHECK-NEXT: the host gets more of it in HIP
SCENARIO(moreElements) {
  BUFFER(int, out, 50 + Port);
  ramp<<<1, 64>>>(out, 50 + Port, 2);
  fetch(out, 50 + Port);
}

// CHECK-LABEL: copiedInChunks: equivalent
SCENARIO(copiedInChunks) {
  BUFFER(int, out, 60);
  ramp<<<1, 64>>>(out, 60, 2);
  int host[60];
  for (int chunk = Port ? 20 : 60, at = 60 - chunk; at >= 0; at -= chunk)
    API(Memcpy)(host + at, out + at, chunk * sizeof(int), API(MemcpyDeviceToHost));
}

// CHECK-LABEL: chunksLandOnEachOther: inconclusive
// CHECK-NEXT: HIP copies its parts over each other on the host
SCENARIO(chunksLandOnEachOther) {
  BUFFER(int, out, 60);
  ramp<<<1, 64>>>(out, 60, 2);
  int host[60];
  for (int at = 0; at < 60; at += 20)
    API(Memcpy)(host + (Port ? 0 : at), out + at, 20 * sizeof(int), API(MemcpyDeviceToHost));
}

// CHECK-LABEL: bufferForEachChunk: equivalent
SCENARIO(bufferForEachChunk) {
  int host[60];
  for (int chunk = Port ? 20 : 60, at = 60 - chunk; at >= 0; at -= chunk) {
    BUFFER(int, out, chunk);
    ramp<<<1, 64>>>(out, chunk, 2, at);
    API(Memcpy)(host + at, out, chunk * sizeof(int), API(MemcpyDeviceToHost));
  }
}

// CHECK-LABEL: otherPitch: equivalent
SCENARIO(otherPitch) {
  const int pitch = Port ? 16 : 32;
  BUFFER(int, out, 3 * pitch);
  for (int row = 0; row < 3; ++row) ramp<<<1, 32>>>(out + row * pitch, 10, 2, row * 10);
  int host[3][10];
  API(Memcpy2D)(host, sizeof *host, out, pitch * sizeof(int), sizeof *host, 3, API(MemcpyDeviceToHost));
}

// CHECK-LABEL: managedInsteadOfCopied: equivalent
SCENARIO(managedInsteadOfCopied) {
  MANAGED(int, shared, 64); BUFFER(int, out, 50);
  for (int step = 1; step < 4; ++step) {
    ramp<<<1, 64>>>(Port ? shared : out, 50, step);
    API(DeviceSynchronize)();
  }
  sink = Port ? shared[49] : fetch(out, 50)[49];
}

// CHECK-LABEL: mappedInsteadOfCopied: equivalent
SCENARIO(mappedInsteadOfCopied) {
  static int host[50];
  BUFFER(int, out, 50);
  if (Port) {
    API(HostRegister)(host, sizeof host, API(HostRegisterMapped));
    API(HostGetDevicePointer)((void **)&out, host, 0);
  }
  ramp<<<1, 64>>>(out, 50, 2);
  API(DeviceSynchronize)();
  printf("%d\n", Port ? host[3] : fetch(out, 50)[3]);
}

// CHECK-LABEL: managedWrongWhereUnread: different
// CHECK-NEXT: out[1] is 3 in CUDA and 4 in HIP
SCENARIO(managedWrongWhereUnread) {
  MANAGED(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2 + Port);
  API(DeviceSynchronize)();
  sink = out[0];
}

// CHECK-LABEL: managedNeverRead: different
SCENARIO(managedNeverRead) {
  MANAGED(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2 + Port);
  API(DeviceSynchronize)();
}

// CHECK-LABEL: managedButCopyDropped: inconclusive
// CHECK-NEXT: where the host is not seen to read it
SCENARIO(managedButCopyDropped) {
  MANAGED(int, shared, 50); BUFFER(int, out, 50);
  ramp<<<1, 64>>>(Port ? shared : out, 50, 2);
  API(DeviceSynchronize)();
  if (!Port) fetch(out, 50);
}

// CHECK-LABEL: managedButCopyTooShort: different
SCENARIO(managedButCopyTooShort) {
  MANAGED(int, shared, 50); BUFFER(int, out, 50);
  ramp<<<1, 64>>>(Port ? shared : out, 50, 2);
  fetch(Port ? shared : out, 50 - Port);
}

// The record has room for two whole copies of this buffer, and it changes 20 times.
static void probeEachStep(int wrongStep, int wrongAt) {
  MANAGED(int, field, 100000);
  for (int step = 1; step <= 20; ++step) {
    ramp<<<391, 256>>>(field, 100000, step);
    if (step == wrongStep) ramp<<<1, 1>>>(field + wrongAt, 1, 1, Port);
    API(DeviceSynchronize)();
    sink = field[50000];
  }
}

// CHECK-LABEL: managedBarelyRead: equivalent
SCENARIO(managedBarelyRead) { probeEachStep(19, 7); }

// CHECK-LABEL: managedWrongWhereProbed: different
// CHECK-NEXT: field[50000] is 1 in CUDA and 2 in HIP
SCENARIO(managedWrongWhereProbed) { probeEachStep(19, 50000); }

// CHECK-LABEL: managedWrongInTheEnd: different
// CHECK-NEXT: field[7] is 1 in CUDA and 2 in HIP
SCENARIO(managedWrongInTheEnd) { probeEachStep(20, 7); }

// CHECK-LABEL: scratchDiffers: equivalent
SCENARIO(scratchDiffers) {
  BUFFER(int, scratch, 50); MANAGED(int, visible, 50); BUFFER(int, out, 2);
  ramp<<<1, 64>>>(scratch, 50, Port ? 4 : 2); ramp<<<1, 64>>>(visible, 50, Port ? 4 : 2);
  countOdd<<<1, 1>>>(scratch, out, 50); countOdd<<<1, 1>>>(visible, out + 1, 50);
  fetch(out, 2);
}

// CHECK-LABEL: earlierRoundDiffers: different
SCENARIO(earlierRoundDiffers) {
  BUFFER(int, out, 50);
  for (int step : {Port ? 7 : 1, 2}) { ramp<<<1, 64>>>(out, 50, step); fetch(out, 50); }
}

// CHECK-LABEL: portLooksMoreOften: equivalent
SCENARIO(portLooksMoreOften) {
  BUFFER(int, out, 50);
  for (int step : {1, 2, 3}) { ramp<<<1, 64>>>(out, 50, step); if (Port || step == 3) fetch(out, 50); }
}

// CHECK-LABEL: oneRoundTooMany: different
SCENARIO(oneRoundTooMany) {
  BUFFER(int, out, 50);
  for (int step = 1; step <= 2 + Port; ++step) { ramp<<<1, 64>>>(out, 50, step); fetch(out, 50); }
}

// CHECK-LABEL: computedOnTheHost: different
// CHECK-NEXT: the port launches none of the original's kernels, such as 'ramp'
SCENARIO(computedOnTheHost) {
  BUFFER(int, out, 1);
  const int one = 1;
  if (Port) { substitute<<<1, 1>>>(); API(Memcpy)(out, &one, sizeof one, API(MemcpyHostToDevice)); }
  else ramp<<<1, 1>>>(out, 1, 1);
  fetch(out, 1);
}

// CHECK-LABEL: nothingComesBack: inconclusive
// CHECK-NEXT: the buffers that the kernels leave on the device may differ
SCENARIO(nothingComesBack) {
  BUFFER(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2 + Port);
}

// CHECK-LABEL: noKernel: equivalent
// CHECK-NEXT: neither side launches a kernel
SCENARIO(noKernel) {}

// CHECK-LABEL: declaredIgnore: equivalent
SCENARIO(declaredIgnore) {
  BUFFER(int, excused, 50);
  ramp<<<1, 64>>>(excused, 50, 2 + Port);
  fetch(excused, 50);
}

static void pastTheLimit(int last) {
  BUFFER(int, out, 300000);
  API(Memset)(out, 1, 300000 * sizeof(int));
  ramp<<<1, 1>>>(out + 299999, 1, 1, last);
  fetch(out, 300000);
}

// CHECK-LABEL: tooLargeButEqual: equivalent
SCENARIO(tooLargeButEqual) { pastTheLimit(1); }

// CHECK-LABEL: tooLargeAndUnequal: inconclusive
// CHECK-NEXT: raise --record-limit
SCENARIO(tooLargeAndUnequal) { pastTheLimit(Port); }

__global__ void warm(float *kelvin, int n) {
  if (threadIdx.x < n) kelvin[threadIdx.x] += 1e-3f;
}

static void smallSteps(int steps, int n) {
  std::vector<float> host(64, 293.15f);
  BUFFER(float, kelvin, 64);
  API(Memcpy)(kelvin, host.data(), 256, API(MemcpyHostToDevice));
  while (steps--) warm<<<1, 64>>>(kelvin, n);
  fetch(kelvin, 64);
}

// CHECK-LABEL: smallStepLeftOut: different
// CHECK-NEXT: kelvin[0] is 293.15{{[0-9]*}} in CUDA and 293.14{{[0-9]*}}, which no kernel stored, in HIP
SCENARIO(smallStepLeftOut) { smallSteps(1, Port ? 0 : 64); }

// CHECK-LABEL: smallStepLeftOutInPart: different
// CHECK-NEXT: kelvin[63]
SCENARIO(smallStepLeftOutInPart) { smallSteps(1, 64 - Port); }

// CHECK-LABEL: oneSmallStepTooFew: inconclusive
// CHECK-NEXT: the results take 3 launches in CUDA and 2 in HIP
SCENARIO(oneSmallStepTooFew) { smallSteps(3 - Port, 64); }

__global__ void clamp(int *x) {
  if (!Port) x[threadIdx.x] = max(x[threadIdx.x], 0);
}

// CHECK-LABEL: emptyKernelOnLuckyData: inconclusive
// CHECK-NEXT: both sides launch 'clamp', but it stores nothing in HIP
SCENARIO(emptyKernelOnLuckyData) {
  BUFFER(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2);
  clamp<<<1, 50>>>(out);
  fetch(out, 50);
}

// CHECK-LABEL: paddingCopiedToo: equivalent
SCENARIO(paddingCopiedToo) {
  BUFFER(int, out, Port ? 64 : 50);
  ramp<<<1, 64>>>(out, Port ? 64 : 50, 2);
  std::vector<int> host = fetch(out, Port ? 64 : 50);
  for (int i = 0; i < 50; ++i) printf("%d\n", host[i]);
}

// CHECK-LABEL: managedRowsPadded: equivalent
SCENARIO(managedRowsPadded) {
  const int pitch = Port ? 16 : 10;
  MANAGED(int, out, 3 * pitch);
  for (int row = 0; row < 3; ++row) ramp<<<1, 32>>>(out + row * pitch, 10, 2, row * 10);
  API(DeviceSynchronize)();
  for (int i = 0; i < 30; ++i) printf("%d\n", out[i / 10 * pitch + i % 10]);
}

// CHECK-LABEL: copyOutOfTheLoop: equivalent
SCENARIO(copyOutOfTheLoop) {
  BUFFER(int, out, 50);
  for (int round = 0; round < 3; ++round) { ramp<<<1, 64>>>(out, 50, 2); if (!Port || round == 2) fetch(out, 50); }
}

// CHECK-LABEL: roundsNeverFetched: inconclusive
// CHECK-NEXT: the host gets it 3 times in CUDA and 1 time in HIP
SCENARIO(roundsNeverFetched) {
  BUFFER(int, out, 50);
  for (int step : {1, 2, 3}) { ramp<<<1, 64>>>(out, 50, step); if (!Port || step == 3) fetch(out, 50); }
}

// CHECK-LABEL: swapsInsteadOfCopying: equivalent
SCENARIO(swapsInsteadOfCopying) {
  BUFFER(int, now, 50); BUFFER(int, next, 50);
  for (int step : {1, 2, 3, 4}) {
    ramp<<<1, 64>>>(next, 50, step);
    if (Port) std::swap(now, next);
    else API(Memcpy)(now, next, 200, API(MemcpyDeviceToDevice));
    fetch(now, 50);
  }
}

// CHECK-LABEL: hostClearsItUnread: inconclusive
SCENARIO(hostClearsItUnread) {
  MANAGED(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2);
  API(DeviceSynchronize)();
  if (Port) for (int i = 0; i < 50; ++i) out[i] = sink;
  for (int i = 0; i < 50; ++i) puts(out[i] < 0 ? "negative" : "fine");
}

// CHECK-LABEL: unreadAndPadded: different
SCENARIO(unreadAndPadded) {
  MANAGED(int, out, Port ? 64 : 50); MANAGED(int, count, 1);
  ramp<<<1, 64>>>(out, 50, 2 + Port); ramp<<<1, 64>>>(count, 1, 1);
  API(DeviceSynchronize)();
  sink = *count;
}

// CHECK-LABEL: hostPitchLost: different
SCENARIO(hostPitchLost) {
  BUFFER(int, out, 64);
  ramp<<<1, 64>>>(out, 64, 2);
  int rows[128];
  API(Memcpy2D)(rows, Port ? 32 : 64, out, 32, 32, 8, API(MemcpyDeviceToHost));
}

// CHECK-LABEL: shiftedInAPaddedBuffer: different
SCENARIO(shiftedInAPaddedBuffer) {
  const int size = Port ? 64 : 50;
  BUFFER(int, out, size);
  API(Memset)(out, 0, size * sizeof(int));
  ramp<<<1, 64>>>(out + Port, 50, 2);
  int sum = 0;
  for (int each : fetch(out, size)) sum += each;
  printf("%d\n", sum);
}

__global__ void relax(int *changed, int round) {
  if (round < 5) *changed = 1;
}

static void untilSettled(int mostRounds, bool isManaged) {
  MANAGED(int, shared, 1); BUFFER(int, changed, 1);
  for (int round = 0, host = 1; host && round < mostRounds; ++round) {
    if (isManaged) *shared = 0;
    else API(Memset)(changed, 0, sizeof(int));
    relax<<<1, 1>>>(isManaged ? shared : changed, round);
    API(DeviceSynchronize)();
    host = isManaged ? *shared : fetch(changed, 1)[0];
  }
}

// CHECK-LABEL: flagInManagedMemory: equivalent
SCENARIO(flagInManagedMemory) { untilSettled(30, Port); }

// CHECK-LABEL: stopsBeforeItSettles: different
SCENARIO(stopsBeforeItSettles) { untilSettled(Port ? 3 : 30, false); }

struct Header { double weight; int count; };
__global__ void behindHeader(Header *list) { ((int *)(list + 1))[threadIdx.x] = threadIdx.x == 3 && Port ? 0 : 10; }

// CHECK-LABEL: itemsBehindAHeader: different
SCENARIO(itemsBehindAHeader) {
  BUFFER(Header, list, 2);
  API(Memset)(list, 0, 2 * sizeof(Header));
  behindHeader<<<1, 4>>>(list);
  fetch(list, 2);
}

// CHECK-LABEL: onlyThePortWritesIt: different
SCENARIO(onlyThePortWritesIt) {
  int errors = 0;
  BUFFER(int, count, Port ? 16 : 1);
  API(Memcpy)(count, &errors, sizeof errors, API(MemcpyHostToDevice));
  ramp<<<1, 1>>>(count, Port, 1);
  fetch(count, 1);
}

// CHECK-LABEL: lastLaunchLost: different
SCENARIO(lastLaunchLost) {
  MANAGED(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2);
  API(DeviceSynchronize)();
  sink = out[3];
  if (!Port) ramp<<<1, 64>>>(out, 50, 7);
  API(DeviceSynchronize)();
}

// CHECK-LABEL: boundaryAtTheOldPitch: different
SCENARIO(boundaryAtTheOldPitch) {
  const int pitch = Port ? 16 : 8;
  MANAGED(int, grid, 4 * pitch);
  for (int row = 0; row < 4; ++row) grid[row * 8 + 7] = 100;
  for (int row = 0; row < 4; ++row) ramp<<<1, 32>>>(grid + row * pitch, 7, 2, row * 7);
  API(DeviceSynchronize)();
  printf("%d\n", grid[3]);
}

__global__ void verdict(const char **text) { *text = Port ? "diverged" : "converged"; }

// CHECK-LABEL: addressOfAString: inconclusive
SCENARIO(addressOfAString) {
  BUFFER(const char *, text, 1);
  verdict<<<1, 1>>>(text);
  fetch(text, 1);
}

// CHECK-LABEL: secondVariantInItsOwnBuffer: inconclusive
SCENARIO(secondVariantInItsOwnBuffer) {
  BUFFER(int, out, 50); BUFFER(int, second, 50);
  ramp<<<1, 64>>>(out, 50, 2);
  fetch(out, 50);
  ramp<<<1, 64>>>(Port ? second : out, 50, 2 + Port);
  fetch(Port ? second : out, 50);
}

// CHECK-LABEL: onlyThePortCouldReadIt: inconclusive
SCENARIO(onlyThePortCouldReadIt) {
  MANAGED(int, shared, 50); BUFFER(int, out, 50);
  ramp<<<1, 64>>>(Port ? shared : out, 50, 2 + Port);
  API(DeviceSynchronize)();
}

// CHECK-LABEL: managedInputOverwritten: inconclusive
SCENARIO(managedInputOverwritten) {
  MANAGED(int, in, 50); BUFFER(int, out, 50);
  if (Port) ramp<<<1, 64>>>(in, 50, 3);
  ramp<<<1, 64>>>(out, 50, 2);
  fetch(out, 50);
  sink = in[0];
}

// CHECK-LABEL: managedCutShort: inconclusive
SCENARIO(managedCutShort) {
  MANAGED(int, out, Port ? 32 : 50);
  ramp<<<1, 64>>>(out, Port ? 32 : 50, 2);
  API(DeviceSynchronize)();
  sink = out[3];
}

// CHECK-LABEL: warmUpHidesAWrongRound: inconclusive
SCENARIO(warmUpHidesAWrongRound) {
  BUFFER(int, out, 50);
  for (int round = Port ? 0 : 1; round <= 3; ++round) { ramp<<<1, 64>>>(out, 50, Port && round == 2 ? 9 : 2); fetch(out, 50); }
}

// CHECK-LABEL: inputFetchedForARepeat: inconclusive
SCENARIO(inputFetchedForARepeat) {
  BUFFER(int, in, 50); BUFFER(int, out, 50);
  API(Memset)(in, 0, 200);
  for (int round : {0, 1}) { ramp<<<1, 64>>>(out, 50, 2); fetch(Port && round == 0 ? in : out, 50); }
}
