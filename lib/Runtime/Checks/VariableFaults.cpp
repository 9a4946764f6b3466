// Reports of the faults that lowered code finds by itself, from what it knows
// of a variable's type and uses.

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Monitor.h"

namespace gpuport::rt {

static std::string describeSelf() {
  const abi::Thread &Self = currentThread();
  return describeThread(Self.Index, Self.Group->Index);
}

extern "C" {

/// \p Offset is from the start of the member array that \p Site names.
void __gpuport_member_overrun(const abi::Site *Site, int64_t Offset,
                              int64_t ElementSize, uint64_t Count,
                              uint32_t IsWrite) {
  const abi::Site *Where = userSite(Site);
  if (countRepeat("out-of-bounds", Where))
    return;
  int64_t Index =
      (Offset < 0 ? Offset - ElementSize + 1 : Offset) / ElementSize;
  report({.Check = "out-of-bounds",
          .Where = Where,
          .Message = describeSelf() + (IsWrite ? " writes " : " reads ") +
                     Site->Name + '[' + std::to_string(Index) + "], but " +
                     Site->Name + " has " + std::to_string(Count) + " elements",
          .Help = "the access lands in another member of the struct: guard it "
                  "with a test of its index, or make the array large enough"});
}

/// Returns a pointer through which no access is made or judged.
uintptr_t __gpuport_unset_shared_pointer(const char *Name) {
  const abi::Site *Where = userSite(currentThread().Where);
  if (!countRepeat("uninitialized-read", Where))
    report({.Check = "uninitialized-read",
            .Where = Where,
            .Message = describeSelf() + " reads " + Name +
                       ", a __shared__ pointer that nothing has set",
            .Help = std::string("even with 'extern', a pointer is no dynamic "
                                "shared memory: for that, declare an array, "
                                "'extern __shared__ T ") +
                    Name + "[]'"});
  return abi::SubstitutedOrigin;
}
}

} // namespace gpuport::rt
