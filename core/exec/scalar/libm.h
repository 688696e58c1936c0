#pragma once

#include <optional>

#include "core/types/scalar_op.h"

namespace oplens::exec {

/// The C library's function for an op. One of a single operand ignores the second. Types narrower
/// than `f32` are computed in `f32` and then rounded.
struct LibmFunction {
  float (*f32)(float, float);
  double (*f64)(double, double);
};

/// For `sqrt` and the ops of `math` whose results IEEE 754 leaves open (`exp`, `powf`, `erf`...).
std::optional<LibmFunction> libmFunction(ScalarOp op);

}  // namespace oplens::exec
