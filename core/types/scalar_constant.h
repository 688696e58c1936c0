// The one reader and printer of number literals, by MLIR's rules.
#pragma once

#include <string>

#include <llvm/ADT/APInt.h>

#include "core/source/result.h"
#include "core/types/scalar_type.h"

namespace oplens {

/// An integer, `index` or float.
struct ScalarConstant {
  ScalarType type;
  llvm::APInt bits{1, 0};  ///< As wide as the type; a float's bit pattern.

  /// The nearest value of a float type that APFloat has.
  static ScalarConstant ofDouble(double value, ScalarType type);

  /// As MLIR prints it, without the type: `-7`, `5.000000e-01`, `0x7FC00000`, `true`.
  std::string literal() const;
  /// `-7 : i8`; a boolean has no type.
  std::string str() const;

  friend bool operator==(const ScalarConstant& a, const ScalarConstant& b) {
    return a.type == b.type && a.bits == b.bits;
  }
};

/// One unsigned number token (`12`, `0x7F`, `1.5e3`) as a value of the type, or why it does not
/// fit. A float format that APFloat lacks reads as zero.
Result<ScalarConstant, std::string> readLiteral(StringRef token, bool negative, ScalarType type);

/// The text of an attribute: `7 : i64`, `-0.5 : f32`, `true`. Untyped, `2` is i64 and `2.5` f64.
Result<ScalarConstant, std::string> parseScalarConstant(StringRef text);

}  // namespace oplens
