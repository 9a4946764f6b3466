#include "Translate/Ptx/Ptx.h"

#include "Translate/Ptx/Forms.h"
#include "Translate/Ptx/Video.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr RegisterType Word{'u', 32}, Predicate{'p', 1};

using Operand = PtxOperandSyntax;

/// Whether the sign of \p Opcode's type leaves the bits of its result alone.
bool wrapsAround(StringRef Opcode) {
  return is_contained({"add", "addc", "sub", "subc", "neg", "mul.lo", "mad.lo",
                       "madc.lo", "mad.lo.cc", "madc.lo.cc"},
                      Opcode);
}

struct Instruction {
  /// As written, and then without its types, hints and state space.
  StringRef Written;
  std::string Opcode;
  SmallVector<RegisterType> Types;
  SmallVector<Operand, 4> Operands;
  /// Whether its first address is a place in shared memory, and not a pointer.
  bool IsShared = false;

  explicit Instruction(const PtxStatement &Statement)
      : Written(Statement.Name), Operands(Statement.Operands) {
    SmallVector<StringRef> Kept;
    for (StringRef Part : split(Written, '.'))
      if (std::optional<RegisterType> Type = RegisterType::parse(Part))
        Types.push_back(*Type);
      else if (Part == "shared" || Part == "shared::cta")
        IsShared = true;
      else if (!isHint(Part) && Part != "v2" && Part != "v4")
        Kept.push_back(Part);
    Opcode = join(Kept, ".");
    // In C++ only unsigned numbers may overflow.
    if (wrapsAround(Opcode) && type().Kind == 's' && type().Bits >= 32)
      Types.back().Kind = 'u';
  }

  RegisterType type() const { return Types.empty() ? Word : Types.back(); }
};

/// One of \p Count equal parts of \p Whole.
RegisterType partOf(RegisterType Whole, size_t Count) {
  return {'b', static_cast<unsigned>(Whole.Bits / Count)};
}

/// Stands on both sides of an operand's number until its C++ is put in.
constexpr char Mark = '\1';

std::string markOf(size_t Operand) { return Mark + utostr(Operand) + Mark; }

class Writer {
public:
  explicit Writer(ArrayRef<AsmOperand> Operands) : Operands(Operands) {}

  PtxTranslation run(StringRef Template) {
    std::optional<std::vector<PtxStatement>> Parsed = parsePtx(Template);
    if (!Parsed)
      return {"", Template.trim().split('\n').first.str()};
    for (const PtxStatement &Each : *Parsed)
      statement(Each);
    if (HasCarry)
      Statements.insert(Statements.begin(), "bool carry = false");
    std::vector<std::string> Names = nameOperands();
    std::string Code, Marked = join(Statements, "; ");
    SmallVector<StringRef> Parts;
    StringRef(Marked).split(Parts, Mark);
    for (auto [Place, Part] : enumerate(Parts))
      if (size_t Index = 0;
          Place % 2 && to_integer(Part, Index, 10) && Index < Names.size())
        Code += Names[Index];
      else
        Code += Part;
    if (Statements.size() != 1 || Code.starts_with("if ") ||
        Code.starts_with("auto "))
      Code = "do { " + Code + "; } while (0)";
    bool KnowsWarp =
        any_of(ArrayRef<StringRef>{"lane", "_sync(", "mask(", "warp_id"},
               [&](StringRef Sign) { return StringRef(Code).contains(Sign); });
    return {Code, Obstacle, KnowsWarp};
  }

private:
  /// An asm evaluates each operand once, before its first instruction. Tells
  /// whether writing the operand's C++ at each of its uses could differ.
  bool needsVariable(size_t Index) const {
    const AsmOperand &Each = Operands[Index];
    StringRef Code = Each.Code;
    if (Each.Class == 'n' || all_of(Code, isDigit))
      return false;
    if (Code.contains("++") || Code.contains("--") ||
        Code.find_first_of("=?") != StringRef::npos)
      return true;
    size_t Uses = 0;
    bool MayHaveChanged = false;
    for (StringRef Statement : Statements) {
      size_t Count = Statement.count(markOf(Index));
      if (Count && MayHaveChanged && !Each.IsOutput)
        return true;
      Uses += Count;
      // The cast to a pointer is that of an address, which may be written to.
      MayHaveChanged |= Statement.contains(" *)") ||
                        any_of(enumerate(Operands), [&](auto Other) {
                          return Other.value().IsOutput &&
                                 Statement.contains(markOf(Other.index()));
                        });
    }
    bool MayCall = Code.contains('(');
    return Uses > 1 ? MayCall || !Each.IsOutput
                    : MayCall && (Uses == 0 || Statements.size() > 1);
  }

