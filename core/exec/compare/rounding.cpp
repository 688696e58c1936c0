#include "core/exec/compare/rounding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace oplens::exec::comparing {
namespace {

// The exact engine takes about a second for a few million steps.
constexpr uint64_t kMostStepsToProbe = 4'000'000;
constexpr uint64_t kMostStepsToJitter = 300'000;
constexpr unsigned kJitteredRuns = 16;
constexpr unsigned kHastyRuns = 4;
constexpr int64_t kElementsPerLookAtClock = 1 << 16;
/// An integer that a disturbance tips by one is not thereby allowed to be off by two.
constexpr double kReachOfInteger = 1.5;

/// A disturbed run may take another path, but not a much longer one.
uint64_t stepsToRepeat(const Observation& seen) { return 4 * seen.outcome.steps + 1000; }

std::array<double, 2> partsOf(const Scalar& value) {
  if (!value.type.isComplex()) return {value.asDouble(), 0};
  return {value.real().asDouble(), value.imaginary().asDouble()};
}

/// Of the finite floats in an input.
struct Magnitudes {
  double largest = 0;
  bool areWhole = true;
};

Magnitudes magnitudesOf(const Input& input) {
  Magnitudes all;
  for (const View& value : input.values) {
    const int64_t count = value.element.part().isFloat() ? value.count() : 0;
    for (int64_t position = 0; position < count; ++position) {
      for (const double part : partsOf(value.load(position))) {
        if (!std::isfinite(part)) continue;
        all.largest = std::max(all.largest, std::abs(part));
        all.areWhole &= part == std::trunc(part);
      }
    }
  }
  return all;
}

/// Whether a few products of such numbers leave the type's range.
bool couldOverflow(double largest, ScalarType type) {
  return 16 * largest * largest >
         Scalar::ofFloat(llvm::APFloat::getLargest(*type.semantics()), type).asDouble();
}

}  // namespace

/// The cells that are still to be explained, with what each was in the disturbed runs so far.
class RoundingJudge::Spreads {
 public:
  Spreads(const Trial& trial, ArrayRef<Cell> cells) {
    for (const Cell cell : cells) {
      open_.push_back({cell,
                       {trial.before.values[cell.value].data.load(cell.position),
                        trial.after.values[cell.value].data.load(cell.position)}});
    }
  }

  /// How many times its width a spread reaches, and what it reaches beyond that, in ulps.
  double reach = 2;
  double slack = 0;

  void add(Side side, const Observation& disturbed, const Observation& undisturbed) {
    const auto index = static_cast<size_t>(side);
    if (disturbed.outcome.stop) return;
    std::erase_if(open_, [&](Open& open) {
      const View& data = disturbed.values[open.cell.value].data;
      // The arithmetic decides even a shape, or whether the element is defined.
      if (!data.buffer || data.shape != undisturbed.values[open.cell.value].data.shape) return true;
      const Scalar value = data.load(open.cell.position);
      if (static_cast<bool>(value.undefined) != static_cast<bool>(open.values[index].undefined)) {
        return true;
      }
      if (open.values[1].undefined) return false;
      if (!value.type.part().isFloat()) {
        if (value.bits == open.values[index].bits) return false;
        const double before = partsOf(open.values[0])[0];
        const double move = std::abs(partsOf(value)[0] - partsOf(open.values[index])[0]);
        return std::abs(partsOf(open.values[1])[0] - before) <= kReachOfInteger * move;
      }
      for (const auto [spread, part, plain] :
           llvm::zip(open.spreads[index], partsOf(value), partsOf(open.values[index]))) {
        spread.add(plain, plain);
        spread.add(part, plain);
      }
      return isExplained(open);
    });
  }

  bool empty() const { return open_.empty(); }

  std::vector<Cell> cells() const {
    std::vector<Cell> cells;
    for (const Open& open : open_) cells.push_back(open.cell);
    return cells;
  }

 private:
  /// The values that one real number took in several runs.
  struct Spread {
    double lowest = INFINITY;
    double highest = -INFINITY;
    /// Whether some were finite and some not, or one was not of the kind of another.
    bool isUnstable = false;

    void add(double value, double undisturbed) {
      if (std::isfinite(value)) {
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
      }
      const bool isOfItsKind = std::isfinite(undisturbed) ? std::isfinite(value)
                               : std::isnan(undisturbed)  ? std::isnan(value)
                                                          : value == undisturbed;
      isUnstable |= !isOfItsKind;
    }
    double width() const { return std::max(highest - lowest, 0.0); }
  };

  struct Open {
    Cell cell;
    std::array<Scalar, 2> values;                  ///< By side.
    std::array<std::array<Spread, 2>, 2> spreads;  ///< By side, then by part.
  };

  bool isExplained(const Open& open) const {
    const auto partIsExplained = [&](size_t part) {
      const double before = partsOf(open.values[0])[part];
      const double after = partsOf(open.values[1])[part];
      const Spread& ofBefore = open.spreads[0][part];
      const Spread& ofAfter = open.spreads[1][part];
      if (before == after || (std::isnan(before) && std::isnan(after))) return true;
      if (!std::isfinite(before) || !std::isfinite(after)) {
        return ofBefore.isUnstable || ofAfter.isUnstable;
      }
      const ScalarType type = open.values[0].type;
      const double ulp = epsilonOf(type) * std::max(std::abs(before), smallestNormalOf(type));
      return std::abs(after - before) <= reach * (ofBefore.width() + ofAfter.width()) + slack * ulp;
    };
    return partIsExplained(0) && partIsExplained(1);
  }

  std::vector<Open> open_;
};

