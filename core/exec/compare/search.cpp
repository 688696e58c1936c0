#include "core/exec/compare/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <llvm/Support/Format.h>

#include "core/exec/compare/explain.h"
#include "core/exec/compare/shrink.h"
#include "core/source/text.h"

namespace oplens::exec::comparing {
namespace {

/// Each flavour twice: once for all arguments, and once mixed with others.
constexpr uint64_t kLeastTrials = 2 * kFlavourCount;
constexpr uint64_t kMostTrials = 2000;
constexpr unsigned kAttemptsAtTrial = 5;
constexpr unsigned kAttemptsAtFirstTrial = 300;

/// An arbitrary input may make a loop very long, so BEFORE first gets only this many steps. If that
/// is never enough, or the input is as large, it gets all the time that is left.
constexpr uint64_t kStepsAtFirst = 1'000'000;
constexpr unsigned kLongRunsAtFirst = 3;
/// Later it gets a multiple of what the first defined input took.
constexpr uint64_t kStepsPerFirstStep = 32;
constexpr uint64_t kLeastStepsLater = 50'000;

constexpr uint64_t kMostWorkToTryAll = 3'000'000;

constexpr int kLargestModerateInput = 8;

bool isModerate(const Input& input) {
  for (const View& value : input.values) {
    // Further elements repeat these.
    const int64_t count = value.element.isFloat() ? std::min(value.count(), kPaletteSize) : 0;
    for (int64_t position = 0; position < count; ++position) {
      if (std::abs(value.load(position).asDouble()) > kLargestModerateInput) return false;
    }
  }
  return true;
}

Port narrowed(Port port, const Port& other) {
  if (!other.isRanked) return port;
  if (!port.isRanked) port.shape = other.shape;
  port.isRanked = true;
  for (const auto [size, known] : llvm::zip(port.shape, other.shape)) {
    if (size == kDynamic) size = known;
  }
  return port;
}

/// BEFORE's, with the sizes that only AFTER's types give.
Signature sharedSignature(const Pairing& pairing, const Matching& matching) {
  Signature shared = pairing.before.signature;
  const Signature& after = pairing.after.signature;
  for (const auto [port, other] : llvm::zip(shared.parameters, after.parameters)) {
    port = narrowed(port, other);
  }
  for (const auto& [place, placeInAfter] : matching) {
    const std::optional<unsigned> parameter =
        place.isResult ? shared.results[place.position].updates : place.position;
    if (!parameter || *parameter < after.parameters.size() || !placeInAfter.isResult) continue;
    Port& port = shared.parameters[*parameter];
    port = narrowed(port, after.results[placeInAfter.position]);
  }
  return shared;
}

class Search {
 public:
  Search(const Pairing& pairing, const Matching& matching, const Clues& clues,
         const CompareOptions& options, const Effort& effort, const Host& host)
      : pairing_(pairing),
        options_(options),
        effort_(effort),
        host_(host),
        isFinite_(options.isFinite || clues.assumesFinite),
        signature_(sharedSignature(pairing, matching)),
        model_(pairing.before.subject, signature_),
        source_(signature_, model_, clues, pairing.given, isFinite_, options.seed),
        runner_(pairing, matching,
                {.progress = [this](StringRef, double) { reportProgress(); },
                 .cancelled = host.cancelled},
                effort.deadline),
        judge_(runner_, source_, clues, options.tolerance) {}

  Comparison run() {
    const auto fits = [](const NamedValue& value, const Port& port) {
      return port.fits({.element = value.data.element, .shape = value.data.shape});
    };
    if (!options_.suspect.empty() &&
        llvm::all_of_zip(options_.suspect, signature_.parameters, fits)) {
      Input suspect;
      for (const NamedValue& value : options_.suspect) suspect.values.push_back(value.data);
      tryInput(suspect);
    }
    for (uint64_t trial = 0; wantsTrial(trial); ++trial) {
      runTrial(trial);
      reportProgress();
      if (defined_ == 0 || source_.isConstant()) break;
    }
    if (!decisive_ && !options_.trials) tryAll();
    Comparison result = conclude();
    result.trials = defined_;
    return result;
  }

 private:
  bool isDecided() const {
    // `oplens run` shows nothing of a partly undefined result, so a better input is worth a search.
    return decisive_ && (!decisive_->differs() || !decisive_->isPartlyUndefined ||
                         !options_.explains || defined_ > definedAtDecision_ + kLeastTrials);
  }

  bool wantsTrial(uint64_t trial) const {
    if (isDecided()) return false;
    if (options_.trials) return trial < *options_.trials && !runner_.isOutOfTime();
    if (trial > 0 && Clock::now() > effort_.lastTrial) return false;
    return trial < kLeastTrials || (trial < kMostTrials && runner_.work < effort_.work);
  }

