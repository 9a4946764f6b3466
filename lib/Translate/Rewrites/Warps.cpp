// Code that knows the width of a warp. By default it stays 32: the map sends
// the warp functions to support code, and warpSize follows here. Under
// --warp=native it becomes the wavefront's, and each such place is reported.

#include "Translate/AstUnit.h"
#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr char WarpSizeHelp[] =
    "it is 64 on gfx942; check the launch shapes and arrays that assume 32";

bool isWarpFunction(StringRef Name) {
  static const Regex Pattern("^__(shfl|ballot|any|all|uni|activemask|match|"
                             "reduce)(_[a-z_]+)?$");
  return Name.starts_with("__") && Pattern.match(Name);
}

/// Calls HIP's function for the whole wavefront, which takes no mask.
void callNatively(FilePort &F, int Index) {
  StringRef Name = F.Code[Index].Text;
  std::optional<std::vector<TokenSpan>> Arguments = F.Code.arguments(Index);
  bool HasMask = Name.consume_back("_sync");
  const ApiName *Maskless = findApiName(Name);
  if (!Arguments || !Maskless || (HasMask && Arguments->size() < 2))
    return F.report(Index, checks::WarpSize, Severity::Warning,
                    "'" + F.Code[Index].Text + "' still works on 32 lanes",
                    "not every ROCm release has it for a wavefront; write it "
                    "with shuffles if it should span 64");
  if (Name == "__activemask") {
    F.replace({Index, Index + 1}, "__ballot(1");
  } else if (HasMask) {
    TokenSpan Head{Index, (*Arguments)[0].Last + 1};
    ByteRange Range{F.Code[Index].Offset, F.Code[Head.Last + 1].Offset};
    F.Notes.Edits.take(Range, F.Code.text());
    F.Notes.Edits.replace(Range, Name.str() + "(", F.Rewrite);
  } else {
    F.keep(Index);
  }
  F.report(
      Index, checks::WarpSize, Severity::Warning,
      "'" + F.Code[Index].Text +
          "' now spans the wavefront, of 32 or 64 "
          "lanes",
      Name.starts_with("__shfl")
          ? "start from warpSize / 2, and take lane numbers modulo warpSize"
          : "keep masks in 64 bits, and count them with __popcll");
}

/// Whether the number at \p Index splits a thread's index by the warp's width.
bool assumesThirtyTwo(const Tokens &Code, int Index) {
  const Token &Before = Code[Index - 1];
  uint64_t Value = 0;
  if (Code[Index].Kind != Token::Number ||
      Code[Index].Text.rtrim("uUlL").getAsInteger(0, Value))
    return false;
  if (Value == 32)
    return Before.is({"%", "/"}) || Before.Text.contains_insensitive("warp") ||
           (Before == "=" && Code[Index - 2].Text.contains_insensitive("warp"));
  return (Value == 31 && Before == "&") || (Value == 5 && Before == ">>");
}

void portNatively(FilePort &F) {
  bool UsesWarps = any_of(F.Program.Words, [](StringRef Word) {
    return isWarpFunction(Word) || Word == "warpSize";
  });
  for (int I : F.Code.indices()) {
    const ApiName *Name = F.freeApiAt(I);
    if (Name && isWarpFunction(Name->Cuda))
      callNatively(F, I);
    else if (Name && Name->Cuda == "warpSize")
      F.report(I, checks::WarpSize, Severity::Warning,
               "warpSize is no longer always 32", WarpSizeHelp);
    else if (UsesWarps && assumesThirtyTwo(F.Code, I))
      F.report(I, checks::WarpSize, Severity::Warning,
               "this number assumes a warp of 32 lanes",
               "derive it from warpSize");
  }
}

/// Whether the attribute that ends at \p Index is the warp's size, or a
/// variable that may hold it.
bool mayAskWarpSize(const FilePort &F, int Index) {
  return any_of(ArrayRef<StringRef>{"cudaDevAttrWarpSize",
                                    "CU_DEVICE_ATTRIBUTE_WARP_SIZE"},
                [&](StringRef Name) {
                  return F.apiAt(Index) ? F.Code[Index].Text == Name
                                        : F.Program.Words.contains(Name);
                });
}

/// Whether the function describes the device to its reader, who wants the
/// truth.
bool isDeviceReport(AstUnit &U, const clang::MemberExpr &Size,
                    const clang::FunctionDecl *Function) {
  const auto *Printer =
      dyn_cast_or_null<clang::CallExpr>(U.writtenParent(&Size));
  const clang::FunctionDecl *Callee =
      Printer ? Printer->getDirectCallee() : nullptr;
  if (!Callee || !(Callee->isVariadic() || Callee->isOverloadedOperator()))
    return false;
  return any_of(U.all<clang::MemberExpr>(), [&](auto Other) {
    return Other.Function == Function &&
           is_contained({"name", "totalGlobalMem", "multiProcessorCount"},
                        nameOf(Other.Node->getMemberDecl()));
  });
}

} // namespace

void portWarps(FilePort &F) {
  if (F.Options.Warp == WarpMode::Native)
    return portNatively(F);
  for (int I : F.Code.find("warpSize"))
    if (F.freeApiAt(I) && !F.Code.isDeclared(I))
      F.replace(I, "gpuport::warp_size");
  for (int I : F.Code.indices())
    if (F.Code[I].is({"cudaDeviceGetAttribute", "cuDeviceGetAttribute"}))
      if (auto Arguments = F.Code.arguments(I);
          Arguments && Arguments->size() == 3 && F.freeApiAt(I) &&
          mayAskWarpSize(F, (*Arguments)[1].Last))
        F.replace(I, "gpuport::get_warp_size");
}

/// The host must size its launches by the warp that the kernels work with.
void portWarpSizeProperty(AstUnit &U) {
  for (auto [Member, Function] : U.all<clang::MemberExpr>()) {
    if (nameOf(Member->getMemberDecl()) != "warpSize" ||
        U.isUsers(*Member->getMemberDecl()) ||
        isDeviceReport(U, *Member, Function))
      continue;
    if (U.Options.Warp == WarpMode::Native)
      U.report(Member->getMemberLoc(), checks::WarpSize, Severity::Warning,
               "warpSize is no longer always 32", WarpSizeHelp);
    else
      U.wrap(*Member, "gpuport::warp_size_for(", ")");
  }
}

} // namespace gpuport
