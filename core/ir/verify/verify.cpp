#include "core/ir/verify/verify.h"

#include <array>
#include <limits>
#include <utility>

#include <llvm/ADT/DenseSet.h>

#include "core/ir/verify/check.h"
#include "core/ir/verify/control_flow.h"
#include "core/ir/verify/declared.h"
#include "core/ir/verify/structured_ops.h"
#include "core/ir/verify/symbol_checks.h"
#include "core/ir/window_ops.h"

namespace oplens::ir {
namespace {

using CheckTable = std::array<bool (*)(Check&), std::numeric_limits<uint8_t>::max() + 1>;

CheckTable makeCheckTable() {
  CheckTable table{};
  for (const ArrayRef<OpCheck> group :
       {affineChecks(), bufferizationChecks(), functionChecks(), linalgChecks(), memrefChecks(),
        reshapeChecks(), scalarChecks(), scfChecks(), sliceChecks(), tensorChecks(), vectorChecks(),
        vectorMemoryChecks(), vectorReductionChecks()}) {
    for (const OpCheck& check : group) table[static_cast<size_t>(check.kind)] = check.run;
  }
  return table;
}

/// Whether it uses a structured op's result with the type that this result should have.
bool hasTypeOfOutput(const Use& use) {
  const Op* source = use.value != nullptr ? use.value->definingOp : nullptr;
  return source != nullptr && canLower(*source) && use.value->position < source->outputs().size() &&
         source->outputs()[use.value->position].type == use.type;
}

ReleaseSet fittingReleases(const File& file, const Op& op) {
  const ReleaseSet ofUnit = file.unitAt(op.range.begin).fitting;
  return ofUnit.empty() ? op.fitting : ofUnit;
}

bool isOutermostFunction(const Op& op) {
  if (!op.isFunction()) return false;
  const Op* outer = op.parentOp();
  while (outer != nullptr && !outer->isFunction()) outer = outer->parentOp();
  return outer == nullptr;
}

/// A token may only pass between ops that declare it, and no built-in op does.
bool checkNoTokens(Check& check) {
  const Op& op = check.op;
  if (!check.isBuiltIn() || op.kind == OpKind::UnrealizedConversionCast) return true;
  const auto isNoToken = [&](const auto& value) {
    return !value.type.is(TypeKind::Token) ||
           check.fail(FaultKind::WrongType, check.placeOfType(value),
                      "'{0}' cannot take or give a token", op.name);
  };
  const auto takesNoToken = [&](const Region& region) {
    return region.blocks.empty() || llvm::all_of(region.blocks.front()->arguments, isNoToken);
  };
  return llvm::all_of(op.operands, isNoToken) && llvm::all_of(op.results, isNoToken) &&
         llvm::all_of(op.regions, takesNoToken);
}

struct Verdict {
  bool isSound = false;  ///< With no fault either, the op could not be judged.
  std::optional<Fault> fault;
  const Instantiated* structured = nullptr;
};

class Verifier {
 public:
  Verifier(const File& file, SoundOpVisitor visit, function_ref<bool(const Op&)> skips)
      : file_(file), shared_(file), visit_(visit), skips_(skips) {
    for (const Fault& fault : file.faults()) {
      if (!isTolerated(file, fault)) faulty_.insert(fault.op);
    }
  }

  std::vector<Fault> run() && {
    for (const Unit& unit : file_.units()) {
      structured_ = {};
      verify(*unit.body, {});
    }
    for (const Fault& fault : file_.faults()) {
      if (!isSecondary(fault)) faults_.push_back(fault);
    }
    llvm::stable_sort(faults_, [](const Fault& a, const Fault& b) { return a.range < b.range; });
    return std::move(faults_);
  }

 private:
  /// Whether a fault of reading only distracts from one that the checks have found.
  bool isSecondary(const Fault& fault) const {
    if (isTolerated(file_, fault)) return faulty_.contains(fault.op);
    if (fault.kind != FaultKind::UseTypeMismatch || fault.op == nullptr) return false;
    return llvm::any_of(fault.op->operands, [&](const Use& use) {
      return (use.range == fault.range || use.typeRange == fault.range) && hasTypeOfOutput(use) &&
             faulty_.contains(use.value->definingOp);
    });
  }

  /// Whether no op in the block has a fault.
  bool verify(const Block& block, Check::Parent parent) {
    bool isClean = true;
    for (const Op* op : block.ops) isClean &= verify(*op, parent);
    return isClean;
  }

