// What a program's ops demand of the sizes in it.
//
// Each dim of each value, and each `index` value, is a variable. Ops merge variables (the `k` of a
// matmul's two inputs) and give rules (a convolution's input is at least its output plus its
// window; a pack has `ceildiv(size, tile)` tiles).
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <llvm/ADT/IntEqClasses.h>

#include "core/exec/compare/signature.h"

namespace oplens::exec::comparing {

using Variables = SmallVector<unsigned, 4>;

/// `target` equals `value`, or is at least that.
struct SizeRule {
  unsigned target = 0;
  AffineExpr value;  ///< Its dims are `operands`.
  Variables operands;
  bool isMinimum = false;
};

struct SizeConstraints {
  llvm::IntEqClasses classes;                       ///< Of merged variables.
  std::vector<std::pair<unsigned, int64_t>> fixed;  ///< Variables with their static values.
  std::vector<unsigned> sizes;  ///< The variables that are sizes, strides or loop bounds.
  std::vector<SizeRule> rules;
  /// For each parameter: the variables of its dims, and that of its value.
  std::vector<Variables> dims;
  std::vector<std::optional<unsigned>> values;
};

SizeConstraints sizeConstraintsOf(const Subject& subject, const Signature& signature);

}  // namespace oplens::exec::comparing
