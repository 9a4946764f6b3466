#include "Verify/DeclaredTypes.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace gpuport {
namespace {

using abi::ValueKind;

ValueKind scalarKind(QualType Type, uint64_t Size) {
  if (Type->isPointerType() || Type->isReferenceType())
    return ValueKind::Pointer;
  StringRef Record =
      Type->isRecordType() ? Type->getAsRecordDecl()->getName() : "";
  if (Type->isBFloat16Type() || Record == "__nv_bfloat16")
    return ValueKind::BFloat;
  if (Record == "__half" || (Type->isRealFloatingType() && Size == 2))
    return ValueKind::Half;
  if (Type->isRealFloatingType() && Size <= 8)
    return Size == 4 ? ValueKind::Float : ValueKind::Double;
  if (!Type->isIntegralOrEnumerationType() || Size > 8)
    return ValueKind::Bytes;
  return ValueKind(unsigned(ValueKind::Int8) + llvm::Log2_64(Size));
}

void layOut(const ASTContext &Unit, QualType Type,
            MutableArrayRef<ValueKind> Bytes) {
  Bytes = Bytes.take_front(Unit.getTypeSizeInChars(Type).getQuantity());
  if (Bytes.empty())
    return;
  if (const ArrayType *Array = Unit.getAsArrayType(Type)) {
    size_t Step =
        Unit.getTypeSizeInChars(Array->getElementType()).getQuantity();
    for (size_t At = 0; At < Bytes.size(); At += Step)
      layOut(Unit, Array->getElementType(), Bytes.drop_front(At));
    return;
  }
  ValueKind Kind = scalarKind(Type, Bytes.size());
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (Kind != ValueKind::Bytes || !Record || Record->isUnion() ||
      Record->isDynamicClass() ||
      llvm::any_of(Record->fields(), std::mem_fn(&FieldDecl::isBitField)))
    return llvm::fill(Bytes, Kind);
  const ASTRecordLayout &Places = Unit.getASTRecordLayout(Record);
  for (const CXXBaseSpecifier &Base : Record->bases())
    layOut(Unit, Base.getType(),
           Bytes.drop_front(
               Places.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
                   .getQuantity()));
  for (const FieldDecl *Field : Record->fields())
    layOut(Unit, Field->getType(),
           Bytes.drop_front(Places.getFieldOffset(Field->getFieldIndex()) / 8));
}

/// Empty for a type that says nothing, such as void.
Layout layoutOf(const ASTContext &Unit, QualType Type) {
  Type = Unit.getBaseElementType(Type);
  if (Type.isNull() || !Type->isObjectType() || Type->isIncompleteType() ||
      Type->isDependentType())
    return {};
  Layout Bytes(Unit.getTypeSizeInChars(Type).getQuantity(),
               ValueKind::Unwritten);
  layOut(Unit, Type, Bytes);
  // A structure with no members can only stand for raw storage.
  return Bytes == Layout(Bytes.size(), ValueKind::Unwritten) ? Layout() : Bytes;
}

class Collector : public ConstDynamicRecursiveASTVisitor {
public:
  Collector(ASTContext &Unit, Declarations &Found)
      : Unit(Unit), Names(Unit), Found(Found) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    if (!D || Unit.getSourceManager().isInSystemHeader(D->getLocation()))
      return true;
    llvm::SaveAndRestore Scope(
        OnDevice, OnDevice || D->hasAttr<CUDAGlobalAttr>() ||
                      (isa<FunctionDecl>(D) && D->hasAttr<CUDADeviceAttr>()));
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitFunctionDecl(const FunctionDecl *Kernel) override {
    if (!Kernel->hasAttr<CUDAGlobalAttr>() || Kernel->isTemplated())
      return true;
    for (auto [Index, Parameter] : llvm::enumerate(Kernel->parameters()))
      if (Parameter->getType()->isPointerType())
        Found.Parameters[{Names.getName(Kernel), Index}] =
            layoutOf(Unit, Parameter->getType()->getPointeeType());
    return true;
  }

  bool VisitVarDecl(const VarDecl *Variable) override {
    if (!Variable->isFileVarDecl() || !Variable->getIdentifier())
      return true;
    Layout Bytes = layoutOf(Unit, Variable->getType());
    auto [Entry, IsNew] = Found.Variables.emplace(Variable->getName(), Bytes);
    if (!IsNew && Entry->second != Bytes)
      Entry->second.clear();
    return true;
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    Found.KernelsPrint |= OnDevice && Callee && Callee->getIdentifier() &&
                          Callee->getName() == "printf";
    return true;
  }

private:
  ASTContext &Unit;
  ASTNameGenerator Names;
  Declarations &Found;
  bool OnDevice = false;
};

class CollectAction : public ASTFrontendAction {
public:
  explicit CollectAction(Declarations &Found) : Found(Found) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<Consumer>(Found);
  }

private:
  struct Consumer : ASTConsumer {
    explicit Consumer(Declarations &Found) : Found(Found) {}

    void HandleTranslationUnit(ASTContext &Unit) override {
      if (Unit.getDiagnostics().hasErrorOccurred())
        return;
      Collector Visitor(Unit, Found);
      for (const Decl *D : Unit.getTranslationUnitDecl()->noload_decls())
        Visitor.TraverseDecl(D);
    }

    Declarations &Found;
  };

  Declarations &Found;
};

} // namespace

Declarations readDeclarations(ArrayRef<SourceFile> Sources,
                              const CompileOptions &Options) {
  Declarations Found;
  for (const SourceFile &File : Sources) {
    CollectAction Action(Found);
    // Without types, the comparison is only stricter.
    llvm::consumeError(
        compile(File, Side::Device, Options, Action).takeError());
  }
  return Found;
}

} // namespace gpuport
