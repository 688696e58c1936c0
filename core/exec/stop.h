#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/exec/values/scalar.h"
#include "core/source/diagnostic.h"

namespace oplens::exec {

/// Why a run ended early. It is thrown inside the executor, and never past `evaluate`.
struct Stop {
  enum class Kind : uint8_t {
    BadRequest,  ///< The inputs, attributes or names asked for; it has no range.
    Invalid,     ///< The file has errors.
    Unsupported,
    UndefinedBehaviour,
    AssertionFailed,
    Limit,
    Cancelled,
  };

  Kind kind = Kind::BadRequest;
  Range range;  ///< Empty for a built-in op.
  std::string message;
  std::vector<Note> notes;
  std::optional<size_t> input;  ///< The position of the input that is at fault, if it is one.

  Diagnostic diagnostic() const;
};

[[noreturn]] void refuseRequest(std::string message);
/// `what` completes "cannot evaluate ...".
[[noreturn]] void cannotEvaluate(Range range, StringRef what);
[[noreturn]] void undefinedBehaviour(Range range, std::string message,
                                     std::vector<Note> notes = {});
/// "uninitialised" or "poison".
StringRef stateOf(Origin origin);
/// Says where an undefined element came from.
Note noteOn(Origin origin);
/// `what`, such as "the condition", has no value; a note says where that came from.
[[noreturn]] void usedUndefined(Range range, StringRef what, Origin origin);

}  // namespace oplens::exec
