// The tools that describe the GPU and its toolkit: nvidia-smi, rocm-smi and the
// smaller ones that builds ask for the architecture.

#include "StandIn.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {
namespace {

Expected<Outcome> print(const Twine &Text) {
  outs() << Text;
  return Outcome();
}

Error unknownOption(const StandInCall &Call, StringRef Option,
                    StringRef Known) {
  return cannotTell("gpuport's stand-in for " + Call.Name + " does not know '" +
                        Option + "'",
                    "it takes " + Known);
}

struct Field {
  /// nvidia-smi has several names for some.
  std::vector<StringRef> Names;
  std::string Value;
  StringRef Unit;
};

std::vector<Field> fieldsOf(const Toolkit &Folder) {
  const Target &Gpu = *Folder.Gpu;
  std::string Memory = utostr(Gpu.GlobalMemory >> 20);
  return {
      {{"index"}, "0"},
      {{"count"}, "1"},
      {{"name", "gpu_name"}, Gpu.ProductName},
      {{"uuid", "gpu_uuid"}, std::string("GPU-gpuport-virtual-") + Gpu.Name},
      {{"compute_cap"}, formatv("{0}.{1}", Gpu.Major, Gpu.Minor)},
      {{"driver_version"}, "gpuport"},
      {{"memory.total"}, Memory, "MiB"},
      {{"memory.free"}, Memory, "MiB"},
      {{"memory.used"}, "0", "MiB"},
      {{"utilization.gpu"}, "0", "%"},
      {{"utilization.memory"}, "0", "%"},
      {{"clocks.max.sm", "clocks.max.graphics"},
       itostr(Gpu.Sheet.ClockRate / 1000),
       "MHz"},
      {{"clocks.max.memory", "clocks.max.mem"},
       itostr(Gpu.Sheet.MemoryClockRate / 1000),
       "MHz"}};
}

/// What a virtual GPU lacks, such as a temperature, is "[N/A]".
std::string queryGpu(const Toolkit &Folder, StringRef Query, StringRef Format) {
  std::vector<Field> Fields = fieldsOf(Folder);
  std::vector<std::string> Heads, Values;
  for (StringRef Name : split(Query, ',')) {
    Heads.push_back(Name.trim().str());
    Values.emplace_back("[N/A]");
    for (const Field &Each : Fields) {
      if (!is_contained(Each.Names, Name.trim()))
        continue;
      Values.back() = Each.Value;
      if (!Each.Unit.empty())
        Heads.back() += (" [" + Each.Unit + "]").str();
      if (!Each.Unit.empty() && !Format.contains("nounits"))
        Values.back() += (" " + Each.Unit).str();
    }
  }
  return (Format.contains("noheader") ? "" : join(Heads, ", ") + "\n") +
         join(Values, ", ") + "\n";
}

std::string overview(const StandInCall &Call) {
  const Target &Gpu = Call.gpu();
  bool IsCuda = Gpu.Lang == Language::Cuda;
  return formatv(
      "{0}\n{1} Version: {2}.{3}\n\n"
      "GPU  {4,-26}{5,-14}{6,-6}{7,-11}Memory used\n"
      "0    {8,-26}{9,-14}{10,-6}{11,-11}0MiB / {12}MiB\n",
      Call.identity(), IsCuda ? "CUDA" : "ROCm", Call.Folder.Kit.Major,
      Call.Folder.Kit.Minor, "Name", "Architecture", IsCuda ? "SMs" : "CUs",
      IsCuda ? "Warp" : "Wavefront", Gpu.ProductName, Gpu.Architecture,
      Gpu.Multiprocessors, Gpu.WarpSize, Gpu.GlobalMemory >> 20);
}

} // namespace

