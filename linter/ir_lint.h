// What a rule for IR is given, and the function that runs those rules.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "core/file_settings.h"
#include "core/ir/fresh_names.h"
#include "core/ir/structured.h"
#include "linter/reporter.h"

namespace oplens::ir::lit {
class Test;
}  // namespace oplens::ir::lit

namespace oplens::linter {

/// What a `checkIr` looks at, once for the file.
struct IrContext {
  const ir::File& file;
  ArrayRef<ir::Fault> faults;  ///< Without those that the file announces.
  const ir::lit::Test& test;   ///< Empty if the file has no `RUN` line.
};

/// Reports the faults of one kind that the core has found.
void reportFaults(ir::FaultKind kind, const IrContext& context, Reporter& out,
                  function_ref<void(Diagnostic& reported)> amend = nullptr);

/// A whole `checkIr`, for a rule that adds no note or fix of its own.
template <ir::FaultKind kind>
void reportFaults(const IrContext& context, Reporter& out) {
  reportFaults(kind, context, out);
}

/// A fix that defines new values. Their names are numbered through the file (`%zero`, `%zero_1`),
/// so it is made once all ops have been visited.
struct LateFix {
  const ir::Op* op = nullptr;
  Diagnostic* finding = nullptr;
  std::function<Fix(ir::FreshNames&)> make;
};

/// What a `checkOp` looks at. Ops are visited on several threads, in no fixed order.
struct OpContext {
  const ir::File& file;
  const ir::Op& op;
  /// Set if the op is sound and structured, unless the rule has `visitsUnsound`.
  const ir::Instantiated* structured = nullptr;
  std::vector<LateFix>& lateFixes;

  StringRef text(Range range) const { return range.in(file.text()); }
  /// `make` is called after the visit, so it must not refer to this context.
  void fixWithNewNames(Diagnostic& found, std::function<Fix(ir::FreshNames&)> make) const {
    lateFixes.push_back({&op, &found, std::move(make)});
  }
};

std::vector<Diagnostic> lintIr(const ir::File& file, const FileSettings& settings,
                               ArrayRef<const Rule*> rules);

}  // namespace oplens::linter
