// Watches, and may disturb, the float arithmetic of the exact engine.
//
// To learn how far a new order of arithmetic could move a result, `compare` runs a program several
// times with each operation's result moved by an ulp or two of its largest term. The spread of the
// results grows with the terms, and follows them through cancellation, `exp` and comparisons.
#pragma once

#include <cstdint>
#include <optional>
#include <random>

#include "core/exec/scalar/apply.h"

namespace oplens::exec {

/// While one exists, `apply` shows it every operation on the same thread. That spares each of the
/// interpreter's ops a parameter that only `compare` has a use for.
class RoundingProbe {
 public:
  struct Options {
    /// Without a seed, results are left as they are.
    std::optional<uint64_t> jitterSeed;
    /// Reverses the direction of each move, so that a pair of runs covers both sides of a
    /// threshold.
    bool isMirrored = false;
    /// No move is larger than for a type with this epsilon.
    double largestEpsilon = 1;
    /// Whether a cast to a narrower float counts as arithmetic.
    bool includesCasts = false;
  };

  struct Summary {
    uint64_t operations = 0;
    uint64_t inexact = 0;
    bool hasOverflowed = false;
    double largestEpsilon = 0;  ///< Of the narrowest type that it computed in.
    /// Equal for two runs that did the same operations on the same numbers, in any order.
    uint64_t fingerprint = 0;
  };

  explicit RoundingProbe(const Options& options);
  ~RoundingProbe();
  RoundingProbe(const RoundingProbe&) = delete;
  RoundingProbe& operator=(const RoundingProbe&) = delete;

  static RoundingProbe* current();

  void observe(const Operation& operation, ArrayRef<const Scalar*> operands, Scalar& result);
  /// A float or a complex number, moved as if its largest term were itself or `term`.
  Scalar jittered(const Scalar& value, double term = 0);
  const Summary& summary() const { return summary_; }

 private:
  const Options options_;
  RoundingProbe* const outer_;
  Summary summary_;
  std::mt19937_64 random_;
};

/// The distance from 1 to the next number of a float or complex type.
double epsilonOf(ScalarType type);
double smallestNormalOf(ScalarType type);

}  // namespace oplens::exec
