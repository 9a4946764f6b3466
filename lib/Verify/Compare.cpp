#include "Verify/Compare.h"

#include "Translate/ApiMap.h"
#include "Verify/Align.h"
#include "Verify/Launches.h"
#include "Verify/Results.h"
#include "Verify/Text.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <set>

using namespace llvm;

namespace gpuport {
namespace {

bool isErrorName(StringRef Cuda) {
  return Cuda == "cudaSuccess" || Cuda.starts_with("cudaError") ||
         Cuda.contains("_STATUS_");
}

Vocabulary vocabularyOf(const Observation &Side) {
  Vocabulary Words;
  auto Add = [&](StringRef Text, StringRef Meaning) {
    if (!Text.empty())
      Words.Phrases.emplace_back(Text, Meaning);
  };
  Add(Side.DeviceName, "the device");
  Add(Side.Executable, "the program");
  for (StringRef Path : Side.SourcePaths) {
    Add(Path, Vocabulary::SourceName);
    Add(sys::path::filename(Path), Vocabulary::SourceName);
  }
  for (const ApiName &Name : apiMap())
    if (Name.Kind == NameKind::Constant && !Name.Hip.empty() &&
        isErrorName(Name.Cuda)) {
      Add(Name.Cuda, Name.Hip);
      Add(Name.Hip, Name.Hip);
    }
  // The vendors, and versions of CUDA, disagree on which a bad launch is.
  for (StringRef Text :
       {"invalid argument", "invalid configuration argument",
        "cudaErrorInvalidValue", "cudaErrorInvalidConfiguration",
        "hipErrorInvalidConfiguration"})
    Add(Text, "a bad launch");
  if (const std::optional<Recording> &Record = Side.Record) {
    for (auto [Text, Meaning] : Record->Wordings)
      Add(Text, Meaning);
    Words.IsAddress = [&Record](uint64_t Value) {
      return Record->isAddress(Value);
    };
  }
  return Words;
}

/// What the kernels printed, in the pieces whose order is open.
struct DevicePrints {
  explicit DevicePrints(const Recording &Run);

  /// Whole lines of one thread, and what threads leave without a line end.
  std::vector<std::string> Pieces;
  /// All of it in order, if no launch has more than one thread that prints.
  std::optional<std::string> InOrder = "";
};

DevicePrints::DevicePrints(const Recording &Run) {
  MapVector<std::pair<uint64_t, uint64_t>, std::vector<StringRef>> Threads;
  std::map<uint64_t, unsigned> Printers;
  for (const Recording::Print &Call : Run.Prints) {
    std::vector<StringRef> &Calls = Threads[{Call.Launch, Call.Thread}];
    Printers[Call.Launch] += Calls.empty();
    Calls.push_back(Call.Text);
  }
  for (auto &[Thread, Calls] : Threads) {
    std::vector<StringRef> Unfinished;
    for (StringRef Call : Calls)
      for (StringRef Part : splitLines(Call)) {
        Unfinished.push_back(Part);
        if (Part.ends_with('\n'))
          Pieces.push_back(join(std::exchange(Unfinished, {}), ""));
      }
    append_range(Pieces, map_range(Unfinished, std::mem_fn(&StringRef::str)));
    if (InOrder && Printers[Thread.first] == 1)
      *InOrder += join(Calls, "");
    else
      InOrder.reset();
  }
}

std::optional<Difference> compareDevicePrints(const Recording &Original,
                                              const Recording &Port,
                                              const TextComparer &Texts) {
  constexpr StringLiteral What = "what the kernels print";
  DevicePrints A(Original), B(Port);
  // The lines of a lone thread have an order, as when it prints a sorted list.
  auto HasSequence = [](const Recording &Run) {
    return adjacent_find(Run.Prints, [](const auto &X, const auto &Y) {
             return X.Launch == Y.Launch;
           }) != Run.Prints.end();
  };
  if (A.InOrder && B.InOrder && HasSequence(Original))
    return Texts.compare(Difference::DeviceOutput, What, *A.InOrder,
                         *B.InOrder);
  return Texts.compareUnordered(Difference::DeviceOutput, What, A.Pieces,
                                B.Pieces);
}

/// The lines of the host and of the kernels.
std::vector<std::string> allPrinted(const Observation &Side) {
  std::string Text = Side.Run.Process.Output;
  if (Side.Record)
    Text += join(DevicePrints(*Side.Record).Pieces, "");
  std::vector<StringRef> Lines = splitLines(Text);
  return {Lines.begin(), Lines.end()};
}

/// The first byte that differs, other than in floats that \p Noise let pass.
std::optional<size_t> firstDifferingByte(StringRef A, StringRef B,
                                         const Rounding &Noise) {
  auto WordEnd = [&](size_t Index) -> size_t {
    for (size_t Width : {4, 8, 2})
      for (size_t Start = Index - std::min(Index, Width - 1);
           Start <= Index && Start + Width <= std::min(A.size(), B.size());
           ++Start) {
        uint64_t X = 0, Y = 0;
        memcpy(&X, A.data() + Start, Width);
        memcpy(&Y, B.data() + Start, Width);
        if (Noise.Pairs.contains({X, Y}))
          return Start + Width;
      }
    return 0;
  };
  for (size_t Index = 0;;) {
    Index = llvm::mismatch(A.drop_front(Index), B.drop_front(Index)).first -
            A.begin();
    if (Index == A.size() && Index == B.size())
      return std::nullopt;
    size_t End = WordEnd(Index);
    if (End == 0)
      return Index;
    Index = End;
  }
}

class FileComparer {
public:
  FileComparer(const TextComparer &Texts, const Rounding &Noise,
               Comparison &Found)
      : Texts(Texts), Noise(Noise), Found(Found) {}

