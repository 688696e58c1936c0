#pragma once

#include "core/ir/parse/draft.h"

namespace oplens::ir {

/// Gives each group whose types the custom form leaves out those that the op's definition implies:
/// from a relation to a type that is written, or else from a constraint that names one type.
void inferTypes(Draft& draft, TermParser& terms, TypeContext& types);

}  // namespace oplens::ir
