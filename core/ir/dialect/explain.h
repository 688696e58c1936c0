// What `oplens explain` and hovers say of a definition that has no structured model.
#pragma once

#include <string>

#include "core/ir/dialect/definition.h"
#include "core/op/explain.h"

namespace oplens::ir {

op::Explanation explain(const OpDefinition& op);
/// `sigil` is the `!` of a type or the `#` of an attribute.
op::Explanation explain(const TermDefinition& term, char sigil);
/// Its line in the explanation of its op.
std::string explain(const AttributeDefinition& attribute);

}  // namespace oplens::ir
