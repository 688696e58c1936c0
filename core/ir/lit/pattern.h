// What follows the colon of a FileCheck directive.
#pragma once

#include <cstdint>
#include <vector>

#include "core/source/range.h"

namespace oplens::ir::lit {

enum class PieceKind : uint8_t {
  Text,
  Regex,       ///< `{{.*}}`
  Definition,  ///< `[[X:.*]]`
  Use,         ///< `[[X]]`
  Numeric,     ///< `[[#%x,X:Y+1]]` or `[[@LINE+1]]`
  Malformed,   ///< `[[0], [1]]`, or a `{{` that never closes. FileCheck refuses the file.
};

struct Piece {
  PieceKind kind = PieceKind::Text;
  Range range;  ///< With its brackets.
  Range regex;  ///< Of a `Regex` or a `Definition`.
};

/// The name of a variable in a pattern, with its `$` if it has one.
struct VariableName {
  Range range;
  bool isDefinition = false;
  bool isNumeric = false;
};

struct Pattern {
  /// Together they cover the pattern.
  std::vector<Piece> pieces;
  /// In the order that FileCheck takes them: `[[#X:X+1]]` uses `X` before it defines it.
  std::vector<VariableName> names;
};

Pattern readPattern(StringRef text, Range pattern);

/// Whether FileCheck takes it as the name of a variable.
bool isVariableName(StringRef name);

/// `[[@LINE+2]]`
struct LineReference {
  int64_t distance = 0;
  bool hasColumn = false;  ///< It goes on as in `[[@LINE+2]]:5`.
};

std::vector<LineReference> lineReferencesIn(StringRef pattern);

}  // namespace oplens::ir::lit
