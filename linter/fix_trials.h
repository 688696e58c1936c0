// Tries the fixes of an IR file before they are offered, since most of them rest on a guess.
#pragma once

#include <deque>
#include <vector>

#include "core/ir/file.h"

namespace oplens::linter {

/// Drops each fix that would leave its op with an error, and clears `Fault::doubt` if the suggested
/// name fits the rest of the op, or if the target rules out a later release. For example:
///
///     %s = arith.mulff %x, %x : f32                      // A typo: an error, with its fix.
///     %d, %c = arith.modsi_extended %i, %i : i32, i1    // Near `mulsi_extended`, which takes one
///                                                       // type: still in doubt, with no fix.
void tryFixes(const ir::File& file, std::vector<ir::Fault>& faults,
              std::deque<Diagnostic>& warnings);

}  // namespace oplens::linter
