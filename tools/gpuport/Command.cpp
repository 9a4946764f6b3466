#include "Command.h"

using namespace llvm;

namespace gpuport {

static std::vector<Command *> &registry() {
  static std::vector<Command *> Commands;
  return Commands;
}

Command::Command(StringRef Name, StringRef Description, StringRef Examples,
                 Handler Run, ArgumentStyle Style)
    : SubCommand(Name, Description), Examples(Examples), Run(Run), Style(Style),
      JsonFile("json", cl::sub(*this), cl::value_desc("file"),
               cl::desc("Write the report as JSON")) {
  registry().push_back(this);
}

ArrayRef<Command *> Command::all() { return registry(); }

Command *Command::find(StringRef Name) {
  auto Found = find_if(all(), [&](Command *C) { return C->getName() == Name; });
  return Found == all().end() ? nullptr : *Found;
}

} // namespace gpuport
