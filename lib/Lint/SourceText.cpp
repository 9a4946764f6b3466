#include "Lint/SourceText.h"

#include "Frontend/Compile.h"
#include "Lint/Lesson.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gpuport::lint {

static constexpr StringRef Marker = "NOLINT";

SourceLocation startOf(const RawToken &Token, FileID File,
                       const SourceManager &Sources) {
  return Sources.getComposedLoc(File, Token.Text.data() -
                                          Sources.getBufferData(File).data());
}

std::vector<FileID> userFiles(const SourceManager &Sources) {
  std::vector<FileID> Files;
  for (unsigned I = 1; I < Sources.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
    if (Entry.isFile() && Entry.getFile().getContentCache().OrigEntry &&
        !isSystem(Entry.getFile().getFileCharacteristic()))
      Files.push_back(Sources.getFileID(
          SourceLocation::getFromRawEncoding(Entry.getOffset())));
  }
  return Files;
}

std::vector<Directive> directivesOf(FileID File, const SourceManager &Sources) {
  std::vector<Directive> Result;
  std::vector<RawToken> Tokens = lexRaw(Sources.getBufferData(File));
  for (ArrayRef<RawToken> Rest = Tokens; !Rest.empty();)
    if (ArrayRef<RawToken> Line = takeLine(Rest); !directiveName(Line).empty())
      Result.push_back({directiveName(Line), Line,
                        startOf(Line.back(), File, Sources)
                            .getLocWithOffset(Line.back().Text.size())});
  return Result;
}

bool isVendorSpecific(SourceLocation Where, const SourceManager &Sources) {
  Where = Sources.getSpellingLoc(Where);
  SmallVector<bool> Open;
  for (const Directive &Line :
       directivesOf(Sources.getFileID(Where), Sources)) {
    if (Where < Line.End)
      break;
    if (Line.Name.starts_with("if"))
      Open.push_back(false);
    if (Line.Name == "endif" && !Open.empty())
      Open.pop_back();
    if (Line.isCondition() && !Open.empty())
      Open.back() |= any_of(Line.Tokens, [](const RawToken &Word) {
        // The dialect has respelt __NVCC__ as __CUDA__.
        return Word.Text.starts_with("__HIP") || Word.Text == "__CUDA__" ||
               Word.Text.starts_with("__AMD");
      });
  }
  return is_contained(Open, true);
}

Suppressions::Suppressions(const SourceManager &Sources) {
  for (FileID File : userFiles(Sources)) {
    if (!Sources.getBufferData(File).contains(Marker))
      continue;
    for (const RawToken &Next :
         lexRaw(Sources.getBufferData(File), /*WithComments=*/true))
      if (Next.Kind == tok::comment)
        read(Next.Text, locationOf(startOf(Next, File, Sources), Sources));
  }
}

void Suppressions::read(StringRef Comment, Location Where) {
  size_t Start = Comment.find(Marker);
  if (Start == StringRef::npos)
    return;
  StringRef Rest = Comment.drop_front(Start + Marker.size());
  Where.Line += Comment.take_front(Start).count('\n');
  Where.Line += Rest.consume_front("NEXTLINE");
  if (!Rest.empty() && isAlnum(Rest.front()))
    return;
  StringRef List = Rest.consume_front("(") ? Rest.split(')').first : "all";
  for (StringRef Name : split(List, ','))
    Names.emplace(std::pair(Where.File, Where.Line), Name.trim());
}

bool Suppressions::covers(const Finding &F) const {
  StringRef Group = groupName(findLesson(F.Check)->Group);
  return any_of(make_range(Names.equal_range({F.Where.File, F.Where.Line})),
                [&](const auto &Entry) {
                  return is_contained<StringRef>({"all", "*", F.Check, Group},
                                                 Entry.second);
                });
}

} // namespace gpuport::lint
