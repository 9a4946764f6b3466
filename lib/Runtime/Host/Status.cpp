#include "Runtime/Host/Status.h"

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Observer.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Host/RefusedLaunches.h"

#include <utility>

namespace gpuport::rt::host {
namespace {

Conventions VendorConventions;
thread_local Status LastError = Status::Success;
bool AnyCallFailed = false;
Status Failure = Status::Success;
Status NoticedFailure = Status::Success;

} // namespace

Conventions &conventions() { return VendorConventions; }

ApiCall::ApiCall() { runtimeLock().lock(); }

ApiCall::~ApiCall() { runtimeLock().unlock(); }

Status ApiCall::finish(Status Result) {
  bool IsError = failed(Result) && Result != Status::NotReady;
  AnyCallFailed |= IsError;
  if (IsError || VendorConventions.SuccessClearsLastError)
    LastError = Result;
  return Result;
}

Status peekLastError() {
  if (failed(LastError))
    noteErrorSeen();
  return LastError;
}

Status takeLastError() {
  Status Last = peekLastError();
  LastError = Status::Success;
  return Last;
}

bool hasAnyCallFailed() { return AnyCallFailed; }

void spoilDevice(Status Why) {
  if (!failed(Failure))
    Failure = Why;
}

bool isDeviceSpoiled() { return failed(Failure); }

Status noticeFailure() { return NoticedFailure = Failure; }

Status stickyError() { return NoticedFailure; }

void resetFailure() {
  if (failed(Failure))
    Failure = NoticedFailure = Status::DeviceUnavailable;
}

const char *wordError(const char *Text, Status Error) {
  // The vendors disagree on which of these a bad launch is.
  if (Error == Status::InvalidConfiguration)
    Error = Status::InvalidValue;
  std::string Meaning = "error " + std::to_string(static_cast<int>(Error));
  return wordError(Text, Meaning.c_str());
}

const char *wordError(const char *Text, const char *Meaning) {
  ApiCall Call;
  for (Observer *Watcher : observers())
    Watcher->errorWorded(Text, Meaning);
  return Text;
}

void unsupported(const char *What) { stopUnsupported(What); }

void unsupported(const char *What, long long Number) {
  stopUnsupported(What + (" " + std::to_string(Number)));
}

} // namespace gpuport::rt::host
