// Runs work that may exit, crash, never end or eat all memory, in a copy of this process.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <string>

#include "core/source/basics.h"

namespace oplens::tablegen {

class Child {
 public:
  /// What the work may do, from within the child.
  class Channel {
   public:
    explicit Channel(Child& child) : child_(child) {}
    /// Leaves a message for the parent, in place of the last one.
    void post(StringRef message) const;
    /// Allows the child this much more processor time.
    static void allow(std::chrono::milliseconds time);

   private:
    Child& child_;
  };

  enum class Ending : uint8_t {
    Finished,
    Crashed,  ///< Or it called `exit`, or ran out of memory.
    TimedOut,
    Prevented,  ///< Not the work's fault: it could not start, or was killed from outside.
  };
  struct Outcome {
    Ending ending;
    std::string message;  ///< The last one posted.
  };

  /// Starts the work. Other threads do not exist in the child, so it must take none of their locks.
  explicit Child(function_ref<void(const Channel&)> work);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  Outcome wait();

 private:
  struct Mailbox;

  Mailbox* mailbox_ = nullptr;
  pid_t id_ = -1;
};

}  // namespace oplens::tablegen
