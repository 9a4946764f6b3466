#include "Frontend/Compile.h"

#include "Frontend/HeaderCache.h"
#include "Frontend/Invocation.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace gpuport {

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
