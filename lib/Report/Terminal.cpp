#include "Report/Terminal.h"

#include "Report/SourceLines.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;

namespace gpuport {
namespace {

/// How many warnings of a kind are shown in full before the rest are folded.
constexpr size_t ShownInFull = 2;
constexpr size_t MaxFoldedLines = 16;

class Printer {
public:
  explicit Printer(raw_ostream &OS) : OS(OS) {}

  void print(const Finding &F);
  void printFolded(ArrayRef<const Finding *> Rest);

private:
  void printPlace(const Location &Where, Severity Level, StringRef Message);

  raw_ostream &OS;
  SourceLines Lines;
};

void Printer::printPlace(const Location &Where, Severity Level,
                         StringRef Message) {
  constexpr SourceMgr::DiagKind Kinds[] = {
      SourceMgr::DK_Note, SourceMgr::DK_Warning, SourceMgr::DK_Error};
  StringRef Text = Lines.at(Where);
  int Column = Where.Column ? int(Where.Column) - 1
                            : int(Text.size() - Text.ltrim().size());
  SMDiagnostic(SourceMgr(), SMLoc(),
               Where.File.empty() ? "gpuport" : Where.File,
               Where.Line ? int(Where.Line) : -1, Text.empty() ? -1 : Column,
               Kinds[int(Level)], Message, Text, {})
      .print(nullptr, OS);
}

void Printer::print(const Finding &F) {
  std::string Message = F.Message;
  if (F.Count > 1)
    Message += " (" + std::to_string(F.Count) + " times)";
  printPlace(F.Where, F.Level, Message + " [" + F.Check + "]");
  if (!F.Help.empty())
    OS << "  help: " << F.Help << '\n';
  for (const RelatedPlace &Place : F.Related)
    printPlace(Place.Where, Severity::Note, Place.Message);
}

void Printer::printFolded(ArrayRef<const Finding *> Rest) {
  SmallVector<std::string> Numbers;
  for (const Finding *F : Rest.take_front(MaxFoldedLines))
    Numbers.push_back(std::to_string(F->Where.Line));
  if (Rest.size() > MaxFoldedLines)
    Numbers.push_back("...");
  printPlace({Rest.front()->Where.File}, Severity::Note,
             formatv("{0} more like this, on lines {1} [{2}]", Rest.size(),
                     join(Numbers, ", "), Rest.front()->Check)
                 .str());
}

} // namespace

void printFindings(raw_ostream &OS, ArrayRef<Finding> Findings, Repeats Style) {
  auto KindOf = [](const Finding &F) {
    return std::tie(F.Where.File, F.Check, F.Help, F.Level);
  };
  std::map<decltype(KindOf(Finding())), SmallVector<const Finding *>> Kinds;
  for (const Finding &F : Findings)
    Kinds[KindOf(F)].push_back(&F);

  Printer Out(OS);
  for (const Finding &F : Findings) {
    ArrayRef<const Finding *> Alike = Kinds[KindOf(F)];
    bool Folds = Style == Repeats::Fold && F.Level == Severity::Warning &&
                 F.Where.Line && Alike.size() > ShownInFull + 1;
    if (!Folds || &F <= Alike[ShownInFull - 1])
      Out.print(F);
    if (Folds && &F == Alike[ShownInFull - 1])
      Out.printFolded(Alike.drop_front(ShownInFull));
  }
}

} // namespace gpuport
