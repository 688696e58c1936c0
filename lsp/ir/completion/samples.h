// Text that passes a constraint, for attributes and types that a user has yet to write.
#pragma once

#include <string>
#include <vector>

#include "core/ir/dialect/dialect_set.h"

namespace oplens::lsp {

/// Values that an attribute may have, the likeliest first. `isBare` is for a place in a format,
/// where an enum is a word and a type may be implied. In a dictionary both are written in full.
std::vector<std::string> sampleValues(const ir::Constraint& constraint,
                                      const ir::DialectSet& dialects, bool isBare);

/// What follows the name of a dialect's type or attribute, with a sample for each parameter.
std::string sampleBody(const ir::TermDefinition& term, const ir::DialectSet& dialects);

/// Whether the op's format has a place for the attribute, so that it need not be in the dictionary.
bool isInFormat(const ir::OpDefinition& op, const ir::AttributeDefinition& attribute);

}  // namespace oplens::lsp
