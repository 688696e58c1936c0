#include "core/exec/compare/shrink.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/exec/values/value_text.h"

namespace oplens::exec::comparing {
namespace {

constexpr unsigned kMostCandidates = 600;
/// Beyond that many elements that matter, simpler ones would not make the input readable.
constexpr size_t kMostElementsSimplified = 24;

/// Plainer numbers to try in the place of one, the plainest first.
std::vector<Scalar> plainerThan(const Scalar& value) {
  std::vector<Scalar> plainer;
  const auto isNew = [&](const Scalar& candidate) {
    if (candidate.bits == value.bits) return false;
    plainer.push_back(candidate);
    return true;
  };
  for (const int64_t whole : {0, 1, -1, 2, -2, 3}) {
    if (!isNew(Scalar::ofInteger(whole, value.type))) return plainer;
  }
  if (value.type.isComplex()) return plainer;
  if (!value.type.isFloat()) {
    for (unsigned bit = 2; bit < std::min(value.bits.abs().getActiveBits(), 64U); ++bit) {
      const llvm::APInt power = llvm::APInt::getOneBitSet(value.type.width(), bit);
      if (!isNew({value.type, value.bits.isNegative() ? -power : power})) break;
    }
  } else if (const double number = value.asDouble(); std::isfinite(number)) {
    for (const double scale : {1, 2, 10, 1000}) {
      if (!isNew(Scalar::ofDouble(std::round(number * scale) / scale, value.type))) break;
    }
  }
  return plainer;
}

class Shrinker {
 public:
  Shrinker(Finding found, Judge& judge, Clock::time_point deadline, const InputSource& source,
           bool isHasty)
      : best_(std::move(found)),
        judge_(judge),
        deadline_(deadline),
        source_(source),
        isHasty_(isHasty) {}

  Finding run() && {
    shrinkSizes();
    const auto forEachFree = [&](function_ref<void(unsigned)> simplify) {
      for (unsigned parameter = 0; parameter < input().values.size(); ++parameter) {
        if (source_.isGiven(parameter) || hasOnlyPositives(input().values[parameter].element))
          continue;
        if (!isSplatOf(parameter, 0)) simplify(parameter);
      }
    };
    forEachFree([&](unsigned parameter) { makeSplat(parameter); });
    shrinkSizes();
    forEachFree([&](unsigned parameter) { overwrite(parameter, 0, 0, countOf(parameter)); });
    forEachFree([&](unsigned parameter) { overwrite(parameter, 1, 0, countOf(parameter)); });
    forEachFree([&](unsigned parameter) { simplifyElements(parameter); });
    // An argument may have mattered only while another was less plain.
    forEachFree([&](unsigned parameter) {
      tryElements(parameter, Scalar::zero(input().values[parameter].element), 0,
                  countOf(parameter));
    });
    shrinkSizes();
    return std::move(best_);
  }

 private:
  const Input& input() const { return best_.trial.input; }
  int64_t countOf(unsigned parameter) const { return input().values[parameter].count(); }
  bool isSpent() const { return candidates_ >= kMostCandidates || Clock::now() > deadline_; }

  bool tryInput(const Input& candidate) {
    if (isSpent()) return false;
    ++candidates_;
    Finding finding =
        judge_.judge(candidate, 4 * best_.trial.before.outcome.steps + 1000, isHasty_);
    // A run was cancelled, or is too slow for more of them to be worth it.
    if (finding.kind == Finding::Kind::Blocked) candidates_ = kMostCandidates;
    if (!finding.differs() || (finding.isPartlyUndefined && !best_.isPartlyUndefined)) return false;
    best_ = std::move(finding);
    return true;
  }

  bool tryElements(unsigned parameter, const Scalar& element, int64_t first, int64_t count) {
    Input candidate = input();
    View& value = candidate.values[parameter];
    value = copyOfValue(value);
    value.reshaped({value.count()}).slice({first}, {count}, {1}).fill(element);
    return tryInput(candidate);
  }

