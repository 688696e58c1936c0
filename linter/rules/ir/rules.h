// The rules for IR, in groups that share a file.
#pragma once

#include "linter/ir_lint.h"
#include "linter/rule.h"

namespace oplens::linter {

// Each of these reports one kind of fault that core/ir has found.
ArrayRef<Rule> readingRules();
ArrayRef<Rule> structuredOpRules();
ArrayRef<Rule> typeRules();
ArrayRef<Rule> controlFlowRules();
ArrayRef<Rule> shapeRules();
ArrayRef<const Rule*> irErrorRules();

// Each of these looks at one sound op.
ArrayRef<Rule> attributeRules();
ArrayRef<Rule> dataFlowRules();
ArrayRef<Rule> castRules();
ArrayRef<Rule> loopRules();
ArrayRef<const Rule*> irWarningRules();

void reportFaults(ir::FaultKind kind, const IrContext& context, Reporter& out);
template <ir::FaultKind Kind>
void reportFaults(const IrContext& context, Reporter& out) {
  reportFaults(Kind, context, out);
}

/// Whether the op has a misspelled or ignored attribute. That is then the one thing to say about
/// its casts and windows.
bool hasIneffectiveAttribute(const IrContext& context);

}  // namespace oplens::linter
