#include "Frontend/Dialect.h"

#include "Frontend/RawLexer.h"
#include "Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

/// The runtime's adapter fills them by their place in this list.
constexpr StringRef RemovedProperties[] = {"clockRate",
                                           "memoryClockRate",
                                           "deviceOverlap",
                                           "kernelExecTimeoutEnabled",
                                           "computeMode",
                                           "maxTexture1DLinear",
                                           "singleToDoublePrecisionPerfRatio",
                                           "cooperativeMultiDeviceLaunch"};

void addRemovedProperties(std::string &Text) {
  size_t Struct = Text.find("struct __device_builtin__ cudaDeviceProp");
  size_t Field = Text.find(" reserved[", Struct);
  if (Field == std::string::npos)
    return;
  Text.insert(Text.find(']', Field),
              " - " + std::to_string(std::size(RemovedProperties)));
  Text.insert(Field, " " + join(ArrayRef(RemovedProperties), ", ") + ",");
}

void addOtherVersionsCalls(std::string &Text) {
  size_t EndOfGuard = Text.rfind("#endif");
  if (EndOfGuard != std::string::npos)
    Text.insert(EndOfGuard,
                formatv("#include \"{0}/other_versions.h\"\n", BuiltinFolder));
}

/// The tokens at the front of \p Tokens that consist of \p Bracket alone.
ArrayRef<RawToken> bracketRun(ArrayRef<RawToken> Tokens, char Bracket) {
  return Tokens.take_while([&](const RawToken &Token) {
    return Token.Text.find_first_not_of(Bracket) == StringRef::npos;
  });
}

size_t bracketCount(ArrayRef<RawToken> Run) {
  size_t Count = 0;
  for (const RawToken &Token : Run)
    Count += Token.Text.size();
  return Count;
}

/// Moves the last three brackets of \p Run together, and what parted them
/// after.
void joinChevron(ArrayRef<RawToken> Run, std::string &Text) {
  SmallVector<size_t> Offsets;
  for (const RawToken &Token : Run)
    for (const char &Bracket : Token.Text)
      Offsets.push_back(&Bracket - Text.data());
  ArrayRef<size_t> Chevron = ArrayRef(Offsets).take_back(3);
  for (size_t I : {1, 2})
    std::rotate(&Text[Chevron[0] + I], &Text[Chevron[I]],
                &Text[Chevron[I]] + 1);
}

/// The run of '>' that ends the launch whose arguments open \p Tokens.
ArrayRef<RawToken> closingChevron(ArrayRef<RawToken> Tokens) {
  int Depth = 0;
  for (; !Tokens.empty() && Depth >= 0; Tokens = Tokens.drop_front()) {
    tok::TokenKind Kind = Tokens.front().Kind;
    Depth += is_contained({tok::l_paren, tok::l_square, tok::l_brace}, Kind);
    Depth -= is_contained({tok::r_paren, tok::r_square, tok::r_brace}, Kind);
    if (Depth != 0)
      continue;
    if (Kind == tok::semi)
      break;
    if (ArrayRef<RawToken> Run = bracketRun(Tokens, '>');
        bracketCount(Run) >= 3)
      return Run;
  }
  return {};
}

} // namespace

ArrayRef<BuiltinHeader> dialectHeaders() {
  static constexpr BuiltinHeader Headers[] = {
#include "DialectHeaders.inc"
  };
  return Headers;
}

std::vector<std::string> dialectFlags(const Sdk &Kit) {
  std::vector<std::string> Flags = {
      // Errors for Clang, and warnings at most for nvcc with GCC.
      "-Wno-c++11-narrowing",
      "-Wno-invalid-constexpr",
      "-Wno-missing-template-arg-list-after-template-kw",
      "-Wno-register",
      "-Wno-reserved-user-defined-literal",
      formatv("-D__GPUPORT_CUDA_MAJOR__={0}", Kit.Major),
      formatv("-D__GPUPORT_CUDA_MINOR__={0}", Kit.Minor)};
  // <nvToolsExt.h> moved there in CUDA 12.9.
  append_values(Flags, "-idirafter", Kit.IncludeFolders.front() + "/nvtx3");
  return Flags;
}

std::vector<PatchedHeader> patchedHeaders(const Sdk &Kit) {
  std::vector<PatchedHeader> Headers;
  auto Patch = [&](StringRef Name, void (*Edit)(std::string &)) {
    std::string Path = joinPath(Kit.IncludeFolders.front(), Name);
    // Clang reports a missing header better than we could here.
    if (std::optional<std::string> Text = expectedToOptional(readFile(Path))) {
      Edit(*Text);
      Headers.push_back({Path, std::move(*Text)});
    }
  };
  Patch("cuda_runtime_api.h", addOtherVersionsCalls);
  if (Kit.Major >= 13)
    Patch("driver_types.h", addRemovedProperties);
  return Headers;
}

void respellForClang(std::string &Text) {
  std::vector<RawToken> Tokens = lexRaw(Text);
  StringRef Previous;
  for (ArrayRef<RawToken> Rest = Tokens; !Rest.empty();) {
    ArrayRef<RawToken> Opening = bracketRun(Rest, '<');
    const RawToken &Token = Rest.front();
    Rest = Rest.drop_front(std::max<size_t>(Opening.size(), 1));
    // The vendor's headers must not take Clang for nvcc; the user's should.
    if (Token.Text == "__NVCC__")
      Text.replace(Token.Text.data() - Text.data(), 8, "__CUDA__");
    // `operator<< <T>` names a template.
    if (bracketCount(Opening) == 3 && Previous != "operator")
      if (ArrayRef<RawToken> Closing = closingChevron(Rest); !Closing.empty()) {
        Rest = ArrayRef(Closing.end(), Rest.end());
        joinChevron(Opening, Text);
        joinChevron(Closing, Text);
      }
    Previous = Token.Text;
  }
}

} // namespace gpuport
