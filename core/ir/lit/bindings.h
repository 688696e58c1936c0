#pragma once

#include "core/ir/lit/test.h"

namespace oplens::ir::lit {

/// Ties each use of a variable to its definitions, once for each checker. Directives that no
/// checker reads are taken together, as if one more checker enabled every prefix.
void bindVariables(const Checkers& checkers, ArrayRef<Directive> directives,
                   MutableArrayRef<Variable> variables);

}  // namespace oplens::ir::lit