  /// The C++ for each operand. Declares the variables that some of them need.
  std::vector<std::string> nameOperands() {
    std::vector<std::string> Names, Declarations;
    for (auto [Index, Each] : enumerate(Operands)) {
      bool IsNamed = needsVariable(Index);
      Names.push_back(IsNamed ? "ptx_" + utostr(Index) : Each.Code);
      if (IsNamed)
        Declarations.push_back(formatv("auto {0}{1} = ({2})",
                                       Each.IsOutput ? "&" : "", Names.back(),
                                       Each.Code));
    }
    Statements.insert(Statements.begin(), Declarations.begin(),
                      Declarations.end());
    return Names;
  }

  std::string fail(StringRef What) {
    if (Obstacle.empty())
      Obstacle = What;
    return "";
  }

  void statement(const PtxStatement &Statement) {
    switch (Statement.Kind) {
    case PtxStatement::OpenScope:
      return Scopes.push_back(Temporaries);
    case PtxStatement::CloseScope:
      if (!Scopes.empty())
        Temporaries = Scopes.pop_back_val();
      return;
    case PtxStatement::Declaration:
      return declare(Statement);
    case PtxStatement::Label:
      fail(Statement.Name.str() + ":");
      return;
    case PtxStatement::Instruction:
      break;
    }
    std::string Guard = Statement.Guard
                            ? "if (" + read(*Statement.Guard, Predicate) + ") "
                            : "";
    size_t First = Statements.size();
    if (std::optional<VideoInstruction> Video = readVideo(Statement))
      video(*Video);
    else
      instruction(Instruction(Statement));
    for (std::string &Each : drop_begin(Statements, First))
      Each.insert(0, Guard);
  }

  void declare(const PtxStatement &Statement) {
    constexpr unsigned MaxCount = 256;
    std::optional<RegisterType> Type = RegisterType::parse(Statement.Name);
    for (const Operand &Each : Statement.Operands) {
      StringRef Name = Each.Terms[0].Text.ltrim('%');
      unsigned Count = 0;
      if (!Type || !isPlain(Name) ||
          (!Each.Offsets.empty() &&
           (!to_integer(Each.Offsets[0].Text, Count) || Count > MaxCount))) {
        fail(".reg ." + Statement.Name.str());
        return;
      }
      if (Each.Offsets.empty())
        declare(Name.str(), *Type);
      for (unsigned N = 0; N < Count; ++N)
        declare(Name.str() + utostr(N), *Type);
    }
  }

  void declare(const std::string &Name, RegisterType Type) {
    std::string Variable = "ptx_" + Name;
    while (!Variables.insert(Variable).second)
      Variable += "_";
    Temporaries[Name] = {Variable, Type};
    Statements.push_back(Type.spelling() + " " + Variable + " = 0");
  }

  /// Whether C++ reads \p Text as part of one name or number.
  static bool isPlain(StringRef Text) { return !Text.contains('{'); }

  struct Place {
    std::string Code;
    /// Only whether it is a float, and a temporary's size, are known.
    RegisterType Type;
  };

  std::optional<Place> place(StringRef Name) const {
    if (auto Found = Temporaries.find(Name.ltrim('%'));
        Found != Temporaries.end())
      return Found->second;
    unsigned Index = 0;
    if (!Name.consume_front("%") || !to_integer(Name, Index, 10) ||
        Index >= Operands.size())
      return std::nullopt;
    char Class = Operands[Index].Class;
    return Place{markOf(Index),
                 {Class == 'f' || Class == 'd' ? 'f' : 'b',
                  Class == 'l' || Class == 'd' ? 64U
                  : Class == 'h'               ? 16U
                                               : 32U}};
  }

  static std::string convert(const std::string &Code, RegisterType From,
                             RegisterType To) {
    if (From.isFloat() != To.isFloat())
      return formatv("gpuport::bit_cast<{0}>({1}({2}))", To.spelling(),
                     From.spelling(), Code);
    return To.spelling() + "(" + Code + ")";
  }

  std::string read(PtxTerm Term, RegisterType As) {
    StringRef Name = Term.Text;
    if (Term.Negated)
      return As.Kind == 'p'
                 ? "!" + read(PtxTerm{Name}, As)
                 : As.spelling() + "(-" + read(PtxTerm{Name}, As) + ")";
    if (std::optional<Place> From = place(Name))
      return convert(From->Code, From->Type, As);
    // 0f3F800000 and 0d3FF0000000000000 are floats, by their bits.
    if (Name.starts_with_insensitive("0f") ||
        Name.starts_with_insensitive("0d"))
      return convert("0x" + Name.drop_front(2).str(),
                     {'b', Name.size() > 10 ? 64U : 32U}, As);
    std::string Code = isDigit(Name[0]) && isPlain(Name)
                           ? Name.str()
                           : specialRegister(Name.ltrim('%'));
    return Code.empty() ? fail(Name) : As.spelling() + "(" + Code + ")";
  }

