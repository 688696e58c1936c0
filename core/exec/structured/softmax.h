#pragma once

#include "core/exec/session.h"

namespace oplens::exec {

/// The views have one shape and one float type.
void runSoftmax(Session& session, const View& input, const View& output, unsigned dim, Range where);

}  // namespace oplens::exec
