#pragma once

#include "core/spec/definition.h"

namespace oplens::spec {

/// The reverse of `lower`: restates a parsed formula as a definition, so that the checks of every
/// other source apply to it. The definition has its schema, name and range, in which `formula`
/// lies.
void raiseFormula(const op::StructuredOp& op, StringRef formula, Definition& definition);

}  // namespace oplens::spec
