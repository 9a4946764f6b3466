#include "Lowering/Common/Sites.h"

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

/// The vendors' algorithm libraries, by their places within an include folder.
static bool isAlgorithmHeader(StringRef Within) {
  constexpr StringRef Places[] = {"cub/",
                                  "thrust/",
                                  "hipcub/",
                                  "rocprim/",
                                  "cooperative_groups/",
                                  "cooperative_groups.h",
                                  "hip/amd_detail/amd_hip_cooperative_groups",
                                  "hip/amd_detail/hip_cooperative_groups"};
  return any_of(Places,
                [&](StringRef Place) { return Within.starts_with(Place); });
}

static SmallString<256> withoutDots(SmallString<256> Path) {
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path;
}

void noteClaimedFile(Module &M, StringRef Name) {
  LLVMContext &Context = M.getContext();
  M.getOrInsertNamedMetadata(ClaimedFiles)
      ->addOperand(
          MDNode::get(Context, MDString::get(Context, withoutDots(Name))));
}

static bool isClaimed(const Module &M, StringRef Path) {
  const NamedMDNode *Claimed = M.getNamedMetadata(ClaimedFiles);
  return Claimed && any_of(Claimed->operands(), [&](const MDNode *Name) {
           return Name->getOperand(0).equalsStr(Path);
         });
}

SiteTable::Owner SiteTable::ownerOf(const DIFile *File) {
  auto [Known, IsNew] = Owners.try_emplace(File, Owner::Library);
  if (!IsNew || !File)
    return Known->second;
  SmallString<256> Path = withoutDots(File->getFilename());
  if (isClaimed(M, Path))
    return Known->second = Owner::User;
  Owner Found = Owner::User;
  for (const std::string &Folder : LibraryFolders)
    if (StringRef Within = Path; Within.consume_front(Folder + '/'))
      Found = std::max(Found, isAlgorithmHeader(Within) ? Owner::Algorithms
                                                        : Owner::Library);
  return Known->second = Found;
}

bool SiteTable::isTrusted(const Instruction &I) {
  // The helpers that such a library inlines are its own as well.
  const DILocation *Loc = I.getDebugLoc();
  while (Loc && ownerOf(Loc->getFile()) == Owner::Library)
    Loc = Loc->getInlinedAt();
  return Loc && ownerOf(Loc->getFile()) == Owner::Algorithms;
}

bool SiteTable::isInLibraryHeader(const Instruction &I, StringRef Name) {
  const DILocation *Loc = I.getDebugLoc();
  return Loc && isLibrary(Loc->getFile()) &&
         sys::path::filename(Loc->getFilename()) == Name;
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

Constant *makeArray(Module &M, ArrayRef<Constant *> Elements) {
  if (Elements.empty())
    return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
  return makeGlobal(
      M, ConstantArray::get(
             ArrayType::get(Elements.front()->getType(), Elements.size()),
             Elements));
}

GlobalVariable *runtimeThreadLocal(Module &M, StringRef Name) {
  GlobalVariable *Variable =
      M.getOrInsertGlobal(Name, PointerType::getUnqual(M.getContext()));
  Variable->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  return Variable;
}

} // namespace gpuport
