#include "Runtime/Device/Format.h"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace gpuport::rt {
namespace {

/// Removes and gives the characters of \p Allowed that \p Text starts with.
std::string_view takeWhile(std::string_view &Text, std::string_view Allowed) {
  std::string_view Taken = Text.substr(0, Text.find_first_not_of(Allowed));
  Text.remove_prefix(Taken.size());
  return Taken;
}

bool consume(std::string_view &Text, char Wanted) {
  bool Found = Text.starts_with(Wanted);
  Text.remove_prefix(Found);
  return Found;
}

/// As on a GPU, it is the host's C library that formats each value.
std::string formatOne(const std::string &Conversion, auto Value) {
  std::string Text(
      std::max(0, std::snprintf(nullptr, 0, Conversion.c_str(), Value)), '\0');
  std::snprintf(Text.data(), Text.size() + 1, Conversion.c_str(), Value);
  return Text;
}

/// The flags, width and precision, with any * replaced by its argument.
std::string takeLayout(std::string_view &Format, FormatArguments &Arguments) {
  auto TakeSize = [&] {
    return consume(Format, '*')
               ? std::to_string(int32_t(Arguments.nextNumber(4).value_or(0)))
               : std::string(takeWhile(Format, "0123456789"));
  };
  std::string Layout = "%" + std::string(takeWhile(Format, "-+ #0"));
  Layout += TakeSize();
  if (consume(Format, '.'))
    if (std::string Precision = TakeSize(); !Precision.starts_with('-'))
      Layout += "." + Precision;
  return Layout;
}

/// Formats the conversion that \p Format starts with, after its %. If it
/// is of a float, that goes to \p Real.
std::optional<std::string> takeConversion(std::string_view &Format,
                                          FormatArguments &Arguments,
                                          std::optional<double> &Real) {
  std::string Layout = takeLayout(Format, Arguments);
  std::string Length(takeWhile(Format, "hlzjt"));
  if (Format.empty() || Length.size() > 2)
    return std::nullopt;
  char Kind = Format.front();
  Format.remove_prefix(1);
  auto Is = [&](std::string_view Kinds) {
    return Kinds.find(Kind) != Kinds.npos;
  };
  if (Is("%"))
    return "%";
  if (Is("s")) {
    const char *Text = Arguments.nextString();
    return formatOne(Layout + Kind, Text ? Text : "(null)");
  }
  if (!Is("cdiouxXpaAeEfFgG"))
    return std::nullopt;

  bool IsInt =
      Is("c") || (Is("diouxX") && Length.find_first_not_of('h') == Length.npos);
  std::optional<uint64_t> Bits = Arguments.nextNumber(IsInt ? 4 : 8);
  if (!Bits)
    return std::nullopt;
  if (IsInt)
    return formatOne(Layout + (Is("c") ? "" : Length) + Kind, int32_t(*Bits));
  if (Is("diouxX"))
    return formatOne(Layout + "ll" + Kind, static_cast<long long>(*Bits));
  if (Is("p"))
    return formatOne(Layout + Kind, reinterpret_cast<void *>(*Bits));
  Real = std::bit_cast<double>(*Bits);
  return formatOne(Layout + Kind, *Real);
}

} // namespace

Formatted formatText(std::string_view Format, FormatArguments &Arguments) {
  Formatted Result;
  auto Append = [&](std::string_view Text, std::optional<double> Real = {}) {
    Result.Text += Text;
    Result.Exact += Real ? formatOne(" %.16e ", *Real) : std::string(Text);
  };
  for (size_t Percent; (Percent = Format.find('%')) != Format.npos;) {
    Append(Format.substr(0, Percent));
    std::string_view Written = Format.substr(Percent);
    Format = Written.substr(1);
    std::optional<double> Real;
    std::optional<std::string> Converted =
        takeConversion(Format, Arguments, Real);
    Written.remove_suffix(Format.size());
    Append(Converted ? *Converted : Written, Real);
  }
  Append(Format);
  return Result;
}

} // namespace gpuport::rt
