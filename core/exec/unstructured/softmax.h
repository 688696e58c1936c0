#pragma once

#include "core/exec/run_context.h"

namespace oplens::exec {

/// The views have one shape and one float type.
void runSoftmax(RunContext& context, const View& input, const View& output, unsigned dim,
                Range where);

}  // namespace oplens::exec
