#include "core/exec/compare/judge.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/exec/values/compare.h"

namespace oplens::exec::comparing {
namespace {

using Kind = Finding::Kind;

/// Lowering makes loops of what was one step, but nothing makes this many more.
constexpr uint64_t kStepsOfAfterPerStep = 2000;
constexpr uint64_t kLeastStepsOfAfter = 4'000'000;
/// On the exact engine. A broken assumption mostly shows at once.
constexpr uint64_t kMostStepsToCheckAssumptions = 300'000;

bool isFiniteNumber(const Scalar& value) {
  if (value.type.isComplex())
    return isFiniteNumber(value.real()) && isFiniteNumber(value.imaginary());
  return !value.type.isFloat() || value.asFloat().isFinite();
}

/// Whether they agree but for the sign of a zero.
bool areEqualNumbers(const Scalar& a, const Scalar& b) {
  if (a.type.isComplex()) {
    return areEqualNumbers(a.real(), b.real()) && areEqualNumbers(a.imaginary(), b.imaginary());
  }
  return agree(a, b) || (a.type.isFloat() && a.asFloat().isZero() && b.asFloat().isZero());
}

void noteError(Finding& finding, const Scalar& before, const Scalar& after) {
  if (before.type.isComplex()) {
    noteError(finding, before.real(), after.real());
    return noteError(finding, before.imaginary(), after.imaginary());
  }
  finding.hasOtherIntegers |= !before.type.isFloat();
  const double error = std::abs(after.asDouble() - before.asDouble());
  if (!std::isfinite(error) || error <= finding.largestError) return;
  finding.largestError = error;
  finding.largestRelativeError =
      error / std::max(std::abs(before.asDouble()), std::abs(after.asDouble()));
}

}  // namespace

bool isProgramsFault(const Stop& stop) {
  // An op of a spec refuses operands whose shapes disagree.
  return stop.kind == Stop::Kind::UndefinedBehaviour || stop.kind == Stop::Kind::AssertionFailed ||
         stop.kind == Stop::Kind::BadRequest;
}

Finding Judge::judge(const Input& input, uint64_t steps, bool isHasty) {
  Finding finding = runBoth(input, steps, isHasty);
  if (!finding.differs() || !clues_.mayBreakAssumptions) return finding;
  Observation checked = runner_.run(Side::Before, input.values, kMostStepsToCheckAssumptions,
                                    Runner::Mode::CheckingAssumptions);
  if (!checked.outcome.stop || !isProgramsFault(*checked.outcome.stop)) return finding;
  return {.trial = {.input = input, .before = std::move(checked)}};
}

Finding Judge::runBoth(const Input& input, uint64_t steps, bool isHasty) {
  Finding finding{.trial = {input}};
  Trial& trial = finding.trial;
  runner_.work += input.elementCount() / 4 + clues_.opCount;
  trial.before = runner_.run(Side::Before, input.values, steps);
  if (const std::optional<Stop>& stop = trial.before.outcome.stop) {
    if (!isProgramsFault(*stop) && stop->kind != Stop::Kind::Limit) finding.kind = Kind::Blocked;
    return finding;
  }
  trial.argumentsOfAfter = runner_.argumentsOfAfter(input, trial.before);
  const uint64_t size = trial.before.outcome.steps + input.elementCount();
  trial.after =
      runner_.run(Side::After, trial.argumentsOfAfter,
                  llvm::SaturatingMultiplyAdd(size, kStepsOfAfterPerStep, kLeastStepsOfAfter));
  finding.isPartlyUndefined =
      llvm::any_of(trial.before.outcome.results,
                   [](const NamedValue& value) { return value.data.firstUndefined().has_value(); });
  if (const std::optional<Stop>& stop = trial.after.outcome.stop) {
    // Passes take for granted that a tensor has elements, and compiled code mostly gets away
    // with it.
    finding.kind = !isProgramsFault(*stop) ? Kind::Blocked
                   : input.hasEmptyValue() ? Kind::NotCounted
                                           : Kind::AfterStops;
    return finding;
  }
  compareValues(finding, isHasty);
  // Runs that were cut short explain nothing.
  if (finding.kind == Kind::Elements && runner_.isOutOfTime()) {
    finding.kind = Kind::Blocked;
    trial.after.outcome.stop = Stop{.kind = Stop::Kind::Cancelled};
  }
  return finding;
}

void Judge::compareValues(Finding& finding, bool isHasty) {
  const Trial& trial = finding.trial;
  const auto conclude = [&](Kind kind, std::vector<Cell> cells) {
    finding.kind = kind;
    finding.cells = std::move(cells);
  };
  finding.isWhollyUndefined = finding.isPartlyUndefined;
  std::vector<Cell> cells;
  const size_t printed = trial.before.values.size() - 1;
  for (unsigned value = 0; value <= printed; ++value) {
    const View& before = trial.before.values[value].data;
    const View& after = trial.after.values[value].data;
    if (value == printed && trial.before.printedWords != trial.after.printedWords) {
      if (cells.empty()) return conclude(Kind::Printed, {});
      break;
    }
    if (!before.buffer) continue;
    if (!after.buffer) return conclude(Kind::AfterFrees, {{value}});
    if (before.shape != after.shape) return conclude(Kind::Shape, {{value}});
    if (std::vector<Cell> own; collectCells(finding, value, own)) {
      llvm::append_range(cells, own);
    } else {
      return conclude(Kind::Elements, std::move(own));
    }
  }

  const auto elementOf = [](const Observation& seen, Cell cell) {
    return seen.values[cell.value].data.load(cell.position);
  };
  std::vector<Cell> open;
  for (const Cell cell : cells) {
    const Scalar before = elementOf(trial.before, cell);
    const Scalar after = elementOf(trial.after, cell);
    if (!after.undefined) noteError(finding, before, after);
    if (after.undefined ||
        (tolerance_ ? !agree(after, before, *tolerance_) : !areEqualNumbers(before, after))) {
      open.push_back(cell);
    }
  }
  if (!open.empty() && !tolerance_) open = rounding_.unexplained(trial, std::move(open), isHasty);
  if (!open.empty()) return conclude(Kind::Elements, std::move(open));
  if (trial.before.printedWords != trial.after.printedWords) return conclude(Kind::Printed, {});
  finding.kind = cells.empty() ? Kind::Same : Kind::Close;
}

bool Judge::collectCells(Finding& finding, unsigned value, std::vector<Cell>& cells) const {
  const View& before = finding.trial.before.values[value].data;
  const View& after = finding.trial.after.values[value].data;
  const int64_t count = before.count();
  if (count > 0 && before.buffer->isDefined() && after.buffer->isDefined() &&
      std::memcmp(before.data(), after.data(), count * bytesOf(before.element)) == 0) {
    finding.isWhollyUndefined = false;
    return true;
  }
  std::vector<Cell> lost;
  for (int64_t position = 0; position < count; ++position) {
    const Scalar wanted = before.load(position);
    if (wanted.undefined) continue;
    finding.isWhollyUndefined = false;
    const Scalar got = after.load(position);
    if ((!got.undefined && agree(got, wanted)) ||
        (clues_.assumesFinite && !isFiniteNumber(wanted))) {
      continue;
    }
    // Rounding may push a float out of the range of a cast, but explains no other lost element.
    (got.undefined && got.undefined.cause != Cause::CastOutOfRange ? lost : cells)
        .push_back({value, position});
  }
  if (lost.empty()) return true;
  cells = std::move(lost);
  return false;
}

}  // namespace oplens::exec::comparing
