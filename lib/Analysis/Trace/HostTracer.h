// Traces host code from one entry, and records its dealings with the GPU.

#ifndef GPUPORT_ANALYSIS_TRACE_HOSTTRACER_H
#define GPUPORT_ANALYSIS_TRACE_HOSTTRACER_H

#include "Analysis/Trace/Launcher.h"

namespace gpuport::analysis {

class HostTracer : public Tracer {
public:
  /// \p Trace holds the entry, and receives the rest.
  HostTracer(Program &Prog, Launcher &Launches, HostTrace &Trace)
      : Tracer(Prog, Space::HostVariable), Launches(Launches), Trace(Trace) {}

  void trace();

private:
  /// The elements that a range-based loop copies or looks at.
  struct List {
    Value First;
    clang::QualType Element;
    const clang::VarDecl *Variable;
    int64_t Count = 0;
  };

  // HostTracer.cpp
  bool tracks(const Buffer &Memory) const override {
    return !Memory.isDeviceOnly();
  }
  Value untrackedValue(Value Address, clang::QualType Type) override {
    return unknown(Type);
  }
  void noteAccess(Value Address, const clang::Expr *Object,
                  Term Stored) override;
  void runLoop(const LoopParts &Parts) override;
  void launch(const clang::CUDAKernelCallExpr *Launch) override;
  void noteNew(const clang::CXXNewExpr *New, Buffer &Memory) override;
  void noteDelete(const clang::CXXDeleteExpr *Delete, Value Pointer) override;

  HostEvent &addEvent(HostEvent::Action Kind, const clang::Expr *Where);
  Value allocate(Space Kind, Term Size, const clang::Expr *Where);
  bool mayRunLong(const LoopParts &Parts);
  State runOnElement(const LoopParts &Parts, const List &Over, int64_t Index);
  Shape shapeAt(Value Address);

  // HostLibrary.cpp
  std::optional<Value> callLibrary(const Call &C) override;
  bool constructLibraryObject(Value Address,
                              const clang::CXXConstructExpr *E) override;

  LaunchShape requestOf(const Call &C);
  bool setsSharedBytes(const Call &C);
  void callRuntime(const Call &C, llvm::StringRef Name);
  bool callAllocator(const Call &C, llvm::StringRef Name);
  bool callTransfer(const Call &C, llvm::StringRef Name);
  bool callStreamFunction(const Call &C, llvm::StringRef Name);
  std::optional<Value> callHeap(const Call &C);
  std::optional<Value> callInput(const Call &C);
  std::optional<Value> callContainer(const Call &C);
  std::optional<List> listOf(const LoopParts &Parts);
  void noteHostPointers(HostEvent &Copy);
  void noteLibraryUse(const Call &C);

  Launcher &Launches;
  HostTrace &Trace;
  const HostLoop *Innermost = nullptr;
  /// The number of events so far that are calls and not mere accesses.
  unsigned CallsSeen = 0;
};

} // namespace gpuport::analysis

#endif
