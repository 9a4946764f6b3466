#include "Lint/Lesson.h"

#include "Lint/Check.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {

static constexpr StringRef GeneratedNote =
    "<!-- Made by `gpuport explain --write-docs docs/checks`. -->\n\n";

static std::string exampleWithout(StringRef Example, char Marker,
                                  StringRef Indent = "") {
  std::string Result;
  for (StringRef Line : split(Example.trim('\n'), '\n')) {
    if (Line.starts_with(Marker))
      continue;
    if (!Line.empty())
      Result += (Indent + Line.drop_front()).str();
    Result += '\n';
  }
  return Result;
}

StringRef groupName(CheckGroup Group) {
  constexpr StringRef Names[] = {"correctness", "performance", "portability",
                                 "run-time", "translation"};
  return Names[int(Group)];
}

std::string Lesson::wrongExample() const {
  return exampleWithout(Example, '+');
}

std::string Lesson::rightExample() const {
  return exampleWithout(Example, '-');
}

std::string Lesson::text() const {
  std::string Text =
      formatv("{0} ({1}, {2})\n\n{3}\n\n{4}\n", Name, groupName(Group),
              severityName(Level), Summary, Why.trim());
  if (!Example.empty())
    Text += formatv("\nWrong:\n\n{0}\nRight:\n\n{1}",
                    exampleWithout(Example, '+', "    "),
                    exampleWithout(Example, '-', "    "));
  return Text;
}

std::string Lesson::markdown() const {
  std::string Page = formatv(
      "{0}# {1}\n\n{2}\n\nGroup: {3}. Severity: {4}.\n\n## Why\n\n{5}\n",
      GeneratedNote, Name, Summary, groupName(Group), severityName(Level),
      Why.trim());
  if (!Example.empty())
    Page += formatv(
        "\n## Wrong\n\n```cuda\n{0}```\n\n## Right\n\n```cuda\n{1}```\n",
        wrongExample(), rightExample());
  return Page;
}

ArrayRef<const Lesson *> allLessons() {
  static const std::vector<const Lesson *> Lessons = [] {
    std::vector<const Lesson *> All;
    for (const lint::Check *Each : lint::allChecks())
      All.push_back(&Each->About);
    append_range(All, make_pointer_range(lint::runtimeLessons()));
    append_range(All, make_pointer_range(lint::translationLessons()));
    return All;
  }();
  return Lessons;
}

const Lesson *findLesson(StringRef Name) {
  const auto *Found =
      find_if(allLessons(), [&](const Lesson *L) { return L->Name == Name; });
  return Found == allLessons().end() ? nullptr : *Found;
}

std::string suggestCheck(StringRef Name) {
  auto Distance = [&](const Lesson *L) { return L->Name.edit_distance(Name); };
  const Lesson *Nearest = std::ranges::min(allLessons(), {}, Distance);
  if (Distance(Nearest) <= Nearest->Name.size() / 3)
    return ("did you mean '" + Nearest->Name + "'?").str();
  return "'gpuport explain' lists the checks";
}

std::string markdownIndex() {
  std::string Page = (GeneratedNote + "# Checks\n\n"
                                      "| check | group | severity | finds |\n"
                                      "| --- | --- | --- | --- |\n")
                         .str();
  for (const Lesson *L : allLessons())
    Page += formatv("| [{0}]({0}.md) | {1} | {2} | {3} |\n", L->Name,
                    groupName(L->Group), severityName(L->Level), L->Summary);
  return Page;
}

} // namespace gpuport
