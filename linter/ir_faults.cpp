// Turns the faults of core/ir into findings.

#include <optional>
#include <string>
#include <utility>

#include "core/ir/verify/verify.h"
#include "core/rewrite/quick_fix.h"
#include "linter/ir_lint.h"

namespace oplens::linter {
namespace {

bool isAboutRelease(ir::FaultKind kind) {
  return kind == ir::FaultKind::OpNotInRelease || kind == ir::FaultKind::SyntaxNotInRelease;
}

}  // namespace

void reportFaults(ir::FaultKind kind, const IrContext& context, Reporter& out,
                  function_ref<void(Diagnostic& reported)> amend) {
  const ir::File& file = context.file;
  std::optional<rewrite::ReleaseFixes> rewrites;
  for (const ir::Fault& fault : context.faults) {
    if (fault.kind != kind || fault.doubt == ir::Doubt::Unconfirmed) continue;
    Diagnostic& found = out.report(fault.range, fault.message);
    found.notes = fault.notes;
    found.fixes = fault.fixes;
    const bool isTolerated = ir::isTolerated(file, fault);
    if (isTolerated) {
      found.severity = Severity::Warning;
      if (!isAboutRelease(kind))
        found.message += formatted(" (accepted by {0})", fault.acceptedBy.describe());
    } else if (fault.doubt != ir::Doubt::None) {
      found.severity = Severity::Warning;
      found.message += fault.doubt == ir::Doubt::OutsideSpecs
                           ? " (the dialect may define it by hand)"
                           : formatted(" (it may be newer than {0})", describe(kNewestRelease));
    }
    if (isAboutRelease(kind) && found.fixes.empty()) {
      if (!rewrites) rewrites.emplace(file);
      const Release target = file.options().target.value_or(kNewestRelease);
      if (std::optional<Fix> fix = rewrites->fixAt(fault.range, target)) {
        found.fixes.push_back(*std::move(fix));
      }
    }
    // The text works as it is in those releases, and the fixed one may not.
    for (Fix& fix : found.fixes) fix.safety = isTolerated ? Safety::Unsafe : fix.safety;
    if (amend) amend(found);
  }
}

}  // namespace oplens::linter