std::vector<Cell> RoundingJudge::unexplained(const Trial& trial, std::vector<Cell> cells,
                                             bool isHasty) {
  const unsigned runs = isHasty ? kHastyRuns : kJitteredRuns;
  const uint64_t steps = std::max(trial.before.outcome.steps, trial.after.outcome.steps / 4);
  if (runner_.isOutOfTime()) return cells;
  Spreads spreads(trial, cells);
  if (steps > kMostStepsToJitter) {
    const Magnitudes inputs = magnitudesOf(trial.input);
    if (!isHasty && steps <= kMostStepsToProbe && inputs.areWhole &&
        probe(Side::Before, trial).summary.inexact == 0 &&
        probe(Side::After, trial).summary.inexact == 0) {
      return cells;
    }
    const ScalarType type = trial.before.values[cells.front().value].data.element.part();
    if (couldOverflow(inputs.largest, type.isFloat() ? type : ScalarType::f32())) return {};
    jitterInputs(trial, runs, spreads);
    return spreads.cells();
  }

  const RoundingProbe::Summary before = probe(Side::Before, trial).summary;
  if (before.operations == 0) return cells;
  std::optional<RoundingProbe::Summary> after;
  if (before.inexact == 0) {
    after = probe(Side::After, trial).summary;
    if (after->inexact == 0) return cells;
  }
  // Which sum overflows depends on the order, and then anything may follow.
  bool isExplained = before.hasOverflowed;
  if (!isExplained) {
    jitterOperations(Side::Before, trial, 1, runs, spreads);
    isExplained = spreads.empty();
  }
  if (!isExplained) {
    // AFTER's terms may be larger than BEFORE's, but a narrower type is no excuse.
    if (!after) after = probe(Side::After, trial).summary;
    jitterOperations(Side::After, trial, before.largestEpsilon, runs / 2, spreads);
    isExplained =
        spreads.empty() || (after->hasOverflowed && after->largestEpsilon <= before.largestEpsilon);
  }
  if (!isExplained) return spreads.cells();
  return doSameArithmetic(trial) ? cells : std::vector<Cell>();
}

RoundingJudge::Probed RoundingJudge::probe(Side side, const Trial& trial,
                                           RoundingProbe::Options options) {
  options.includesCasts = clues_.allowsOtherCasts;
  const RoundingProbe probe(options);
  const bool isBefore = side == Side::Before;
  Observation seen =
      runner_.run(side, isBefore ? trial.input.values : trial.argumentsOfAfter,
                  stepsToRepeat(isBefore ? trial.before : trial.after), Runner::Mode::Exact);
  return {std::move(seen), probe.summary()};
}

void RoundingJudge::jitterOperations(Side side, const Trial& trial, double epsilon, unsigned runs,
                                     Spreads& spreads) {
  for (unsigned run = 0; run < runs && !spreads.empty(); ++run) {
    const Probed probed =
        probe(side, trial,
              {.jitterSeed = run / 2, .isMirrored = run % 2 == 1, .largestEpsilon = epsilon});
    spreads.add(side, probed.seen, side == Side::Before ? trial.before : trial.after);
  }
}

/// For a program that is too large for the exact engine. Moving the inputs shows the size of the
/// terms, but not the error that each addition makes, which is estimated from their number.
void RoundingJudge::jitterInputs(const Trial& trial, unsigned runs, Spreads& spreads) {
  int64_t outputs = 1;
  for (const NamedValue& value : trial.before.values) outputs += value.data.count();
  const double terms =
      static_cast<double>(trial.before.outcome.steps) / static_cast<double>(outputs);
  spreads.reach = 2 + std::sqrt(terms);
  spreads.slack = 8 + std::min(terms / 4, 16 * std::sqrt(terms));
  for (unsigned run = 0; run < runs / 2 && !spreads.empty() && !runner_.isOutOfTime(); ++run) {
    std::vector<View> arguments = trial.input.values;
    {
      RoundingProbe mover({.jitterSeed = run / 2, .isMirrored = run % 2 == 1});
      for (View& argument : arguments) {
        if (!argument.element.part().isFloat()) continue;
        argument = copyOfValue(argument);
        for (int64_t position = 0, count = argument.count(); position < count; ++position) {
          if (position % kElementsPerLookAtClock == 0 && runner_.isOutOfTime()) return;
          argument.store(position, mover.jittered(argument.load(position)));
        }
      }
    }
    spreads.add(Side::Before, runner_.run(Side::Before, arguments, stepsToRepeat(trial.before)),
                trial.before);
  }
}

/// The trial's own input will not do: with few distinct values, a sum in one order in one row may
/// be the sum in another order of the next.
bool RoundingJudge::doSameArithmetic(const Trial& trial) {
  std::vector<int64_t> key;
  for (const View& value : trial.input.values) {
    llvm::append_range(key, value.shape);
    if (value.rank() == 0 && !value.element.part().isFloat()) {
      key.push_back(value.load(0).bits.sextOrTrunc(64).getSExtValue());
    }
  }
  const auto [known, isNew] = sameArithmetic_.try_emplace(std::move(key), false);
  if (!isNew) return known->second;
  for (const bool alsoIntegers : {true, false, true}) {
    Trial arbitrary = trial;
    arbitrary.input = source_.withArbitraryElements(trial.input, alsoIntegers);
    arbitrary.argumentsOfAfter = runner_.argumentsOfAfter(arbitrary.input, trial.before);
    const Probed before = probe(Side::Before, arbitrary);
    const Probed after = probe(Side::After, arbitrary);
    if (before.seen.outcome.stop || after.seen.outcome.stop || before.summary.inexact == 0 ||
        before.summary.fingerprint != after.summary.fingerprint) {
      return false;
    }
  }
  return known->second = true;
}

}  // namespace oplens::exec::comparing
