// The casts that a named op hides. The op must be structured.
#pragma once

#include "linter/ir_lint.h"

namespace oplens::linter {

/// The first cast of an input's element that `isSuspect`; null if there is none.
const op::ImplicitCast* findCast(const OpContext& context,
                                 function_ref<bool(const op::ImplicitCast&)> isSuspect);
/// The operand whose element is cast.
const op::Operand& definitionOf(const OpContext& context, const op::ImplicitCast& cast);
bool widensSigned(const op::ImplicitCast& cast);
/// Adds a fix that makes the cast unsigned, if an attribute of the op can.
void offerUnsignedCast(const OpContext& context, const op::ImplicitCast& cast, Diagnostic& found);

}  // namespace oplens::linter
