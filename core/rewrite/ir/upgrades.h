// The rewrites between releases. `migrate` runs all of them, and a quick fix runs one. Each makes
// its edits only if they keep the meaning exactly, and otherwise leaves the text alone.
#pragma once

#include <optional>

#include "core/rewrite/ir/editor.h"
#include "core/types/feature.h"

namespace oplens::rewrite {

/// From the release that the text was written for, to the one that is to read it.
struct Move {
  Release from;
  Release to;

  bool gains(Feature feature) const { return !has(from, feature) && has(to, feature); }
};

/// A type, an attribute or a clause that `to` spells another way.
void respell(Editor& editor, const ir::Spelling& spelling, Release to);

/// Writes strided affine maps in memref types as `strided<...>`, which LLVM 16 tells apart.
void respellLayoutMaps(Editor& editor, const ir::Unit& unit);

/// An op's name and form. Respell what it holds first.
void upgradeOp(Editor& editor, const ir::Op& op, Move move);

/// The part of `upgradeOp` for ops that have loops over `ins` and `outs`.
void upgradeStructuredOp(Editor& editor, const ir::Op& op, Move move);

/// The part of `upgradeOp` for the attributes that only the generic form shows, in any dialect.
void upgradeGenericForm(Editor& editor, const ir::Op& op, Move move);

/// The part of `upgradeOp` for the vector ops that gave way to more general ones. False for any
/// other op.
bool upgradeVectorOp(Editor& editor, const ir::Op& op, Release to);

/// The part of `upgradeOp` for strict properties: `{alignment = 64}` becomes `alignment = 64`.
void moveInherentAttributes(Editor& editor, const ir::Op& op);

/// The number of the `fmr` that stands for a Winograd op's `m` and `r`, if one does.
std::optional<unsigned> winogradFmrOf(const ir::Op& op);

/// Gives the op this full name, and leaves the dialect out where the author did and `to` allows it.
void renameOp(Editor& editor, const ir::Op& op, StringRef name, Release to);

}  // namespace oplens::rewrite
