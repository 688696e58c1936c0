// The ops that compute on single elements. IR, instantiated bodies and both engines share them.
#pragma once

#include <cstdint>
#include <optional>

#include "core/types/scalar_type.h"

namespace oplens {

enum class ScalarOp : uint8_t {
#define OPLENS_SCALAR_OP(id, name, operands, signature) id,
#include "core/types/scalar_ops.def"
};

/// How an op's operand and result types relate. T is the first operand's type.
enum class ScalarSignature : uint8_t {
  Integer,            ///< T, ... -> T, for signless integers and `index`.
  Float,              ///< T, ... -> T.
  Complex,            ///< T, ... -> T.
  IntegerTest,        ///< T, ... -> i1.
  FloatTest,          ///< T, ... -> i1.
  ComplexTest,        ///< T, ... -> i1.
  IntegerPair,        ///< T, T -> T, T.
  IntegerWithCarry,   ///< T, T -> T, i1.
  FloatPair,          ///< T -> T, T.
  FloatAndInteger,    ///< T, any integer -> T.
  ComplexAndInteger,  ///< T, any integer -> T.
  ComplexToPart,      ///< complex<P> -> P.
  PartsToComplex,     ///< P, P -> complex<P>.
  Select,             ///< i1, U, U -> U.
  Cast,               ///< T -> U, as `castConnects` allows.
};

struct ScalarOpInfo {
  llvm::StringLiteral name;
  uint8_t operandCount;
  ScalarSignature signature;
};

const ScalarOpInfo& infoOf(ScalarOp op);
ArrayRef<ScalarOpInfo> allScalarOps();  ///< Indexed by `ScalarOp`.
/// Whether a cast op takes the one element type to the other.
bool castConnects(ScalarOp cast, ScalarType from, ScalarType to);

/// In the order of MLIR's `predicate` attribute.
enum class IntPredicate : uint8_t { Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge };
enum class FloatPredicate : uint8_t {
  False,
  Oeq,
  Ogt,
  Oge,
  Olt,
  Ole,
  One,
  Ord,
  Ueq,
  Ugt,
  Uge,
  Ult,
  Ule,
  Une,
  Uno,
  True,
};
/// Indexed by predicate, for `CmpI` or `CmpF`.
ArrayRef<StringRef> predicateNames(ScalarOp comparison);
/// Indexed by MLIR's `roundingmode` attribute.
ArrayRef<StringRef> roundingModeNames();

}  // namespace oplens
