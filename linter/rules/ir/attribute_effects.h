// Whether the attributes of a Linalg op do what they seem to.
#pragma once

#include <cstdint>
#include <optional>

#include "linter/ir_lint.h"

namespace oplens::linter {

/// If `written` looks like a typo for an attribute that the op defines but was not given: that
/// name.
std::optional<StringRef> intendedName(const OpContext& context, const ir::NamedAttr& written);

enum class Effect : uint8_t {
  AsWritten,
  NotDefined,  ///< The op has no such attribute.
  NotUsed,     ///< The op has it, but its body does not read it.
  StoredOnly,  ///< It stands in `<{...}>`, which MLIR reads after it has built the body.
};

/// The op must be structured.
Effect effectOf(const OpContext& context, const ir::NamedAttr& written);

/// Whether a structured op has a misspelled or ignored attribute. The rules on casts and unread
/// inputs then stay silent, since that mistake is the likely cause.
bool hasIneffectiveAttribute(const OpContext& context);

/// The attribute's name, or the op's if the attribute comes from an alias.
Range placeOfName(const ir::Op& op, const ir::NamedAttr& attribute);

}  // namespace oplens::linter
