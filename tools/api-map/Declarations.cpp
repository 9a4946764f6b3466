#include "Declarations.h"

#include "Frontend/Compile.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Translate/TypeNames.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace gpuport::apimap {
namespace {

TypeShape::CategoryKind categoryOf(QualType Base) {
  if (Base->isDependentType())
    return TypeShape::Generic;
  if (Base->isFunctionType())
    return TypeShape::Function;
  if (Base->isEnumeralType())
    return TypeShape::Enum;
  return Base->isIntegerType() ? TypeShape::Integer : TypeShape::Other;
}

TypeShape shapeOf(QualType Type, const ASTContext &Context) {
  TypeShape Shape{.Spelling = typeName(Type)};
  QualType Written = Type.getNonReferenceType();
  for (; !Written->getAs<TypedefType>() && Written->isPointerType();
       ++Shape.WrittenPointers)
    Written = Written->getPointeeType();
  Shape.Name = typeName(Written.getLocalUnqualifiedType());

  QualType Base = Type.getNonReferenceType().getCanonicalType();
  for (; Base->isPointerType(); ++Shape.Pointers) {
    Base = Base->getPointeeType();
    Shape.ConstLevels |= Base.isConstQualified() << Shape.Pointers;
  }
  Shape.Base = typeName(Base.getUnqualifiedType());
  Shape.Category = categoryOf(Base);
  if (Shape.Category == TypeShape::Integer || Shape.Category == TypeShape::Enum)
    Shape.Bits = Context.getTypeSize(Base);
  return Shape;
}

class Reader : public ASTFrontendAction {
public:
  explicit Reader(const Sdk &Kit) : Kit(Kit) {}

  Declarations Found;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    readScope(*context().getTranslationUnitDecl());
    readMacros(getCompilerInstance().getPreprocessor());
  }

  ASTContext &context() { return getCompilerInstance().getASTContext(); }

  /// Clang's own headers stand in for the vendors' device functions.
  std::string vendorHeader(SourceLocation Loc) {
    std::string Path = locationOf(Loc, context().getSourceManager()).File;
    StringRef Name = sys::path::filename(Path);
    bool InSdk = any_of(Kit.IncludeFolders, [&](const std::string &Folder) {
      return Path.starts_with(Folder);
    });
    return InSdk || Name.starts_with("__clang_") ? Name.str() : "";
  }

  Declaration &declare(const NamedDecl &D, NameKind Kind) {
    Declaration &Entry = Found[D.getName().str()];
    Entry.Kind = Kind;
    if (Entry.Header.empty())
      Entry.Header = vendorHeader(D.getLocation());
    return Entry;
  }

  void readScope(const DeclContext &Scope) {
    for (const Decl *D : Scope.decls()) {
      const auto *Space = dyn_cast<NamespaceDecl>(D);
      if (isa<LinkageSpecDecl, EnumDecl>(D) ||
          (Space && Space->isAnonymousNamespace()))
        readScope(*cast<DeclContext>(D));
      const auto *Named = dyn_cast<NamedDecl>(D);
      if (Named && Named->getIdentifier() && !Named->isImplicit())
        read(*Named);
    }
  }

  void read(const NamedDecl &D) {
    if (const FunctionDecl *Function = D.getAsFunction()) {
      if (!isa<CXXMethodDecl>(Function))
        declare(D, NameKind::Function)
            .Overloads.push_back(signatureOf(*Function));
    } else if (const auto *Type = dyn_cast<TypeDecl>(&D)) {
      declare(D, NameKind::Type).Type =
          shapeOf(context().getCanonicalTypeDeclType(Type), context());
    } else if (isa<ClassTemplateDecl>(D)) {
      declare(D, NameKind::Type);
    } else if (const auto *Constant = dyn_cast<EnumConstantDecl>(&D)) {
      Declaration &Entry = declare(D, NameKind::Constant);
      Entry.Type = shapeOf(Constant->getType(), context());
      Entry.Value = Constant->getInitVal().getExtValue();
    } else if (isa<VarDecl>(D)) {
      declare(D, NameKind::Constant);
    }
  }

  Signature signatureOf(const FunctionDecl &Function) {
    Signature Result;
    if (!Function.isTemplated())
      Result.Key = parameterTypes(Function);
    for (const ParmVarDecl *Param : Function.parameters()) {
      std::string Default;
      if (Param->hasDefaultArg() && !Param->hasUninstantiatedDefaultArg()) {
        raw_string_ostream OS(Default);
        Param->getDefaultArg()->printPretty(OS, nullptr,
                                            context().getPrintingPolicy());
      }
      Result.Parameters.push_back(
          {shapeOf(Param->getType(), context()), Default});
    }
    return Result;
  }

  void readMacros(Preprocessor &PP) {
    std::vector<const IdentifierInfo *> Names;
    append_range(Names, make_first_range(PP.macros()));
    Declarations Macros;
    for (const IdentifierInfo *Name : Names)
      if (const MacroInfo *Macro = PP.getMacroInfo(Name)) {
        Declaration &Entry = Macros[Name->getName().str()] =
            meaningOf(*Macro, PP);
        Entry.Header = vendorHeader(Macro->getDefinitionLoc());
      }
    for (auto &[Name, Entry] : Macros)
      Found[Name] = std::move(Entry);
  }

  /// A macro that is another name for a declaration counts as that.
  Declaration meaningOf(const MacroInfo &Macro, Preprocessor &PP) {
    if (Macro.isFunctionLike() || Macro.tokens_empty())
      return {};
    // The name may be passed through a macro that adds a suffix.
    size_t Count = Macro.getNumTokens();
    if (Count == 1 || Count == 4)
      if (const IdentifierInfo *Alias =
              Macro.getReplacementToken(Count / 2).getIdentifierInfo())
        if (auto Target = Found.find(Alias->getName()); Target != Found.end())
          return Target->second;
    return {.Kind = NameKind::Constant};
  }

  const Sdk &Kit;
};

} // namespace

bool hasHeader(const Sdk &Kit, StringRef Name) {
  return any_of(Kit.IncludeFolders, [&](const std::string &Folder) {
    return sys::fs::exists(joinPath(Folder, Name));
  });
}

Expected<Declarations> readHeaders(const Sdk &Kit,
                                   ArrayRef<std::string> Headers) {
  // A declaration comes first so that this parse, made once, is not cached.
  SourceFile File{"headers.cu", "namespace {}\n", Kit.Lang};
  for (const std::string &Header : Headers)
    if (hasHeader(Kit, Header))
      File.Text += "#include <" + Header + ">\n";
  CompileOptions Options{.Flags = {"-DHIPBLAS_V2", "-DHIPBLAS_USE_HIP_HALF",
                                   "-DHIP_ENABLE_WARP_SYNC_BUILTINS"}};
  (Kit.Lang == Language::Cuda ? Options.CudaPath : Options.RocmPath) = Kit.Root;
  Reader Action(Kit);
  Expected<Diagnostics> Result = compile(File, Side::Host, Options, Action);
  if (!Result)
    return Result.takeError();
  for (const Finding &Problem : Result->Errors)
    return usageError(Problem.Where.File + ":" + Twine(Problem.Where.Line) +
                      ": " + Problem.Message);
  return std::move(Action.Found);
}

} // namespace gpuport::apimap
