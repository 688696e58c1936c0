#pragma once

#include "core/ir/lit/test.h"
#include "linter/ir_lint.h"

namespace oplens::linter {

/// Wraps the check of a rule for lit tests, to skip a file that has no `RUN:` line or has `XFAIL:`.
template <void (*check)(const IrContext&, Reporter&)>
void inRunningTest(const IrContext& context, Reporter& out) {
  const ir::lit::Script& script = context.test.script();
  if (!script.runLines().empty() && !script.mayFail()) check(context, out);
}

}  // namespace oplens::linter
