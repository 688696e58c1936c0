#pragma once

#include "core/rewrite/lit/checks.h"

namespace oplens::rewrite {

/// The releases that may have the old forms of `fuse`, `split` and `#dlti.target_system_spec`.
/// LLVM 19 has them and 22 does not. The releases between them have not been tried.
inline constexpr ReleaseSet kOldTransformAndDlti = ReleaseSet::until(Release::V21);

/// Lists the changes that are known in upstream's dialects which oplens only skims, and which tests
/// of Linalg often hold: `transform` and `dlti`.
void listChangesInOtherDialects(const ir::File& file, FollowUps& out);

}  // namespace oplens::rewrite
