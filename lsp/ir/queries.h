// Questions about the tree that several features ask.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ir/file.h"
#include "core/ir/structured.h"

namespace oplens::lsp {

/// Visits the ops that touch the range, each before those it holds.
void forEachOpIn(const ir::File& file, Range range, function_ref<void(const ir::Op&)> visit);
void forEachOp(const ir::File& file, function_ref<void(const ir::Op&)> visit);
void forEachBlockOf(const ir::Op& op, function_ref<void(const ir::Block&)> visit);

struct WrittenTerm {
  Range range;  ///< With its sigil, and without its body.
  const ir::TermDefinition* definition = nullptr;
};

/// The dialect's type or attribute whose name touches the offset, inside another's body too.
WrittenTerm termAt(const ir::File& file, Offset offset);

/// Where an op's name is written, without quotes.
Range bareNameRange(const ir::Op& op);

/// Nothing unless the op is structured and sound.
std::optional<ir::Instantiated> instantiated(const ir::File& file, const ir::Op& op);

/// `#linalg.type_fn<cast_signed>`.
std::string functionAttributeText(FnKind kind, StringRef function);

}  // namespace oplens::lsp
