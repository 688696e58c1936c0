#pragma once

#include <optional>

#include "core/ir/file.h"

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

/// Where its name is defined.
Range definitionOf(const ir::File& file, const Referent& referent);

}  // namespace oplens::lsp
