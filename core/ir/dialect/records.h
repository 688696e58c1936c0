// Reads the fields of one record into its definition. Each error is a message.
#pragma once

#include <optional>
#include <string>

#include "core/ir/dialect/definition.h"

namespace oplens::ir {

/// Of several fields with one key, the last counts.
using RecordFields = ArrayRef<notation::Field>;

Result<DialectDefinition, std::string> readDialect(RecordFields fields);
Result<OpDefinition, std::string> readOp(RecordFields fields, const ConstraintNames& names);
Result<TermDefinition, std::string> readTerm(RecordFields fields, const ConstraintNames& names);
Result<EnumDefinition, std::string> readEnum(RecordFields fields);
Result<Constraint, std::string> readNamedConstraint(RecordFields fields,
                                                    const ConstraintNames& names);

/// Empty if the record lacks the field.
std::optional<StringRef> valueOf(RecordFields fields, StringRef key);

}  // namespace oplens::ir
