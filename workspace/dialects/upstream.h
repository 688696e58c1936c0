// Upstream's dialects, each learned from MLIR's includes when a file first uses it.
#pragma once

#include <memory>

#include "core/ir/dialect/dialect_set.h"
#include "workspace/dialects/cache.h"
#include "workspace/dialects/mlir_includes.h"

namespace oplens::workspace {

/// Adds them to the set, except those that are `shadowed` by the project's own.
std::shared_ptr<const ir::DialectSet> withUpstream(const ir::DialectSet& set,
                                                   ArrayRef<std::string> shadowed,
                                                   const MlirIncludes& includes,
                                                   const Cache& cache);

}  // namespace oplens::workspace
