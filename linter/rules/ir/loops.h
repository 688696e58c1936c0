// The loops of a structured op.
#pragma once

#include <optional>

#include "linter/ir_lint.h"

namespace oplens::linter {

/// The op again, under the author's names. For a message only: it costs far more than the checks.
ir::Structured withNames(const OpContext& context);

/// A loop of a `generic` whose iterations write the same element of an output.
struct Revisit {
  unsigned loop = 0;
  unsigned operand = 0;
};

/// The first such loop that has this iterator type and an output for which `isSuspect` holds.
std::optional<Revisit> findRevisit(const OpContext& context, op::Iterator iterator,
                                   function_ref<bool(unsigned operand)> isSuspect);

}  // namespace oplens::linter
