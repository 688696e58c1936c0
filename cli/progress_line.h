#pragma once

#include <atomic>
#include <chrono>

#include "core/source/basics.h"

namespace oplens::cli {

/// One line on standard error, if that is a terminal, for work that has lasted a while. While it
/// exists, Ctrl-C sets `interrupted`; the line is then cleared before the signal takes its course.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(StringRef what, double done);
  void clear();
  static const std::atomic<bool>& interrupted();

 private:
  const bool isOnTerminal_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool isShown_ = false;
};

}  // namespace oplens::cli
