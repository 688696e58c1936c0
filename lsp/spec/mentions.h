// Every place where an op's text names something. Navigation, renaming, hovers and colours all
// start from this list.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/spec/definition.h"

namespace oplens::lsp {

struct Mention {
  enum class Kind : uint8_t { Op, Class, Operand, Attribute, TypeVar, Function, Loop, Symbol };

  Kind kind = Kind::Op;
  Range range;
  StringRef name;  ///< The text of the range.
  bool isDeclaration = false;
  unsigned position = 0;  ///< Of a loop or a symbol, which maps match by position and not by name.
  const spec::FunctionKind* functionKind = nullptr;  ///< Of a function, if it is known.

  bool namesTheSameAs(const Mention& other) const {
    const bool byPosition = kind == Kind::Loop || kind == Kind::Symbol;
    return kind == other.kind && (byPosition ? position == other.position : name == other.name);
  }
};

/// In the order of the text; no two overlap.
std::vector<Mention> mentionsOf(const spec::Definition& op, StringRef text);
/// Null if none touches the offset.
const Mention* mentionAt(ArrayRef<Mention> mentions, Offset offset);

}  // namespace oplens::lsp
