// HIP's vectors bring operators of their own, which clash with the user's or
// win over them. One of the user's that does just what HIP's does is left to
// NVIDIA's platform. Any other stays, and is called by its qualified name,
// which finds none of HIP's members and friends.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/TypeNames.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

QualType valueType(QualType Type) {
  return Type.getNonReferenceType().getCanonicalType().getUnqualifiedType();
}

bool isVectorOperator(AstUnit &U, const FunctionDecl *Function) {
  return Function && Function->isOverloadedOperator() &&
         !isa<CXXMethodDecl>(Function) && U.isUsers(*Function) &&
         any_of(Function->parameters(), [](const ParmVarDecl *Param) {
           return vectorRank(Param->getType());
         });
}

/// Whether HIP declares the same operator, and not as a template.
bool hasRival(const FunctionDecl &Operator) {
  if (Operator.getNumParams() != 2)
    return is_contained({OO_PlusPlus, OO_MinusMinus},
                        Operator.getOverloadedOperator());
  return !Operator.isTemplateInstantiation() &&
         valueType(Operator.getParamDecl(0)->getType()) ==
             valueType(Operator.getParamDecl(1)->getType()) &&
         is_contained({OO_Star, OO_Slash, OO_PlusEqual, OO_MinusEqual,
                       OO_StarEqual, OO_SlashEqual},
                      Operator.getOverloadedOperator());
}

/// Recognises a body that applies the operator to each component, once.
class ComponentwiseTest {
public:
  explicit ComponentwiseTest(const FunctionDecl &Operator)
      : Operator(Operator), Opcode(BinaryOperator::getOverloadedOpcode(
                                Operator.getOverloadedOperator())) {}

  bool passes() {
    QualType Vector = valueType(Operator.getParamDecl(0)->getType());
    QualType Result = valueType(Operator.getReturnType());
    return (Result == Vector || Result->isVoidType()) &&
           walk(Operator.getBody()) && Done == vectorRank(Vector);
  }

private:
  /// Whether \p E is the next component, of the parameter if one is given.
  bool isComponent(const Expr *E, const ParmVarDecl *Of) const {
    const Expr *Bare = E->IgnoreParenImpCasts();
    const auto *Member = dyn_cast<MemberExpr>(Bare);
    const auto *Name = dyn_cast<DeclRefExpr>(
        Member ? Member->getBase()->IgnoreParenImpCasts() : Bare);
    const auto *Field =
        Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
    return Name && (!Of || Name->getDecl() == Of) &&
           (Member ? Field && Field->getFieldIndex() == Done : Of != nullptr);
  }

  bool walk(const Stmt *S) {
    if (const auto *Step = dyn_cast<BinaryOperator>(S)) {
      if (Step->getOpcode() == BO_Assign)
        return isComponent(Step->getLHS(), nullptr) && walk(Step->getRHS());
      bool Applies = plain(Step->getOpcode()) == plain(Opcode) &&
                     isComponent(Step->getLHS(), Operator.getParamDecl(0)) &&
                     isComponent(Step->getRHS(), Operator.getParamDecl(1));
      Done += Applies;
      return Applies;
    }
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    bool IsPlumbing =
        isa<CompoundStmt, NullStmt, ReturnStmt, DeclStmt, DeclRefExpr,
            ParenExpr, ImplicitCastExpr, CXXFunctionalCastExpr,
            CXXConstructExpr, InitListExpr, FullExpr, MaterializeTemporaryExpr,
            CompoundLiteralExpr>(S) ||
        (Callee &&
         (nameOf(Callee).starts_with("make_") || Callee->isImplicit()));
    return IsPlumbing && all_of(S->children(), [&](const Stmt *Child) {
             return !Child || walk(Child);
           });
  }

  static BinaryOperatorKind plain(BinaryOperatorKind Kind) {
    return BinaryOperator::isCompoundAssignmentOp(Kind)
               ? BinaryOperator::getOpForCompoundAssignment(Kind)
               : Kind;
  }

  const FunctionDecl &Operator;
  BinaryOperatorKind Opcode;
  unsigned Done = 0;
};

bool actsLikeHips(const FunctionDecl &Operator) {
  const FunctionDecl *Definition = Operator.getDefinition();
  return Definition && Definition->hasBody() &&
         Definition->getNumParams() == 2 &&
         is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash, OO_PlusEqual,
                       OO_MinusEqual, OO_StarEqual, OO_SlashEqual},
                      Operator.getOverloadedOperator()) &&
         ComponentwiseTest(*Definition).passes();
}

