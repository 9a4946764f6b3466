// What the threads of one launch do, in terms of their ids. Helper functions
// are inlined, and each loop's body appears once, in terms of a counter.
//
// The launch always has a definite shape. Where it depends on input or is not
// in the file at all, sample values stand in, and terms show it as Assumed.

#ifndef GPUPORT_ANALYSIS_KERNELRUN_H
#define GPUPORT_ANALYSIS_KERNELRUN_H

#include "Analysis/Memory.h"

#include <variant>
#include <vector>

namespace clang {
class CallExpr;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace gpuport::analysis {

struct Loop;

/// A place that threads get to.
struct Point {
  const clang::Stmt *Where;
  /// Which threads get there, and in which iterations.
  Term Condition;
  /// The innermost loop around it, or null.
  const Loop *Within;
};

/// An access to global, constant or shared memory.
struct Access : Point {
  enum Mode { Read, Write, Atomic };
  /// A subscript of an array whose type gives its length.
  struct Subscript {
    Term Index;
    int64_t Length;
  };

  Mode Kind;
  const Buffer *Base;
  Term Offset;
  int64_t Bytes;
  /// The size of the buffer in this launch, or null.
  Term Capacity;
  /// What a Write stores.
  Term Stored;
  llvm::SmallVector<Subscript, 2> Subscripts;
  bool IsVolatile;
  /// A read whose value an atomic on the same element then confirms, as in a
  /// compare-and-swap loop.
  bool IsPreview = false;

  const clang::Expr *expression() const;
  /// The offset in units of the access's own size, or null if it is not one.
  Term index() const;
};

struct Barrier : Point {
  enum Reach {
    Warp,
    Block,
    /// Code that may order any accesses: a grid barrier, a lock, a library.
    Anything
  };
  Reach Kind;
};

/// An if, a switch or a conditional operator.
struct Branch : Point {
  /// Threads with equal values go the same way.
  Term Choice;
};

/// A shuffle, a vote or another operation among the lanes of a warp.
struct WarpCall : Point {
  llvm::SmallVector<Term, 4> Arguments;
};

/// A binary operator between a thread's id, or a built-in, and a literal.
struct IdArithmetic : Point {
  Term Id;
  int64_t Literal;
};

using Step = std::variant<const Access *, const Barrier *, const Loop *>;

struct Loop : Point {
  Term Counter;
  /// The loop's own condition.
  Term Continues;
  std::vector<Step> Body;
};

using Shape = std::array<Term, 3>;

/// The product of a shape's three extents.
int64_t volume(const Shape &Extents);

struct LaunchShape {
  Shape Grid, Block;
  Term SharedBytes;

  bool operator==(const LaunchShape &) const = default;
};

struct KernelRun : LaunchShape {
  const clang::FunctionDecl *Kernel;
  /// Null for a kernel that the traced code does not launch.
  const clang::CallExpr *Launch;
  Shape ThreadIdx, BlockIdx;
  /// The value of each parameter; a null Number for a struct.
  std::vector<Value> Arguments;

  std::vector<Step> Body;
  std::deque<Access> Accesses;
  std::deque<Barrier> Barriers;
  std::deque<Loop> Loops;
  std::vector<Branch> Branches;
  std::vector<WarpCall> WarpCalls;
  std::vector<IdArithmetic> Arithmetic;

  /// The ids that the kernel reads, as a set of Source bits.
  unsigned IdsRead = 0;
  bool Prints = false;
  /// The memory of its `extern __shared__` arrays, or null.
  const Buffer *DynamicShared = nullptr;
  std::vector<const Buffer *> StaticShared;

  int64_t staticSharedBytes() const;
  /// Whether anything about the grid or the block is a sample.
  bool hasAssumedShape() const;
  /// Whether \p T is blockIdx * blockDim + threadIdx along \p Axis.
  bool isGlobalId(Term T, unsigned Axis) const;
};

} // namespace gpuport::analysis

#endif
