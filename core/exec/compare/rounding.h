// Tells the differences that a new order of arithmetic explains from those that it does not.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/exec/compare/runner.h"
#include "core/exec/scalar/rounding_probe.h"

namespace oplens::exec::comparing {

/// An element of one of `Observation::values`.
struct Cell {
  unsigned value = 0;
  int64_t position = 0;
};

/// An input on which both sides ran to their end.
struct Trial {
  Input input;
  std::vector<View> argumentsOfAfter;
  Observation before;
  Observation after;
};

class RoundingJudge {
 public:
  RoundingJudge(Runner& runner, InputSource& source, const Clues& clues)
      : runner_(runner), source_(source), clues_(clues) {}

  /// Gives the differing cells that rounding does not explain. Rounding explains none if all the
  /// arithmetic was exact, or if both sides do the same arithmetic. Otherwise the program runs
  /// again with slightly perturbed results (see `RoundingProbe`), and a cell is explained if its
  /// value in AFTER lies within the spread of those runs. `isHasty` makes fewer runs, which may
  /// leave a cell unexplained that more would explain.
  std::vector<Cell> unexplained(const Trial& trial, std::vector<Cell> cells, bool isHasty);

 private:
  class Spreads;

  struct Probed {
    Observation seen;
    RoundingProbe::Summary summary;
  };

  Probed probe(Side side, const Trial& trial, RoundingProbe::Options options = {});
  void jitterOperations(Side side, const Trial& trial, double epsilon, unsigned runs,
                        Spreads& spreads);
  void jitterInputs(const Trial& trial, unsigned runs, Spreads& spreads);
  bool doSameArithmetic(const Trial& trial);

  Runner& runner_;
  InputSource& source_;
  const Clues& clues_;
  /// Caches `doSameArithmetic` by the shapes and the `index` arguments, on which the order of a sum
  /// may depend.
  std::map<std::vector<int64_t>, bool> sameArithmetic_;
};

}  // namespace oplens::exec::comparing
