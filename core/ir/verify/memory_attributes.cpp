#include "core/ir/verify/memory_attributes.h"

#include <cstdint>
#include <optional>

#include <llvm/Support/MathExtras.h>

namespace oplens::ir {
namespace {

bool requireBool(Check& check, StringRef name) { return check.requireInteger(name, 1).has_value(); }

}  // namespace

bool checkAlignment(Check& check, Release powerOf2Since) {
  if (check.op.findAttr("alignment") == nullptr) return true;
  const std::optional<int64_t> alignment = check.requireInteger("alignment");
  if (!alignment) return false;
  return (*alignment >= 0 && (!check.since(powerOf2Since) || llvm::isPowerOf2_64(*alignment))) ||
         check.fail(FaultKind::BadAttribute, check.placeOfAttr("alignment"),
                    "'alignment' must be a power of 2");
}

bool checkAccessHints(Check& check) {
  if (check.op.attributes.empty()) return true;
  const bool hasNontemporal = check.since(Release::V17) && check.op.attr("nontemporal");
  return (!hasNontemporal || requireBool(check, "nontemporal")) &&
         (!check.since(Release::V22) || checkAlignment(check));
}

bool checkPrefetchHints(Check& check) {
  if (!requireBool(check, "isWrite") || !requireBool(check, "isDataCache")) return false;
  const std::optional<int64_t> locality = check.requireInteger("localityHint", 32);
  return locality && ((*locality >= 0 && *locality <= 3) ||
                      check.fail(FaultKind::BadAttribute, check.placeOfAttr("localityHint"),
                                 "the locality is {0}, but must be 0 to 3", *locality));
}

}  // namespace oplens::ir
