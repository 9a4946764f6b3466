// Running a built program on the virtual GPU so that all it does can be
// compared: with its clocks pinned, its written files kept apart, and a record
// made.

#ifndef GPUPORT_VERIFY_OBSERVE_H
#define GPUPORT_VERIFY_OBSERVE_H

#include "Verify/Compare.h"

namespace gpuport {

struct RunVariant {
  /// The first launch after which buffers are kept. 0 for none.
  uint64_t TraceFrom = 0;
  bool UnevenClock = false;
};

struct RecordRequest {
  /// A new folder, which takes the record and the written files.
  std::string Home;
  /// What the program reads from standard input.
  std::string Input;
  /// The bytes of buffers that it may keep.
  uint64_t Limit;
  RunVariant Variant;
  /// See PrivateFiles::BestEffort.
  bool ForGrading = false;
};

/// Fills in all but the names of the device and the sources.
llvm::Expected<Observation> observe(ProcessRequest Process,
                                    const RecordRequest &Record);

} // namespace gpuport

#endif
