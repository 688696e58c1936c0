// Tests whether one function or op refines another: on every input on which BEFORE is defined,
// AFTER must not stop, and must give the same results, prints and written arguments. An element
// that BEFORE leaves undefined may become anything.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/exec/evaluate.h"

namespace oplens::exec {

/// From the best to the worst.
enum class Verdict : uint8_t { Same, Close, Unknown, Differs };
/// "same", "close", "unknown", "differs".
StringRef nameOf(Verdict verdict);

enum class Side : uint8_t { Before, After };

struct CompareOptions {
  /// How both sides run. Its `inputs` are BEFORE's: one with elements is used in every trial, a
  /// type alone fixes the shape, and an empty one fixes nothing.
  Request run;
  /// Floats may differ by this much, as for `--expect`, and rounding is no excuse for more.
  std::optional<double> tolerance;
  /// By default, as many as a fixed amount of work allows.
  std::optional<uint64_t> trials;
  uint64_t seed = 0;
  /// A program with scalable vectors is also tried with twice and four times `run.vscale`.
  bool variesVscale = true;
  /// No input is infinite or NaN.
  bool isFinite = false;
  /// Whatever still runs after this long is given up.
  double seconds = 60;
  /// After this long no further trial starts, if one has given a verdict.
  double secondsForTrials = 20;
  /// Whether to shrink a counterexample, and to find the op that wrote the wrong element.
  bool explains = true;
  /// Gives a `Counterexample` with no cells for `Same` and `Close` too, so that a run can be shown.
  bool keepsExample = false;
  /// The inputs of an earlier counterexample with the same BEFORE, to be tried first.
  std::vector<NamedValue> suspect;
};

struct Counterexample {
  /// One of BEFORE's results or written arguments, and what stands for it in AFTER.
  struct Values {
    NamedValue before;
    NamedValue after;
    /// The row-major positions that differ by more than rounding; none if the shapes differ.
    std::vector<int64_t> cells;
  };

  std::vector<NamedValue> inputs;  ///< BEFORE's.
  /// Requests that reproduce the difference. AFTER's inputs end with its out-parameters, and it has
  /// a `trace` if that leads to the op that wrote the first differing element.
  Request before;
  Request after;
  /// Nothing if AFTER stops, frees an argument or prints something else.
  std::optional<Values> values;
  /// Whether `oplens run` stops on BEFORE, since other elements of its results are undefined.
  bool isPartlyUndefined = false;
};

struct Comparison {
  Verdict verdict = Verdict::Unknown;
  /// One line: what was tried, what differs first, or why nothing can be said.
  std::string reason;
  uint64_t trials = 0;    ///< The inputs on which BEFORE was defined.
  bool isProved = false;  ///< Every possible input was tried.
  /// For `Verdict::Close`, the largest absolute error: on inputs of moderate size, if they have
  /// one.
  double largestError = 0;
  std::optional<Counterexample> counterexample;

  /// The places that go with the reason: the op that wrote the element, or where a run stops.
  std::vector<Note> notes;
  /// The file of the notes; for `Verdict::Unknown`, also the side that could not be run.
  Side side = Side::After;
  /// The options are at fault, as when an input does not fit its argument.
  bool isBadRequest = false;
};

/// Each subject is a function or an op of a spec. The same options give the same answer, unless
/// the time runs out. `Host::progress` is told the share of the work done. Never throws.
Comparison compare(const Subject& before, const Subject& after, const CompareOptions& options = {},
                   const Host& host = {});

}  // namespace oplens::exec
