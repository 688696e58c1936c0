// A structured op with all of its sizes known: what both engines run.
#pragma once

#include <cstdint>

#include "core/affine/affine_map.h"
#include "core/exec/values/view.h"
#include "core/types/scalar_program.h"

namespace oplens::exec {

/// It means: for each point of the loops in row-major order, load an element of every operand, run
/// the body, and store what it yields in the outputs. Iterator types change nothing about that.
struct LoopNest {
  ArrayRef<int64_t> sizes;
  /// Inputs, then outputs. A scalar is a view of rank 0. Memrefs may share a buffer.
  ArrayRef<View> operands;
  unsigned inputCount = 0;
  /// For each operand; free of symbols, and in bounds at every point.
  ArrayRef<AffineMap> maps;
  /// Null if the body is a region that only the interpreter can run.
  const ScalarProgram* body = nullptr;

  ArrayRef<View> outputs() const { return operands.drop_front(inputCount); }
};

/// Whether it loads an element at a computed index, which only a body for the fast engine may do.
/// That is an `Argument` with one operand for each dim of an input, whose map is all zeros. An
/// index that is out of bounds is a fault.
inline bool isLookup(const ScalarInstruction& instruction) {
  return instruction.kind == ScalarInstruction::Kind::Argument && !instruction.operands.empty();
}

/// Whether the body computes with or yields the operand's element.
bool readsOperand(const ScalarProgram& body, unsigned operand);

/// Is told which share of the work is done, from 0 to 1, and says whether to go on. It is cheap.
/// Any thread may call it, but only one at a time.
using KeepGoing = function_ref<bool(double done)>;

enum class FastResult : uint8_t {
  Done,
  Declined,  ///< Nothing was written.
  /// An op for which `canFail` holds gave poison or undefined behaviour. The elements that the nest
  /// writes now hold anything; the caller restores them.
  Faulted,
  Cancelled,
};

/// The fast engine. It is offered only a nest with a body and no empty loop, in which every element
/// that the body reads is defined and only comparisons have an `immediate`. The caller updates the
/// buffers' marks for undefined elements.
FastResult runFast(const LoopNest& nest, KeepGoing keepGoing);

}  // namespace oplens::exec
