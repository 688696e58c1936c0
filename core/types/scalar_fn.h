// The functions of an op's body (`add`, `cast_signed`), and the scalar ops behind them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/source/result.h"
#include "core/types/scalar_program.h"

namespace oplens {

/// `Other` is a kind that a fork of the format declares.
enum class FnKind : uint8_t { Unary, Binary, Ternary, Type, Other };

/// "unary", "binary", "ternary", "type".
StringRef nameOf(FnKind kind);
unsigned arityOf(FnKind kind);

/// The element types that a function can ever take.
enum class FnDomain : uint8_t { Any, Number, Real, Float, Integer };

struct ScalarFn {
  llvm::StringLiteral name;  ///< In the newest release.
  FnKind kind;
  FnDomain domain;
  ReleaseSet releases;          ///< Under either name.
  llvm::StringLiteral oldName;  ///< Its name before LLVM 15, if that was another.
  llvm::StringLiteral summary;

  StringRef nameIn(Release release) const;
  /// Whether the type is in the domain; a release may still refuse it.
  bool takes(ScalarType type) const;
};

ArrayRef<ScalarFn> allScalarFns();
/// By its name in any release, of any kind; null if there is none.
const ScalarFn* findScalarFn(StringRef name);
/// By the name and kind it has in that release.
const ScalarFn* findScalarFn(StringRef name, FnKind kind, Release release);
std::vector<StringRef> scalarFnNames(FnKind kind, Release release);

// These append what upstream's region builder would, and give the value or the reason for refusal.

/// A unary, binary or ternary function.
Result<ScalarId, std::string> emitFn(ScalarProgram& program, const ScalarFn& fn,
                                     ArrayRef<ScalarId> operands, Release release);
/// A type function. Appends nothing if the value has the type already.
Result<ScalarId, std::string> emitCast(ScalarProgram& program, const ScalarFn& fn, ScalarId value,
                                       ScalarType to, Release release);

}  // namespace oplens
