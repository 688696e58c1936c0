// `linalg.conv` and `linalg.pooling_max`, `_min` and `_sum` of LLVM 13. They take any rank, so the
// built-in library has no formula for them; only a rewrite needs to know what they compute.
#pragma once

#include <string>

#include "core/ir/structured.h"

namespace oplens::rewrite {

bool isWindowOp(const ir::Op& op);

/// The op at the rank of its operands, whose types must be known; or why it has no such model.
Result<ir::Structured, std::string> lowerWindowOp(const ir::Op& op);

}  // namespace oplens::rewrite
