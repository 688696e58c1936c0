#pragma once

#include <optional>

#include "core/op/instantiate.h"

namespace oplens::op {

/// Turns an instance of the op into the one for these arguments, which may differ from those it was
/// made from only in their sizes. That is far quicker than `instantiate`, and refuses the same.
std::optional<Refusal> resize(Instance& instance, const StructuredOp& op,
                              const Arguments& arguments);

}  // namespace oplens::op
