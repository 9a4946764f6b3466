#include "Frontend/SourceFile.h"

#include "Support/Error.h"
#include "Support/Files.h"

using namespace llvm;

namespace gpuport {

Expected<SourceFile> readSource(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  if (StringRef(*Text).contains('\0'))
    return usageError("'" + Path + "' is a binary file, not source code");
  bool IsHip = !Path.ends_with(".cu") &&
               (Path.ends_with(".hip") || StringRef(*Text).contains("hip/hip"));
  return SourceFile{Path.str(), std::move(*Text),
                    IsHip ? Language::Hip : Language::Cuda};
}

} // namespace gpuport
