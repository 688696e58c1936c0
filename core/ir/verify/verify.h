// Finds what MLIR's verifiers would refuse, in one walk of the tree.
#pragma once

#include <vector>

#include "core/ir/structured.h"

namespace oplens::ir {

/// Is called for each op that has no fault, nor any in its body. A structured op comes with its
/// instance, which lasts only for the call. Similar ops share an instance, so take the region from
/// `op`, not from the instance.
using SoundOpVisitor = function_ref<void(const Op& op, const Instantiated* structured)>;

/// Every fault of the file, those of reading it included, in the order of the text. An op has at
/// most one. Unless the file has a target, `Fault::acceptedBy` holds the older fitting releases in
/// which the op is sound.
///
/// An op with a type or attribute of an unknown dialect is checked only as far as is certain. An
/// outermost function for which `skips` gives true is taken to be sound, so several threads can
/// share the work on one file.
std::vector<Fault> verify(const File& file, SoundOpVisitor visit = nullptr,
                          function_ref<bool(const Op& function)> skips = nullptr);

/// Whether the fault is no error after all: the file has no target, and a release that fits the
/// op's unit accepts it. Lower the op for `fault.acceptedBy.newest()` then.
bool isTolerated(const File& file, const Fault& fault);

}  // namespace oplens::ir
