// The places other than FileCheck lines where a file refers to ops by name.
#pragma once

#include "core/rewrite/lit/checks.h"

namespace oplens::rewrite {

/// The strings by which transform and PDL scripts pick ops: `ops{["tensor.pack"]}`,
/// `!transform.op<"tensor.pack">`. A stale name matches nothing, and MLIR reports no error for it.
void migrateSchedules(const ir::File& file, const OpChanges& changes, FollowUps& out);

/// `expected-error {{'tensor.pack' op ...}}`, and the options of `RUN` lines.
void migrateTestComments(const ir::File& file, const ir::lit::Test& test, FollowUps& out);

}  // namespace oplens::rewrite
