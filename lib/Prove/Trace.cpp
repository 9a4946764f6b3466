#include "Prove/Trace.h"

#include "Support/Files.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {

abi::ValueKind kindOf(proof::Sort Type) {
  using enum abi::ValueKind;
  constexpr abi::ValueKind Kinds[] = {Int8, Int8,   Int16, Int32, Int64,
                                      Half, BFloat, Float, Double};
  return Kinds[std::min<size_t>(size_t(Type), std::size(Kinds) - 1)];
}

ResultPlace ResultPlace::of(const Recording::Span &Data) {
  return {Data.Of->Number, Data.In->isCopied(), Data.In->Moment, Data.Offset};
}

static uint64_t numberIn(const json::Object &Record, StringRef Key) {
  return Record.getInteger(Key).value_or(0);
}

static std::string describeObstacle(const json::Object &Record) {
  // In the order of proof::Obstacle.
  constexpr StringLiteral Reasons[] = {
      "data decides a loop, or a branch whose arms cannot both be run",
      "data forms an address",
      "data passes through a call that is not inlined",
      "data steers a vote or an exchange between threads",
      "the result can depend on the order of the threads",
      "an instruction is not followed",
      "for other data, memory may be read that nothing has set",
      "for other data, the launch may race or leave its arrays",
      "a library routine is not followed",
      "the C library writes to memory that holds results",
      "a kernel that reads data also prints"};
  StringRef Reason = Reasons[std::min<size_t>(numberIn(Record, "why"),
                                              std::size(Reasons) - 1)];
  std::optional<StringRef> File = Record.getString("file");
  return File ? formatv("{0} at {1}:{2}", Reason, *File,
                        numberIn(Record, "line"))
              : Reason.str();
}

std::optional<Trace>
Trace::read(const std::shared_ptr<const Observation> &Seen) {
  if (!isComplete(Seen))
    return std::nullopt;
  std::vector<const json::Object *> Summary = recordsOf(*Seen, "traced");
  auto File = MemoryBuffer::getFile(joinPath(Seen->Folder, proof::ShadowsName),
                                    /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (Summary.empty() || !File)
    return std::nullopt;
  Trace Read;
  Read.Seen = Seen;
  Read.File = std::move(*File);
  for (StringRef Rest = Read.File->getBuffer(); !Rest.empty();) {
    const auto *Header =
        reinterpret_cast<const proof::KeptResult *>(Rest.data());
    if (Rest.size() < sizeof *Header ||
        Header->CellCount >
            (Rest.size() - sizeof *Header) / sizeof(proof::Cell))
      return std::nullopt;
    Read.Results[{Header->Buffer, Header->IsCopied, Header->Moment,
                  Header->Offset}] = {
        {reinterpret_cast<const proof::Cell *>(Header + 1), Header->CellCount},
        Header->Obstacle};
    Rest =
        Rest.substr(sizeof *Header + Header->CellCount * sizeof(proof::Cell));
  }
  Read.Steps = numberIn(*Summary.front(), "steps");
  Read.Forks = numberIn(*Summary.front(), "forks");
  Read.OpaqueLaunches = Summary.front()->getInteger("opaque").value_or(0);
  for (const json::Object *Record : recordsOf(*Seen, "obstacle"))
    Read.Obstacles.push_back(describeObstacle(*Record));
  for (const json::Object *Record : recordsOf(*Seen, "escape"))
    Read.Escape = describeObstacle(*Record);
  for (const json::Object *Record : recordsOf(*Seen, "threshold"))
    Read.Thresholds.push_back({kindOf(proof::Sort(numberIn(*Record, "sort"))),
                               numberIn(*Record, "bits")});
  Read.Uses =
      expectedToOptional(readFile(joinPath(Seen->Folder, proof::UsesName)))
          .value_or("");
  return Read;
}

/// The result that starts at \p Place, or the last part of it that starts
/// before.
const Trace::Kept *Trace::find(ResultPlace Place) const {
  auto After = Results.upper_bound(Place);
  if (After == Results.begin())
    return nullptr;
  Place.Offset = std::prev(After)->first.Offset;
  return std::prev(After)->first == Place ? &std::prev(After)->second : nullptr;
}

std::optional<ArrayRef<proof::Cell>>
Trace::cellsOf(const Recording::Span &Data) const {
  auto Found = Data.In ? Results.find(ResultPlace::of(Data.In->Contents))
                       : Results.end();
  return Found == Results.end() ? std::nullopt
                                : std::optional(Found->second.Cells);
}

std::string Trace::obstacleBefore(const Recording::Span &Data) const {
  const Kept *Result = find(ResultPlace::of(Data));
  return Result && Result->Obstacle - 1 < Obstacles.size()
             ? Obstacles[Result->Obstacle - 1]
             : "";
}

std::string Trace::linesAt(ResultPlace Place) const {
  const Kept *Result = find(Place);
  if (!Result)
    return "";
  const proof::Cell *Own =
      partition_point(Result->Cells, [&](const proof::Cell &Each) {
        return Each.Offset + Each.Size <= Place.Offset;
      });
  std::vector<const json::Object *> Sets = recordsOf(*Seen, "lines");
  if (Own == Result->Cells.end() || Own->Offset > Place.Offset ||
      Own->Held.form() != proof::Shadow::Term || Own->Held.Value >= Sets.size())
    return "";
  const json::Array *Lines = Sets[Own->Held.Value]->getArray("lines");
  std::string Text;
  StringRef Before;
  for (const json::Value &Each : Lines ? *Lines : json::Array())
    if (const json::Object *Line = Each.getAsObject()) {
      std::string File = Line->getString("file").value_or("").str();
      Text += Text.empty()     ? File + ':'
              : File == Before ? ", "
                               : formatv("; {0}:", File).str();
      Text += std::to_string(numberIn(*Line, "line"));
      Before = Line->getString("file").value_or("");
    }
  return Text;
}

} // namespace gpuport
