#pragma once
#include "Execute/Run.h"
namespace gpuport {
struct Coverage {
  struct Kernel {
    std::string Name;
    Location Where;
    bool Ran;
  };
  std::vector<Kernel> Kernels;
  struct Lines {
    std::string File;
    unsigned First, Last;
  };
  std::vector<Lines> NotExecuted;
};
inline Coverage coverageOf(const RunResult &) { return {}; }
} // namespace gpuport
