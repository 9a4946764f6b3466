#include "Translate/PortCheck.h"

#include "Support/Error.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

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

  /// The header that was not found, if any.
  std::string Missing;

private:
  struct MissingHeaders : clang::PPCallbacks {
    explicit MissingHeaders(std::string &Name) : Name(Name) {}
    bool FileNotFound(StringRef Header) override {
      if (Name.empty())
        Name = Header;
      return false;
    }
    std::string &Name;
  };

  bool BeginSourceFileAction(clang::CompilerInstance &Compiler) override {
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<MissingHeaders>(Missing));
    return true;
  }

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

/// Whether \p Header is of a library that ROCm ships apart, and that is absent.
bool isNotInstalled(StringRef Header, const CompileOptions &Options) {
  auto [Library, Rest] = Header.split('/');
  std::optional<Sdk> Kit = expectedToOptional(Options.sdk(Language::Hip));
  return Kit && !Rest.empty() &&
         none_of(Kit->IncludeFolders,
                 [&](StringRef Folder) {
                   return sys::fs::exists(Folder + "/" + Library);
                 }) &&
         (Library.starts_with("hip") || Library.starts_with("roc") ||
          is_contained({"rccl", "thrust"}, Library));
}

struct Remedy {
  /// Matches Clang's message. A \1 in Help stands for its first group.
  StringLiteral Pattern, Help;
};

constexpr Remedy Remedies[] = {
    {"^'(.*)' file not found",
     "ROCm has no <\\1>; include the header that declares what you use, or "
     "remove the line"},
    {"^(redefinition of|redeclaration of|class member cannot be redeclared|"
     "functions that differ only|duplicate case|multiple overloads)",
     "HIP declares this too, or has one type or value where CUDA has two; "
     "rename or remove one of them"},
    {"^(reference to|call to|use of overloaded operator) '([^']*)' is "
     "ambiguous",
     "HIP adds its own '\\2'; cast the operands to the types of the one you "
     "mean, or rename yours"},
    {"^(ambiguous conversion|conversion from .* is ambiguous)",
     "HIP's type converts in more ways; add a cast, or call the conversion "
     "function by name"},
    {"^(use of undeclared identifier|unknown type name|no template named) "
     "'([^']*)'",
     "HIP's headers do not declare '\\2'; include the standard header that "
     "does, or define it yourself"},
    {"^no (member|type) named '([^']*)'",
     "HIP's version has no '\\2'; use another member, or do without it"},
    {"^reference to __(host|device|global)__",
     "HIP has this for one side only; mark the function __host__ __device__, "
     "or call it under #ifdef __HIP_DEVICE_COMPILE__"},
    {"^no matching (member )?function for call to '([^']*)'",
     "HIP's '\\2' takes other arguments, or runs on the other side; cast or "
     "add arguments to fit its declaration"},
    {"^(no matching constructor|excess elements|chosen constructor is "
     "explicit)",
     "HIP's type is made from other values; give each member, as "
     "make_float2(x, y) does"},
    {"^(no viable|cannot initialize|assigning to|incompatible|invalid operands|"
     "(static|reinterpret)_cast from|cannot cast)",
     "a type here is another in HIP; declare the variable with HIP's type, or "
     "add a cast"},
    {"^static assertion failed",
     "a size or limit is another in HIP; change the parameters that the "
     "assertion is about"},
    {"^cannot jump",
     "the port gave a variable an initializer; declare it above the jump"},
};

std::string remedyFor(StringRef Message) {
  for (const Remedy &Each : Remedies)
    if (Regex Whole((Each.Pattern + ".*").str()); Whole.match(Message))
      return Whole.sub(Each.Help, Message);
  return "Clang is stricter than nvcc here; rewrite the line in standard C++, "
         "so that the message no longer holds";
}