/// Whether it takes a scalar that HIP's would first turn into the component's
/// type.
bool takesOtherScalar(const FunctionDecl &Operator) {
  QualType Component, Scalar;
  for (const ParmVarDecl *Parameter : Operator.parameters())
    if (QualType Type = valueType(Parameter->getType()); vectorRank(Type))
      Component = valueType(Type->getAsRecordDecl()->field_begin()->getType());
    else
      Scalar = Type;
  return !Scalar.isNull() && Scalar != Component;
}

/// A directive cannot go into a macro.
bool canBeLeftOut(const FunctionDecl &Operator) {
  return actsLikeHips(Operator) &&
         none_of(Operator.redecls(), [](const FunctionDecl *Declaration) {
           return Declaration->getLocation().isMacroID() ||
                  Declaration->isTemplated();
         });
}

void leaveToNvidia(AstUnit &U, const FunctionDecl &Operator) {
  const SourceManager &Sources = U.Context.getSourceManager();
  CharSourceRange Range = Sources.getExpansionRange(Operator.getSourceRange());
  Site Where = U.span(Range.getAsRange());
  if (!Where)
    return;
  StringRef Text = Where.File->Text;
  std::string Break = Text.contains("\r\n") ? "\r\n" : "\n";
  StringRef After = Text.drop_front(Where.Range.End);
  if (After.ltrim(" \t").starts_with(";"))
    Where.Range.End += After.find(';') + 1;
  StringRef Indent = Text.take_front(Where.Range.Begin).rtrim(" \t");
  After = Text.drop_front(Where.Range.End).ltrim(" \t\r");
  U.wrap(
      Where,
      (Indent.empty() || Indent.ends_with("\n") ? "" : Break) +
          "#ifndef __HIP_PLATFORM_AMD__ // AMD's vectors have this operator" +
          Break,
      Break + "#endif" + (After.starts_with("\n") ? "" : Break));
}

/// HIP's own * and / take (V, const V &); the same again would redefine them.
void avoidRedefinition(AstUnit &U, const FunctionDecl &Operator) {
  if (Operator.getNumParams() != 2 ||
      Operator.getParamDecl(0)->getType()->isReferenceType())
    return;
  if (TypeSourceInfo *Second = Operator.getParamDecl(1)->getTypeSourceInfo())
    if (auto Reference = Second->getTypeLoc().getAs<LValueReferenceTypeLoc>())
      U.replace(U.token(Reference.getAmpLoc()), " ");
}

/// The conversions that would let HIP's template for any scalar win instead.
bool convertsScalar(const CXXOperatorCallExpr &Call, unsigned Index) {
  QualType Wanted =
      valueType(Call.getDirectCallee()->getParamDecl(Index)->getType());
  return Wanted->isArithmeticType() &&
         valueType(Call.getArg(Index)->IgnoreImplicit()->getType()) != Wanted;
}

void castScalars(AstUnit &U, const CXXOperatorCallExpr &Call) {
  for (unsigned I = 0; I < Call.getNumArgs() && Call.isInfixBinaryOp(); ++I)
    if (convertsScalar(Call, I))
      U.wrap(*Call.getArg(I),
             "static_cast<" + typeName(valueType(Call.getArg(I)->getType())) +
                 ">(",
             ")");
}

/// The name that means \p Operator and none of HIP's, whose templates take the
/// type of a component and a number.
std::string fullName(const FunctionDecl &Operator) {
  std::string Name = "::" + Operator.getQualifiedNameAsString();
  const TemplateArgumentList *Arguments =
      Operator.getTemplateSpecializationArgs();
  if (!Arguments)
    return Name;
  std::vector<std::string> Types;
  for (const TemplateArgument &Each : Arguments->asArray()) {
    if (Each.getKind() != TemplateArgument::Type)
      break;
    Types.push_back(portedTypeName(Each.getAsType()));
  }
  return Name + (Name.ends_with('<') ? " <" : "<") + join(Types, ", ") + ">";
}

