#include "Translate/PortCheck.h"

#include "Support/Error.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Later errors mostly follow from the first few.
constexpr size_t MaxErrors = 5;

struct PortedText {
  const FileNotes *Original;
  EditedText Port;
};

using PortsByFile = std::map<std::string, PortedText>;

class CheckAction : public clang::SyntaxOnlyAction {
public:
  explicit CheckAction(const PortsByFile &Ports) : Ports(Ports) {}

private:
  bool BeginInvocation(clang::CompilerInstance &Compiler) override {
    for (const auto &[Key, File] : Ports)
      Compiler.getPreprocessorOpts().addRemappedFile(
          File.Original->Path,
          MemoryBuffer::getMemBuffer(File.Port.Text).release());
    return true;
  }

  const PortsByFile &Ports;
};

std::optional<Location> originOf(const Location &InPort,
                                 const PortsByFile &Ports) {
  auto File = Ports.find(fileKey(InPort.File));
  if (File == Ports.end() || InPort.Line == 0)
    return std::nullopt;
  ArrayRef<unsigned> Origins = File->second.Port.LineOrigins;
  Location Where = File->second.Original->locate(
      Origins[std::min<size_t>(InPort.Line, Origins.size()) - 1]);
  Where.Column = 0;
  return Where;
}

Finding atOrigin(const Finding &Problem, const PortsByFile &Ports,
                 const FileNotes &Main) {
  // An error inside a template of HIP's belongs to the line that used it.
  std::optional<Location> Where = originOf(Problem.Where, Ports);
  for (const RelatedPlace &Note : Problem.Related)
    if (!Where || StringRef(Note.Message).ends_with("requested here"))
      if (std::optional<Location> Use = originOf(Note.Where, Ports))
        Where = Use;
  return {checks::Broken, Severity::Error, Where.value_or(Location{Main.Path}),
          "the port does not compile as HIP: " + Problem.Message,
          "change this line of the port by hand"};
}

Finding notChecked(const FileNotes &Main, const std::string &Why,
                   std::string Help) {
  return {checks::Unchecked,
          Severity::Note,
          {Main.Path},
          "the port was not test-compiled: " + Why,
          std::move(Help)};
}

} // namespace

std::vector<Finding> checkPort(const FileNotes &Main,
                               ArrayRef<const FileNotes *> Files,
                               SourceKind Kind, CompileOptions Options) {
  PortsByFile Ports;
  for (const FileNotes *File : Files)
    Ports[fileKey(File->Path)] = {File, File->Edits.apply(File->Text)};
  SourceFile Port{Main.Path, Ports[fileKey(Main.Path)].Port.Text, Language::Hip,
                  Kind};
  Options.Gpu = nullptr;
  CheckAction Action(Ports);
  // The device pass reads host code too, and knows what the GPU lacks.
  Expected<Diagnostics> Result = compile(
      Port, Port.isHostOnly() ? Side::Host : Side::Device, Options, Action);
  if (!Result) {
    Failure Why = toFailure(Result.takeError());
    return {notChecked(Main, Why.Message, Why.Help)};
  }

  std::vector<Finding> Findings;
  for (const Finding &Problem :
       ArrayRef(Result->Errors).take_front(MaxErrors)) {
    // The original parsed, so a header that is missing now is one of ROCm's.
    if (StringRef(Problem.Message).ends_with("file not found"))
      return {notChecked(Main, Problem.Message,
                         "install the ROCm library that has this header")};
    Findings.push_back(atOrigin(Problem, Ports, Main));
  }
  return Findings;
}

} // namespace gpuport
