#include "core/exec/compare/compare.h"

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

#include "core/exec/compare/search.h"
#include "core/exec/interpreter/file_facts.h"
#include "core/exec/values/value_syntax.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace comparing {
namespace {

/// Some tens of milliseconds.
constexpr uint64_t kUsualWork = 90'000;

/// The element types of inputs and of outputs with which two ops of specs are tried.
constexpr std::array<std::array<llvm::StringLiteral, 2>, 6> kTypings{
    {{"f32", "f32"}, {"i32", "i32"}, {"i8", "i32"}, {"f16", "f32"}, {"i8", "f32"}, {"f32", "i32"}}};

/// Thrown where a side cannot be set up.
struct Refusal {
  Stop stop;
  Side side;
};

Clock::time_point later(double seconds) {
  constexpr double kYear = 365 * 24 * 3600;
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(
                            std::chrono::duration<double>(std::min(seconds, kYear)));
}

class Comparer {
 public:
  Comparer(const Subject& before, const Subject& after, const CompareOptions& options,
           const Host& host)
      : subjects_{withFacts(before), withFacts(after)},
        options_(options),
        host_(host),
        effort_{kUsualWork, later(options.secondsForTrials), later(options.seconds)} {}

  Comparison run() {
    try {
      if (isOp(Side::Before) && isOp(Side::After)) return compareOps();
      return compareAtEachVscale();
    } catch (const Refusal& refusal) {
      if (refusal.stop.kind != Stop::Kind::BadRequest) return blockedBy(refusal.stop, refusal.side);
      return {.reason = refusal.stop.message, .side = refusal.side, .isBadRequest = true};
    } catch (const Stop& stop) {
      return blockedBy(stop, Side::Before);
    } catch (const std::bad_alloc&) {
      return {.reason = "this machine is out of memory"};
    }
  }

 private:
  static Subject withFacts(Subject subject) {
    if (subject.file != nullptr && !subject.facts) {
      subject.facts = std::make_shared<FileFacts>(*subject.file);
    }
    return subject;
  }

  const Subject& subjectOf(Side side) const { return subjects_[static_cast<size_t>(side)]; }
  bool isOp(Side side) const { return subjectOf(side).op == nullptr; }

  Outcome dryRun(Side side, Request request, std::vector<std::string> inputs) const {
    request.inputs = std::move(inputs);
    request.isDryRun = true;
    Outcome outcome = evaluate(subjectOf(side), request, {.readFile = host_.readFile});
    if (outcome.stop) throw Refusal{std::move(*outcome.stop), side};
    return outcome;
  }

  /// Inputs that give an op the element types and ranks of the other side's ports.
  std::vector<std::string> inputsLike(Side side, const Signature& other) const {
    const op::StructuredOp& definition = *subjectOf(side).definition;
    std::vector<Port> ports = ArrayRef(other.parameters).take_front(definition.operands.size());
    llvm::append_range(
        ports, ArrayRef(other.results).take_back(definition.operands.size() - ports.size()));
    std::vector<std::string> inputs;
    for (const Port& port : ports) {
      const std::string ones = shapeText(Indices(port.shape.size(), 1));
      inputs.push_back((ones.empty() ? "" : ones + "x") + port.element.str());
    }
    return inputs;
  }

  Signature signatureOf(Side side, const Request& request, std::vector<std::string> inputs) const {
    const Subject& subject = subjectOf(side);
    try {
      if (isOp(side)) {
        return signatureOfDefinition(subject, request, dryRun(side, request, std::move(inputs)));
      }
      // Its errors come first, since its types may not be whole. No arguments are ever enough.
      const Outcome prepared = PreparedCall(subject, request).call({}, {.steps = 0});
      if (prepared.stop && prepared.stop->kind == Stop::Kind::Invalid) throw Stop(*prepared.stop);
      if (!request.attributes.empty()) dryRun(side, request, {});
      return signatureOfFunction(subject, request);
    } catch (Stop& stop) {
      throw Refusal{std::move(stop), side};
    }
  }

  /// `types` are the inputs that settle the types of BEFORE if both sides are ops.
  Comparison compareAs(const CompareOptions& options, const std::vector<std::string>& types) const {
    const auto partyOf = [&](Side side, Side other) {
      Pairing::Party party{subjectOf(side), options.run};
      party.request.inputs.clear();
      // Between an op and a function, the attributes are the op's.
      if (!isOp(side) && isOp(other)) party.request.attributes.clear();
      return party;
    };
    Pairing pairing{partyOf(Side::Before, Side::After), partyOf(Side::After, Side::Before)};
    auto& [before, after, given] = pairing;
    if (isOp(Side::Before) && !isOp(Side::After)) {
      after.signature = signatureOf(Side::After, after.request, {});
      before.signature =
          signatureOf(Side::Before, before.request, inputsLike(Side::Before, after.signature));
    } else {
      before.signature = signatureOf(Side::Before, before.request, types);
      after.signature =
          signatureOf(Side::After, after.request,
                      isOp(Side::After) ? inputsLike(Side::After, before.signature) : types);
    }
    readGiven(options.run.inputs, pairing);
    return search(pairing, options, effort_, host_);
  }

