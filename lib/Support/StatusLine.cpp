#include "Support/StatusLine.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;

namespace gpuport {
namespace {

std::atomic<bool> IsEnabled;
std::mutex Lock;
const StatusLine *Holder = nullptr;

void replaceLine(StringRef Text) {
  std::string Line = ("\r" + Text + "\033[K").str();
  std::ignore = write(STDERR_FILENO, Line.data(), Line.size());
}

/// A line that wrapped could not be taken back.
std::string fitted(StringRef Text) {
  winsize Window = {};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &Window);
  std::string Line(Text.take_front((Window.ws_col ? Window.ws_col : 80) - 1));
  std::ranges::replace_if(Line, std::not_fn(isPrint), '?');
  return Line;
}

bool isInBackground() {
  pid_t Foreground = tcgetpgrp(STDERR_FILENO);
  return Foreground > 0 && Foreground != getpgrp();
}

} // namespace

void enableStatusLine() {
  IsEnabled = isatty(STDERR_FILENO) && StringRef(std::getenv("TERM")) != "dumb";
}

void StatusLine::show(StringRef Text) {
  constexpr std::chrono::milliseconds Pause(200);
  if (Text.empty())
    return hide();
  auto Now = std::chrono::steady_clock::now();
  if (!IsEnabled || IsLineUnfinished || Now - LastShown < Pause ||
      isInBackground())
    return;
  std::scoped_lock Only(Lock);
  if (Holder && Holder != this)
    return;
  Holder = this;
  LastShown = Now;
  replaceLine(fitted(Text));
}

void StatusLine::hide() {
  std::scoped_lock Only(Lock);
  if (Holder != this)
    return;
  Holder = nullptr;
  replaceLine("");
}

void StatusLine::makeWayFor(int Descriptor, StringRef Output) {
  if (!IsEnabled || Output.empty() || !isatty(Descriptor))
    return;
  hide();
  IsLineUnfinished = !Output.ends_with('\n');
}

} // namespace gpuport
