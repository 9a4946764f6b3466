#include "Lowering/Common/Statements.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr StringLiteral JumpMetadata = "gpuport.written-jump";
constexpr StringLiteral BraceMetadata = "gpuport.at-brace";

bool startsWithJump(StringRef Text) {
  return is_contained<StringRef>(
      {"return", "break", "continue", "goto"},
      Text.take_while([](char C) { return isAlnum(C) || C == '_'; }));
}

/// Clang keeps the way out of a scope in a variable of its own.
bool steersCleanup(const Instruction &I) {
  const Value *Address = getLoadStorePointerOperand(&I);
  if (const auto *Switch = dyn_cast<SwitchInst>(&I))
    Address = getLoadStorePointerOperand(Switch->getCondition());
  return Address && Address->getName().starts_with("cleanup.");
}

} // namespace

void labelStatements(Module &Device, const StringMap<std::string> &Sources) {
  StringMap<SmallVector<StringRef, 0>> Files;
  for (const auto &[Name, Text] : Sources)
    StringRef(Text).split(Files[sys::path::remove_leading_dotslash(Name)],
                          '\n');
  MDNode *Empty = MDNode::get(Device.getContext(), {});
  for (Function &F : Device)
    for (Instruction &I : instructions(F)) {
      const DILocation *Loc = I.getDebugLoc();
      if (!Loc || !Loc->getLine() || !Loc->getColumn())
        continue;
      auto File =
          Files.find(sys::path::remove_leading_dotslash(Loc->getFilename()));
      if (File == Files.end() || Loc->getLine() > File->second.size())
        continue;
      StringRef Text =
          File->second[Loc->getLine() - 1].substr(Loc->getColumn() - 1);
      if (Text.starts_with("}") || Text.starts_with("{"))
        I.setMetadata(BraceMetadata, Empty);
      else if (I.isTerminator() && startsWithJump(Text))
        I.setMetadata(JumpMetadata, Empty);
    }
}

bool isStatement(const Instruction &I) {
  if (!I.getDebugLoc() || !I.getDebugLoc().getLine() ||
      I.hasMetadata(BraceMetadata))
    return false;
  if (I.isTerminator() && I.getNumSuccessors() < 2)
    return I.hasMetadata(JumpMetadata);
  return !isa<PHINode, AllocaInst, AddrSpaceCastInst>(I) &&
         !I.isLifetimeStartOrEnd() && !steersCleanup(I);
}

} // namespace gpuport
