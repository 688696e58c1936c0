#pragma once

#include <optional>

#include "core/op/instantiate.h"

namespace oplens::op {

/// Updates an instance for arguments that differ from its original ones only in their sizes. It is
/// far quicker than `instantiate`, and gives the same refusals.
std::optional<Refusal> resize(Instance& instance, const StructuredOp& op,
                              const Arguments& arguments);

}  // namespace oplens::op
