// A program that `gpuport cc --profile` built prints its profile when it ends.
// The runtime can only write a journal, so the program has gpuport run it.

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"

#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <unistd.h>
#include <vector>

/// Only such a program defines it.
extern "C" [[gnu::weak]] const char __gpuport_prints_profile;

namespace gpuport::rt::timing {
namespace {

void runUnderGpuport() {
  Dl_info Runtime = {};
  std::error_code Problem;
  std::string Self = std::filesystem::read_symlink("/proc/self/exe", Problem);
  if (!&__gpuport_prints_profile || hasJournal() || Problem ||
      !dladdr(reinterpret_cast<void *>(runUnderGpuport), &Runtime))
    return;
  std::vector<std::string> Words = {
      std::filesystem::path(Runtime.dli_fname).parent_path() /
          "../../bin/gpuport",
      "run",
      "--profile",
      "--timeout=0",
      Self,
      "--"};
  std::ifstream Given("/proc/self/cmdline");
  std::getline(Given, Self, '\0');
  for (std::string Word; std::getline(Given, Word, '\0');)
    Words.push_back(Word);
  std::vector<char *> Arguments(Words.size() + 1);
  for (size_t I = 0; I < Words.size(); ++I)
    Arguments[I] = Words[I].data();
  execv(Arguments[0], Arguments.data());
  tellUser("there is no profile, because " + Words[0] + " cannot be run");
}

[[maybe_unused]] const bool Registered = atProgramStart(runUnderGpuport);

} // namespace
} // namespace gpuport::rt::timing
