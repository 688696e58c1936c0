#pragma once

#include "core/ir/parse/cursor.h"

namespace oplens::ir {

/// Reading does not know the release, so it reports what any of them refuses. Once the releases are
/// settled, this takes back the faults that an op's own release accepts.
void dropAcceptedFaults(Cursor& in);

}  // namespace oplens::ir