  void shrinkSizes() {
    if (input().sizes.empty()) return;
    for (bool goesOn = true; goesOn && !isSpent();) {
      goesOn = false;
      for (const unsigned variable : source_.model().choices()) goesOn |= shrinkSize(variable);
    }
  }

  bool shrinkSize(unsigned variable) {
    const int64_t old = input().sizes[variable];
    int64_t tried = source_.model().isPosition(variable) ? -1 : 0;
    for (const int64_t size : std::initializer_list<int64_t>{0, 1, 2, 3, 4, old / 2, old - 1}) {
      if (size <= tried || size >= old) continue;
      tried = size;
      Sizes sizes = input().sizes;
      sizes[variable] = size;
      for (const bool keepsLast : {false, true}) {
        const std::optional<Input> candidate = source_.resized(input(), sizes, keepsLast);
        if (candidate && tryInput(*candidate)) return true;
      }
    }
    return false;
  }

  bool isPlain(unsigned parameter, int64_t position, int64_t plainest) const {
    const Scalar element = input().values[parameter].load(position);
    return element.bits.isZero() || element.bits == Scalar::ofInteger(plainest, element.type).bits;
  }

  bool isSplatOf(unsigned parameter, int64_t whole) const {
    const View& value = input().values[parameter];
    return value.count() == 0 ||
           ((value.count() == 1 || isSplat(value)) &&
            value.load(0).bits == Scalar::ofInteger(whole, value.element).bits);
  }

  void makeSplat(unsigned parameter) {
    const ScalarType element = input().values[parameter].element;
    for (const int64_t whole : {0, 1, -1}) {
      if (isSplatOf(parameter, whole) ||
          tryElements(parameter, Scalar::ofInteger(whole, element), 0, countOf(parameter))) {
        return;
      }
    }
  }

  /// Puts `filler` in as much of the stretch as it can, by halves. Zeros stay.
  void overwrite(unsigned parameter, int64_t filler, int64_t first, int64_t count) {
    const View value = input().values[parameter];
    if (isSpent() || isSplat(value)) return;
    bool hasZero = false;
    bool isDone = true;
    for (int64_t position = first; position < first + count && (isDone || !hasZero); ++position) {
      hasZero |= filler == 0 || isPlain(parameter, position, 0);
      isDone = isDone && isPlain(parameter, position, filler);
    }
    if (isDone) return;
    if ((filler == 0 || !hasZero) &&
        tryElements(parameter, Scalar::ofInteger(filler, value.element), first, count)) {
      return;
    }
    if (count == 1) return;
    // The first elements are kept if there is a choice, since they are the easiest to find.
    overwrite(parameter, filler, first + count / 2, count - count / 2);
    overwrite(parameter, filler, first, count / 2);
  }

  void simplifyElements(unsigned parameter) {
    const View value = input().values[parameter];
    if (isSplat(value)) return;
    std::vector<int64_t> positions;
    for (int64_t position = 0, count = value.count(); position < count; ++position) {
      if (!isPlain(parameter, position, 1)) positions.push_back(position);
      if (positions.size() > kMostElementsSimplified) return;
    }
    for (const int64_t position : positions) {
      for (const Scalar& plainer : plainerThan(value.load(position))) {
        if (tryElements(parameter, plainer, position, 1)) break;
      }
    }
  }

  Finding best_;
  Judge& judge_;
  const Clock::time_point deadline_;
  const InputSource& source_;
  const bool isHasty_;
  unsigned candidates_ = 0;
};

}  // namespace

Finding shrink(Finding found, Judge& judge, Clock::time_point deadline, const InputSource& source) {
  // Some time must be left to confirm it.
  const Clock::time_point sooner = deadline - (deadline - Clock::now()) / 3;
  const Finding hasty = Shrinker(found, judge, sooner, source, /*isHasty=*/true).run();
  Finding confirmed = judge.judge(hasty.trial.input, UINT64_MAX);
  if (confirmed.differs()) return confirmed;
  return Shrinker(std::move(found), judge, deadline, source, /*isHasty=*/false).run();
}

}  // namespace oplens::exec::comparing
