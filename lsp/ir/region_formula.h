#pragma once

#include <optional>

#include "core/ir/file.h"
#include "core/op/structured_op.h"

namespace oplens::lsp {

/// The op with its region written as expressions, for showing only: an op that is no arithmetic
/// becomes a function of its own name, and a constant or a captured value a scalar operand. Nothing
/// if the body has control flow or is too large to read that way.
std::optional<op::StructuredOp> withRegionAsFormula(const ir::File& file, const ir::Op& op,
                                                    op::StructuredOp definition);

}  // namespace oplens::lsp
