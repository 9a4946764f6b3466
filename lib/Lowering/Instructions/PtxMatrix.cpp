// The tensor cores: wmma as the NVVM intrinsics spell it, and PTX's mma and
// ldmatrix. Fragments move by ordinary loads and stores, which are checked.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Ptx.h"
#include "Runtime/Device/Matrix.h"

using namespace llvm;

namespace gpuport {
namespace {

using abi::Element;
using abi::Fragment;
using abi::MatrixProduct;
using Values = SmallVector<Value *>;

std::optional<Element> takeAnyElement(PtxInstruction &I) {
  if (auto N =
          I.takeAny({"f16", "bf16", "tf32", "f32", "f64", "s8", "u8", "s32"}))
    return Element(*N);
  return std::nullopt;
}

Element takeElement(PtxInstruction &I) {
  std::optional<Element> Kind = takeAnyElement(I);
  if (!Kind)
    I.reject();
  return Kind.value_or(Element::F32);
}

MatrixProduct takeShape(PtxInstruction &I) {
  constexpr MatrixProduct Shapes[] = {
      {16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 16, 8}, {16, 8, 4},
      {16, 8, 8},   {16, 8, 16}, {16, 8, 32}, {8, 8, 4},   {8, 8, 16}};
  return Shapes[I.takeOne({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8",
                           "m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32",
                           "m8n8k4", "m8n8k16"})];
}

/// Volta's m8n8k4 on halves, which is four products at once, is not.
bool isMadeOfTiles(Fragment Layout) {
  return Layout.LineLength % (Fragment::LanesPerLine * Layout.Run) == 0;
}

Type *registerType(NeutralBuilder &B, Element Kind) {
  return Kind == Element::F64 ? B.getInt64Ty() : B.getInt32Ty();
}

unsigned registerCount(Fragment Layout, Element Kind) {
  return Layout.size() / MatrixProduct::runOf(Kind);
}

/// wmma always gives a factor of halves eight registers, repeating as needed.
unsigned wmmaFactorRegisters(Fragment Layout, Element Kind) {
  return Kind == Element::F16 ? 8 : registerCount(Layout, Kind);
}

Values takeSources(PtxInstruction &I, unsigned &Next, Type *Ty,
                   unsigned Count) {
  Values Registers;
  while (Registers.size() < Count)
    Registers.push_back(I.source(Next++, Ty));
  return Registers;
}

void syncWarp(NeutralBuilder &B) {
  B.callRuntime("sync_warp", Effect::Collective, B.getVoidTy(),
                {B.getInt32(~0u)});
}

Value *newRegisters(NeutralBuilder &B, Type *Ty, unsigned Count) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  return NeutralBuilder(&Entry.front()).CreateAlloca(ArrayType::get(Ty, Count));
}

Value *spill(NeutralBuilder &B, ArrayRef<Value *> Registers) {
  Type *Ty = Registers.front()->getType();
  Value *Memory = newRegisters(B, Ty, Registers.size());
  for (auto [N, Register] : enumerate(Registers))
    B.CreateStore(Register, B.CreateConstGEP1_32(Ty, Memory, N));
  return Memory;
}

/// The accumulator that factors of type \p Factor have, halves aside.
Element accumulatorOf(Element Factor) {
  if (Factor == Element::S8 || Factor == Element::U8)
    return Element::S32;
  return Factor == Element::F64 ? Element::F64 : Element::F32;
}

bool isSupported(const MatrixProduct &Product) {
  auto Accumulates = [&](Element Kind) {
    return Kind == accumulatorOf(Product.A) ||
           (Kind == Element::F16 && Product.A == Kind);
  };
  return isMadeOfTiles(Product.left()) &&
         bytesOf(Product.A) == bytesOf(Product.B) && Accumulates(Product.C) &&
         Accumulates(Product.D) &&
         (!Product.Saturates || Product.D == Element::S32);
}

Value *multiply(NeutralBuilder &B, PtxInstruction &I,
                const MatrixProduct &Product, const Values &Left,
                const Values &Right, const Values &Addend) {
  Type *Ty = registerType(B, Product.D);
  unsigned Count = registerCount(Product.accumulator(), Product.D);
  Value *Memory = newRegisters(B, Ty, Count);
  B.callRuntime("matrix_product", Effect::Collective, B.getVoidTy(),
                {B.getInt64(bit_cast<uint64_t>(Product)), spill(B, Left),
                 spill(B, Right), spill(B, Addend), Memory});
  Values Results;
  for (unsigned N = 0; N < Count; ++N)
    Results.push_back(B.CreateLoad(Ty, B.CreateConstGEP1_32(Ty, Memory, N)));
  return I.tuple(Results);
}

Value *emitMma(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"row"});
  I.takeOne({"col"});
  MatrixProduct Product = takeShape(I);
  for (Element *Kind : {&Product.D, &Product.A, &Product.B, &Product.C})
    *Kind = takeElement(I);
  Product.Saturates = I.take("satfinite");
  if (!isSupported(Product))
    return I.reject();
  auto Operand = [&](unsigned N, Fragment Layout, Element Kind) {
    return I.elements(N, registerType(B, Kind), registerCount(Layout, Kind));
  };
  Values Left = Operand(0, Product.left(), Product.A);
  Values Right = Operand(1, Product.right(), Product.B);
  return multiply(B, I, Product, Left, Right,
                  Operand(2, Product.accumulator(), Product.C));
}

