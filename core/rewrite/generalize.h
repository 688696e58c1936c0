// Writes a structured op as the `linalg.generic` that it stands for.
#pragma once

#include <vector>

#include "core/ir/file.h"
#include "core/rewrite/rewritten.h"
#include "core/source/edit.h"
#include "core/source/result.h"

namespace oplens::rewrite {

/// Whether it is a structured op other than `linalg.generic`.
bool canGeneralize(const ir::Op& op);

/// Edits that respell one op in the syntax of its release, or why there are none. They write `\n`.
Result<std::vector<Edit>> generalizeOp(const ir::File& file, const ir::Op& op);

/// Generalizes every op that it can. The leftovers point into the given text.
/// Fails if it cannot verify the result.
Result<Rewritten> generalize(StringRef text, const ir::Options& options);

}  // namespace oplens::rewrite
