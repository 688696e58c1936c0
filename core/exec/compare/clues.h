// What the text of two programs says about the inputs that are worth trying.
#pragma once

#include <cstdint>
#include <vector>

#include "core/exec/evaluate.h"

namespace oplens::exec::comparing {

struct Clues {
  /// The numbers in both programs, without repeats: constants, and integers in attributes and
  /// affine maps.
  std::vector<Scalar> constants;
  /// The small positive integers among those and among static sizes: tile sizes, loop bounds.
  std::vector<int64_t> sizes;
  uint64_t opCount = 0;
  /// `index` is used for loops and subscripts, where passes take for granted that it never wraps.
  bool hasSubscripts = false;

  bool hasScalableVectors = false;
  /// BEFORE has an op for which `assumptionCheckOf` has a check.
  bool mayBreakAssumptions = false;

  // What BEFORE's `fastmath` flags allow: `nnan` or `ninf`; and `contract`, `reassoc` or `afn`.
  bool assumesFinite = false;
  bool allowsOtherCasts = false;
};

Clues cluesOf(const Subject& before, const Subject& after);

/// The function, then the functions and globals that it uses, directly or not.
std::vector<const ir::Op*> reachedFrom(const Subject& function);

}  // namespace oplens::exec::comparing
