#pragma once

#include <stdexcept>
#include <string>

#include "core/source/range.h"

namespace oplens::spec::python {

/// Thrown to end the reading of one op or one shorthand (such as `T1 = TV.T1`). It never leaves
/// `readOpDsl`.
class Refusal : public std::runtime_error {
 public:
  /// Python or OpDSL would refuse it too.
  static Refusal invalid(Range range, const std::string& message) { return {range, message, true}; }
  /// It may well work, but only running it would tell.
  static Refusal notStatic(Range range, const std::string& reason) {
    return {range, "cannot read this statically: " + reason, false};
  }

  Range range() const { return range_; }
  bool isInvalid() const { return isInvalid_; }

 private:
  Refusal(Range range, const std::string& message, bool isInvalid)
      : std::runtime_error(message), range_(range), isInvalid_(isInvalid) {}

  Range range_;
  bool isInvalid_;
};

}  // namespace oplens::spec::python
