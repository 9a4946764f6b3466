#include "Lint/Wording.h"

using namespace llvm;

namespace gpuport::lint {

std::string supposing(const TermSet &Samples) {
  SmallVector<std::string> Parts;
  for (Term Sample : Samples)
    if (!Sample->Name.empty())
      Parts.push_back(formatv("{0} = {1}", Sample->Name, *Sample->Fixed));
  return Parts.empty() ? "" : "with " + join(Parts, " and ") + ", ";
}

StringRef verbOf(const Access &A) {
  constexpr StringRef Verbs[] = {"reads", "writes", "atomically updates"};
  return Verbs[A.Kind];
}

StringRef describe(Space Kind) {
  switch (Kind) {
  case Space::HostVariable:
  case Space::HostHeap:
    return "host memory";
  case Space::Pinned:
    return "pinned host memory";
  case Space::Managed:
    return "managed memory";
  default:
    return "device memory";
  }
}

std::string helpForPointer(const clang::Expr *Pointer, std::string Otherwise) {
  const auto *Address =
      dyn_cast<clang::UnaryOperator>(Pointer->IgnoreParenCasts());
  const clang::VarDecl *Variable =
      Address && Address->getOpcode() == clang::UO_AddrOf
          ? variableOf(Address->getSubExpr())
          : nullptr;
  if (!Variable || !Variable->getType()->isPointerType())
    return Otherwise;
  return formatv("'&{0}' is where the pointer itself is kept: pass '{0}'",
                 nameOf(Variable));
}

void noteOrigin(Report &To, const Buffer &Memory) {
  if (Memory.Allocation)
    To.note(Memory.Allocation, "allocated here");
  else if (Memory.Variable)
    To.note(Memory.Variable->getLocation(), "declared here");
}

Report &reportRace(Context &Ctx, const Race &Found) {
  const Access &Earlier = *Found.Earlier, &Later = *Found.Later;
  std::string Name = memoryName(Later.expression());
  std::string Message =
      Later.Offset->dependsOn(Loaded) && &Earlier == &Later
          ? formatv("threads whose data gives the same index update one "
                    "element of '{0}' at once, and all but one update is lost",
                    Name)
                .str()
          : formatv(
                "thread {0} {1} a part of '{2}' that thread {3}{4} {5}, and "
                "nothing orders the two",
                Found.LaterThread, verbOf(Later), Name, Found.EarlierThread,
                Found.CrossesBlocks ? " of another block" : "", verbOf(Earlier))
                .str();
  Report &Result = Ctx.report(Later.Where, Message).certain(Found.Certain);
  if (Earlier.Where != Later.Where)
    Result.note(
        Earlier.Where,
        formatv("thread {0} {1} it here{2}", Found.EarlierThread,
                verbOf(Earlier),
                Found.CrossesIterations ? ", in the iteration before" : ""));
  return Result;
}

} // namespace gpuport::lint
