#include "core/ir/parse/accepted_faults.h"

#include <algorithm>
#include <deque>
#include <optional>

#include <llvm/ADT/DenseMap.h>

#include "core/ir/shapes/vector.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

/// The mask of a transfer has a type that the text leaves out, and that releases infer differently.
ReleaseSet releasesTakingMask(Type inferred, Type given) {
  if (!given.isVector() || !given.element().scalar().isBool()) return {};
  return std::ranges::is_permutation(given.shape(), inferred.shape())
             ? releasesWith(Feature::TransferMaskFollowsVector)
             : ReleaseSet();
}

/// The releases in which a use may have this type, though its value has another.
ReleaseSet releasesTaking(const Use& use) {
  if (use.user->kind == OpKind::AffineParallel && !use.user->isGenericForm) {
    return releasesWith(Feature::AffineParallelTakesAnyType);
  }
  if (isTransfer(*use.user) && !use.user->isGenericForm &&
      use.user->operandGroup("mask").data() == &use && !use.user->operandGroup("mask").empty()) {
    return releasesTakingMask(use.type, use.value->type);
  }
  // The result of a comparison did not keep the encoding of its operands.
  const Op* source = use.value->definingOp;
  const Type defined = use.value->type;
  const bool isComparison = source != nullptr && source->kind == OpKind::Scalar &&
                            !source->isGenericForm &&
                            llvm::is_contained({ScalarOp::CmpI, ScalarOp::CmpF}, source->scalarOp);
  const bool lacksOnlyEncoding = defined.isTensor() && use.type.isTensor() && use.type.isRanked() &&
                                 use.type->encoding.empty() && defined.isRanked() &&
                                 use.type.shape() == defined.shape() &&
                                 use.type.element() == defined.element();
  return isComparison && lacksOnlyEncoding ? releasesWithout(Feature::ElementwiseKeepsEncoding)
                                           : ReleaseSet();
}

ReleaseSet releasesTakingUses(const Op& op) {
  std::optional<ReleaseSet> releases;
  for (const Use& use : op.operands) {
    if (use.value == nullptr || !use.type || !use.value->type || use.type == use.value->type)
      continue;
    releases = releases.value_or(ReleaseSet::all()) & releasesTaking(use);
  }
  return releases.value_or(ReleaseSet());
}

}  // namespace

void dropAcceptedFaults(Cursor& in) {
  const Unit& unit = in.unit();
  llvm::DenseMap<const Op*, ReleaseSet> taking;
  for (Fault& fault : in.faults) {
    if (fault.kind != FaultKind::UseTypeMismatch || fault.op == nullptr) continue;
    const auto [known, isNew] = taking.try_emplace(fault.op);
    if (isNew) known->second = releasesTakingUses(*fault.op);
    fault.acceptedBy = known->second & (unit.fitting.empty() ? fault.op->fitting : unit.fitting);
  }
  std::erase_if(in.faults, [&](const Fault& fault) {
    return fault.kind != FaultKind::OpNotInRelease &&
           fault.acceptedBy.contains(fault.op != nullptr ? fault.op->release : unit.release);
  });
}

}  // namespace oplens::ir
