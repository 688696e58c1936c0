// Rewrites IR for another LLVM release.
#pragma once

#include "core/ir/file.h"
#include "core/rewrite/rewritten.h"
#include "core/source/result.h"

namespace oplens::rewrite {

/// `options.target` is the release that the text is for now; without one it is inferred. Makes
/// every change that keeps the meaning exactly. FileCheck lines and transform scripts follow where
/// that is sure. The leftovers are what `to` still refuses, and the lines that could not follow;
/// they point into the new text. Fails if it cannot verify the result.
Result<Rewritten> migrateIr(StringRef text, const ir::Options& options, Release to);

}  // namespace oplens::rewrite