  Comparison compareAtEachVscale() const {
    Comparison result = compareAs(options_, options_.run.inputs);
    if (!options_.variesVscale || !options_.run.inputs.empty() || result.verdict > Verdict::Close ||
        !cluesOf(subjects_[0], subjects_[1]).hasScalableVectors) {
      return result;
    }
    if (std::exchange(result.isProved, false)) {
      result.reason += formatted(", with a vscale of {0}", options_.run.vscale);
    }
    for (const int64_t factor : {2, 4}) {
      CompareOptions options = options_;
      options.run.vscale *= factor;
      Comparison other = compareAs(options, {});
      if (other.verdict == Verdict::Unknown || other.verdict <= result.verdict) continue;
      result = std::move(other);
      result.reason += formatted(", with a vscale of {0}", options.run.vscale);
      if (result.verdict == Verdict::Differs) break;
    }
    return result;
  }

  void readGiven(const std::vector<std::string>& texts, Pairing& pairing) const {
    std::vector<Port>& ports = pairing.before.signature.parameters;
    pairing.given.resize(ports.size());
    if (texts.empty()) return;
    const Outcome outcome = dryRun(Side::Before, pairing.before.request, texts);
    for (const auto [text, input, port, given] :
         llvm::zip(texts, outcome.inputs, ports, pairing.given)) {
      const Result<ValueSpec, std::string> spec = ValueSpec::split(text);
      if (StringRef(text).trim().empty() || !spec || (!spec->shape && !spec->content)) continue;
      port.shape = input.data.shape;
      port.isRanked = true;
      if (spec->content) given = input.data;
    }
  }

  /// The user's attributes, and then those with one more that is not at its default.
  std::vector<std::vector<std::string>> attributeVariants() const {
    std::vector<std::string> base = options_.run.attributes;
    std::vector<std::string> changes;
    const op::StructuredOp& other = *subjectOf(Side::After).definition;
    for (const op::Attribute& attribute : subjectOf(Side::Before).definition->attributes) {
      const std::string start = attribute.name + "=";
      const auto setsIt = [&](StringRef setting) { return setting.starts_with(start); };
      if (other.findAttribute(attribute.name) == nullptr || llvm::any_of(base, setsIt)) continue;
      if (attribute.kind == op::Attribute::Kind::Index) {
        if (attribute.defaultIndices.empty()) base.push_back(start + "1");
        const auto values = llvm::seq<int64_t>(2, 2 + std::ssize(attribute.symbols));
        changes.push_back(start + llvm::join(llvm::map_range(values, llvm::itostr), ","));
      } else if (attribute.fnKind != FnKind::Other) {
        const Release release = subjectOf(Side::Before).release.value_or(kNewestRelease);
        for (const StringRef name : scalarFnNames(attribute.fnKind, release)) {
          const StringRef newest = findScalarFn(name)->name;
          if (newest != attribute.defaultFn) changes.push_back(start + newest.str());
        }
      }
    }
    std::vector<std::vector<std::string>> variants{base};
    for (std::string& change : changes) variants.emplace_back(base).push_back(std::move(change));
    return variants;
  }

  std::vector<std::vector<std::string>> typings() const {
    if (!options_.run.inputs.empty()) return {options_.run.inputs};
    std::vector<std::vector<std::string>> typings;
    for (const auto& [input, output] : kTypings) {
      std::vector<std::string>& types = typings.emplace_back();
      for (const op::Operand& operand : subjectOf(Side::Before).definition->operands) {
        const std::optional<ScalarType> fixed = op::predefinedType(operand.typeVar);
        types.push_back(fixed ? fixed->str()
                              : (operand.role == op::Role::Output ? output : input).str());
      }
    }
    return typings;
  }

  /// Ops take many types and attributes. Those that either op refuses do not count.
  Comparison compareOps() {
    std::optional<Refusal> firstRefusal;
    std::optional<Comparison> worst;
    uint64_t trials = 0;
    size_t forms = 0;
    effort_.work /= kTypings.size();
    for (const std::vector<std::string>& attributes : attributeVariants()) {
      for (const std::vector<std::string>& types : typings()) {
        CompareOptions options = options_;
        options.run.attributes = attributes;
        try {
          Comparison result = compareAs(options, types);
          if (result.verdict == Verdict::Differs) return result;
          trials += result.trials;
          forms += result.verdict == Verdict::Unknown ? 0 : 1;
          const bool isWorse =
              !worst || worst->verdict == Verdict::Unknown ||
              (result.verdict == Verdict::Close && worst->verdict == Verdict::Same);
          if (isWorse) worst = std::move(result);
        } catch (Refusal& refusal) {
          if (!firstRefusal) firstRefusal = std::move(refusal);
        }
      }
    }
    if (!worst) throw Refusal(*firstRefusal);
    if (forms > 1) {
      worst->reason =
          worst->verdict == Verdict::Same
              ? formatted("the same bits on {0} inputs, with {1} choices of types and attributes",
                          trials, forms)
              : formatted("{0}, in one of {1} choices of types and attributes", worst->reason,
                          forms);
      worst->isProved = false;
    }
    worst->trials = trials;
    return std::move(*worst);
  }

  const std::array<Subject, 2> subjects_;
  const CompareOptions& options_;
  const Host& host_;
  Effort effort_;
};

}  // namespace
}  // namespace comparing

StringRef nameOf(Verdict verdict) {
  static constexpr std::array<StringRef, 4> kNames{"same", "close", "unknown", "differs"};
  return kNames[static_cast<size_t>(verdict)];
}

Comparison compare(const Subject& before, const Subject& after, const CompareOptions& options,
                   const Host& host) {
  Comparison result;
  onLargeStack([&] { result = comparing::Comparer(before, after, options, host).run(); });
  return result;
}

}  // namespace oplens::exec
