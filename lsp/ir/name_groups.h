// Which places of a text mean the same value, block or symbol.
//
// In an op that is only skimmed, the tree can only guess whether a name is defined or used:
//
//   acme.dispatch(%x) = (%x: f32) -> (%x) { acme.yield %x }
//
// So groups are made from tokens, and wherever the tree guessed, the places that might belong
// together are put together. Giving a whole group a new name then keeps the program, whether the
// group is one value or several that share their name.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/file.h"

namespace oplens::lsp {

struct NameGroup {
  std::vector<Range> places;        ///< In the order of the text, each with its sigil or quotes.
  std::optional<Range> definition;  ///< The first of the places that defines the name.
  /// Two groups whose extents overlap cannot have the same name.
  Range extent;

  bool collidesWith(const NameGroup& other) const {
    return extent.begin < other.extent.end && other.extent.begin < extent.end;
  }
};

// Each place where the name is written lies in exactly one of the groups.

/// `name` is `%x`.
std::vector<NameGroup> valueGroups(const ir::File& file, const ir::Unit& unit, StringRef name);
/// `name` is `^x`.
std::vector<NameGroup> blockGroups(const ir::File& file, const ir::Unit& unit, StringRef name);
/// `name` is `#x` or `!x`. Mentions of an alias that nothing defines are left out.
std::vector<NameGroup> aliasGroups(const ir::File& file, StringRef name);
/// `name` is unescaped, and has no `@`.
std::vector<NameGroup> symbolGroups(const ir::File& file, StringRef name);

}  // namespace oplens::lsp
