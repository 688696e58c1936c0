#pragma once

#include <optional>
#include <vector>

#include "core/ir/file.h"
#include "core/ir/symbols.h"

namespace oplens::lsp {

/// What a name in IR stands for. One of the pointers is set.
struct Referent {
  Range range;  ///< Of the name, with its sigil; of `%x#1`, only `%x`.
  const ir::Value* value = nullptr;
  const ir::Block* block = nullptr;
  const ir::AliasDef* alias = nullptr;
  const ir::Op* symbol = nullptr;  ///< The op that defines it.
};

/// Nothing if no name touches the offset, or if it is undefined.
std::optional<Referent> referentAt(const ir::File& file, Offset offset);

/// Where an op names the symbol that it defines: `@f`, or a string in generic form.
Range symbolNameRange(const ir::File& file, const ir::Op& op);
/// The op that a unit's `position`th symbol mention means, or null.
const ir::Op* resolveMention(const ir::Unit& unit, size_t position, ir::Symbols& symbols);
/// The `%x` of `%x#1`.
Range valueNameRange(StringRef text, const ir::Use& use);

}  // namespace oplens::lsp
