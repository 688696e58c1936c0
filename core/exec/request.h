// What to run and how, as the user wrote it: in flags, in an `oplens: run` comment or in a panel.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/exec/values/buffer.h"
#include "core/source/result.h"

namespace oplens::exec {

inline constexpr int64_t kMaxVscale = 1024;

enum class Engine : uint8_t { Exact, Fast };

struct Request {
  std::string entry;    ///< A function, or an op of a spec.
  std::string builtin;  ///< `linalg.matmul`.
  /// `2x2xi8=1,2,3,4`, in order. Those that are empty or missing at the end are made up.
  std::vector<std::string> inputs;
  std::vector<std::string> attributes;  ///< `cast=cast_unsigned`, `strides=2,2`.
  std::vector<std::string> expected;    ///< A value for each result, in order.
  /// Floats may differ from the expected by this much, times the expected if that is above 1.
  double tolerance = 0;
  /// `C[1,2]`. The name of any of `Outcome::results` will do.
  std::string trace;
  Engine engine = Engine::Fast;
  /// What each scalable dim of a vector is multiplied by.
  int64_t vscale = 1;
  bool isVscaleGiven = false;
  uint64_t memoryLimit = kDefaultMemoryLimit;
  /// Ends before anything is computed, with the outcome's inputs and attributes set.
  bool isDryRun = false;
  /// An undefined element of a result is handed back as such, and does not stop the run.
  bool keepsUndefined = false;
  /// `rtclock` always gives 0, so that two runs print the same.
  bool stopsClock = false;
  /// With `Engine::Exact`, also stops where the program breaks what passes take for granted.
  bool checksAssumptions = false;

  /// Takes a flag, named without its dashes. Gives the reason if it cannot.
  std::optional<std::string> set(StringRef flag, StringRef value);
};

/// Those that `Request::set` takes.
ArrayRef<StringRef> requestFlags();

}  // namespace oplens::exec
