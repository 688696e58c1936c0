#pragma once

#include "core/op/structured_op.h"

namespace oplens::spec {

/// Names the loops and symbols that have none, so that the op reads well as a formula: loops get
/// letters, a size is its loop in capitals, and an attribute's symbol is named after it. No name
/// is one that the op already uses.
void giveReadableNames(op::StructuredOp& op);

}  // namespace oplens::spec
