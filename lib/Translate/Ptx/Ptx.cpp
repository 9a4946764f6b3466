#include "Translate/Ptx/Ptx.h"

#include "Translate/Ptx/Forms.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr RegisterType Word{'u', 32}, Predicate{'p', 1};

struct Instruction {
  /// As written, and then without its types and hints.
  StringRef Written;
  std::string Opcode;
  SmallVector<RegisterType> Types;
  SmallVector<StringRef> Operands;

  RegisterType type() const { return Types.empty() ? Word : Types.back(); }
};

/// Splits at the commas outside braces.
SmallVector<StringRef> splitOperands(StringRef Text) {
  SmallVector<StringRef> Parts;
  for (Text = Text.trim(); !Text.empty();) {
    size_t End = Text.find(',', Text.starts_with("{") ? Text.find('}') : 0);
    Parts.push_back(Text.take_front(End).trim());
    Text = Text.substr(End).ltrim(", \t\n");
  }
  return Parts;
}

Instruction parseInstruction(StringRef Text) {
  Instruction Result{
      Text.take_while([](char C) { return !isSpace(C) && C != '{'; })};
  SmallVector<StringRef> Kept;
  for (StringRef Part : split(Result.Written, '.'))
    if (std::optional<RegisterType> Type = RegisterType::parse(Part))
      Result.Types.push_back(*Type);
    else if (!isHint(Part) && Part != "v2" && Part != "v4")
      Kept.push_back(Part);
  Result.Opcode = join(Kept, ".");
  Result.Operands = splitOperands(Text.drop_front(Result.Written.size()));
  return Result;
}

std::string withoutComments(StringRef Text) {
  std::string Plain;
  for (StringRef Line : split(Text, '\n'))
    Plain += Line.split("//").first.str() + " ";
  return Plain;
}

class Writer {
public:
  explicit Writer(ArrayRef<AsmOperand> Operands) : Operands(Operands) {}

  PtxTranslation run(StringRef Template) {
    std::string Text = withoutComments(Template);
    for (StringRef Statement : split(Text, ';'))
      if (Statement = Statement.ltrim("{} \t\r").rtrim(); !Statement.empty())
        statement(Statement);
    if (HasCarry)
      Statements.insert(Statements.begin(), "bool carry = false");
    std::string Code = join(Statements, "; ");
    if (Statements.size() != 1 || Code.starts_with("if "))
      Code = "do { " + Code + "; } while (0)";
    bool KnowsWarp =
        any_of(ArrayRef<StringRef>{"lane", "_sync(", "mask(", "warp_id"},
               [&](StringRef Sign) { return StringRef(Code).contains(Sign); });
    return {Code, Obstacle, KnowsWarp};
  }

private:
  std::string fail(StringRef What) {
    if (Obstacle.empty())
      Obstacle = What;
    return "";
  }

  void statement(StringRef Text) {
    if (Text.consume_front(".reg"))
      return declare(Text.ltrim());
    std::string Guard;
    if (Text.consume_front("@")) {
      auto [Condition, Rest] = getToken(Text);
      Guard = "if (" + read(Condition, Predicate) + ") ";
      Text = Rest.ltrim();
    }
    size_t First = Statements.size();
    instruction(parseInstruction(Text));
    for (std::string &Each : drop_begin(Statements, First))
      Each.insert(0, Guard);
  }