/// The name gives the factors' type or, if they are halves, D's and C's.
Value *emitWmmaProduct(NeutralBuilder &B, PtxInstruction &I,
                       MatrixProduct Product) {
  I.ignore({"row", "col", "rn"});
  Element First = takeElement(I);
  std::optional<Element> Second = takeAnyElement(I);
  Product.A = Product.B = Second ? Element::F16 : First;
  Product.D = Second ? First : accumulatorOf(First);
  Product.C = Second.value_or(Product.D);
  Product.Saturates = I.take("satfinite");
  if (!isSupported(Product))
    return I.reject();
  Type *Ty = registerType(B, Product.A);
  unsigned Next = 0;
  Values Left =
      takeSources(I, Next, Ty, wmmaFactorRegisters(Product.left(), Product.A));
  Values Right =
      takeSources(I, Next, Ty, wmmaFactorRegisters(Product.right(), Product.B));
  return multiply(B, I, Product, Left, Right,
                  takeSources(I, Next, Ty,
                              registerCount(Product.accumulator(), Product.C)));
}

/// The addresses of this lane's elements, in a matrix that starts at source 0.
Values elementAddresses(NeutralBuilder &B, PtxInstruction &I, Fragment Layout,
                        Type *ElementTy, unsigned StrideSource) {
  bool LinesAreContiguous =
      bool(I.takeOne({"row", "col"})) == Layout.TilesFollowLines;
  Value *Stride =
      I.take("stride")
          ? I.word(StrideSource)
          : B.getInt32(LinesAreContiguous ? Layout.LineLength : Layout.Lines);
  Stride = B.CreateZExt(Stride, B.getInt64Ty());
  Value *Start = I.address(0, false);
  Value *Lane = B.CreateZExt(laneId(B, I.Context.Gpu), B.getInt64Ty());
  Value *FirstLine = B.CreateUDiv(Lane, B.getInt64(Fragment::LanesPerLine));
  Value *FirstAlong =
      B.CreateMul(B.CreateURem(Lane, B.getInt64(Fragment::LanesPerLine)),
                  B.getInt64(Layout.Run));
  Values Addresses;
  for (unsigned Index = 0; Index < Layout.size(); ++Index) {
    Fragment::Place At = Layout.placeOf(Index);
    Value *Major = B.CreateAdd(FirstLine, B.getInt64(At.Line));
    Value *Minor = B.CreateAdd(FirstAlong, B.getInt64(At.Along));
    if (!LinesAreContiguous)
      std::swap(Major, Minor);
    Addresses.push_back(B.CreateGEP(
        ElementTy, Start, B.CreateAdd(B.CreateMul(Major, Stride), Minor)));
  }
  return Addresses;
}

/// As memory holds it, so that what is stored is compared as what it is.
FixedVectorType *elementsOfRegister(NeutralBuilder &B, Element Kind) {
  Type *Types[] = {B.getHalfTy(),  B.getBFloatTy(), B.getFloatTy(),
                   B.getFloatTy(), B.getDoubleTy(), B.getInt8Ty(),
                   B.getInt8Ty(),  B.getInt32Ty()};
  return FixedVectorType::get(Types[unsigned(Kind)],
                              MatrixProduct::runOf(Kind));
}

