// The one reader of affine text: in IR, in specs and in formulas.
#pragma once

#include <optional>
#include <vector>

#include "core/affine/affine_map.h"
#include "core/source/result.h"

namespace oplens {

/// Gives a name its meaning, or nothing if it is not declared. The name is a bare identifier or an
/// SSA name (`%i`, `%v#1`), and `isSymbol` says that it stood in `symbol(...)`.
using AffineResolver =
    function_ref<std::optional<AffineExpr>(StringRef name, Range range, bool isSymbol)>;

/// Where the parts of a map were written.
struct AffineSpelling {
  SmallVector<Range, 16> dims;
  SmallVector<Range, 16> symbols;
  SmallVector<Range, 8> results;
};

// Each of these starts at `position`, skips white space and `//` comments, and leaves `position`
// just after the last token it took.

/// Stops before the first token that cannot continue the expression.
Result<AffineExpr> parseAffineExpr(StringRef text, Offset& position, AffineResolver resolve);
/// `(i, j)[n] -> (i + n, j)`.
Result<AffineMap> parseAffineMap(StringRef text, Offset& position,
                                 AffineSpelling* spelling = nullptr);
/// `(i)[n] : (i - n >= 0)`.
Result<AffineSet> parseAffineSet(StringRef text, Offset& position);

/// A whole text of the form `affine_map<...>`.
Result<AffineMap> parseAffineMapAttribute(StringRef text, AffineSpelling* spelling = nullptr);

}  // namespace oplens