  void runTrial(uint64_t trial) {
    const unsigned attempts = source_.isConstant() ? kLongRunsAtFirst + 1
                              : defined_ == 0      ? kAttemptsAtFirstTrial
                                                   : kAttemptsAtTrial;
    for (unsigned attempt = 0; attempt < attempts && longRuns_ <= kLongRunsAtFirst; ++attempt) {
      std::optional<Input> input = source_.propose(trial, attempt);
      if (input && tryInput(withZeroedOutputs(std::move(*input)))) return;
      if (runner_.isOutOfTime()) return;
    }
  }

  /// An op's output that AFTER does not take starts at 0, as it does in `oplens run`.
  Input withZeroedOutputs(Input input) const {
    for (size_t n = pairing_.after.signature.parameters.size(); n < input.values.size(); ++n) {
      if (!signature_.parameters[n].isDestination || source_.isGiven(n)) continue;
      input.values[n] = newValue(input.values[n].element, input.values[n].shape);
    }
    return input;
  }

  /// False if another attempt at the same trial is called for.
  bool tryInput(const Input& input) {
    using enum Finding::Kind;
    if (!stepsLater_ && static_cast<uint64_t>(input.elementCount()) > kStepsAtFirst) {
      longRuns_ = kLongRunsAtFirst;
    }
    const uint64_t steps = stepsLater_                    ? *stepsLater_
                           : longRuns_ < kLongRunsAtFirst ? kStepsAtFirst
                                                          : UINT64_MAX;
    Finding finding = judge_.judge(input, steps);
    const Outcome& before = finding.trial.before.outcome;
    if (finding.kind == NotCounted) {
      const bool isLong = before.stop && before.stop->kind == Stop::Kind::Limit;
      hasSkipped_ |= isLong || !before.stop;
      if (isLong && !stepsLater_) ++longRuns_;
      if (before.stop && (!firstStop_ || isLong)) firstStop_ = before.stop;
      return false;
    }
    if (finding.kind != Blocked) {
      ++defined_;
      longRuns_ = 0;
      if (!stepsLater_ && !input.sizes.empty()) {
        stepsLater_ = std::max(kLeastStepsLater, kStepsPerFirstStep * before.steps);
      }
    }
    if (finding.kind == Blocked || finding.differs()) {
      if (!decisive_) definedAtDecision_ = defined_;
      if (!decisive_ || (finding.differs() && !finding.isPartlyUndefined)) {
        decisive_ = std::move(finding);
      }
      return true;
    }
    if (finding.kind == Close && (!closest_ || finding.largestError > closest_->largestError)) {
      closest_ = Error{finding.largestError, finding.largestRelativeError};
    }
    if (finding.largestError > moderateError_ && isModerate(input)) {
      moderateError_ = finding.largestError;
    }
    hasOtherIntegers_ |= finding.hasOtherIntegers;
    if (finding.isWhollyUndefined) return false;
    ++telling_;
    source_.accept(input);
    if (options_.keepsExample && (!example_ || (finding.kind == Close && example_->kind == Same))) {
      example_ = std::move(finding);
    }
    return true;
  }

  void tryAll() {
    const std::optional<uint64_t> count = source_.countAll();
    if (!count || defined_ == 0) return;
    isComplete_ = *count == 1;
    // With fewer parameters, AFTER stands for an op whose outputs start at 0.
    const bool takesAll =
        signature_.parameters.size() <= pairing_.after.signature.parameters.size();
    if (isComplete_ || isFinite_ || !takesAll ||
        *count * (runner_.work / defined_) > kMostWorkToTryAll) {
      return;
    }
    const uint64_t sampled = std::exchange(defined_, 0);
    hasSkipped_ = false;
    uint64_t number = 0;
    for (; number < *count && !decisive_ && Clock::now() < effort_.lastTrial; ++number) {
      tryInput(source_.numbered(number));
      reportProgress(static_cast<double>(number) / static_cast<double>(*count));
    }
    isComplete_ = number == *count && !hasSkipped_;
    if (!isComplete_) defined_ += sampled;
  }

  void reportProgress(std::optional<double> done = std::nullopt) {
    if (!host_.progress || Clock::now() < nextReport_) return;
    nextReport_ = Clock::now() + std::chrono::milliseconds(100);
    const auto planned = static_cast<double>(options_.trials.value_or(kLeastTrials));
    host_.progress(decisive_ ? "shrinking" : "comparing",
                   done.value_or(std::min(static_cast<double>(defined_) / planned, 1.0)));
  }

  Comparison conclude() {
    if (decisive_ && decisive_->differs()) {
      if (options_.explains) decisive_ = shrink(*decisive_, judge_, effort_.deadline, source_);
      // Shrinking may have used up the time.
      return explain(*decisive_, pairing_, options_.explains, host_,
                     effort_.deadline + std::chrono::seconds(2));
    }
    if (decisive_) {
      const Trial& trial = decisive_->trial;
      const Side side = trial.before.outcome.stop ? Side::Before : Side::After;
      const Stop& stop = *(side == Side::Before ? trial.before : trial.after).outcome.stop;
      // The earlier trials cannot make it `same`.
      if (!decisive_->cells.empty() && !closest_) {
        return {.reason =
                    "some elements differ, but the time ran out before it was clear whether "
                    "rounding explains that; give a larger --budget, or a --tolerance"};
      }
      if (stop.kind != Stop::Kind::Cancelled || defined_ == 0) return blockedBy(stop, side);
    }
    if (defined_ == 0) return undefinedEverywhere();
    Comparison result = agreement();
    if (example_) result.counterexample = exampleOf(*example_, pairing_);
    return result;
  }

