// `--op next`, by which a run comment tests one op of a function as the source has it:
//
//     // oplens: run --op next --input %a=2xi8=1,2 --input %b=2xi8=3 --expect 2xi8=-2,-1
//     %r = linalg.sub ins(%a, %b : ...
//
// The inputs go by name, so that the test also notices operands that are swapped or replaced.
#pragma once

#include <optional>
#include <string>

#include "core/exec/entries.h"

namespace oplens::exec {

inline constexpr llvm::StringLiteral kNextOp = "next";

/// Makes the op after the comment its subject, and puts its inputs in the op's order, without their
/// names. Gives the reason if it cannot. `file` is null for a spec.
std::optional<std::string> bindNextOp(const ir::File* file, RunComment& comment);

/// The reverse: rewrites a request to run one op of a file as the `--op next` request that a
/// comment above that op would hold.
Request asNextOp(const Subject& subject, Request request);

}  // namespace oplens::exec
