#include "Lint/SourceText.h"

#include "Frontend/Compile.h"
#include "Lint/Lesson.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gpuport::lint {

static constexpr StringRef Marker = "NOLINT";

static void forEachToken(FileID File, const SourceManager &Sources,
                         const LangOptions &Language,
                         function_ref<void(const Token &)> Visit) {
  Lexer Raw(File, Sources.getBufferOrFake(File), Sources, Language);
  Raw.SetCommentRetentionState(true);
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next))
    Visit(Next);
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

std::vector<Directive> directivesOf(FileID File, const SourceManager &Sources,
                                    const LangOptions &Language) {
  std::vector<Directive> Result;
  bool Inside = false;
  forEachToken(File, Sources, Language, [&](const Token &Next) {
    if (Next.isAtStartOfLine()) {
      Inside = Next.is(tok::hash);
      if (Inside)
        Result.emplace_back();
    }
    if (!Inside)
      return;
    if (Result.back().Tokens.size() == 1 && Next.is(tok::raw_identifier))
      Result.back().Name = Next.getRawIdentifier();
    Result.back().Tokens.push_back(Next);
  });
  return Result;
}

bool isVendorSpecific(SourceLocation Where, const SourceManager &Sources,
                      const LangOptions &Language) {
  Where = Sources.getSpellingLoc(Where);
  SmallVector<bool> Open;
  for (const Directive &Line :
       directivesOf(Sources.getFileID(Where), Sources, Language)) {
    if (Where < Line.Tokens.back().getEndLoc())
      break;
    if (Line.Name.starts_with("if"))
      Open.push_back(false);
    if (Line.Name == "endif" && !Open.empty())
      Open.pop_back();
    if (Line.isCondition() && !Open.empty())
      Open.back() |= any_of(Line.Tokens, [](const Token &Word) {
        StringRef Name =
            Word.is(tok::raw_identifier) ? Word.getRawIdentifier() : "";
        // The dialect has respelt __NVCC__ as __CUDA__.
        return Name.starts_with("__HIP") || Name == "__CUDA__" ||
               Name.starts_with("__AMD");
      });
  }
  return is_contained(Open, true);
}

Suppressions::Suppressions(const SourceManager &Sources,
                           const LangOptions &Language) {
  for (FileID File : userFiles(Sources)) {
    if (!Sources.getBufferData(File).contains(Marker))
      continue;
    forEachToken(File, Sources, Language, [&](const Token &Next) {
      if (Next.is(tok::comment))
        read({Sources.getCharacterData(Next.getLocation()), Next.getLength()},
             locationOf(Next.getLocation(), Sources));
    });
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
