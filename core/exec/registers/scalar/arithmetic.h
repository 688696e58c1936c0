#pragma once

#include <memory>

#include "core/exec/registers/scalar/code.h"
#include "core/exec/scalar/apply.h"

namespace oplens::exec::registers {

/// An op whose operands and result all fit registers. It computes the ordinary cases natively, and
/// leaves the rest to `apply`: an undefined operand, poison, undefined behaviour, and which NaN
/// comes out.
std::unique_ptr<Instruction> scalarInstruction(const Operation& operation, RegisterId result,
                                               ArrayRef<TypedRegister> operands, Origins& origins);

}  // namespace oplens::exec::registers
