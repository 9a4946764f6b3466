// Writes when each stream's work ran, on the modelled clock, to the journal of
// a profiled run: one "operation" record each, for the HTML report's timeline.

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Observer.h"
#include "Runtime/Core/Program.h"

namespace gpuport::rt {
namespace {

/// No picture can show more.
constexpr unsigned MostOperations = 500;

class Timeline final : public Observer {
  void operationEnded(const Operation &Op) override {
    if (++Count > MostOperations)
      return;
    writeJournal("operation",
                 JsonObject()
                     .add("name", Op.Name)
                     .add("is_kernel", Op.Kind == Operation::Kernel ||
                                           Op.Kind == Operation::Library)
                     .add("stream", Op.Id.Stream)
                     .add("start_ns", Op.Start)
                     .add("end_ns", Op.End)
                     .add("is_last_kept", Count == MostOperations)
                     .addSite(Op.Where));
  }

  uint64_t Count = 0;
};

[[maybe_unused]] const bool Registered = atProgramStart([] {
  if (isProfiled())
    addObserver(*new Timeline);
});

} // namespace
} // namespace gpuport::rt
