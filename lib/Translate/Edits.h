// Changes to one file's text, by byte offset. The same edit made twice, as from
// two instantiations of a template, counts once. Edits that overlap are handed
// back as conflicts, never dropped silently.

#ifndef GPUPORT_TRANSLATE_EDITS_H
#define GPUPORT_TRANSLATE_EDITS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <set>
#include <string>
#include <vector>

namespace gpuport {

/// The bytes from Begin up to End.
struct ByteRange {
  unsigned Begin = 0, End = 0;

  auto operator<=>(const ByteRange &) const = default;
};

struct Edit {
  /// At one offset, text that ends a range comes before text that starts one.
  enum RoleKind { Closes, Opens, Replaces };

  unsigned Begin = 0;
  RoleKind Role = Replaces;
  /// Orders insertions at one offset, so that they nest.
  int64_t Nesting = 0;
  unsigned End = 0;
  std::string Text;
  /// The name of the rewrite that made it.
  std::string Rewrite;

  auto operator<=>(const Edit &) const = default;
};

struct EditedText {
  std::string Text;
  /// Each edit that overlaps an earlier one, which alone was applied.
  std::vector<Edit> Conflicts;
  /// The offset in the original of each line of Text.
  std::vector<unsigned> LineOrigins;
};

class EditList {
public:
  void replace(ByteRange Range, std::string Text, llvm::StringRef Rewrite);
  /// Surrounds \p Range, outside any edit of a smaller range.
  void wrap(ByteRange Range, std::string Before, std::string After,
            llvm::StringRef Rewrite);
  /// Inserts ahead of any edit of the text that starts at \p Offset. Of two
  /// such insertions, the one of lower \p Rank comes first.
  void insertLines(unsigned Offset, std::string Text, llvm::StringRef Rewrite,
                   unsigned Rank = 0);
  void merge(const EditList &Other);

  /// Whether a replacement covers the byte at \p Offset.
  bool replaces(unsigned Offset) const;
  /// Removes the edits within \p Range, and returns that part of \p Original
  /// with them applied: for a rewrite that moves code.
  std::string take(ByteRange Range, llvm::StringRef Original);
  EditedText apply(llvm::StringRef Original) const;

  auto begin() const { return Edits.begin(); }
  auto end() const { return Edits.end(); }
  bool empty() const { return Edits.empty(); }

private:
  std::set<Edit> Edits;
};

} // namespace gpuport

#endif