  void compare(const std::string &Name, const Observation &Original,
               const Observation &Port, const Observation *Retimed);

private:
  std::optional<StringRef> contents(const Observation *Side,
                                    const std::string &Name);

  const TextComparer &Texts;
  const Rounding &Noise;
  Comparison &Found;
  std::vector<std::unique_ptr<MemoryBuffer>> Mapped;
};

std::optional<StringRef> FileComparer::contents(const Observation *Side,
                                                const std::string &Name) {
  if (!Side || !Side->Files.contains(Name))
    return std::nullopt;
  auto File = MemoryBuffer::getFile(Side->Files.at(Name), /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (File)
    return Mapped.emplace_back(std::move(*File))->getBuffer();
  Found.Doubts.push_back("cannot read the written file '" + Name +
                         "': " + File.getError().message());
  return "";
}

void FileComparer::compare(const std::string &Name, const Observation &Original,
                           const Observation &Port,
                           const Observation *Retimed) {
  std::optional<StringRef> A = contents(&Original, Name),
                           B = contents(&Port, Name);
  std::string What = "the written file '" + Name + "'";
  if (!A || !B)
    return Found.Differences.push_back(
        {Difference::File,
         formatv("only {0} writes the file '{1}'", A ? "CUDA" : "HIP", Name)});
  std::optional<size_t> At = firstDifferingByte(*A, *B, Noise);
  if (!At)
    return;
  auto IsText = [](StringRef Bytes) {
    return !Bytes.contains('\0') && json::isUTF8(Bytes);
  };
  if (IsText(*A) && IsText(*B)) {
    if (auto Differs = Texts.compare(Difference::File, What, *A, *B,
                                     contents(Retimed, Name).value_or("")))
      Found.Differences.push_back(std::move(*Differs));
  } else if (A->size() != B->size()) {
    Found.Differences.push_back(
        {Difference::File, formatv("{0} has {1} in CUDA and {2} in HIP", What,
                                   countOf(A->size(), "byte"), B->size())});
  } else {
    Found.Differences.push_back(
        {Difference::File,
         formatv("{0} differs: byte {1} is {2} in CUDA and {3} in HIP", What,
                 *At, unsigned(A->bytes_begin()[*At]),
                 unsigned(B->bytes_begin()[*At]))});
  }
}

Rounding compareDevices(const Recording &Original, const Recording &Port,
                        const Rules &Allowed, Layouts &Types, StringRef Printed,
                        Comparison &Found) {
  if (!Original.Complete || !Port.Complete) {
    Found.Doubts.emplace_back("a record is incomplete: the program did too "
                              "much to record, or ended without exit()");
    return {};
  }
  if (Original.Launches.empty() && Port.Launches.empty())
    Found.Notes.emplace_back("neither side launches a kernel");
  if (launchesNothing(Original, Port))
    Found.Differences.push_back(
        {Difference::Launches,
         formatv(
             "the port launches none of the original's kernels, such as '{0}'",
             Original.Launches.front().Name)});
  return compareResults({Original, Port, Allowed.Floats, Types}, Allowed,
                        Printed, Found);
}

std::string describeEnding(const ProcessResult &Process) {
  return (Process.Ending == ProcessResult::Signalled ? "signal " : "") +
         std::to_string(Process.Code);
}

} // namespace

Comparison compareRuns(const Observation &Original, const Observation &Port,
                       const Rules &Allowed, Layouts &Types,
                       const Observation *Retimed) {
  Comparison Found;
  const ProcessResult &A = Original.Run.Process, &B = Port.Run.Process;
  bool Recorded = Original.Record && Port.Record;
  Rounding Noise;
  if (Recorded)
    Noise = compareDevices(*Original.Record, *Port.Record, Allowed, Types,
                           A.Output, Found);
  if (Noise.Count)
    Found.Notes.push_back(formatv("{0} differed within the tolerance",
                                  countOf(Noise.Count, "float")));
  if (Noise.DoublesAsFloats)
    Found.Notes.emplace_back("doubles got the tolerance of floats, because the "
                             "original's kernels widen a float to a double");

  bool KernelsPrint = Recorded && !(Original.Record->Prints.empty() &&
                                    Port.Record->Prints.empty());
  TextComparer Texts(vocabularyOf(Original), vocabularyOf(Port), Allowed, Noise,
                     !Recorded || KernelsPrint);
  auto Add = [&](std::optional<Difference> Differs) {
    if (Differs)
      Found.Differences.push_back(std::move(*Differs));
  };
  ProcessResult Untimed;
  const ProcessResult &Timed = Retimed ? Retimed->Run.Process : Untimed;
  if (!Recorded && Types.kernelsPrint()) {
    Add(Texts.compareUnordered(Difference::Output, "standard output",
                               allPrinted(Original), allPrinted(Port)));
    Found.Notes.emplace_back(
        "a real GPU mixes what kernels print into standard output, so the "
        "order of its lines did not count");
  } else {
    Add(Texts.compare(Difference::Output, "standard output", A.Output, B.Output,
                      Timed.Output));
  }
  Add(Texts.compare(Difference::Output, "standard error", A.Errors, B.Errors,
                    Timed.Errors));
  Found.Compared.emplace_back("output");
  if (KernelsPrint) {
    Add(compareDevicePrints(*Original.Record, *Port.Record, Texts));
    Found.Compared.emplace_back("device printf");
  }

  std::set<std::string> Names;
  for (const Observation *Side : {&Original, &Port})
    for (const std::string &Name : make_first_range(Side->Files))
      if (!Allowed.ignoresFile(Name))
        Names.insert(Name);
  for (const std::string &Name : Names)
    FileComparer(Texts, Noise, Found).compare(Name, Original, Port, Retimed);
  if (!Names.empty())
    Found.Compared.push_back(countOf(Names.size(), "written file"));

  if (A.Ending != B.Ending || A.Code != B.Code)
    Add(Difference{Difference::ExitStatus,
                   formatv("the exit status is {0} in CUDA and {1} in HIP",
                           describeEnding(A), describeEnding(B))});
  else if (!A.succeeded())
    Found.Notes.push_back("both sides fail, with exit status " +
                          describeEnding(A));
  Found.Compared.emplace_back("exit status");
  return Found;
}

} // namespace gpuport
