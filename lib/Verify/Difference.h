// What a comparison of two runs finds.

#ifndef GPUPORT_VERIFY_DIFFERENCE_H
#define GPUPORT_VERIFY_DIFFERENCE_H

#include "Report/Finding.h"
#include "Support/Words.h"

namespace gpuport {

struct Difference {
  enum KindType {
    Compile,
    Fault,
    Launches,
    DeviceResult,
    ExitStatus,
    Output,
    DeviceOutput,
    File
  };

  KindType Kind;
  std::string Message;
  /// Lines of a diff, each starting with '-' (CUDA), '+' (HIP) or ' '.
  std::vector<std::string> Detail;
  /// A likely cause, if the difference itself suggests one.
  std::string Hint;
};

struct Comparison {
  std::vector<Difference> Differences;
  /// What could be shown neither equal nor different.
  std::vector<std::string> Doubts;
  /// What a reader should know in order to trust the rest.
  std::vector<std::string> Notes;
  /// What was compared, such as "2 device results (4.0 KiB)".
  std::vector<std::string> Compared;

  bool agrees() const { return Differences.empty() && Doubts.empty(); }
};

} // namespace gpuport

#endif
