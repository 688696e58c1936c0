#include "core/ir/verify/memory_attributes.h"

#include <cstdint>
#include <optional>

#include <llvm/Support/MathExtras.h>

namespace oplens::ir {
namespace {

bool requireBool(Check& check, StringRef name) { return check.requireInteger(name, 1).has_value(); }

}  // namespace

bool checkAlignment(Check& check) {
  if (check.op.findAttr("alignment") == nullptr) return true;
  const std::optional<int64_t> alignment = check.requireInteger("alignment");
  if (!alignment) return false;
  const bool needsPowerOf2 =
      check.op.kind == OpKind::MemRefGlobal || check.has(Feature::AlignmentIsPowerOf2);
  return (*alignment >= 0 && (!needsPowerOf2 || llvm::isPowerOf2_64(*alignment))) ||
         check.fail(FaultKind::BadAttribute, check.placeOfAttr("alignment"),
                    "'alignment' must be a power of 2");
}

bool checkAccessHints(Check& check) {
  if (check.op.attributes.empty()) return true;
  const bool hasNontemporal =
      check.has(Feature::AccessHasNontemporal) && check.op.attr("nontemporal");
  return (!hasNontemporal || requireBool(check, "nontemporal")) &&
         (!check.has(Feature::AccessHasAlignment) || checkAlignment(check));
}

bool checkPrefetchHints(Check& check) {
  if (!requireBool(check, "isWrite") || !requireBool(check, "isDataCache")) return false;
  const std::optional<int64_t> locality = check.requireInteger("localityHint", 32);
  return locality && ((*locality >= 0 && *locality <= 3) ||
                      check.fail(FaultKind::BadAttribute, check.placeOfAttr("localityHint"),
                                 "the locality is {0}, but must be 0 to 3", *locality));
}

}  // namespace oplens::ir