Expected<Outcome> stand_ins::nvidiaSmi(const StandInCall &Call) {
  if (Call.asksWhatItIs())
    return print(Call.identity());
  StringRef Query, Format;
  bool Lists = false;
  for (ArrayRef<std::string> Rest = Call.Arguments; !Rest.empty();) {
    StringRef Word = Rest.consume_front();
    auto [Name, Value] = Word.split('=');
    if (is_contained(
            {"-i", "--id", "-d", "--display", "--query-gpu", "--format"},
            Word) &&
        !Rest.empty())
      Value = Rest.consume_front();
    if (Name == "--query-gpu")
      Query = Value;
    else if (Name == "--format")
      Format = Value;
    else if (Name == "-L" || Name == "--list-gpus")
      Lists = true;
    else if ((Name == "-i" || Name == "--id") && Value != "0")
      return usageError("there is one virtual GPU, and its index is 0");
    else if (!is_contained(
                 {"-i", "--id", "-q", "--query", "-a", "-d", "--display"},
                 Name))
      return unknownOption(Call, Word, "-L, -q, -i, --query-gpu and --format");
  }
  if (Lists)
    return print(formatv("GPU 0: {0} (UUID: GPU-gpuport-virtual-{1})\n",
                         Call.gpu().ProductName, Call.gpu().Name));
  return print(Query.empty() ? overview(Call)
                             : queryGpu(Call.Folder, Query, Format));
}

Expected<Outcome> stand_ins::rocmSmi(const StandInCall &Call) {
  if (Call.asksWhatItIs())
    return print(Call.identity());
  for (StringRef Word : Call.Arguments)
    if (Word.starts_with("-") && !Word.starts_with("--show") &&
        !is_contained({"-a", "-i", "-d", "-u", "--device", "--alldevices"},
                      Word))
      return unknownOption(Call, Word, "-a, -d and the --show options");
  return print(overview(Call));
}

Expected<Outcome> stand_ins::rocminfo(const StandInCall &Call) {
  const Target &Gpu = Call.gpu();
  return print(
      formatv("{0}Agent 1\n  Name:                    {1}\n"
              "  Marketing Name:          {2}\n  Device Type:             GPU\n"
              "  Compute Unit:            {3}\n  Wavefront Size:          {4}\n"
              "  Workgroup Max Size:      {5}\n",
              Call.identity(), Gpu.Architecture, Gpu.ProductName,
              Gpu.Multiprocessors, Gpu.WarpSize, Gpu.MaxThreadsPerBlock));
}

Expected<Outcome> stand_ins::amdArchitecture(const StandInCall &Call) {
  return print(Call.asksWhatItIs()
                   ? Call.identity()
                   : Call.gpu().Architecture + std::string("\n"));
}

Expected<Outcome> stand_ins::nvccDeviceQuery(const StandInCall &Call) {
  return print(Call.asksWhatItIs()
                   ? Call.identity()
                   : utostr(Call.gpu().Major * 10 + Call.gpu().Minor));
}

/// Builds paste these answers into paths, so none ends with a newline.
Expected<Outcome> stand_ins::hipconfig(const StandInCall &Call) {
  const Toolkit &Folder = Call.Folder;
  struct Answer {
    StringRef Short, Long;
    std::string Text;
  };
  const Answer Answers[] = {
      {"-v", "--version",
       formatv("{0}.{1}.0-gpuport", Folder.Kit.Major, Folder.Kit.Minor)},
      {"-p", "--path", Folder.Root},
      {"-R", "--rocmpath", Folder.Root},
      {"-l", "--hipclangpath", Folder.file("llvm/bin")},
      {"-P", "--platform", "amd"},
      {"-c", "--compiler", "clang"},
      {"-r", "--runtime", "rocclr"},
      {"-C", "--cpp_config",
       " -D__HIP_PLATFORM_AMD__= -I" + Folder.file("include")}};
  if (Call.Arguments.empty() ||
      is_contained({"-f", "--full", "-h", "--help"}, Call.Arguments.front())) {
    outs() << Call.identity();
    for (const Answer &Each : Answers)
      outs() << formatv("{0,-16}{1}\n", Each.Long, Each.Text);
    return Outcome();
  }
  for (StringRef Word : Call.Arguments) {
    const auto *Found = find_if(Answers, [&](const Answer &Each) {
      return Word == Each.Short || Word == Each.Long;
    });
    if (Found != std::end(Answers))
      outs() << Found->Text;
    else if (Word == "-n" || Word == "--newline")
      outs() << '\n';
    else
      return unknownOption(Call, Word, "the options that --full lists");
  }
  return Outcome();
}

} // namespace gpuport