Value *emitWmmaLoad(NeutralBuilder &B, PtxInstruction &I,
                    MatrixProduct Product) {
  Element Kind = Product.A = Product.B = takeElement(I);
  enum { Left, Right, Accumulator };
  unsigned Which = I.takeOne({"a", "b", "c"});
  Fragment Layout =
      std::array{Product.left(), Product.right(), Product.accumulator()}[Which];
  FixedVectorType *Ty = elementsOfRegister(B, Kind);
  Values Addresses = elementAddresses(B, I, Layout, Ty->getElementType(), 1),
         Registers;
  syncWarp(B);
  for (auto [Index, Address] : enumerate(Addresses)) {
    unsigned Part = Index % Ty->getNumElements();
    if (Part == 0)
      Registers.push_back(PoisonValue::get(Ty));
    Registers.back() = B.CreateInsertElement(
        Registers.back(), B.CreateLoad(Ty->getElementType(), Address), Part);
  }
  for (unsigned N = 0; Which != Accumulator &&
                       Registers.size() < wmmaFactorRegisters(Layout, Kind);
       ++N)
    Registers.push_back(Registers[N]);
  return I.tuple(Registers);
}

Value *emitWmmaStore(NeutralBuilder &B, PtxInstruction &I,
                     MatrixProduct Product) {
  I.takeOne({"d"});
  Element Kind = takeElement(I);
  FixedVectorType *Ty = elementsOfRegister(B, Kind);
  unsigned Next = 1, Run = Ty->getNumElements();
  Values Registers =
      takeSources(I, Next, Ty, registerCount(Product.accumulator(), Kind));
  Values Addresses =
      elementAddresses(B, I, Product.accumulator(), Ty->getElementType(), Next);
  syncWarp(B);
  for (auto [Index, Address] : enumerate(Addresses))
    B.CreateStore(B.CreateExtractElement(Registers[Index / Run], Index % Run),
                  Address);
  syncWarp(B);
  return nullptr;
}

Value *emitWmma(NeutralBuilder &B, PtxInstruction &I) {
  MatrixProduct Shape = takeShape(I);
  return std::array{emitWmmaLoad, emitWmmaStore,
                    emitWmmaProduct}[I.takeOne({"load", "store", "mma"})](
      B, I, Shape);
}

/// Lanes 8T to 8T + 7 give the shared addresses of the rows of tile T.
Value *emitLoadMatrix(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"m8n8"});
  I.takeOne({"b16"});
  I.takeAny({"shared", "shared::cta"});
  unsigned Tiles = 1 << I.takeOne({"x1", "x2", "x4"});
  bool Transposes = I.take("trans");
  Value *Own = I.word(0), *Lane = laneId(B, I.Context.Gpu);
  Own = B.CreateAdd(Own, B.getInt32(I.operand(0).Offset));
  Value *Line = B.CreateLShr(Lane, 2),
        *Along = B.CreateShl(B.CreateAnd(Lane, 3), 1);
  Values Registers;
  for (unsigned Tile = 0; Tile < Tiles; ++Tile) {
    auto Load = [&](Type *Ty, Value *Row, Value *Column) {
      Value *Start = B.callRuntime(
          "shuffle", Effect::Collective, B.getInt32Ty(),
          {B.getInt32(~0u), Own,
           B.CreateAdd(Row, B.getInt32(Tile * Fragment::LinesPerTile))});
      return B.CreateZExt(
          B.CreateLoad(
              Ty, B.CreateGEP(B.getInt16Ty(), B.sharedPointer(Start), Column)),
          B.getInt32Ty());
    };
    if (!Transposes) {
      Registers.push_back(Load(B.getInt32Ty(), Line, Along));
      continue;
    }
    Value *Low = Load(B.getInt16Ty(), Along, Line);
    Value *High = Load(B.getInt16Ty(), B.CreateOr(Along, 1), Line);
    Registers.push_back(B.CreateOr(B.CreateShl(High, 16), Low));
  }
  return I.tuple(Registers);
}

constexpr PtxRule Rules[] = {
    {"wmma", emitWmma},
    {"mma.sync.aligned", emitMma},
    {"ldmatrix.sync.aligned", emitLoadMatrix},
};

} // namespace

ArrayRef<PtxRule> ptxMatrixRules() { return Rules; }

} // namespace gpuport
