// `linalg.conv` and `linalg.pooling_max`, `_min` and `_sum` of LLVM 13. They take any rank and a
// padding, so the built-in library has no formula for them.
#pragma once

#include <optional>
#include <string>

#include "core/ir/structured.h"

namespace oplens::ir {

struct WindowOp {
  /// What the op does once its input has been padded. The arguments are the op's own, unpadded.
  Structured model;
  unsigned input = 0;  ///< Which operand the window slides over.
  /// For each dim of that operand.
  SmallVector<int64_t, 4> paddingBefore;
  SmallVector<int64_t, 4> paddingAfter;

  bool pads() const;
};

bool isWindowOpName(StringRef name);
bool isWindowOp(const Op& op);

/// What LLVM 13 refuses in the op, whose operand types must be known. It does not judge sizes.
std::optional<Fault> faultOfWindowOp(const Op& op);

/// The op at the rank of its operands, whose types must be known; or why it has no such model.
Result<WindowOp, std::string> lowerWindowOp(const Op& op);

}  // namespace oplens::ir
