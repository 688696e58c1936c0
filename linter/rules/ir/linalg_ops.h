#pragma once

#include "core/ir/structured.h"

namespace oplens::linter {

/// Linalg's ops and those of registered specs, but not `linalg.yield`, `linalg.index` and their
/// like, which compute nothing.
inline bool isLinalg(const ir::Op& op) {
  using enum ir::OpKind;
  return ir::isStructured(op) ||
         (llvm::is_contained(
              {LinalgSoftmax, LinalgPack, LinalgUnpack, LinalgWinogradFilterTransform,
               LinalgWinogradInputTransform, LinalgWinogradOutputTransform},
              op.kind) &&
          ir::dialectOf(op.name) == "linalg");
}

}  // namespace oplens::linter
