// Where a running program's time goes. Each stretch between two looks at the
// program is charged to what it is doing at the second.

#ifndef GPUPORT_EXECUTE_TIMEACCOUNT_H
#define GPUPORT_EXECUTE_TIMEACCOUNT_H

#include "Runtime/ActivityAbi.h"

#include <array>
#include <string>

namespace gpuport {

class TimeAccount {
public:
  /// The program, which has run for \p Seconds, is doing \p Now. Nothing in
  /// that is trusted.
  void look(const abi::Activity &Now, double Seconds);

  /// "kernel add, launch 3: 512 of 4096 blocks, about 20 s left". Empty during
  /// the first few seconds.
  std::string progress() const;

  /// For a program that ran out of time: what took it, and what to shrink.
  std::string explain() const;

private:
  std::string nameOf(uint32_t Task) const;
  std::string describeShare(uint32_t Task) const;
  std::string adviceOn(uint32_t Task) const;
  uint64_t blocksDone() const;
  /// Of the running launch, or 0 if that cannot be told yet.
  double secondsLeft() const;

  abi::Activity Last = {};
  double Total = 0;
  /// By task. The first is host code.
  std::array<double, abi::Activity::MostTasks + 1> Spent = {};
  /// When the running launch began, and when it last finished a block.
  double LaunchStart = 0, LastAdvance = 0;
};

} // namespace gpuport

#endif
