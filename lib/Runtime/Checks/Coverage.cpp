// Tells the journal which device code there is, and which of it has run. All is
// written as soon as it is known, since a program may end at any moment.

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Observer.h"
#include "Runtime/CoverageAbi.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

namespace gpuport::rt {
namespace {

JsonObject describe(const abi::CodeLine &Code) {
  return JsonObject()
      .add("file", Code.File)
      .add("line", Code.Line)
      .add("end", Code.FunctionEnd);
}

JsonObject describe(const abi::UserKernel &Kernel) {
  return JsonObject()
      .add("name", Kernel.Name)
      .add("file", Kernel.File)
      .add("line", Kernel.FirstLine)
      .add("end", Kernel.LastLine);
}

class CoverageWriter final : public Observer {
public:
  CoverageWriter() { addObserver(*this); }
  void add(const abi::LineTable &Table);

private:
  struct Unit {
    const abi::LineTable *Table;
    /// The flags as the journal has them.
    std::vector<uint8_t> Known;
  };

  void launchBegan(const Launch &What) override;
  void launchUndone() override {
    for (auto &[Table, Known] : Units)
      std::ranges::copy(Known, Table->Flags);
  }
  void launchEnded(const Launch &, std::span<Allocation *const>) override;

  std::vector<Unit> Units;
  /// By entry.
  std::unordered_map<const void *, const abi::UserKernel *> NotLaunched;
};

void CoverageWriter::add(const abi::LineTable &Table) {
  Units.push_back({&Table, std::vector<uint8_t>(Table.FlagCount)});
  std::vector<JsonObject> Lines, Kernels;
  for (const abi::CodeLine &Code : std::span(Table.Lines, Table.LineCount))
    Lines.push_back(describe(Code));
  for (const abi::UserKernel &Kernel :
       std::span(Table.Kernels, Table.KernelCount)) {
    Kernels.push_back(describe(Kernel));
    NotLaunched.emplace(Kernel.Entry, &Kernel);
  }
  writeJournal("device-code",
               JsonObject().add("lines", Lines).add("kernels", Kernels));
}

void CoverageWriter::launchBegan(const Launch &What) {
  const abi::Kernel &Code = *What.Code;
  if (auto First = NotLaunched.extract(
          Code.RunBlock ? reinterpret_cast<const void *>(Code.RunBlock)
                        : reinterpret_cast<const void *>(Code.RunThread)))
    writeJournal(
        "executed",
        JsonObject().add("kernels", std::vector{describe(*First.mapped())}));
}

void CoverageWriter::launchEnded(const Launch &, std::span<Allocation *const>) {
  std::vector<JsonObject> Lines;
  for (auto &[Table, Known] : Units) {
    std::span Flags(Table->Flags, Table->FlagCount);
    if (std::ranges::equal(Flags, Known))
      continue;
    for (const abi::CodeLine &Code : std::span(Table->Lines, Table->LineCount))
      if (Flags[Code.Flag] && !Known[Code.Flag])
        Lines.push_back(describe(Code));
    Known.assign(Flags.begin(), Flags.end());
  }
  if (!Lines.empty())
    writeJournal("executed", JsonObject().add("lines", Lines));
}

} // namespace

/// Called for each source file, before any of the program's constructors.
extern "C" void __gpuport_register_lines(const abi::LineTable *Table) {
  currentDevice().part<CoverageWriter>().add(*Table);
}

} // namespace gpuport::rt
