// The notation in which ops are shown, and in which the built-in library is written:
//
//   matmul(A: T1[M, K], B: T2[K, N]) -> (C: U[M, N]) {cast = cast_signed}
//     C[m, n] += cast<U>(A[m, k]) * cast<U>(B[k, n])
//
// docs/formulas.md has the grammar.
#pragma once

#include <string>

#include "core/op/structured_op.h"
#include "core/source/result.h"

namespace oplens::op {

/// The signature and the indented lines below it, with no line break at the end. Long lines are
/// folded. It leaves out the doc, the class name and the interfaces.
std::string formulaOf(const StructuredOp& op);
/// Only the lines below the signature, not indented.
std::string statementsOf(const StructuredOp& op);
/// `matmul(A: T1[M, K], B: T2[K, N]) -> (C: U[M, N]) {cast = cast_signed}`, on one line.
std::string signatureOf(const StructuredOp& op);
/// `A: T1[M, K]`.
std::string declarationOf(const StructuredOp& op, unsigned operand);
/// `cast = cast_signed`, `strides[SH, SW] = [1, 1]`.
std::string declarationOf(const StructuredOp& op, const Attribute& attribute);
/// `A[m, k]`.
std::string accessOf(const StructuredOp& op, unsigned operand);
/// The same, through another map over the op's loops.
std::string accessOf(const StructuredOp& op, unsigned operand, const AffineMap& map);
/// `oh * SH + kh`, in the op's names for loops and symbols.
std::string indexText(const StructuredOp& op, const AffineExpr& index);
/// `cast<U>(A[m, k]) * 2`.
std::string expressionText(const StructuredOp& op, const Expr& expr);

/// Reads what `formulaOf` prints. Symbols are numbered as they first appear.
Result<StructuredOp> parseFormula(StringRef text);

/// Reads the definition of a fork's function: `relu(x) = max_signed(x, 0)`. In it `T` is the type
/// of the last parameter, to which a bare number is converted, and `U` is the type that a
/// conversion is asked for. The kind is guessed from the number of parameters; `arity` gets it.
Result<OwnFunction> parseOwnFunction(StringRef text, unsigned* arity = nullptr);

}  // namespace oplens::op
