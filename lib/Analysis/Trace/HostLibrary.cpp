// What the host tracer knows of the GPU runtime and of the standard library.

#include "Analysis/Trace/HostTracer.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace gpuport::analysis {
namespace {

bool isOneOf(StringRef Name, std::initializer_list<StringRef> Names) {
  return is_contained(Names, Name);
}

/// The element type of std::NAME<T>, or null. With an allocator or a deleter of
/// the user's, the memory may well be the runtime's, so those do not count.
QualType elementOf(const CXXRecordDecl *Class, StringRef Name) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (!Instance || !Instance->isInStdNamespace() || nameOf(Instance) != Name)
    return {};
  const TemplateArgumentList &Arguments = Instance->getTemplateArgs();
  if (Name != "array" && Name != "initializer_list") {
    const CXXRecordDecl *Policy =
        Arguments[1].getAsType()->getAsCXXRecordDecl();
    if (!Policy || !Policy->isInStdNamespace())
      return {};
  }
  return Arguments[0].getAsType();
}

/// Whether \p Call is the begin() or end() that a range-based loop implies.
bool isRangeOfLoop(const CallExpr *Call) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
  const VarDecl *Range =
      Member ? variableOf(Member->getImplicitObjectArgument()) : nullptr;
  return Range && Range->isImplicit();
}

bool readsClock(const FunctionDecl *Function) {
  StringRef Name = nameOf(Function);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
    return Name == "now" && nameOf(Method->getParent()).ends_with("clock");
  return isOneOf(Name, {"clock", "clock_gettime", "gettimeofday",
                        "omp_get_wtime", "MPI_Wtime"});
}

