// One text that is both the original and its port. A name that is only renamed
// stays CUDA's, and a header defines it as HIP's where USE_HIP is defined. Each
// line that needs more stands twice, and USE_HIP chooses.

#ifndef GPUPORT_TRANSLATE_SINGLESOURCE_H
#define GPUPORT_TRANSLATE_SINGLESOURCE_H

#include "Translate/Notes.h"

namespace gpuport {

class SingleSource {
public:
  /// The edits of \p Files must be finished.
  explicit SingleSource(const NotesByFile &Files);

  /// What cannot be written both ways is added to the file's findings.
  std::string merge(FileNotes &File) const;

  std::string header() const;

private:
  /// What the header defines.
  std::map<std::string, std::string, std::less<>> Renamed;
};

} // namespace gpuport

#endif
