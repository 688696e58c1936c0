#pragma once

#include "core/rewrite/lit/checks.h"

namespace oplens::rewrite {

/// Lists the changes that are known in upstream's dialects which oplens only skims, and which tests
/// of Linalg often hold: `transform` and `dlti`.
void listChangesInOtherDialects(const ir::File& file, FollowUps& out);

}  // namespace oplens::rewrite
