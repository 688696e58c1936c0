// What the formula's printer and parser must agree on.
#pragma once

#include <array>

#include "core/op/structured_op.h"

namespace oplens::op {

struct Operator {
  char sign;
  llvm::StringLiteral fn;
  unsigned precedence;
};

inline constexpr unsigned kTightestPrecedence = 1;
inline constexpr std::array kOperators{Operator{'+', "add", 0}, Operator{'-', "sub", 0},
                                       Operator{'*', "mul", 1}, Operator{'/', "div", 1}};

/// The kind of a loop whose kind is not written: parallel if it indexes an output.
inline Iterator impliedIterator(const StructuredOp& op, unsigned loop) {
  const bool inOutput = llvm::any_of(op.operands, [&](const Operand& operand) {
    return operand.role == Role::Output && operand.indexing.usesDim(loop);
  });
  return inOutput ? Iterator::Parallel : Iterator::Reduction;
}

}  // namespace oplens::op