Finding atOrigin(const Finding &Problem, const PortsByFile &Ports,
                 const FileNotes &Main, StringRef As) {
  // An error inside a template of HIP's belongs to the line that used it.
  std::optional<Location> Where = originOf(Problem.Where, Ports);
  for (const RelatedPlace &Note : Problem.Related)
    if (!Where || StringRef(Note.Message).ends_with("requested here"))
      if (std::optional<Location> Use = originOf(Note.Where, Ports))
        Where = Use;
  Finding Found{
      checks::Broken, Severity::Error, Where.value_or(Location{Main.Path}),
      ("the port does not compile as " + As + ": " + Problem.Message).str(),
      remedyFor(Problem.Message)};
  // Such as the declaration that it clashes with.
  for (const RelatedPlace &Note : ArrayRef(Problem.Related).take_front(2))
    Found.Related.push_back(
        {originOf(Note.Where, Ports).value_or(Note.Where), Note.Message});
  return Found;
}

Finding notChecked(const FileNotes &Main, const std::string &Why,
                   std::string Help) {
  return {checks::Unchecked,
          Severity::Note,
          {Main.Path},
          "the port was not test-compiled: " + Why,
          std::move(Help)};
}

std::vector<Finding> compilePort(const FileNotes &Main,
                                 const PortsByFile &Ports, SourceKind Kind,
                                 const CompileOptions &Options) {
  SourceFile Port{Main.Path, Ports.at(fileKey(Main.Path)).Port.Text,
                  Language::Hip, Kind};
  CheckAction Action(Ports);
  // The device pass reads host code too, and knows what the GPU lacks.
  Expected<Diagnostics> Result = compile(
      Port, Port.isHostOnly() ? Side::Host : Side::Device, Options, Action);
  if (!Result) {
    Failure Why = toFailure(Result.takeError());
    return {notChecked(Main, Why.Message, Why.Help)};
  }

  if (isNotInstalled(Action.Missing, Options))
    return {notChecked(Main, "'" + Action.Missing + "' file not found",
                       "install the ROCm library that has this header")};
  std::vector<Finding> Findings;
  for (const Finding &Problem :
       ArrayRef(Result->Errors).take_front(MaxErrors)) {
    Finding Found = atOrigin(Problem, Ports, Main,
                             Kind == SourceKind::HostCxx ? "plain C++" : "HIP");
    // Clang says what requested a template only with the first error in it.
    if (Found.Where.Line == 0 && !Findings.empty())
      Found.Where = Findings.back().Where;
    Findings.push_back(std::move(Found));
  }
  return Findings;
}

/// Whether the original needs no GPU compiler. A .cpp file is read as CUDA if a
/// header of its has kernels, though it may never see them.
bool isPlainCxx(const FileNotes &Main, SourceKind Kind,
                const CompileOptions &Options) {
  if (Kind != SourceKind::Gpu)
    return Kind == SourceKind::Cxx;
  if (roleOf(Main.Path) != FileRole::Source ||
      StringRef(Main.Path).ends_with_insensitive(".cu"))
    return false;
  clang::SyntaxOnlyAction Trial;
  std::optional<Diagnostics> Result = expectedToOptional(
      compile({Main.Path, Main.Text, Language::Cuda, SourceKind::Cxx},
              Side::Host, Options, Trial));
  return Result && Result->Errors.empty();
}

} // namespace

std::vector<Finding> checkPort(const FileNotes &Main,
                               ArrayRef<const FileNotes *> Files,
                               SourceKind Kind, CompileOptions Options) {
  PortsByFile Ports;
  for (const FileNotes *File : Files)
    Ports[fileKey(File->Path)] = {File, File->Edits.apply(File->Text)};
  Options.Gpu = nullptr;
  bool IsPlain = isPlainCxx(Main, Kind, Options);
  std::vector<Finding> Findings =
      compilePort(Main, Ports, IsPlain ? SourceKind::HostCxx : Kind, Options);
  if (!IsPlain || !Findings.empty())
    return Findings;

  // CMake leaves a .cpp file to the host's compiler, but hipcc reads it as HIP.
  Findings = compilePort(Main, Ports, Kind, Options);
  if (Kind == SourceKind::Cxx)
    for (Finding &Found : Findings) {
      Found.Level = std::min(Found.Level, Severity::Warning);
      Found.Help = "it compiles as plain C++, so give it to the host's "
                   "compiler, or to hipcc after '-x c++'";
    }
  return Findings;
}

} // namespace gpuport
