#include "Support/Parallel.h"

#include "Support/Error.h"
#include "llvm/Support/ThreadPool.h"

#include <mutex>

using namespace llvm;

namespace gpuport {

Error forEachInParallel(size_t Count, unsigned Jobs,
                        function_ref<Error(size_t)> Work) {
  std::mutex Lock;
  std::optional<Failure> First;
  std::atomic<bool> Failed = false;
  DefaultThreadPool Pool(hardware_concurrency(Jobs));
  for (size_t Index = 0; Index < Count; ++Index)
    Pool.async([&, Index] {
      if (Error E = Failed ? Error::success() : Work(Index)) {
        std::scoped_lock Guard(Lock);
        Failure Problem = toFailure(std::move(E));
        if (!Failed.exchange(true))
          First.emplace(std::move(Problem));
      }
    });
  Pool.wait();
  return First ? make_error<Failure>(std::move(*First)) : Error::success();
}

} // namespace gpuport
