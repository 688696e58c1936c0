#pragma once

#include <memory>

#include "core/op/structured_op.h"
#include "core/spec/definition.h"

namespace oplens::spec {

/// The op model of a checked definition, or the first fault that leaves it without a meaning.
/// A declared shape is kept even if its rank is not that of the indexing map, which is what counts.
Result<std::shared_ptr<const op::StructuredOp>> lower(const Definition& definition);

}  // namespace oplens::spec