  Comparison undefinedEverywhere() const {
    if (runner_.isOutOfTime()) return blockedBy({.kind = Stop::Kind::Cancelled}, Side::After);
    if (!firstStop_) return {.reason = "its inputs are too large to make up", .side = Side::Before};
    if (firstStop_->kind == Stop::Kind::Limit) return blockedBy(*firstStop_, Side::Before);
    return {.reason = formatted("BEFORE stops on {0}: {1}",
                                source_.isConstant() ? "its input" : "every input tried",
                                firstStop_->message),
            .notes = notesOf(*firstStop_, "it stops here"),
            .side = Side::Before};
  }

  Comparison agreement() const {
    const std::string inputs = !isComplete_   ? counted(defined_, "input")
                               : defined_ > 1 ? formatted("all {0} inputs", defined_)
                                              : "its only input";
    Comparison result{.verdict = closest_ ? Verdict::Close : Verdict::Same};
    if (!closest_) {
      result.isProved = isComplete_;
      result.reason = (isComplete_ ? "proved: the same bits on " : "the same bits on ") + inputs;
      if (telling_ == 0) result.reason = "BEFORE's results are undefined on " + inputs;
      return result;
    }
    result.largestError = moderateError_ > 0 ? moderateError_ : closest_->largestError;
    if (closest_->largestError == 0) {
      result.reason = "only the sign of a zero, or what overflows, differs on " + inputs;
      return result;
    }
    result.reason = formatted("within {0} on {1}; the largest error is {2}",
                              options_.tolerance ? "the tolerance" : "rounding", inputs,
                              llvm::format("%.2g", result.largestError));
    result.reason +=
        result.largestError < closest_->largestError
            ? formatted(" for inputs up to {0}", kLargestModerateInput)
            : formatted(" ({0} of the value)", llvm::format("%.2g", closest_->relative));
    if (hasOtherIntegers_) result.reason += ", and it tips some integers";
    return result;
  }

  struct Error {
    double largestError = 0;
    double relative = 0;
  };

  const Pairing& pairing_;
  const CompareOptions& options_;
  const Effort& effort_;
  const Host& host_;
  const bool isFinite_;
  const Signature signature_;
  const SizeModel model_;
  InputSource source_;
  Runner runner_;
  Judge judge_;

  uint64_t defined_ = 0;
  /// Those of them on which BEFORE defines at least one element, or has none.
  uint64_t telling_ = 0;
  unsigned longRuns_ = 0;
  std::optional<uint64_t> stepsLater_;
  std::optional<Stop> firstStop_;
  bool hasSkipped_ = false;
  bool isComplete_ = false;
  std::optional<Error> closest_;
  /// Inputs of 1e38 make errors of 1e31, which tell a user nothing.
  double moderateError_ = 0;
  bool hasOtherIntegers_ = false;
  /// One that differs or is blocked.
  std::optional<Finding> decisive_;
  std::optional<Finding> example_;
  uint64_t definedAtDecision_ = 0;
  Clock::time_point nextReport_;
};

}  // namespace

Comparison search(const Pairing& pairing, const CompareOptions& options, const Effort& effort,
                  const Host& host) {
  const std::vector<Matching> matchings =
      matchingsOf(pairing.before.signature, pairing.after.signature);
  if (matchings.empty()) {
    return {.reason = formatted("the signatures do not match: {0} became {1}",
                                pairing.before.signature.str(), pairing.after.signature.str()),
            .side = Side::Before};
  }
  const Clues clues = cluesOf(pairing.before.subject, pairing.after.subject);
  Comparison likeliest = Search(pairing, matchings[0], clues, options, effort, host).run();
  if (likeliest.verdict != Verdict::Differs) return likeliest;
  CompareOptions briefly = options;
  briefly.explains = false;
  for (const Matching& matching : llvm::drop_begin(matchings)) {
    Comparison other = Search(pairing, matching, clues, briefly, effort, host).run();
    if (other.verdict <= Verdict::Close) return other;
  }
  return likeliest;
}

Comparison blockedBy(const Stop& stop, Side side) {
  if (stop.kind == Stop::Kind::Cancelled) return {.reason = "the time ran out"};
  const StringRef who = side == Side::Before ? "BEFORE" : "AFTER";
  const StringRef what = stop.kind == Stop::Kind::Invalid ? "has an error" : "does not run";
  return {.reason = formatted("{0} {1}: {2}", who, what, stop.message),
          .notes = notesOf(stop, "it is here"),
          .side = side};
}

}  // namespace oplens::exec::comparing
