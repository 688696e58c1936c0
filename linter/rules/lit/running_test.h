#pragma once

#include "core/ir/lit/test.h"
#include "linter/ir_lint.h"

namespace oplens::linter {

/// The check of a rule for lit tests. It skips a file that lit does not run, or that may fail.
template <void (*check)(const IrContext&, Reporter&)>
void inRunningTest(const IrContext& context, Reporter& out) {
  const ir::lit::Script& script = context.test.script();
  if (!script.runLines().empty() && !script.mayFail()) check(context, out);
}

}  // namespace oplens::linter
