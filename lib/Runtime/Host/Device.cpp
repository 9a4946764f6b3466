#include "Runtime/Host/Device.h"

#include "Runtime/Host/Allocations.h"
#include "Runtime/Host/Answers.h"
#include "Runtime/Host/Images.h"
#include "Runtime/Host/Queue.h"

namespace gpuport::rt::host {
namespace {

Status findLimit(Limit Which, size_t *&Found) {
  DeviceLimits &Limits = currentDevice().Limits;
  if (static_cast<size_t>(Which) >= Limits.Values.size() ||
      Which == Limit::SyncDepth)
    return Status::UnsupportedLimit;
  return give(&Found, &Limits[Which]);
}

} // namespace

const Target &device() { return gpu(); }

Status getLimit(size_t *Value, Limit Which) {
  size_t *Found = nullptr;
  Status Result = findLimit(Which, Found);
  return failed(Result) ? Result : give(Value, *Found);
}

Status answerLimit(size_t *Value, Limit Which) {
  if (Status Result = getLimit(Value, Which); failed(Result))
    return Result;
  // A limit that the program has set is a part of the question.
  auto Index = static_cast<size_t>(Which);
  return give(Value, answer(*Value == DeviceLimits()[Which]
                                ? question("limit", Index)
                                : question("limit", Index, *Value),
                            *Value));
}

Status setLimit(Limit Which, size_t Value) {
  size_t *Found = nullptr;
  Status Result = findLimit(Which, Found);
  return failed(Result) ? Result : give(Found, Value);
}

Preferences &preferences() { return currentDevice().part<Preferences>(); }

Status resetDevice() {
  waitUntil(endOfAllWork());
  resetAllocations();
  resetImages();
  resetStreams();
  currentDevice().Limits = {};
  preferences() = {};
  resetFailure();
  return Status::Success;
}

} // namespace gpuport::rt::host
