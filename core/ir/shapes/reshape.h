// The shape rules of `expand_shape` and `collapse_shape`. Any number may be `kDynamic`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/ir/attribute.h"

namespace oplens::ir {

/// For each dim of the collapsed shape, the dims of the expanded one that make it up.
using Reassociation = SmallVector<SmallVector<int64_t, 4>, 4>;

/// Nothing unless the attribute is a list of lists of integers.
std::optional<Reassociation> readReassociation(Attr attr);

/// Why the groups are no valid reassociation between the two ranks; nothing if they are. The
/// functions below need groups that pass.
std::optional<std::string> findBadGroups(const Reassociation& groups, size_t expandedRank,
                                         size_t collapsedRank);

/// A group with a dynamic size is dynamic.
SmallVector<int64_t, 4> collapsedShape(const Reassociation& groups, ArrayRef<int64_t> expanded);
/// How the two shapes disagree, if they do.
std::optional<std::string> findSizeConflict(const Reassociation& groups, ArrayRef<int64_t> expanded,
                                            ArrayRef<int64_t> collapsed);

StridedLayout expandedLayout(const Reassociation& groups, ArrayRef<int64_t> expanded,
                             const StridedLayout& collapsed);
/// Nothing if the dims of a group are known not to be contiguous.
std::optional<StridedLayout> collapsedLayout(const Reassociation& groups,
                                             ArrayRef<int64_t> expanded,
                                             const StridedLayout& layout);

}  // namespace oplens::ir
