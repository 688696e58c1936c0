#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/types/scalar_constant.h"
#include "core/types/scalar_op.h"

namespace oplens {

/// The position of the instruction that computes a value.
using ScalarId = uint32_t;

struct ScalarInstruction {
  enum class Kind : uint8_t {
    Argument,   ///< The current element of operand `immediate`.
    LoopIndex,  ///< The position in loop `immediate`.
    Constant,   ///< `bits`.
    Apply,      ///< `op` on `operands`; `immediate` is a comparison's predicate.
  };

  Kind kind = Kind::Apply;
  ScalarOp op = ScalarOp::AddI;
  ScalarType type;
  uint32_t immediate = 0;
  SmallVector<ScalarId, 3> operands;
  llvm::APInt bits{1, 0};
};

/// A typed body: straight-line code in which every cast is explicit. It opens with one `Argument`
/// for each operand, outputs included, so operand N is value N.
struct ScalarProgram {
  std::vector<ScalarInstruction> instructions;
  SmallVector<ScalarId, 2> yields;  ///< One for each output.

  ScalarType typeOf(ScalarId value) const { return instructions[value].type; }

  ScalarId argument(unsigned operand, ScalarType type) {
    return add({.kind = ScalarInstruction::Kind::Argument, .type = type, .immediate = operand});
  }
  ScalarId loopIndex(unsigned loop) {
    return add({.kind = ScalarInstruction::Kind::LoopIndex,
                .type = ScalarType::index(),
                .immediate = loop});
  }
  ScalarId constant(const ScalarConstant& value) {
    return add({.kind = ScalarInstruction::Kind::Constant, .type = value.type, .bits = value.bits});
  }
  ScalarId apply(ScalarOp op, ScalarType type, ArrayRef<ScalarId> operands,
                 uint32_t predicate = 0) {
    return add({.op = op,
                .type = type,
                .immediate = predicate,
                .operands = SmallVector<ScalarId, 3>(operands)});
  }

 private:
  ScalarId add(ScalarInstruction instruction) {
    instructions.push_back(std::move(instruction));
    return static_cast<ScalarId>(instructions.size() - 1);
  }
};

}  // namespace oplens
