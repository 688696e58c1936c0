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
/// Visits the mentions of a unit that `wants`, those in dialect bodies too, with the op that each
/// one means. An undefined symbol is left out.
void forEachSymbolMention(const ir::File& file, const ir::Unit& unit, ir::Symbols& symbols,
                          function_ref<bool(const ir::SymbolMention&)> wants,
                          function_ref<void(Range mention, const ir::Op& symbol)> visit);
/// The `%x` of `%x#1`.
Range valueNameRange(StringRef text, const ir::Use& use);

}  // namespace oplens::lsp