  /// Several terms are the parts of one value, the lowest first.
  std::string read(const Operand &From, RegisterType As) {
    if (From.Terms.size() == 1)
      return read(From.Terms[0], As);
    RegisterType Part = partOf(As, From.Terms.size()), Whole{'b', As.Bits};
    std::vector<std::string> Terms;
    for (auto [Index, Term] : enumerate(From.Terms))
      Terms.push_back(formatv("{0}({1}) << {2}", Whole.spelling(),
                              read(Term, Part), Index * Part.Bits));
    return convert(join(Terms, " | "), Whole, As);
  }

  void write(const Operand &To, const std::string &Value, RegisterType Type) {
    if (To.Terms.size() == 1)
      return write(To.Terms[0].Text, Value, Type);
    // Only mov splits a value; setp's second result is another value.
    if (Type.Kind != 'b')
      fail(To.Terms[1].Text);
    RegisterType Part = partOf(Type, To.Terms.size());
    for (auto [Index, Term] : enumerate(To.Terms))
      write(
          Term.Text,
          formatv("{0}({1} >> {2})", Part.spelling(), Value, Index * Part.Bits),
          Part);
  }

  void write(StringRef Name, const std::string &Value, RegisterType Type) {
    if (std::optional<Place> To = place(Name)) {
      Statements.push_back(To->Code + " = " +
                           (To->Type.isFloat() == Type.isFloat()
                                ? Value
                                : convert(Value, Type, To->Type)));
    } else if (Name != "_") {
      fail(Name);
    }
  }

  std::string address(const Operand &At, RegisterType Type, bool IsShared) {
    std::optional<Place> From = place(At.Terms[0].Text);
    if (!From || At.Terms.size() > 1 || (!IsShared && From->Type.Bits != 64))
      return fail("address [" + At.Terms[0].Text.str() + "]");
    std::string Code = "(" + From->Code + ")";
    if (IsShared)
      Code = "gpuport::cvta_shared_to_generic(size_t" + Code + ")";
    for (PtxTerm Offset : At.Offsets)
      Code = formatv("((char *){0} + {1})", Code, read(Offset, {'s', 64}));
    return "((" + Type.spelling() + " *)" + Code +
           (Element ? " + " + utostr(Element) : "") + ")";
  }

  std::string expand(StringRef Form, const Instruction &I) {
    RegisterType Type = I.type(), Wide{Type.Kind, 2 * Type.Bits};
    StringMap<std::string> Names = {{"$T", Type.spelling()},
                                    {"$W", Wide.spelling()},
                                    {"$F", Type.Bits == 32 ? "f" : ""},
                                    {"$D", Type.Bits == 32 ? "f" : "d"}};
    std::string Code;
    for (; !Form.empty(); Form = Form.drop_front()) {
      char Sign = Form[0];
      bool IsOperand = StringRef("$#?^@").contains(Sign) && Form.size() > 1 &&
                       isDigit(Form[1]);
      if (Sign != '$' && !IsOperand) {
        Code += Sign;
        continue;
      }
      size_t Index = Form[1] - '0';
      if (!IsOperand)
        Code += Names[Form.take_front(2)];
      else if (Index >= I.Operands.size())
        return fail(I.Written);
      else if (Sign == '@')
        Code += address(I.Operands[Index], Type, I.IsShared);
      else
        Code += read(I.Operands[Index], Sign == '$'   ? Type
                                        : Sign == '#' ? Word
                                        : Sign == '^' ? Wide
                                                      : Predicate);
      Form = Form.drop_front();
    }
    return Code;
  }

  void apply(StringRef Form, const Instruction &I) {
    // The flag cannot be carried from one asm statement to another.
    if (Form.contains("carry") && !Form.contains("carry = false") && !HasCarry)
      fail(I.Written);
    HasCarry |= Form.contains("carry");
    RegisterType Result = I.type();
    if (Form.consume_front("W"))
      Result.Bits *= 2;
    else if (Form.consume_front("U"))
      Result = Word;
    else if (Form.consume_front("P"))
      Result = Predicate;
    if (!Form.consume_front("="))
      Statements.push_back(expand(Form, I));
    else if (I.Operands.empty())
      fail(I.Written);
    else
      write(I.Operands[0], expand(Form, I), Result);
  }

  /// A load or store of a vector is one for each element.
  void access(StringRef Form, Instruction I) {
    size_t Side = I.Opcode.starts_with("st");
    for (PtxTerm Each : Operand(I.Operands[Side]).Terms) {
      I.Operands[Side].Terms = {Each};
      apply(Form, I);
      ++Element;
    }
    Element = 0;
  }

