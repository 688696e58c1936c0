// Runs both sides on one input, and classifies how their outputs differ.
#pragma once

#include <cstdint>
#include <vector>

#include "core/exec/compare/rounding.h"

namespace oplens::exec::comparing {

struct Finding {
  enum class Kind : uint8_t {
    NotCounted,  ///< BEFORE stops, or takes too long.
    Same,
    Close,
    /// One side meets an op that cannot run, AFTER takes too long, or the time is over.
    Blocked,
    // The ways to differ.
    AfterStops,
    AfterFrees,
    Shape,
    Elements,
    Printed,
  };

  Kind kind = Kind::NotCounted;
  Trial trial;
  /// For `AfterFrees`, `Shape` and `Elements`: where, in order. For `Blocked`: those that were not
  /// yet explained when the time ran out.
  std::vector<Cell> cells;
  /// Whether BEFORE left some, or all, of its elements undefined.
  bool isPartlyUndefined = false;
  bool isWhollyUndefined = false;

  // For `Close`.
  double largestError = 0;
  double largestRelativeError = 0;
  bool hasOtherIntegers = false;

  bool differs() const { return kind >= Kind::AfterStops; }
};

class Judge {
 public:
  Judge(Runner& runner, InputSource& source, const Clues& clues, std::optional<double> tolerance)
      : runner_(runner), clues_(clues), tolerance_(tolerance), rounding_(runner, source, clues) {}

  /// `steps` is BEFORE's budget. `isHasty` is as for `RoundingJudge`.
  Finding judge(const Input& input, uint64_t steps, bool isHasty = false);

 private:
  Finding runBoth(const Input& input, uint64_t steps, bool isHasty);
  void compareValues(Finding& finding, bool isHasty);
  /// Collects the cells of one value whose bits differ. If AFTER leaves some undefined, it collects
  /// only those, and gives false.
  bool collectCells(Finding& finding, unsigned value, std::vector<Cell>& cells) const;

  Runner& runner_;
  const Clues& clues_;
  const std::optional<double> tolerance_;
  RoundingJudge rounding_;
};

/// Whether a stop is the program's own doing, as opposed to a limit of ours.
bool isProgramsFault(const Stop& stop);

}  // namespace oplens::exec::comparing
