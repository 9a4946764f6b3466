// share-memory LIMIT restart|once MEGABYTES...
// Runs a process of each size at the same time within one budget, and prints
// how each ended and how often it was started.

#include "Support/Files.h"
#include "Support/MemoryBudget.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "llvm/Support/FileSystem.h"

#include <future>
#include <sys/mman.h>
#include <thread>

using namespace gpuport;
using namespace llvm;

/// Holds the memory until the file \p Done exists.
static int hold(size_t Megabytes, const char *Done) {
  if (mmap(nullptr, Megabytes << 20, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) == MAP_FAILED)
    return 1;
  do
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  while (!sys::fs::exists(Done));
  return 0;
}

int main(int Count, char **Arguments) {
  if (Count < 4)
    return 2;
  if (StringRef(Arguments[1]) == "hold")
    return hold(std::stoul(Arguments[2]), Arguments[3]);
  TemporaryFolder Folder = cantFail(TemporaryFolder::create());
  uint64_t Limit = std::stoul(Arguments[1]), Total = 0;
  for (const char *Size : ArrayRef(Arguments + 3, Count - 3))
    Total += std::stoul(Size);
  // Where they do not fit, all hold on until one has been stopped.
  auto LetGo = [&] { return writeFile(Folder.file("done"), ""); };
  if (Total < Limit)
    cantFail(LetGo());

  MemoryBudget Budget;
  auto Run = [&](const char *Size) {
    int Starts = 1;
    ProcessRequest Request = {
        .Arguments = {executablePath(), "hold", Size, Folder.file("done")},
        .Limits = {.Seconds = 60,
                   .MemoryBytes = Limit << 20,
                   .SharedMemory = &Budget}};
    if (StringRef(Arguments[2]) == "restart")
      Request.BeforeRestart = [&] {
        ++Starts;
        return LetGo();
      };
    ProcessResult Result = cantFail(runProcess(Request));
    cantFail(LetGo());
    std::string Ending = "other";
    if (Result.succeeded())
      Ending = "finished";
    else if (Result.Ending == ProcessResult::CrowdedOut)
      Ending = "crowded out";
    else if (Result.Ending == ProcessResult::MemoryLimit)
      Ending = "too large";
    return Ending + " at start " + std::to_string(Starts);
  };
  std::vector<std::future<std::string>> Runs;
  for (const char *Size : ArrayRef(Arguments + 3, Count - 3))
    Runs.push_back(std::async(std::launch::async, Run, Size));
  for (std::future<std::string> &Each : Runs)
    outs() << Each.get() << '\n';
}
