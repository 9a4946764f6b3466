#include "Report/Mustache.h"

#include "llvm/Support/Mustache.h"

using namespace llvm;

namespace gpuport {

std::string renderMustache(StringRef Template, json::Object Values) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  mustache::MustacheContext Context(Memory, Saver);
  std::string Text;
  raw_string_ostream OS(Text);
  mustache::Template(Template, Context).render(std::move(Values), OS);
  return Text;
}

} // namespace gpuport