  bool verify(const Op& op, Check::Parent parent) {
    if (!isOutermostFunction(op)) return verifyWithBody(op, parent);
    if (skips_ && skips_(op)) return true;
    // The names in its fixes must not depend on which other functions this thread has seen.
    FreshNames outer = std::exchange(shared_.names, FreshNames(op.range.in(file_.text())));
    const bool isClean = verifyWithBody(op, parent);
    shared_.names = std::move(outer);
    return isClean;
  }

  bool verifyWithBody(const Op& op, Check::Parent parent) {
    const bool wasRead = !op.isBroken && !faulty_.contains(&op);
    if (parent.structuredDepth == 0) structured_.trim();
    Verdict verdict;
    if (wasRead && op.isCertain()) verdict = judge(op, op.release, parent);
    bool isClean = wasRead && !verdict.fault;
    if (verdict.fault) {
      Fault fault = *std::move(verdict.fault);
      if (op.has(Trait::Unconfirmed)) fault.doubt = Doubt::Unconfirmed;
      if (!file_.options().target) verdict = judgeByOlderReleases(op, parent, fault.acceptedBy);
      faults_.push_back(std::move(fault));
      faulty_.insert(&op);
    }
    Check::Parent self{.fitsDefinition = verdict.isSound && op.reading != Reading::Skimmed,
                       .isSound = verdict.isSound && op.kind != OpKind::None,
                       .structuredDepth = parent.structuredDepth};
    if (verdict.structured != nullptr) {
      self.loopCount = verdict.structured->instance.loops.size();
      ++self.structuredDepth;
    }
    for (const Region& region : op.regions) {
      for (const Block* block : region.blocks) isClean &= verify(*block, self);
    }
    if (isClean && verdict.isSound && visit_) visit_(op, verdict.structured);
    return isClean;
  }

  /// The verdict of the newest one that accepts the op.
  Verdict judgeByOlderReleases(const Op& op, Check::Parent parent, ReleaseSet& accepting) {
    Verdict newest;
    for (const Release release : fittingReleases(file_, op).members()) {
      if (release >= op.release) break;
      if (op.definition->has(Trait::Unconfirmed, release)) continue;
      Verdict verdict = judge(op, release, parent);
      if (verdict.fault) continue;
      accepting |= ReleaseSet::only(release);
      newest = std::move(verdict);
    }
    return newest;
  }

  /// The first verdict that accepts the op, or else the first of all.
  Verdict judge(const Op& op, Release release, Check::Parent parent) {
    Verdict refusal;
    for (const Release judging : releasesThatJudge(release)) {
      Verdict verdict = runChecks(op, judging, parent);
      if (!verdict.fault) return verdict;
      if (!refusal.fault) refusal = std::move(verdict);
    }
    return refusal;
  }

  Verdict runChecks(const Op& op, Release release, Check::Parent parent) {
    Check check(shared_, op, release, parent);
    Verdict verdict;
    if (!isStructured(op) && !isWindowOp(op)) {
      const auto checkOwn = checks_[static_cast<size_t>(op.kind)];
      verdict.isSound = checkTerminator(check) && checkParent(check) && checkNoTokens(check) &&
                        checkDeclaredTypes(check) && checkTypeTraits(check) &&
                        checkDeclaredAttributes(check) && checkSymbolTraits(check) &&
                        checkPassedValues(check) && (checkOwn == nullptr || checkOwn(check)) &&
                        checkBlocks(check);
    } else if (canLower(op) && hasAllTypes(op)) {
      verdict.structured = structured_.run(check);
      verdict.isSound = verdict.structured != nullptr && checkBlocks(check);
    } else if (isWindowOp(op) && hasAllTypes(op)) {
      check.fault = faultOfWindowOp(op);
    }
    verdict.fault = std::move(check.fault);
    return verdict;
  }

  const File& file_;
  const CheckTable checks_ = makeCheckTable();
  Check::Shared shared_;
  SoundOpVisitor visit_;
  function_ref<bool(const Op&)> skips_;
  std::vector<Fault> faults_;
  llvm::DenseSet<const Op*> faulty_;
  StructuredChecker structured_;
};

}  // namespace

std::vector<Fault> verify(const File& file, SoundOpVisitor visit,
                          function_ref<bool(const Op& function)> skips) {
  return Verifier(file, visit, skips).run();
}

bool isTolerated(const File& file, const Fault& fault) {
  return !file.options().target && fault.op != nullptr && !fault.op->isBroken &&
         !(fault.acceptedBy & fittingReleases(file, *fault.op)).empty();
}

}  // namespace oplens::ir
