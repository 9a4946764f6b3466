#include "Runtime/Host/Answers.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <unistd.h>

namespace gpuport::rt::host {
namespace {

constexpr std::string_view Heading = "gpuport answers 1";

[[noreturn]] void stopAt(const std::string &Path, const std::string &Problem) {
  std::fprintf(stderr, "gpuport: error: the device's answers in '%s' %s\n",
               Path.c_str(), Problem.c_str());
  stopProgram(2);
}

std::optional<int64_t> numberIn(const std::string &Text) {
  int64_t Number = 0;
  const char *End = Text.data() + Text.size();
  auto [Stop, Problem] = std::from_chars(Text.data(), End, Number);
  if (Problem != std::errc() || Stop != End)
    return std::nullopt;
  return Number;
}

/// Absolute, since the program may change its folder. Empty if it is not set.
std::string pathIn(const char *Variable) {
  const char *Path = std::getenv(Variable);
  return Path && *Path ? std::filesystem::absolute(Path).string() : "";
}

class AnswerBook {
public:
  AnswerBook() {
    if (!InPath.empty())
      read();
  }

  bool isUsed() const { return !InPath.empty() || !OutPath.empty(); }

  std::string ask(std::string_view Question, std::string Own) {
    History &Of = Questions[std::string(Question)];
    auto Later = Of.Handed.upper_bound(++Of.Turn);
    std::string Given =
        Later == Of.Handed.begin() ? std::move(Own) : std::prev(Later)->second;
    if (!OutPath.empty() && (Of.Turn == 1 || Given != Of.Last))
      append(std::string(Question) + '\t' + std::to_string(Of.Turn) + '\t' +
             Given + '\n');
    return Of.Last = std::move(Given);
  }

  int64_t number(std::string_view Question, const std::string &Answer) const {
    if (std::optional<int64_t> Number = numberIn(Answer))
      return *Number;
    stopAt(InPath, "have no number for " + std::string(Question));
  }

  /// Combines \p Own with each positive answer handed in for \p Question.
  uint64_t fold(std::string_view Question, uint64_t Own, auto Combine) const {
    if (auto Found = Questions.find(Question); Found != Questions.end())
      for (const auto &[Turn, Answer] : Found->second.Handed)
        if (int64_t Number = number(Question, Answer); Number > 0)
          Own = Combine(Own, static_cast<uint64_t>(Number));
    return Own;
  }

private:
  struct History {
    /// By the turn from which each holds.
    std::map<int64_t, std::string> Handed;
    int64_t Turn = 0;
    std::string Last;
  };

  void read() {
    std::ifstream File(InPath);
    if (!File && errno == ENOENT)
      return;
    if (!File)
      stopAt(InPath, std::string("cannot be read: ") + std::strerror(errno));
    std::string Line;
    if (!std::getline(File, Line) || Line != Heading)
      stopAt(InPath, "do not begin with '" + std::string(Heading) + "'");
    for (unsigned Number = 2; std::getline(File, Line); ++Number) {
      size_t First = Line.find('\t'), Last = Line.rfind('\t');
      std::optional<int64_t> Turn =
          First == Last ? std::nullopt
                        : numberIn(Line.substr(First + 1, Last - First - 1));
      if (!Turn || File.eof())
        stopAt(InPath, "are damaged at line " + std::to_string(Number));
      Questions[Line.substr(0, First)].Handed[*Turn] = Line.substr(Last + 1);
    }
  }

  void append(std::string Lines) {
    if (OutFile < 0) {
      OutFile =
          open(OutPath.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
      Lines = std::string(Heading) + '\n' + Lines;
    }
    if (OutFile < 0 ||
        write(OutFile, Lines.data(), Lines.size()) != std::ssize(Lines))
      stopAt(OutPath,
             std::string("cannot be written: ") + std::strerror(errno));
  }

  const std::string InPath = pathIn("GPUPORT_ANSWERS_IN");
  const std::string OutPath = pathIn("GPUPORT_ANSWERS_OUT");
  int OutFile = -1;
  std::map<std::string, History, std::less<>> Questions;
};

AnswerBook &book() { return currentDevice().part<AnswerBook>(); }

[[maybe_unused]] const bool Registered = atProgramStart([] { book(); });

} // namespace

std::string answerText(std::string_view Question, std::string Own) {
  return book().isUsed() ? book().ask(Question, std::move(Own)) : Own;
}

int64_t answerNumber(std::string_view Question, int64_t Own) {
  if (!book().isUsed())
    return Own;
  return book().number(Question, answerText(Question, std::to_string(Own)));
}

uint64_t upperLimit(std::string_view Question, uint64_t Own) {
  return book().fold(Question, Own, std::ranges::max);
}

uint64_t leastAlignment(std::string_view Question, uint64_t Own) {
  return book().fold(Question, Own, std::ranges::min);
}

} // namespace gpuport::rt::host
