// Reads the attributes of a structured op into the model's arguments. What is checked here is how
// a value is written; whether it suits the op is for `op::instantiate` to say.
#pragma once

#include <optional>

#include "core/ir/fault.h"
#include "core/ir/tree.h"
#include "core/op/instantiate.h"

namespace oplens::ir {

/// Where to report on an attribute: its value, or the op's name if that stands in an alias.
Range placeOf(const Op& op, const NamedAttr& attribute);
/// Whether MLIR stores the function attribute, but builds the op's body without it.
bool isStoredOnly(const Op& op, const NamedAttr& attribute);
/// Adds the fix that gives a function attribute this value.
void suggestFunction(const Op& op, const NamedAttr& attribute, StringRef function, Fault& fault);
/// `Doubt::LaterRelease` if the attribute names a function that no known release has.
Doubt doubtAboutFunction(const Op& op, const NamedAttr& attribute);

/// MLIR refuses `#linalg.type_fn<nonsense>` under any name, even one that the op ignores.
std::optional<Fault> findUnknownFunction(const Op& op, Release release);
std::optional<Fault> readNamedAttributes(const Op& op, const op::StructuredOp& definition,
                                         op::Arguments& arguments);
/// For the ops of `op::deriveOp`.
std::optional<Fault> readDerivedAttributes(const Op& op, op::Arguments& arguments);
std::optional<Fault> readIndexingMaps(const Op& op, bool isRequired, op::Arguments& arguments);
Result<SmallVector<op::Iterator, 8>, Fault> readIterators(const Op& op, Release release);

}  // namespace oplens::ir
