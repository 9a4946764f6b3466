#include "Translate/Ptx/Video.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {
namespace {

using Video = VideoInstruction;

std::string typeOf(Video::Field Part) {
  return formatv("{0}int{1}_t", Part.Signed ? "" : "u", Part.Bits);
}

/// A field of the sources, in a type that holds any step's value.
std::string read(Video::Field Part) {
  std::string Word = Part.First < 32 ? "a" : "b";
  if (Part.First % 32)
    Word += formatv(" >> {0}", Part.First % 32);
  return formatv("int64_t({0}({1}))", typeOf(Part), Word);
}

std::string addend(const Video &Form) {
  return Form.Steps[0].Result.Signed ? "int32_t(c)" : "c";
}

std::string compute(const Video &Form, Video::OperationKind Operation,
                    const std::string &X, const std::string &Y) {
  auto Count = [&] {
    return Form.Wraps ? "(" + Y + " & 31)"
                      : compute(Form, Video::Least, Y, "32");
  };
  switch (Operation) {
  case Video::Add:
    return formatv("{0} + {1}", X, Y);
  case Video::Subtract:
    return formatv("{0} - {1}", X, Y);
  case Video::Distance:
    return formatv("gpuport::video_distance({0}, {1})", X, Y);
  case Video::Least:
    return formatv("gpuport::video_least({0}, {1})", X, Y);
  case Video::Greatest:
    return formatv("gpuport::video_greatest({0}, {1})", X, Y);
  case Video::Average:
    return formatv("gpuport::video_average({0}, {1})", X, Y);
  case Video::ShiftLeft:
    return formatv("({0} * (__int128(1) << {1}))", X, Count());
  case Video::ShiftRight:
    return formatv("({0} >> {1})", X, Count());
  case Video::MultiplyAdd:
    return formatv("(({0}__int128({1}) * {2} {3} {4}{5}) >> {6})",
                   Form.NegatesProduct ? "-" : "", X, Y,
                   Form.NegatesAddend ? "-" : "+", addend(Form),
                   Form.PlusOne ? " + 1" : "", Form.Scale);
  case Video::Compare:
    return formatv("int64_t({0} {1} {2})", X,
                   StringSwitch<StringRef>(Form.Comparison)
                       .Case("eq", "==")
                       .Case("ne", "!=")
                       .Case("lt", "<")
                       .Case("le", "<=")
                       .Case("gt", ">")
                       .Default(">="),
                   Y);
  }
  llvm_unreachable("every operation is listed");
}

} // namespace

std::string videoFunction(const VideoInstruction &Form) {
  std::string Body;
  for (const Video::Step &Step : Form.Steps) {
    Video::Field To = Step.Result;
    std::string Value =
        compute(Form, Form.Operation, read(Step.A), read(Step.B));
    if (Form.Saturates)
      Value = formatv("gpuport::video_clamp<{0}>({1})", typeOf(To), Value);
    if (Form.Overflows)
      Value = formatv("int32_t({0})", Value);
    if (Form.Secondary)
      Value = compute(Form, *Form.Secondary, Value, addend(Form));
    else if (To.Bits < 32)
      Value = formatv("gpuport::bit_field_insert<uint32_t>({0}, c, {1}, {2})",
                      Value, To.First, To.Bits);
    Body += "c = " + Value + "; ";
  }
  return "([](uint32_t a, uint32_t b, uint32_t c) { " + Body + "return c; })";
}

} // namespace gpuport
