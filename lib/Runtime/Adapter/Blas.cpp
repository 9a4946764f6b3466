// cuBLAS and hipBLAS: handles, transfers and the routines on real numbers.

#include "Runtime/Adapter/Blas.h"
#include "Runtime/Host/Copies.h"

#ifdef BLAS
namespace gpuport::adapter {
namespace {

BlasStatus withSettings(Blas Handle, auto Body) {
  return blasCall([&] {
    BlasSettings *Settings = blasSettings(Handle);
    return Settings ? Body(*Settings) : Status::InvalidHandle;
  });
}

bool isTaken(auto) { return true; }

#ifdef __HIP_PLATFORM_AMD__
/// hipBLAS declares cuBLAS's other modes, and refuses them.
bool isTaken(hipblasMath_t Mode) {
  return Mode == HIPBLAS_DEFAULT_MATH || Mode == HIPBLAS_XF32_XDL_MATH;
}
#endif

BlasStatus moveMatrix(int Rows, int Columns, int Size, const void *From,
                      int FromLeading, void *To, int ToLeading, Direction Way,
                      Issue How) {
  if (Rows < 0 || Columns < 0 || Size <= 0 || FromLeading <= 0 ||
      ToLeading <= 0)
    return BLAS_CONSTANT(STATUS_INVALID_VALUE);
  size_t Bytes = Size;
  How.WaitsForArrival = true;
  BlasStatus Result = blasCall(copy,
                               {{To, ToLeading * Bytes},
                                {From, FromLeading * Bytes},
                                {Rows * Bytes, static_cast<size_t>(Columns)},
                                Way},
                               How);
  return Result == BLAS_CONSTANT(STATUS_SUCCESS)
             ? Result
             : BLAS_CONSTANT(STATUS_MAPPING_ERROR);
}

Triangle triangle(BLAS(FillMode_t) Mode) {
  if (Mode == BLAS_CONSTANT(FILL_MODE_FULL))
    unsupported("BLAS fill mode", Mode);
  return Mode == BLAS_CONSTANT(FILL_MODE_UPPER) ? Triangle::Upper
                                                : Triangle::Lower;
}

MatrixSide side(BLAS(SideMode_t) Mode) {
  return Mode == BLAS_CONSTANT(SIDE_LEFT) ? MatrixSide::Left
                                          : MatrixSide::Right;
}

Diagonal diagonal(BLAS(DiagType_t) Type) {
  return Type == BLAS_CONSTANT(DIAG_UNIT) ? Diagonal::Ones : Diagonal::Stored;
}

struct StatusWords {
  BlasStatus Code;
  /// The name ends the same for both vendors. Only cuBLAS has texts.
  const char *Name, *Meaning, *Text;
};

const StatusWords &statusWords(BlasStatus Code) {
#define QUOTE(Name) #Name
#define NAME_OF(Constant) QUOTE(Constant)
#define WORDS(Name, Text)                                                      \
  {                                                                            \
    BLAS_CONSTANT(STATUS_##Name), NAME_OF(BLAS_CONSTANT(STATUS_##Name)),       \
        "BLAS " #Name, Text                                                    \
  }
  static constexpr StatusWords Table[] = {
      WORDS(SUCCESS, "success"),
      WORDS(NOT_INITIALIZED, "the library was not initialized"),
      WORDS(ALLOC_FAILED, "the resource allocation failed"),
      WORDS(INVALID_VALUE,
            "an unsupported value or parameter was passed to the function"),
      WORDS(ARCH_MISMATCH, "the function requires an architectural feature "
                           "absent from the device"),
      WORDS(MAPPING_ERROR, "an access to GPU memory space failed"),
      WORDS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
      WORDS(INTERNAL_ERROR, "an internal operation failed"),
      WORDS(NOT_SUPPORTED, "the requested functionality is not supported"),
#ifdef __HIP_PLATFORM_AMD__
      WORDS(INVALID_ENUM, ""),
#endif
  };
#undef WORDS
  for (const StatusWords &Words : Table)
    if (Words.Code == Code)
      return Words;
  unsupported("the words for BLAS status", Code);
}

} // namespace

extern "C" {

BlasStatus BLAS(Create)(Blas *Out) { return blasCall(createBlas, handle(Out)); }

BlasStatus BLAS(Destroy)(Blas Which) { return blasCall(destroyBlas, Which); }

#define DEFINE_SETTING(Name, Type, Field)                                      \
  BlasStatus BLAS(Set##Name)(Blas Of, Type Value) {                            \
    return withSettings(Of, [&](BlasSettings &All) {                           \
      return isTaken(Value) ? give(&All.Field, Value) : Status::NotSupported;  \
    });                                                                        \
  }                                                                            \
  BlasStatus BLAS(Get##Name)(Blas Of, std::add_pointer_t<Type> Value) {        \
    return withSettings(                                                       \
        Of, [&](BlasSettings &All) { return give(Value, All.Field); });        \
  }

DEFINE_SETTING(Stream, Stream, Stream)
DEFINE_SETTING(PointerMode, BLAS(PointerMode_t), ScalarsOnDevice)
DEFINE_SETTING(MathMode, BLAS(Math_t), MathMode)
DEFINE_SETTING(AtomicsMode, BLAS(AtomicsMode_t), AtomicsMode)

#ifdef __HIP_PLATFORM_AMD__
const char *hipblasStatusToString(BlasStatus Code) {
  return wordError(statusWords(Code).Name, statusWords(Code).Meaning);
}
#else
const char *cublasGetStatusName(BlasStatus Code) {
  return wordError(statusWords(Code).Name, statusWords(Code).Meaning);
}

const char *cublasGetStatusString(BlasStatus Code) {
  return wordError(statusWords(Code).Text, statusWords(Code).Meaning);
}

BlasStatus cublasGetVersion(Blas, int *Version) {
  return blasCall(
      [&] { return give(Version, answer("blasVersion", CUBLAS_VERSION)); });
}
#endif

#if !defined(__HIP_PLATFORM_AMD__) || hipblasVersionMajor >= 3
// No routine here needs a workspace.
BlasStatus BLAS(SetWorkspace)(Blas Of, void *, size_t) {
  return withSettings(Of, [](BlasSettings &) { return Status::Success; });
}
#endif

#define DEFINE_TRANSFERS(Verb, Way)                                            \
  BlasStatus BLAS(Verb##Vector)(int N, int Size, const void *X, int IncX,      \
                                void *Y, int IncY) {                           \
    return moveMatrix(1, N, Size, X, IncX, Y, IncY, Way, {});                  \
  }                                                                            \
  BlasStatus BLAS(Verb##VectorAsync)(int N, int Size, const void *X, int IncX, \
                                     void *Y, int IncY, Stream In) {           \
    return moveMatrix(1, N, Size, X, IncX, Y, IncY, Way, async(In));           \
  }                                                                            \
  BlasStatus BLAS(Verb##Matrix)(int M, int N, int Size, const void *A,         \
                                int LdA, void *B, int LdB) {                   \
    return moveMatrix(M, N, Size, A, LdA, B, LdB, Way, {});                    \
  }                                                                            \
  BlasStatus BLAS(Verb##MatrixAsync)(int M, int N, int Size, const void *A,    \
                                     int LdA, void *B, int LdB, Stream In) {   \
    return moveMatrix(M, N, Size, A, LdA, B, LdB, Way, async(In));             \
  }

DEFINE_TRANSFERS(Set, Direction::HostToDevice)
DEFINE_TRANSFERS(Get, Direction::DeviceToHost)

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define DEFINE_LEVEL_1(Prefix, IndexPrefix, T)                                 \
  BlasStatus BLAS(Prefix##axpy)(Blas H, int N, const T *Alpha, const T *X,     \
                                int IncX, T *Y, int IncY) {                    \
    return blasCall(RealBlas<T>::axpy, H, N, Alpha, {X, IncX}, {Y, IncY});     \
  }                                                                            \
  BlasStatus BLAS(Prefix##scal)(Blas H, int N, const T *Alpha, T *X,           \
                                int IncX) {                                    \
    return blasCall(RealBlas<T>::scal, H, N, Alpha, {X, IncX});                \
  }                                                                            \
  BlasStatus BLAS(Prefix##copy)(Blas H, int N, const T *X, int IncX, T *Y,     \
                                int IncY) {                                    \
    return blasCall(RealBlas<T>::copy, H, N, {X, IncX}, {Y, IncY});            \
  }                                                                            \
  BlasStatus BLAS(Prefix##swap)(Blas H, int N, T *X, int IncX, T *Y,           \
                                int IncY) {                                    \
    return blasCall(RealBlas<T>::swap, H, N, {X, IncX}, {Y, IncY});            \
  }                                                                            \
  BlasStatus BLAS(Prefix##dot)(Blas H, int N, const T *X, int IncX,            \
                               const T *Y, int IncY, T *Out) {                 \
    return blasCall(RealBlas<T>::dot, H, N, {X, IncX}, {Y, IncY}, Out);        \
  }                                                                            \
  DEFINE_REDUCTION(Prefix, nrm2, T, T)                                         \
  DEFINE_REDUCTION(Prefix, asum, T, T)                                         \
  DEFINE_REDUCTION(IndexPrefix, amax, T, int)                                  \
  DEFINE_REDUCTION(IndexPrefix, amin, T, int)

#define DEFINE_REDUCTION(Prefix, Name, T, Result)                              \
  BlasStatus BLAS(Prefix##Name)(Blas H, int N, const T *X, int IncX,           \
                                Result *Out) {                                 \
    return blasCall(RealBlas<T>::Name, H, N, {X, IncX}, Out);                  \
  }

#define DEFINE_LEVELS_2_AND_3(Prefix, T)                                       \
  BlasStatus BLAS(Prefix##gemv)(                                               \
      Blas H, BlasOperation Op, int M, int N, const T *Alpha, const T *A,      \
      int LdA, const T *X, int IncX, const T *Beta, T *Y, int IncY) {          \
    return blasCall(RealBlas<T>::gemv, H, M, N, Alpha,                         \
                    {A, LdA, transpose(Op)}, {X, IncX}, Beta, {Y, IncY});      \
  }                                                                            \
  BlasStatus BLAS(Prefix##ger)(Blas H, int M, int N, const T *Alpha,           \
                               const T *X, int IncX, const T *Y, int IncY,     \
                               T *A, int LdA) {                                \
    return blasCall(RealBlas<T>::ger, H, M, N, Alpha, {X, IncX}, {Y, IncY},    \
                    {A, LdA});                                                 \
  }                                                                            \
  BlasStatus BLAS(Prefix##geam)(Blas H, BlasOperation OpA, BlasOperation OpB,  \
                                int M, int N, const T *Alpha, const T *A,      \
                                int LdA, const T *Beta, const T *B, int LdB,   \
                                T *C, int LdC) {                               \
    return blasCall(RealBlas<T>::geam, H, M, N, Alpha,                         \
                    {A, LdA, transpose(OpA)}, Beta, {B, LdB, transpose(OpB)},  \
                    {C, LdC});                                                 \
  }                                                                            \
  BlasStatus BLAS(Prefix##syrk)(                                               \
      Blas H, BLAS(FillMode_t) Part, BlasOperation Op, int N, int K,           \
      const T *Alpha, const T *A, int LdA, const T *Beta, T *C, int LdC) {     \
    return blasCall(RealBlas<T>::syrk, H, triangle(Part), N, K, Alpha,         \
                    {A, LdA, transpose(Op)}, Beta, {C, LdC});                  \
  }                                                                            \
  BlasStatus BLAS(Prefix##trsm)(                                               \
      Blas H, BLAS(SideMode_t) Side, BLAS(FillMode_t) Part, BlasOperation Op,  \
      BLAS(DiagType_t) Diag, int M, int N, const T *Alpha, const T *A,         \
      int LdA, T *B, int LdB) {                                                \
    return blasCall(RealBlas<T>::trsm, H, side(Side), triangle(Part),          \
                    diagonal(Diag), M, N, Alpha, {A, LdA, transpose(Op)},      \
                    {B, LdB});                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_LEVEL_1(S, Is, float)
DEFINE_LEVEL_1(D, Id, double)
DEFINE_LEVELS_2_AND_3(S, float)
DEFINE_LEVELS_2_AND_3(D, double)
}

} // namespace gpuport::adapter
#endif
