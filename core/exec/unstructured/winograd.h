#pragma once

#include <optional>

#include "core/exec/run_context.h"
#include "core/ir/shapes/winograd.h"

namespace oplens::exec {

/// One of the three Winograd transforms.
struct Winograd {
  ir::OpKind kind = ir::OpKind::LinalgWinogradFilterTransform;
  ir::WinogradSize size;

  static constexpr llvm::StringLiteral kKnownSizes =
      "only F(2, 3), F(4, 3) and F(2, 5) have matrices";

  bool hasMatrices() const;
  /// Why it cannot be computed for such an input, whatever its sizes, if it cannot.
  std::optional<StringRef> findUnsupported(const View& input) const;
  /// The output has the input's element type and the shape that `ir::winogradShape` gives.
  void run(RunContext& context, const View& input, const View& output, Range where) const;
};

}  // namespace oplens::exec
