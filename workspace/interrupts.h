#pragma once

namespace oplens::workspace {

/// While any thread holds one, a signal that would end the program (Ctrl-C, `kill`, a hang-up)
/// waits. The program then ends by that signal when the last holder is done.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  ~DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;

  /// A signal came before this object was made, so the program may end at any moment.
  bool isTooLate() const { return isTooLate_; }

 private:
  bool isTooLate_ = false;
};

}  // namespace oplens::workspace