  void shuffle(Instruction I, StringRef Mode) {
    SmallVectorImpl<PtxTerm> &Results = I.Operands[0].Terms;
    std::string Form = formatv(
        "=gpuport::shuffle_lanes(gpuport::Shuffle::{0}, $1, #2, #3, {1}", Mode,
        I.Operands.size() > 4 ? "#4" : "gpuport::activemask()");
    if (Results.size() > 1)
      if (std::optional<Place> Flag = place(Results.pop_back_val().Text))
        Form += ", &" + Flag->Code;
    apply(Form + ")", I);
  }

  void conversion(const Instruction &I, StringRef Modifier) {
    RegisterType To = I.Types[0], From = I.Types[1];
    std::string Value = read(I.Operands[1], From);
    StringRef Whole = StringSwitch<StringRef>(Modifier)
                          .Case("rni", "rint")
                          .Case("rzi", "trunc")
                          .Case("rmi", "floor")
                          .Case("rpi", "ceil")
                          .Default("");
    if (!Whole.empty() && (To.isFloat() || From.Bits == 32))
      Value = formatv(To.isFloat() ? "{1}({2})"
                                   : "gpuport::to_integer<{0}>({1}({2}))",
                      To.spelling(), Whole, Value);
    else if (!Modifier.empty() && Modifier != "rn")
      fail(I.Written);
    write(I.Operands[0], To.spelling() + "(" + Value + ")", To);
  }

  void video(const VideoInstruction &Video) {
    SmallVector<std::string> Sources(3, "0");
    for (auto [Source, Term] : zip(Sources, Video.Sources))
      Source = read(Term, Word);
    write(Video.Destination,
          videoFunction(Video) + "(" + join(Sources, ", ") + ")", Word);
  }

  /// After the size may come how many bytes to read, or whether to read none,
  /// and then a policy for the cache.
  void copy(const Instruction &I) {
    constexpr RegisterType Byte{'u', 8};
    std::string Size = read(I.Operands[2], Word), Given;
    if (I.Operands.size() > 3U + I.Written.contains("cache_hint")) {
      std::optional<Place> Last = place(I.Operands[3].Terms[0].Text);
      Given = Last && Last->Type.Kind == 'p'
                  ? ", " + read(I.Operands[3], Predicate) + " ? 0 : " + Size
                  : ", " + read(I.Operands[3], Word);
    }
    Statements.push_back(formatv("gpuport::copy_to_shared<{0}>({1}, {2}{3})",
                                 Size, address(I.Operands[0], Byte, true),
                                 address(I.Operands[1], Byte, false), Given));
  }

  void instruction(const Instruction &I) {
    auto [Name, Modifier] = StringRef(I.Opcode).split('.');
    StringRef Form = instructionForm(I.Opcode, I.type());
    bool TypesAgree = all_of(
        I.Types, [&](RegisterType T) { return T.Kind == I.type().Kind; });
    if (Name == "cvt" && I.Types.size() == 2 && I.Operands.size() == 2)
      conversion(I, Modifier);
    else if (I.Opcode == "cvta.to" && I.IsShared)
      apply("=gpuport::cvta_generic_to_shared((void *)$1)", I);
    else if (I.Opcode == "cvta" && I.IsShared)
      apply("=$T(gpuport::cvta_shared_to_generic($1))", I);
    else if ((I.Opcode == "cp.async" || I.Opcode == "cp.async.cg") &&
             I.Operands.size() >= 3)
      copy(I);
    else if (Name == "shfl" && I.Operands.size() >= 4)
      shuffle(I, Modifier);
    else if ((I.Opcode == "bar" || I.Opcode == "barrier") &&
             I.Operands.size() == 1)
      Statements.emplace_back("__syncthreads()");
    else if (Form.empty() || !TypesAgree)
      fail(I.Written);
    else if ((Name == "ld" || Name == "st") && I.Operands.size() >= 2)
      access(Form, I);
    else
      apply(Form, I);
  }

  ArrayRef<AsmOperand> Operands;
  StringMap<Place> Temporaries;
  /// The temporaries as they were outside each open scope.
  SmallVector<StringMap<Place>> Scopes;
  StringSet<> Variables;
  std::vector<std::string> Statements;
  std::string Obstacle;
  bool HasCarry = false;
  /// Which element of a vector is being loaded or stored.
  unsigned Element = 0;
};

} // namespace

PtxTranslation translatePtx(StringRef Template, ArrayRef<AsmOperand> Operands) {
  return Writer(Operands).run(Template);
}

} // namespace gpuport
