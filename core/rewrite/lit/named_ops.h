// The places other than FileCheck lines where a file refers to ops by name.
#pragma once

#include "core/rewrite/lit/checks.h"

namespace oplens::rewrite {

/// The strings by which transform and PDL scripts pick ops: `ops{["tensor.pack"]}`,
/// `!transform.op<"tensor.pack">`. One that no op has matches nothing, and draws no error.
void migrateSchedules(const ir::File& file, const OpChanges& changes, FollowUps& out);

/// `expected-error {{'tensor.pack' op ...}}`, and the options of `RUN` lines.
void migrateTestComments(const ir::File& file, const ir::lit::Test& test, FollowUps& out);

}  // namespace oplens::rewrite
