#include "Rules.h"

#include "Support/Error.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpuport::apimap {
namespace {

bool parseException(StringRef Keyword, ArrayRef<StringRef> Words,
                    Library &Current) {
  Exception Entry{.Kind = parseKind(Keyword)};
  if (Words.size() < 2 || (!Entry.Kind && Keyword != "name"))
    return false;
  if (Words[1] != "-")
    Entry.Hip = Words[1];
  if (Words.size() > 2)
    Entry.Detail = join(Words.drop_front(2), " ");
  for (StringRef Name : split(Words[0], ','))
    Current.Exceptions[Name.str()] = Entry;
  return true;
}

bool parseLine(StringRef Keyword, ArrayRef<StringRef> Words, Rules &Result) {
  if (Keyword == "internal") {
    for (StringRef Pattern : Words)
      Result.Internal.emplace_back(Pattern);
    return true;
  }
  if (Keyword == "library" && Words.size() == 2) {
    Result.Libraries.push_back({Words[0].str(), Regex(Words[1])});
    return true;
  }
  if (Result.Libraries.empty())
    return false;
  Library &Current = Result.Libraries.back();
  if (Keyword == "cuda" || Keyword == "hip") {
    for (StringRef Header : Words)
      (Keyword == "cuda" ? Current.CudaHeaders : Current.HipHeaders)
          .push_back(Header.str());
    return true;
  }
  if (Keyword == "prefix" && Words.size() >= 2) {
    for (StringRef Hip : Words.drop_front())
      Current.Prefixes.emplace_back(Words[0], Hip);
    return true;
  }
  if (Keyword == "reason" && Words.size() >= 2) {
    Current.Reasons.emplace_back(Regex(Words[0]),
                                 join(Words.drop_front(), " "));
    return true;
  }
  return parseException(Keyword, Words, Current);
}

} // namespace

Expected<Rules> parseRules(StringRef Text) {
  Rules Result;
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    SmallVector<StringRef> Words;
    SplitString(Line, Words);
    if (Words.empty() || Words[0].starts_with("#"))
      continue;
    if (!parseLine(Words[0], ArrayRef(Words).drop_front(), Result))
      return usageError("rules.txt:" + Twine(Number) + ": cannot read '" +
                        Line + "'");
  }
  return Result;
}

} // namespace gpuport::apimap
