#include "Compare/Rules.h"

#include "Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cmath>
#include <fnmatch.h>

using namespace llvm;

namespace gpuport {

double Tolerance::relativeFor(abi::ValueKind Kind) const {
  if (Relative)
    return *Relative;
  switch (Kind) {
  case abi::ValueKind::Half:
    return 2e-3;
  case abi::ValueKind::BFloat:
    return 1.6e-2;
  case abi::ValueKind::Double:
    return 1e-11;
  default:
    return 1e-5;
  }
}

std::string Tolerance::describe() const {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << format("floats within %g", relativeFor(abi::ValueKind::Float));
  if (!Relative)
    OS << format(" and doubles within %g", relativeFor(abi::ValueKind::Double));
  OS << " of their size";
  if (Absolute > 0)
    OS << format(", or within %g", Absolute);
  return Text;
}

Error Rules::add(StringRef Name, StringRef Value, const Twine &Origin) {
  if (Value.empty())
    return usageError(Origin + ": " + Name + " needs a value");
  if (Name == "tolerance" || Name == "abs-tolerance") {
    double Number = 0;
    if (!to_float(Value, Number) || !std::isfinite(Number) || Number < 0)
      return usageError(Origin + ": '" + Value + "' is not a tolerance",
                        "give a number of at least 0, such as 1e-4");
    if (Name == "tolerance")
      Floats.Relative = Number;
    else
      Floats.Absolute = Number;
    return Error::success();
  }
  StringRef What;
  if (Name == "ignore-lines") {
    if (std::string Problem; !Lines.emplace_back(Value).isValid(Problem))
      return usageError(Origin + ": '" + Value +
                        "' is not a regular expression: " + Problem);
    What = "lines that match";
  } else if (Name == "ignore-file") {
    Files.push_back(Value.str());
    What = "files named";
  } else if (Name == "ignore-buffer") {
    Buffers.push_back(Value.str());
    What = "the buffer";
  } else if (Name == "ignore-fault") {
    IgnoredFaults.push_back(Value.str());
    What = "the original's faults of the check";
  } else {
    return usageError(Origin + ": unknown rule '" + Name + "'",
                      "the rules are ignore-lines, ignore-file, ignore-buffer, "
                      "ignore-fault, tolerance and abs-tolerance");
  }
  Ignored.push_back((What + " '" + Value + "' (" + Origin + ")").str());
  return Error::success();
}

Expected<Rules> Rules::read(ArrayRef<SourceFile> Sources,
                            ArrayRef<Setting> Given) {
  Rules Result;
  for (const SourceFile &File : Sources) {
    unsigned Number = 0;
    for (StringRef Line : split(File.Text, '\n')) {
      ++Number;
      Line = Line.trim();
      if (!Line.consume_front("//"))
        continue;
      Line = Line.ltrim();
      if (!Line.consume_front("gpuport-verify:"))
        continue;
      auto [Name, Value] = getToken(Line);
      if (Error E =
              Result.add(Name, Value.ltrim(),
                         sys::path::filename(File.Path) + ":" + Twine(Number)))
        return E;
    }
  }
  for (const auto &[Name, Value] : Given)
    if (Error E = Result.add(Name, Value, "--" + Name))
      return E;
  return Result;
}

std::string Rules::suggest(StringRef Name, const Twine &Value) const {
  return IsIndependent
             ? ""
             : ("; --" + Name + "=" + Value + " would accept it").str();
}

bool Rules::ignoresLine(StringRef Line) const {
  return any_of(Lines, [&](const Regex &Pattern) {
    return Pattern.match(Line.rtrim("\r\n"));
  });
}

bool Rules::ignoresFile(StringRef Path) const {
  return any_of(Files, [&](const std::string &Pattern) {
    StringRef Name =
        StringRef(Pattern).contains('/') ? Path : sys::path::filename(Path);
    return fnmatch(Pattern.c_str(), Name.str().c_str(), 0) == 0;
  });
}

bool Rules::ignoresBuffer(StringRef Name) const {
  return is_contained(Buffers, Name);
}

} // namespace gpuport
