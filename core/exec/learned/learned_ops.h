// The ops that oplens has no C++ for, where their meaning is plain all the same: from the traits of
// a learned definition, or from the configuration's `acts-as`.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "core/ir/file.h"

namespace oplens::exec {

class FileFacts;
class Frame;

/// `func.func`, or a learned op that is like it and takes no type of a dialect.
bool isFunction(const ir::Op& op);
/// `func.return`, or a learned op that is like it and stands right in a function.
bool isReturn(const ir::Op& op);
/// The function that a call, learned or not, names; or null.
const ir::Op* calleeOf(const ir::Op& call, FileFacts& facts);

/// Whether `runLearned` has a meaning for an op of the kind `None`.
bool hasPlainMeaning(const ir::Op& op, const ir::DialectSet& dialects);
/// The handler of the kind `None`.
void runLearned(Frame& frame, const ir::Op& op);

/// Adds the ops under `root` that a run passes over: those that act as `ignore`, the pure ones that
/// cannot run and that nothing needs, and the pure ones that are computed from those.
void addSkippedOps(const ir::Op& root, const ir::DialectSet& dialects,
                   llvm::DenseSet<const ir::Op*>& skipped);

/// Whether the function, or one that it calls, holds an op that acts as an expectation.
bool holdsExpectation(const ir::Op& function, const ir::DialectSet& dialects, FileFacts& facts);

}  // namespace oplens::exec
