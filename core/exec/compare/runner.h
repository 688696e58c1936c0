// Runs both sides on one input, and lines up what each leaves for its caller to see.
#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/exec/compare/compare.h"
#include "core/exec/compare/inputs.h"
#include "core/exec/prepared_call.h"

namespace oplens::exec::comparing {

using Clock = std::chrono::steady_clock;

/// BEFORE and AFTER, once their signatures are known.
struct Pairing {
  struct Party {
    Subject subject;
    Request request;  ///< Without inputs.
    Signature signature;
  };

  Party before;
  Party after;
  /// The values that `--input` fixes; the signature of BEFORE has their shapes.
  std::vector<std::optional<View>> given;
};

/// One side's run.
struct Observation {
  Outcome outcome;
  /// One for each link of the matching, then the numbers that were printed. Empty if the run
  /// stopped. A freed argument has no buffer.
  std::vector<NamedValue> values;
  /// What was printed, without those numbers and without the layout of a memref.
  std::string printedWords;
};

class Runner {
 public:
  enum class Mode : uint8_t {
    Plain,
    Exact,  ///< On the engine that a `RoundingProbe` can watch.
    CheckingAssumptions,
  };

  Runner(const Pairing& pairing, Matching matching, Host host, Clock::time_point deadline);

  /// AFTER's arguments: BEFORE's, then its out-parameters in the shapes of BEFORE's results.
  std::vector<View> argumentsOfAfter(const Input& input, const Observation& before) const;
  Observation run(Side side, ArrayRef<View> arguments, uint64_t steps, Mode mode = Mode::Plain);

  bool isOutOfTime() const;

  /// A measure of the time spent that is the same on every machine.
  uint64_t work = 0;

 private:
  NamedValue valueAt(const Outcome& outcome, Place place) const;

  const Pairing& pairing_;
  const Matching matching_;
  const Host host_;
  const Clock::time_point deadline_;
  /// By side, then by mode.
  std::array<std::array<std::unique_ptr<PreparedCall>, 3>, 2> calls_;
};

/// The request for running either side in a comparison.
Request comparingRequest(Request request);

}  // namespace oplens::exec::comparing