/// Whether a function of a system header may itself work with the GPU.
bool isGpuLibrary(const FunctionDecl *Function) {
  std::string Name = Function->getQualifiedNameAsString();
  return any_of(
      ArrayRef<StringRef>{"cu", "hip", "roc", "thrust", "nccl", "npp"},
      [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

} // namespace

bool HostTracer::callAllocator(const Call &C, StringRef Name) {
  if (isOneOf(Name, {"Free", "FreeAsync", "FreeHost", "HostFree"})) {
    addEvent(HostEvent::Free, C.Where).Target = {C.Written[0], C.Arguments[0]};
    return true;
  }
  if (Name == "HostRegister" && C.Arguments[0].Base) {
    addEvent(HostEvent::OtherCall, C.Where);
    C.Arguments[0].Base->Kind = Space::Unknown;
    return true;
  }
  Space Kind =
      StringSwitch<Space>(Name)
          .Cases({"Malloc", "MallocAsync", "MallocPitch"}, Space::Device)
          .Case("MallocManaged", Space::Managed)
          .Cases({"MallocHost", "HostAlloc", "HostMalloc"}, Space::Pinned)
          .Default(Space::Unknown);
  if (Kind == Space::Unknown)
    return false;
  callUnknown(C);
  if (C.Arguments[0].Base && C.Arguments[0].Base->isDeviceOnly())
    noteAccess(C.Arguments[0], C.Written[0], Terms.unknown());
  Value Pointer = allocate(
      Kind, Name == "MallocPitch" ? nullptr : C.Arguments[1].Number, C.Where);
  poke(C.Arguments[0], Pointer);
  HostEvent &Event = addEvent(HostEvent::Allocate, C.Where);
  Event.Target = {C.Written[0], Pointer};
  Event.Bytes = C.Arguments[1];
  return true;
}

bool HostTracer::callTransfer(const Call &C, StringRef Name) {
  bool IsAsync = Name.consume_back("Async");
  bool IsFill = Name == "Memset";
  bool IsSymbol = isOneOf(Name, {"MemcpyToSymbol", "MemcpyFromSymbol"});
  bool IsPitched = Name == "Memcpy2D";
  Direction Implied = StringSwitch<Direction>(Name)
                          .Case("MemcpyHtoD", Direction::HostToDevice)
                          .Case("MemcpyDtoH", Direction::DeviceToHost)
                          .Case("MemcpyDtoD", Direction::DeviceToDevice)
                          .Default(Direction::Inferred);
  if (!IsFill && !IsSymbol && !IsPitched && Implied == Direction::Inferred &&
      Name != "Memcpy")
    return false;
  HostEvent &Event =
      addEvent(IsFill ? HostEvent::Fill : HostEvent::Copy, C.Where);
  Event.Target = {C.Written[0], C.Arguments[0]};
  Event.Bytes = IsPitched ? Value{Terms.unknown()} : C.Arguments[2];
  Event.IsAsync = IsAsync;
  Event.Stream = IsAsync ? C.Arguments.back().Base : nullptr;
  forget(C.Arguments[0]);
  if (IsFill)
    return true;

  Event.Source = {C.Written[1 + IsPitched], C.Arguments[1 + IsPitched]};
  if (IsSymbol) {
    Value &Symbol =
        (Name == "MemcpyToSymbol" ? Event.Target : Event.Source).Pointer;
    Symbol = advance(Symbol, C.Arguments[3].Number, Unit.CharTy);
  }
  noteHostPointers(Event);
  Event.Way = Implied;
  if (Implied != Direction::Inferred)
    return true;
  Term Way = C.Arguments[IsPitched ? 6 : IsSymbol ? 4 : 3].Number;
  if (Way->isLiteral() && uint64_t(Way->Tag) < uint64_t(Direction::Inferred))
    Event.Way = Direction(Way->Tag);
  return true;
}

void HostTracer::noteHostPointers(HostEvent &Copy) {
  Value From = Copy.Source.Pointer, To = Copy.Target.Pointer;
  if (!From.Base || !From.Number->isLiteral() || !To.Number->isLiteral() ||
      !Copy.Bytes.Number->isLiteral())
    return;
  for (const auto &[Key, Held] : Now.Cells)
    if (int64_t Offset = Key.second - From.Number->Tag;
        Key.first == From.Base->Id && Held.Base && Held.Base->isPageable() &&
        Offset >= 0 && Offset < Copy.Bytes.Number->Tag)
      Copy.HostPointers.emplace_back(To.Number->Tag + Offset, Held.Base);
  sort(Copy.HostPointers, less_first());
}

bool HostTracer::callStreamFunction(const Call &C, StringRef Name) {
  // A program that queries goes on to look at the answer.
  if (isOneOf(Name, {"StreamSynchronize", "StreamQuery"})) {
    addEvent(HostEvent::Wait, C.Where).Stream = C.Arguments[0].Base;
  } else if (isOneOf(Name, {"EventSynchronize", "EventQuery"})) {
    addEvent(HostEvent::Wait, C.Where).Marker = C.Arguments[0].Base;
  } else if (Name == "EventElapsedTime") {
    addEvent(HostEvent::Elapsed, C.Where).Marker = C.Arguments[2].Base;
    callUnknown(C);
  } else if (Name.starts_with("EventRecord")) {
    HostEvent &Event = addEvent(HostEvent::Record, C.Where);
    Event.Marker = C.Arguments[0].Base;
    Event.Stream = C.Arguments[1].Base;
  } else if (Name == "StreamWaitEvent") {
    addEvent(HostEvent::Order, C.Where);
  } else if (Name.starts_with("StreamCreate") ||
             Name.starts_with("EventCreate")) {
    addEvent(HostEvent::OtherCall, C.Where);
    poke(C.Arguments[0], allocate(Space::Unknown, nullptr, C.Where));
  } else {
    return false;
  }
  return true;
}

/// What a launch through a function asks for, in arguments or in a struct.
LaunchShape HostTracer::requestOf(const Call &C) {
  if (C.Written[1]->getType()->isRecordType())
    return {shapeAt(C.Arguments[1]), shapeAt(C.Arguments[2]),
            C.Arguments[4].Number};
  LaunchShape Extents{};
  const CXXRecordDecl *Config =
      C.Written[0]->getType()->getPointeeCXXRecordDecl();
  if (!Config)
    return Extents;
  for (const FieldDecl *Field : Config->fields()) {
    Value Member = offsetBy(C.Arguments[0],
                            Unit.getFieldOffset(Field) / Unit.getCharWidth());
    if (nameOf(Field) == "gridDim")
      Extents.Grid = shapeAt(Member);
    else if (nameOf(Field) == "blockDim")
      Extents.Block = shapeAt(Member);
    else if (nameOf(Field) == "dynamicSmemBytes")
      Extents.SharedBytes = peek(Member, Field->getType()).Number;
  }
  return Extents;
}

/// Whether the attribute that \p C sets is a kernel's most shared memory.
bool HostTracer::setsSharedBytes(const Call &C) {
  const EnumDecl *Attributes = C.Written[1]->getType()->getAsEnumDecl();
  return Attributes &&
         any_of(Attributes->enumerators(), [&](const EnumConstantDecl *Each) {
           return nameOf(Each).ends_with("MaxDynamicSharedMemorySize") &&
                  C.Arguments[1].Number->is(Each->getInitVal().getExtValue());
         });
}

void HostTracer::callRuntime(const Call &C, StringRef Name) {
  if (callAllocator(C, Name) || callTransfer(C, Name) ||
      callStreamFunction(C, Name))
    return;
  bool Waits = isOneOf(Name, {"DeviceSynchronize", "ThreadSynchronize",
                              "DeviceReset", "ThreadExit"}) ||
               (Name.starts_with("Memcpy") && !Name.ends_with("Async"));
  if (isOneOf(Name, {"GetLastError", "PeekAtLastError", "ExtGetLastError"}))
    addEvent(HostEvent::FetchError, C.Where);
  else if (isOneOf(Name, {"LaunchKernel", "LaunchCooperativeKernel",
                          "LaunchKernelEx", "LaunchKernelExC"}))
    addEvent(HostEvent::Untraced, C.Where).Requested = requestOf(C);
  else if (Name == "FuncSetAttribute" && setsSharedBytes(C))
    addEvent(HostEvent::OtherCall, C.Where).Requested.SharedBytes =
        C.Arguments[2].Number;
  else if (Name.contains("Launch") || Name.contains("Capture"))
    addEvent(HostEvent::Untraced, C.Where);
  else if (!Name.starts_with("GetError"))
    addEvent(Waits ? HostEvent::Wait : HostEvent::OtherCall, C.Where);
  callUnknown(C);
}

std::optional<Value> HostTracer::callHeap(const Call &C) {
  if (isa<CXXMethodDecl>(C.Callee) || C.Arguments.empty())
    return std::nullopt;
  Term First = C.Arguments.front().Number, Last = C.Arguments.back().Number;
  if (isOneOf(C.Name, {"malloc", "realloc", "aligned_alloc"}))
    return allocate(Space::HostHeap, Last, C.Where);
  if (C.Name == "calloc")
    return allocate(Space::HostHeap, Terms.make(Op::Mul, First, Last), C.Where);
  if (C.Name != "free")
    return std::nullopt;
  addEvent(HostEvent::Free, C.Where).Target = {C.Written[0], C.Arguments[0]};
  return number(0);
}

std::optional<Value> HostTracer::callInput(const Call &C) {
  if (isOneOf(C.Name, {"atoi", "atol", "atoll", "strtol", "strtoul", "strtoll",
                       "strtoull", "stoi", "stol", "stoul", "stoll", "stoull"}))
    return Value{Terms.symbol(Input)};
  bool IsExtraction = C.Callee->getOverloadedOperator() == OO_GreaterGreater;
  if (!IsExtraction && C.Name != "scanf")
    return std::nullopt;
  Value Result = callUnknown(C);
  for (auto [Written, Target] : zip(C.Written, C.Arguments)) {
    QualType Type = IsExtraction ? Written->getType()
                                 : Written->getType()->getPointeeType();
    if (!Type.isNull() && Type->isIntegerType() && !Type->isCharType())
      store(Target, {Terms.symbol(Input)}, Written);
  }
  return Result;
}

/// A vector is modelled as a pointer to its elements, which is all that a copy
/// of the object needs to carry along.
bool HostTracer::constructLibraryObject(Value Address,
                                        const CXXConstructExpr *E) {
  QualType Element = elementOf(E->getConstructor()->getParent(), "vector");
  if (Element.isNull() || !E->getNumArgs())
    return false;
  if (E->getArg(0)->getType()->isPointerType()) {
    if (Value First = evaluate(E->getArg(0)); First.Base)
      noteAccess(First, E->getArg(0), nullptr);
    return true;
  }
  if (const auto *Braces =
          dyn_cast<CXXStdInitializerListExpr>(E->getArg(0)->IgnoreImplicit())) {
    const Expr *Elements = Braces->getSubExpr();
    Value Data = allocate(Space::HostHeap,
                          Terms.literal(sizeOf(Elements->getType())), E);
    copyObject(Data, evaluate(Elements), Elements->getType());
    poke(Address, Data);
    return true;
  }
  if (!E->getArg(0)->getType()->isIntegerType())
    return false;
  Term Size = Terms.make(Op::Mul, rvalue(E->getArg(0)).Number, sizeOf(Element));
  poke(Address, allocate(Space::HostHeap, Size, E));
  return true;
}

std::optional<Value> HostTracer::callContainer(const Call &C) {
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (!Method || !C.Object.Base)
    return std::nullopt;
  if (C.Name == "get" && !elementOf(Method->getParent(), "unique_ptr").isNull())
    return allocate(Space::HostHeap, nullptr, C.Where);
  QualType Element = elementOf(Method->getParent(), "array");
  Value Data = C.Object;
  Term Size =
      Terms.literal(sizeOf(Unit.getCanonicalTagType(Method->getParent())));
  if (Element.isNull()) {
    Element = elementOf(Method->getParent(), "vector");
    if (Element.isNull() || Element->isBooleanType())
      return std::nullopt;
    Data = peek(C.Object, Unit.VoidPtrTy);
    if (C.Name == "resize" || !Data.Base || !Data.Base->Allocation) {
      Term Count = C.Name == "resize" ? C.Arguments[0].Number : Terms.unknown();
      Data = allocate(Space::HostHeap,
                      Terms.make(Op::Mul, Count, sizeOf(Element)), C.Where);
      poke(C.Object, Data);
    }
    Size = Data.Base->Size;
  }
  if (isOneOf(C.Name, {"data", "front"}))
    return Data;
  if (C.Name == "at" || Method->getOverloadedOperator() == OO_Subscript)
    return advance(Data, C.Arguments[0].Number, Element);
  if (C.Name == "size")
    return Value{Terms.make(Op::Div, Size, sizeOf(Element))};
  if (!isOneOf(C.Name, {"begin", "end", "resize"})) {
    if (Method->isConst() || Data == C.Object)
      return std::nullopt;
    // Merely forgotten, the old elements would stand for both sides of a
    // branch.
    noteLibraryUse(C);
    Value Result = callUnknown(C);
    poke(C.Object, unknown(Unit.VoidPtrTy));
    return Result;
  }
  // A range-based loop sees to that itself.
  if (!isRangeOfLoop(C.Where))
    forget(Data);
  return unknown(C.Where->getType());
}

std::optional<HostTracer::List> HostTracer::listOf(const LoopParts &Parts) {
  const auto *For = dyn_cast<CXXForRangeStmt>(Parts.Whole);
  if (!For)
    return std::nullopt;
  const auto *Range = cast<VarDecl>(For->getRangeStmt()->getSingleDecl());
  QualType Type = Range->getType().getNonReferenceType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return std::nullopt;
  List Found = {addressOf(Range), elementOf(Class, "array"),
                For->getLoopVariable()};
  Term Size = Terms.literal(sizeOf(Type));
  for (StringRef Name : {"vector", "initializer_list"})
    if (QualType Element = elementOf(Class, Name); !Element.isNull()) {
      Found.First = peek(Found.First, Unit.VoidPtrTy);
      Found.Element = Element;
      Size = Found.First.Base ? Found.First.Base->Size : nullptr;
    }
  if (Found.Element.isNull())
    return std::nullopt;
  QualType Taken = Found.Variable->getType();
  if (!Taken->isScalarType() &&
      !Taken.getNonReferenceType().isConstQualified()) {
    forget(Found.First);
    return std::nullopt;
  }
  auto IsFollowed = [](QualType Each) {
    return Each->isIntegralOrEnumerationType() || Each->isPointerType();
  };
  if (!Size || !Size->isLiteral() || !IsFollowed(Found.Element) ||
      !IsFollowed(Taken.getNonReferenceType()))
    return std::nullopt;
  Found.Count = Size->Tag / sizeOf(Found.Element);
  return Found;
}

/// Records what a function without a model does with the pointers it is given.
void HostTracer::noteLibraryUse(const Call &C) {
  bool IsUnseen =
      !C.Callee || (isUserCode(C.Callee) && !C.Callee->getBuiltinID());
  if (IsUnseen || isGpuLibrary(C.Callee))
    addEvent(HostEvent::Untraced, C.Where);
  bool Writes = isOneOf(C.Name, {"memset", "memcpy", "memmove", "strcpy",
                                 "fread", "fill", "fill_n", "iota", "sort"});
  bool Reads = isOneOf(C.Name, {"memcmp", "strcmp", "strlen", "puts", "fwrite",
                                "copy", "copy_n", "equal", "accumulate",
                                "max_element", "min_element"});
  for (auto [Index, Written, Argument] : enumerate(C.Written, C.Arguments)) {
    if (!Argument.Base)
      continue;
    if (Written->isGLValue() && Written->getType()->isPointerType())
      if (Buffer *Held = peek(Argument, Written->getType()).Base)
        Held->Escaped = true;
    if (IsUnseen || isa<CXXMethodDecl>(C.Callee))
      Argument.Base->Escaped = true;
    else if ((Writes || Reads) && !isGpuLibrary(C.Callee))
      noteAccess(Argument, Written,
                 Writes && Index == 0 ? Terms.unknown() : nullptr);
  }
}

std::optional<Value> HostTracer::callLibrary(const Call &C) {
  if (C.Callee && C.Callee->isNoReturn()) {
    leave();
    return number(0);
  }
  if (StringRef Name = runtimeName(C.Callee); !Name.empty()) {
    callRuntime(C, Name);
    if (C.Where->getType()->isEnumeralType() && !Name.ends_with("Query"))
      return number(0);
    return unknown(C.Where->getType());
  }
  if (C.Callee && !isUserCode(C.Callee)) {
    if (readsClock(C.Callee))
      addEvent(HostEvent::ReadClock, C.Where);
    for (auto Model : {&HostTracer::callHeap, &HostTracer::callInput,
                       &HostTracer::callContainer})
      if (std::optional<Value> Result = (this->*Model)(C))
        return Result;
  }
  noteLibraryUse(C);
  return std::nullopt;
}

} // namespace gpuport::analysis
