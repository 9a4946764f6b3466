// The device's answers: all that the API says of the hardware or its driver,
// rather than of the computation. Each is the answer to a question, which is
// worded alike for both vendors and includes its arguments: "warpSize",
// "pitch(1000)". A run that is repeated with another device's answers shows
// which of its output only reports the hardware.
//
// If GPUPORT_ANSWERS_OUT names a file, each answer is written there as it is
// given. A run that asks nothing makes no file.
//
// If GPUPORT_ANSWERS_IN names such a file, its answers are given in place of
// this device's own, which remain for the questions that it lacks. A file that
// does not exist has no answers. One that is damaged or cannot be read ends the
// program with status 2.
//
// The nth asking of a question gets the nth answer of the other run, or else
// its last. After the line "gpuport answers 1", the file has a line for each
// answer that differs from the one before it to the same question: the
// question, the turn from 1 and the answer, with tabs between them.

#ifndef GPUPORT_RUNTIME_HOST_ANSWERS_H
#define GPUPORT_RUNTIME_HOST_ANSWERS_H

#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

namespace gpuport::rt::host {

/// What to tell the program, where this device would say \p Own.
std::string answerText(std::string_view Question, std::string Own);

int64_t answerNumber(std::string_view Question, int64_t Own);

/// A number that does not fit a T becomes the nearest that does.
template <std::integral T> T answer(std::string_view Question, T Own) {
  using Limits = std::numeric_limits<T>;
  int64_t Given = answerNumber(Question, static_cast<int64_t>(Own));
  if (Given == static_cast<int64_t>(Own))
    return Own;
  if (std::cmp_less(Given, +Limits::min()))
    return Limits::min();
  return std::cmp_greater(Given, +Limits::max()) ? Limits::max() : Given;
}

/// "Name(1,2)".
std::string question(std::string_view Name, std::string_view First,
                     std::integral auto... Rest) {
  std::string Text = std::string(Name) + '(' + std::string(First);
  ((Text += ',' + std::to_string(Rest)), ...);
  return Text + ')';
}

std::string question(std::string_view Name, std::integral auto First,
                     std::integral auto... Rest) {
  return question(Name, std::to_string(First), Rest...);
}

// What a program does within the answers that it was handed must work. These
// two give the limits to enforce, and do not count as asking.

/// The greater of \p Own and the answers handed in for \p Question.
uint64_t upperLimit(std::string_view Question, uint64_t Own);

/// The lesser of \p Own and the positive answers handed in for \p Question.
uint64_t leastAlignment(std::string_view Question, uint64_t Own);

} // namespace gpuport::rt::host

#endif
