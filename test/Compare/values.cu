// When two values in device memory are the same.
// RUN: compare-scenarios %s | FileCheck %s --implicit-check-not=fault:
#include "Inputs/scenarios.h"
#include <cmath>

template <typename T> __global__ void put(T *out, T value) { *out = value; }
__global__ void moveBits(float *out, int bits) { atomicExch((int *)out, bits); }

template <typename T> void compare(std::vector<T> original, std::vector<T> port) {
  BUFFER(T, out, original.size());
  for (size_t i = 0; i < original.size(); ++i) put<<<1, 1>>>(out + i, Port ? port[i] : original[i]);
  fetch(out, original.size());
}

// CHECK-LABEL: largeIntegerOffByOne: different
// CHECK-NEXT: out[0] is 9000000000000000 in CUDA and 9000000000000001 in HIP
SCENARIO(largeIntegerOffByOne) { compare<long>({9000000000000000}, {9000000000000001}); }

// CHECK-LABEL: rounding: equivalent
// CHECK-NEXT: 2 floats differed within the tolerance
SCENARIO(rounding) { compare<float>({1.5f, 3e20f, 0.0f}, {1.500001f, 3.000001e20f, -0.0f}); }

// CHECK-LABEL: justOutside: different
// CHECK-NEXT: --tolerance={{.*}} would accept it
SCENARIO(justOutside) { compare<float>({1.5f}, {1.5001f}); }

// CHECK-LABEL: tinyValues: different
SCENARIO(tinyValues) { compare<float>({1e-12f, 2e-12f}, {1e-12f, 3e-12f}); }

// CHECK-LABEL: smallBesideLarge: different
SCENARIO(smallBesideLarge) { compare<float>({1e9f, 1e8f, 0.5f}, {1e9f, 1e8f, 0.7f}); }

// CHECK-LABEL: countInAFloat: different
SCENARIO(countInAFloat) { compare<float>({1000000.0f}, {999999.0f}); }

// Nothing has cancelled here, so the values beside it excuse nothing.
// CHECK-LABEL: oneSmallValueAmongMany: different
SCENARIO(oneSmallValueAmongMany) {
  std::vector<float> original(40, 1.25f), port = original;
  original[7] = 3e-8f, port[7] = -6e-8f;
  compare(original, port);
}

// CHECK-LABEL: dataInANan: different
// CHECK-NEXT: out[0] is a NaN with the bits 0xffc80102 in CUDA and a NaN with the bits 0xffc80201 in HIP
SCENARIO(dataInANan) {
  compare<float>({__builtin_bit_cast(float, 0xffc80102)}, {__builtin_bit_cast(float, 0xffc80201)});
}

// CHECK-LABEL: eachVendorsNan: equivalent
SCENARIO(eachVendorsNan) {
  compare<float>({__builtin_bit_cast(float, 0x7fffffff)}, {__builtin_bit_cast(float, 0xffc00000)});
}

// CHECK-LABEL: bothNotANumber: equivalent
SCENARIO(bothNotANumber) { compare<float>({NAN, INFINITY}, {-NAN, INFINITY}); }

// CHECK-LABEL: oneNotANumber: different
// CHECK-NEXT: out[0] is 1 in CUDA and nan in HIP
SCENARIO(oneNotANumber) { compare<float>({1.0f}, {NAN}); }

// CHECK-LABEL: infiniteOrLarge: different
SCENARIO(infiniteOrLarge) { compare<float>({INFINITY}, {3.4e38f}); }

// CHECK-LABEL: doubleBecameFloat: different
SCENARIO(doubleBecameFloat) { compare<double>({1.0 / 3}, {1.0f / 3}); }

// CHECK-LABEL: floatStoredAsInteger: equivalent
SCENARIO(floatStoredAsInteger) {
  BUFFER(float, out, 1);
  moveBits<<<1, 1>>>(out, 0x3fc00000 + Port);
  fetch(out, 1);
}

// CHECK-LABEL: integerStoredAsFloat: different
SCENARIO(integerStoredAsFloat) {
  compare<float>({__builtin_bit_cast(float, 4000000)}, {__builtin_bit_cast(float, 4000001)});
}

struct Padded { char tag; double value; int untouched; };
__global__ void setValue(Padded *out, double value) { out[threadIdx.x].value = value; }

static void padded(int untouched) {
  Padded host[2];
  memset(host, Port ? 0xcd : 0xab, sizeof host);
  for (Padded &each : host) each.tag = 'a', each.untouched = untouched;
  BUFFER(Padded, out, 2);
  API(Memcpy)(out, host, sizeof host, API(MemcpyHostToDevice));
  setValue<<<1, 2>>>(out, 0.1);
  fetch(out, 2);
}

// CHECK-LABEL: padding: equivalent
SCENARIO(padding) { padded(5); }

// CHECK-LABEL: memberBesidePadding: different
// CHECK-NEXT: the member at byte 16 of out[0] is 5 in CUDA and 6 in HIP (2 differences in all)
SCENARIO(memberBesidePadding) { padded(5 + Port); }

struct Mixed { float weight; int index; };

// CHECK-LABEL: floatInACopiedStruct: equivalent
SCENARIO(floatInACopiedStruct) { compare<Mixed>({{1.5f, 7}}, {{1.500001f, 7}}); }

// CHECK-LABEL: integerInACopiedStruct: different
SCENARIO(integerInACopiedStruct) { compare<Mixed>({{1.5f, 1000000000}}, {{1.5f, 1000000001}}); }

static void pointers(int offset, bool toFirst) {
  if (Port) { BUFFER(char, shift, 1 << 20); }
  BUFFER(int, first, 8); BUFFER(int, second, 8);
  std::vector<int *> where = {(toFirst ? first : second) + offset, nullptr};
  compare(where, where);
}

// CHECK-LABEL: samePointee: equivalent
SCENARIO(samePointee) { pointers(3, true); }

// CHECK-LABEL: otherElement: different
// CHECK-NEXT: is a pointer to byte 12 of 'first' {{.*}} and a pointer to byte 16 of 'first'
SCENARIO(otherElement) { pointers(3 + Port, true); }

// CHECK-LABEL: otherBuffer: different
SCENARIO(otherBuffer) { pointers(3, Port); }

// The second of each pair makes the two look like an address on the stack.
// CHECK-LABEL: integersLikeAnAddress: different
SCENARIO(integersLikeAnAddress) {
  BUFFER(int, out, 2);
  put<<<1, 1>>>(out, 1 + Port); put<<<1, 1>>>(out + 1, 0x7ffd);
  fetch(out, 2);
}

struct Hit { float distance, index; };

// CHECK-LABEL: countBesideAFloat: different
SCENARIO(countBesideAFloat) { compare<Hit>({{0.5f, 200000}}, {{0.5f, 200001}}); }

// CHECK-LABEL: integersThatAreNans: different
SCENARIO(integersThatAreNans) {
  compare<float>({__builtin_bit_cast(float, -1)}, {__builtin_bit_cast(float, 0x7fffffff)});
}
