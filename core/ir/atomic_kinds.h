#pragma once

#include <cstdint>
#include <optional>

#include "core/types/release.h"

namespace oplens::ir {

/// Indexed by the `kind` of an atomic op, or by one of the `reductions` of `affine.parallel`.
ArrayRef<StringRef> atomicKindNames();

/// The generic form writes the kind of an atomic op or an `affine.parallel` as a number, whose
/// meaning depends on the release. Gives its place in `atomicKindNames`, which is its number in the
/// newest release.
std::optional<int64_t> currentAtomicKind(int64_t number, Release release);

}  // namespace oplens::ir