  void declare(StringRef Text) {
    auto [TypeName, Names] = getToken(Text);
    std::optional<RegisterType> Type = RegisterType::parse(TypeName.ltrim('.'));
    if (!Type || Names.contains('<')) {
      fail(".reg " + Text.str());
      return;
    }
    for (StringRef Name : splitOperands(Names)) {
      std::string Variable = "ptx_" + Name.ltrim('%').str();
      Temporaries[Name.ltrim('%')] = {Variable, *Type};
      Statements.push_back(Type->spelling() + " " + Variable + " = 0");
    }
  }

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
    return Place{Operands[Index].Code,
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

  std::string read(StringRef Name, RegisterType As) {
    if (Name.consume_front("!"))
      return "!" + read(Name, As);
    if (Name.consume_front("{"))
      return pack(splitOperands(Name.rtrim("} ")), As);
    if (std::optional<Place> From = place(Name))
      return convert(From->Code, From->Type, As);
    // 0f3F800000 and 0d3FF0000000000000 are floats, by their bits.
    if (Name.starts_with_insensitive("0f") ||
        Name.starts_with_insensitive("0d"))
      return convert("0x" + Name.drop_front(2).str(),
                     {'b', Name.size() > 10 ? 64U : 32U}, As);
    std::string Code = !Name.empty() && (isDigit(Name[0]) || Name[0] == '-')
                           ? Name.str()
                           : specialRegister(Name.ltrim('%'));
    return Code.empty() ? fail(Name) : As.spelling() + "(" + Code + ")";
  }

  std::string pack(ArrayRef<StringRef> Parts, RegisterType As) {
    RegisterType Part{'b', static_cast<unsigned>(
                               As.Bits / std::max<size_t>(Parts.size(), 1))};
    std::vector<std::string> Terms;
    for (auto [Index, Name] : enumerate(Parts))
      Terms.push_back(formatv("{0}({1}) << {2}", As.spelling(),
                              read(Name, Part), Index * Part.Bits));
    return "(" + join(Terms, " | ") + ")";
  }

  void write(StringRef Name, const std::string &Value, RegisterType Type) {
    if (Name.consume_front("{")) {
      SmallVector<StringRef> Parts = splitOperands(Name.rtrim("} "));
      RegisterType Part{
          'b',
          static_cast<unsigned>(Type.Bits / std::max<size_t>(Parts.size(), 1))};
      for (auto [Index, Each] : enumerate(Parts))
        write(Each,
              formatv("{0}({1} >> {2})", Part.spelling(), Value,
                      Index * Part.Bits),
              Part);
    } else if (std::optional<Place> To = place(Name)) {
      Statements.push_back(To->Code + " = " +
                           (To->Type.isFloat() == Type.isFloat()
                                ? Value
                                : convert(Value, Type, To->Type)));
    } else if (Name != "_") {
      fail(Name);
    }
  }

  /// Only a 64-bit address is a pointer; one of 32 bits is a place in shared
  /// memory.
  std::string address(StringRef Operand, RegisterType Type) {
    auto [Base, Offset] = Operand.trim("[] ").split('+');
    std::optional<Place> From = place(Base.trim());
    if (!From || From->Type.Bits != 64)
      return fail("cvta address " + Operand.str());
    std::string Code = "(" + From->Code + ")";
    if (!Offset.empty())
      Code = "((char *)" + Code + " + " + read(Offset.trim(), {'s', 64}) + ")";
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
        Code += address(I.Operands[Index], Type);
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
    for (StringRef Each : splitOperands(I.Operands[Side].trim("{} "))) {
      I.Operands[Side] = Each;
      apply(Form, I);
      ++Element;
    }
    Element = 0;
  }

  void shuffle(Instruction I, StringRef Mode) {
    auto [Value, InRange] = I.Operands[0].split('|');
    std::string Form = formatv(
        "=gpuport::shuffle_lanes(gpuport::Shuffle::{0}, $1, #2, #3, {1}", Mode,
        I.Operands.size() > 4 ? "#4" : "gpuport::activemask()");
    if (std::optional<Place> Flag = place(InRange.trim()))
      Form += ", &" + Flag->Code;
    I.Operands[0] = Value.trim();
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

  void instruction(const Instruction &I) {
    auto [Name, Modifier] = StringRef(I.Opcode).split('.');
    StringRef Form = instructionForm(I.Opcode, I.type());
    bool TypesAgree = all_of(
        I.Types, [&](RegisterType T) { return T.Kind == I.type().Kind; });
    if (Name == "cvt" && I.Types.size() == 2 && I.Operands.size() == 2)
      conversion(I, Modifier);
    else if (Name == "shfl" && I.Operands.size() >= 4)
      shuffle(I, Modifier);
    else if ((I.Opcode == "bar" || I.Opcode == "barrier") &&
             I.Operands.size() == 1)
      Statements.emplace_back("__syncthreads()");
    else if (Form.empty() || !TypesAgree)
      fail(I.Written);
    else if ((Name == "ld" || Name == "st") && I.Operands.size() == 2)
      access(Form, I);
    else
      apply(Form, I);
  }

  ArrayRef<AsmOperand> Operands;
  StringMap<Place> Temporaries;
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
