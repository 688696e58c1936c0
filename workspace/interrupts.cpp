// Not LLVM's RemoveFileOnSignal: it overrides ignored signals, and other threads go on making
// files while its handler removes them.
#include "workspace/interrupts.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>

namespace oplens::workspace {
namespace {

// Each side sets its own variable and then reads the other, so at least one of them sees both.
std::atomic<int> holders = 0;
std::atomic<int> pendingSignal = 0;

void endBy(int number) {
  std::signal(number, SIG_DFL);
  kill(getpid(), number);
}

void onInterrupt(int number) {
  pendingSignal = number;
  if (holders == 0) endBy(number);
}

void installHandlers() {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction action{};
    // One that is ignored, as under `nohup`, stays so.
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = onInterrupt;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

DeferredInterrupts::DeferredInterrupts() {
  static std::once_flag installed;
  std::call_once(installed, installHandlers);
  ++holders;
  isTooLate_ = pendingSignal != 0;
}

DeferredInterrupts::~DeferredInterrupts() {
  if (--holders == 0 && pendingSignal != 0) endBy(pendingSignal);
}

}  // namespace oplens::workspace
