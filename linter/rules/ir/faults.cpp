// Turns the faults of core/ir into findings.

#include <optional>
#include <string>
#include <utility>

#include <llvm/ADT/DenseSet.h>

#include "core/ir/verify/verify.h"
#include "core/op/library.h"
#include "core/rewrite/quick_fix.h"
#include "linter/rules/ir/rules.h"

namespace oplens::linter {
namespace {

bool isAboutRelease(ir::FaultKind kind) {
  return kind == ir::FaultKind::OpNotInRelease || kind == ir::FaultKind::SyntaxNotInRelease;
}

std::optional<ir::Fault> droppedOpFault(const ir::Op& op) {
  const op::BuiltinOp* builtin =
      op.name.starts_with("linalg.") ? op::findBuiltinOp(op.name) : nullptr;
  if (builtin == nullptr || builtin->releases.newest() >= kNewestRelease || !ir::isBuiltin(op)) {
    return std::nullopt;
  }
  std::string message = formatted("'{0}' is gone from {1}", op.name, describe(kNewestRelease));
  if (builtin->replacement && !builtin->replacement->advice.empty()) {
    message += formatted("; use {0}", builtin->replacement->advice);
  }
  return ir::Fault{ir::FaultKind::OpNotInRelease, op.nameRange, std::move(message), &op,
                   builtin->releases};
}

}  // namespace

void reportFaults(ir::FaultKind kind, const IrContext& context, Reporter& out) {
  const ir::File& file = context.file;
  std::optional<rewrite::ReleaseFixes> rewrites;
  for (const ir::Fault& fault : context.faults) {
    if (fault.kind != kind) continue;
    Diagnostic& found = out.report(fault.range, fault.message);
    found.notes = fault.notes;
    found.fixes = fault.fixes;
    const bool isTolerated = ir::isTolerated(file, fault);
    if (isTolerated) {
      found.severity = Severity::Warning;
      found.message += formatted(" (accepted by {0})", fault.acceptedBy.describe());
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
  }
}

void addDroppedOps(const ir::File& file, std::vector<ir::Fault>& faults) {
  if (file.options().target) return;
  llvm::DenseSet<const ir::Op*> faulty;
  for (const ir::Fault& fault : faults) faulty.insert(fault.op);
  for (const ir::Unit& unit : file.units()) {
    if (unit.fitting.contains(kNewestRelease)) continue;
    ir::walk(*unit.body, [&](const ir::Op& op) {
      if (op.isBroken || faulty.contains(&op)) return;
      if (std::optional<ir::Fault> fault = droppedOpFault(op)) faults.push_back(*std::move(fault));
    });
  }
}

}  // namespace oplens::linter
