// Lets one file be both sides of many comparisons: see CompareScenarios.cpp.
// clang-format off
#pragma once
#include <cstdio>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define API(Name) hip##Name
constexpr bool Port = true;
#else
#define API(Name) cuda##Name
constexpr bool Port = false;
#endif

inline std::map<std::string, void (*)()> Scenarios;

#define SCENARIO(Name)                                                         \
  static void Name();                                                          \
  static bool Name##Known = (Scenarios[#Name] = Name);                         \
  static void Name()

// A macro, so that each buffer has the name of its own pointer.
#define BUFFER(Type, Name, Count)                                              \
  Type *Name;                                                                  \
  API(Malloc)(&Name, (Count) * sizeof(Type))
#define MANAGED(Type, Name, Count)                                             \
  Type *Name;                                                                  \
  API(MallocManaged)(&Name, (Count) * sizeof(Type))

template <typename T> std::vector<T> fetch(const T *From, size_t Count) {
  std::vector<T> Host(Count);
  API(Memcpy)(Host.data(), From, Count * sizeof(T), API(MemcpyDeviceToHost));
  return Host;
}

int main(int Argc, char **Argv) {
  if (Argc > 1)
    Scenarios.at(Argv[1])();
}
