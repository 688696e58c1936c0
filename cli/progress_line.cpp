#include "cli/progress_line.h"

#include <unistd.h>

#include <csignal>

#include <llvm/Support/raw_ostream.h>

#include "core/source/text.h"

namespace oplens::cli {
namespace {

constexpr std::chrono::milliseconds kQuietStart(500);
constexpr llvm::StringLiteral kEraseLine = "\r\x1b[K";

std::atomic<bool> wasInterrupted = false;

/// A second Ctrl-C ends the program at once.
void onInterrupt(int signal) {
  wasInterrupted = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

ProgressLine::ProgressLine() : isOnTerminal_(isatty(STDERR_FILENO) != 0) {
  if (isOnTerminal_) std::signal(SIGINT, onInterrupt);
}

ProgressLine::~ProgressLine() {
  if (!isOnTerminal_) return;
  clear();
  llvm::outs().flush();
  std::signal(SIGINT, SIG_DFL);
  if (wasInterrupted) std::raise(SIGINT);
}

void ProgressLine::show(StringRef what, double done) {
  if (!isOnTerminal_ || std::chrono::steady_clock::now() - start_ < kQuietStart) return;
  const std::string share = done > 0 ? formatted(" {0:P0}", done) : "";
  llvm::errs() << formatted("{0}{1}{2} (Ctrl-C cancels)", kEraseLine, printable(what), share);
  isShown_ = true;
}

void ProgressLine::clear() {
  if (isShown_) llvm::errs() << kEraseLine;
  isShown_ = false;
}

const std::atomic<bool>& ProgressLine::interrupted() { return wasInterrupted; }

}  // namespace oplens::cli
