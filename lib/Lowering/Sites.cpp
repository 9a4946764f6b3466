#include "Lowering/Sites.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gpuport {

/// An instruction that was moved or merged has no line; its neighbour has.
static const DILocation *nearestLocation(const Instruction &I) {
  for (const Instruction *Next = &I; Next; Next = Next->getNextNode())
    if (const DILocation *Loc = Next->getDebugLoc(); Loc && Loc->getLine())
      return Loc;
  return nullptr;
}

bool SiteTable::isLibrary(const DIFile *File) {
  auto [Known, IsNew] = LibraryFiles.try_emplace(File, true);
  if (IsNew && File) {
    SmallString<256> Path = File->getFilename();
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    Known->second = any_of(LibraryFolders, [&](const std::string &Folder) {
      return Path.starts_with(Folder + '/');
    });
  }
  return Known->second;
}

const DILocation *SiteTable::userLocation(const Instruction &I) {
  const DILocation *Loc = nearestLocation(I);
  while (Loc && (!Loc->getLine() || isLibrary(Loc->getFile())))
    Loc = Loc->getInlinedAt();
  return Loc;
}

Constant *SiteTable::value(const Instruction *I, StringRef Name) {
  const DILocation *Users = I ? userLocation(*I) : nullptr;
  const DILocation *Loc = Users || !I ? Users : nearestLocation(*I);
  StringRef File = Loc ? Loc->getFilename() : StringRef(M.getSourceFileName());
  Type *Int32 = Type::getInt32Ty(M.getContext());
  return ConstantStruct::getAnon(
      {string(sys::path::remove_leading_dotslash(File)), string(Name),
       ConstantInt::get(Int32, Loc ? Loc->getLine() : 0),
       ConstantInt::get(Int32, Loc ? Loc->getColumn() : 0),
       ConstantInt::get(Int32, Users == nullptr)});
}

Constant *SiteTable::pointer(const Instruction &I, StringRef Name) {
  Constant *Site = value(&I, Name);
  WeakTrackingVH &Pointer = Pointers[Site];
  if (!Pointer)
    Pointer = makeGlobal(M, Site);
  return cast<Constant>(Pointer);
}

Constant *SiteTable::string(StringRef Text) {
  WeakTrackingVH &Pointer = Strings[Text];
  if (!Pointer)
    Pointer = makeGlobal(M, ConstantDataArray::getString(M.getContext(), Text));
  return cast<Constant>(Pointer);
}

std::string sourceName(const Value &V) {
  StringRef Name = V.getName();
  if (isa<GlobalValue>(V)) {
    // The last part of "k(float*)::tile" or of a prefixed symbol.
    Name.consume_front("__device_");
    std::string Readable = demangle(Name.split('.').first);
    size_t Scope = Readable.rfind("::");
    return Scope == std::string::npos ? Readable : Readable.substr(Scope + 2);
  }
  // Clang names variables; passes add suffixes after a dot. A load is named
  // only if it is that of a kernel's parameter.
  if (!isa<AllocaInst, Argument, LoadInst>(V) || Name.contains(".sroa") ||
      Name.contains(".tmp"))
    return "";
  return Name.split('.').first.str();
}

GlobalVariable *makeGlobal(Module &M, Constant *Value, bool IsConstant) {
  return new GlobalVariable(M, Value->getType(), IsConstant,
                            GlobalValue::PrivateLinkage, Value, "gpuport");
}

GlobalVariable *runtimeThreadLocal(Module &M, StringRef Name) {
  GlobalVariable *Variable =
      M.getOrInsertGlobal(Name, PointerType::getUnqual(M.getContext()));
  Variable->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  return Variable;
}

} // namespace gpuport
