#include "Report/Terminal.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace gpuport {
namespace {

class Printer {
public:
  explicit Printer(raw_ostream &OS) : OS(OS) {}

  void print(const Finding &F);

private:
  void printPlace(const Location &Where, Severity Level, StringRef Message);
  StringRef sourceLine(const Location &Where);

  raw_ostream &OS;
  SourceMgr Sources;
  /// Zero for a file that cannot be read.
  StringMap<unsigned> BufferIds;
};

StringRef Printer::sourceLine(const Location &Where) {
  auto [Entry, IsNew] = BufferIds.try_emplace(Where.File, 0);
  if (IsNew)
    if (auto Buffer = MemoryBuffer::getFile(Where.File))
      Entry->second = Sources.AddNewSourceBuffer(std::move(*Buffer), SMLoc());
  if (!Entry->second || !Where.Line)
    return "";
  SMLoc Start = Sources.FindLocForLineAndColumn(Entry->second, Where.Line, 1);
  if (!Start.isValid())
    return "";
  return {Start.getPointer(), std::strcspn(Start.getPointer(), "\r\n")};
}

void Printer::printPlace(const Location &Where, Severity Level,
                         StringRef Message) {
  constexpr SourceMgr::DiagKind Kinds[] = {
      SourceMgr::DK_Note, SourceMgr::DK_Warning, SourceMgr::DK_Error};
  StringRef Text = sourceLine(Where);
  int Column = Where.Column ? int(Where.Column) - 1
                            : int(Text.size() - Text.ltrim().size());
  SMDiagnostic(Sources, SMLoc(), Where.File.empty() ? "gpuport" : Where.File,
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

} // namespace

void printFindings(raw_ostream &OS, ArrayRef<Finding> Findings) {
  Printer Out(OS);
  for (const Finding &F : Findings)
    Out.print(F);
}

} // namespace gpuport