/// A template cannot deduce its arguments from hidden vectors, so each instance
/// gets an operator that takes them.
void addEntrance(AstUnit &U, const CXXOperatorCallExpr &Call) {
  const FunctionDecl &Operator = *Call.getDirectCallee();
  const FunctionDecl *Pattern = Operator.getTemplateInstantiationPattern();
  Site Where = Pattern && Pattern->getLexicalDeclContext()->isFileContext()
                   ? U.span(U.Context.getSourceManager()
                                .getExpansionRange(Pattern->getSourceRange())
                                .getAsRange())
                   : Site();
  if (!Where)
    return U.unported(Call.getOperatorLoc(),
                      "HIP's operator for vectors would be chosen here instead "
                      "of your template",
                      "make yours a function with a name");
  std::vector<std::string> Parameters, Arguments;
  for (auto [Name, Parameter, Operand] :
       zip(StringRef("ab"), Operator.parameters(), Call.arguments())) {
    QualType Given = valueType(Operand->IgnoreImplicit()->getType());
    std::string Type = portedTypeName(Parameter->getType());
    if (vectorRank(Given)) {
      Parameters.push_back(
          formatv("gpuport::hidden<{0}> {1}", portedTypeName(Given), Name));
      Arguments.push_back(
          formatv("({0})({1} &){2}", Type, portedTypeName(Given), Name));
    } else {
      Parameters.push_back(formatv(
          "{0} {1}", Given->isArithmeticType() ? portedTypeName(Given) : Type,
          Name));
      Arguments.push_back(formatv("({0}){1}", Type, Name));
    }
  }
  U.wrap(
      Where, "",
      formatv("{0}{1}{2}inline decltype(auto) {3}({4}) {{ return {5}({6}); }",
              StringRef(Where.File->Text).detectEOL(),
              runsOnHost(&Operator) ? "__host__ " : "",
              runsOnDevice(&Operator) ? "__device__ " : "",
              Operator.getNameAsString(), join(Parameters, ", "),
              fullName(Operator), join(Arguments, ", ")));
}

void callByName(AstUnit &U, const CXXOperatorCallExpr &Call) {
  std::string Name = fullName(*Call.getDirectCallee()) + "(";
  Site Sign = U.token(Call.getOperatorLoc());
  if (!Sign)
    return;
  U.wrap(Call, Name,
         Call.getNumArgs() == 2 && !Call.isInfixBinaryOp() ? ", 0)" : ")");
  StringRef Before = StringRef(Sign.File->Text).take_front(Sign.Range.Begin);
  if (Before.ends_with(" ") && Call.isInfixBinaryOp())
    --Sign.Range.Begin;
  U.replace(Sign, Call.isInfixBinaryOp() ? "," : "");
}

/// In a template, the same operands may be of other types in other instances.
void hideFromHip(AstUnit &U, const CXXOperatorCallExpr &Call) {
  if (Call.getDirectCallee()->isTemplateInstantiation())
    addEntrance(U, Call);
  for (const Expr *Operand : Call.arguments())
    if (vectorRank(Operand->getType()))
      U.wrap(*Operand, "gpuport::own_operator(", ")");
}

/// Whether one of HIP's operators may be chosen instead of \p Instance, of the
/// user's template, and do something else or make the call ambiguous.
bool losesToHip(const FunctionDecl &Instance) {
  if (!Instance.isTemplateInstantiation() ||
      is_contained({OO_Less, OO_Greater, OO_LessEqual, OO_GreaterEqual,
                    OO_AmpAmp, OO_PipePipe, OO_Exclaim, OO_Comma},
                   Instance.getOverloadedOperator()))
    return false;
  return !actsLikeHips(Instance) ||
         valueType(Instance.getParamDecl(0)->getType()) !=
             valueType(Instance.getParamDecl(1)->getType());
}

} // namespace

void portVectorOperators(AstUnit &U) {
  for (const NamedDecl *D : U.declarations()) {
    const auto *Operator = dyn_cast<FunctionDecl>(D);
    if (!isVectorOperator(U, Operator) || !hasRival(*Operator))
      continue;
    if (canBeLeftOut(*Operator))
      leaveToNvidia(U, *Operator);
    else
      avoidRedefinition(U, *Operator);
  }
  for (auto [Call, Function] : U.all<CXXOperatorCallExpr>()) {
    const FunctionDecl *Operator = Call->getDirectCallee();
    if (!isVectorOperator(U, Operator))
      continue;
    bool Clashes = (hasRival(*Operator) && !canBeLeftOut(*Operator)) ||
                   losesToHip(*Operator);
    SourceLocation Sign = Call->getOperatorLoc();
    if (Clashes && (Sign.isMacroID() || isGeneric(*Call, Function)))
      hideFromHip(U, *Call);
    else if (Clashes)
      callByName(U, *Call);
    else if (!actsLikeHips(*Operator) || takesOtherScalar(*Operator))
      castScalars(U, *Call);
  }
}

} // namespace gpuport
