#include "Frontend/Compile.h"

#include "Frontend/HeaderCache.h"
#include "Frontend/Invocation.h"
#include "Frontend/SearchPath.h"
#include "Support/Files.h"
#include "Support/Paths.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace gpuport {

std::optional<std::string> courseHeadersFor(const SourceFile &File,
                                            const CompileOptions &Options) {
  auto Mentions = [](StringRef Text) { return Text.contains("wb.h"); };
  if (Mentions(File.Text) ||
      any_of(withUserHeaders(File.Path, Options.Flags), [&](StringRef Path) {
        return Mentions(expectedToOptional(readFile(Path)).value_or(""));
      }))
    return resourcePath("include/courses");
  return std::nullopt;
}

Location locationOf(SourceLocation Loc, const SourceManager &Sources) {
  PresumedLoc Place = Sources.getPresumedLoc(Sources.getFileLoc(Loc),
                                             /*UseLineDirectives=*/false);
  if (Place.isInvalid())
    return {};
  return {Place.getFilename(), Place.getLine(), Place.getColumn()};
}

Expected<Diagnostics> compile(const SourceFile &File, Side Half,
                              const CompileOptions &Options,
                              FrontendAction &Action) {
  Expected<Invocation> Call = Invocation::create(File, Half, Options);
  if (!Call)
    return Call.takeError();
  useCachedHeaders(*Call);
  return Call->run(*Call->Options, Call->Text, Action);
}

} // namespace gpuport
