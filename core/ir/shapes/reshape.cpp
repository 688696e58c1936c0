#include "core/ir/shapes/reshape.h"

#include <utility>

#include "core/ir/shapes/slice.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

ArrayRef<int64_t> sizesIn(ArrayRef<int64_t> group, ArrayRef<int64_t> expanded) {
  return expanded.slice(group.front(), group.size());
}

/// Each dim that has several elements must step over exactly the dims after it.
bool mayBeContiguous(ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides) {
  int64_t step = kDynamic;
  bool isInnermost = true;
  for (size_t dim = sizes.size(); dim-- > 0;) {
    if (sizes[dim] == 1) continue;
    if (isInnermost) step = strides[dim];
    isInnermost = false;
    if (step != kDynamic && strides[dim] != kDynamic && step != strides[dim]) return false;
    step = multiplySizes(step, sizes[dim]);
  }
  return true;
}

}  // namespace

std::optional<Reassociation> readReassociation(Attr attr) {
  if (!attr.is(AttrKind::Array)) return std::nullopt;
  Reassociation groups;
  for (const Attr item : attr.items()) {
    std::optional<SmallVector<int64_t, 4>> group = item.asIntegers();
    if (!group) return std::nullopt;
    groups.push_back(std::move(*group));
  }
  return groups;
}

std::optional<std::string> findBadGroups(const Reassociation& groups, size_t expandedRank,
                                         size_t collapsedRank) {
  if (groups.size() != collapsedRank) {
    return formatted("the collapsed type has rank {0}, but there {1} {2} of dims", collapsedRank,
                     groups.size() == 1 ? "is" : "are", counted(groups.size(), "group"));
  }
  int64_t next = 0;
  for (const auto& group : groups) {
    if (group.empty()) return "a group of dims is empty";
    for (const int64_t dim : group) {
      if (dim != next) {
        return formatted("the groups must list the dims in order: expected {0}, found {1}", next,
                         dim);
      }
      ++next;
    }
  }
  if (!groups.empty() && static_cast<size_t>(next) != expandedRank) {
    return formatted("the groups list {0}, but the expanded type has rank {1}",
                     counted(next, "dim"), expandedRank);
  }
  return std::nullopt;
}

SmallVector<int64_t, 4> collapsedShape(const Reassociation& groups, ArrayRef<int64_t> expanded) {
  SmallVector<int64_t, 4> shape;
  for (const auto& group : groups) {
    shape.push_back(elementCount(sizesIn(group, expanded)).value_or(kDynamic));
  }
  return shape;
}

std::optional<std::string> findSizeConflict(const Reassociation& groups, ArrayRef<int64_t> expanded,
                                            ArrayRef<int64_t> collapsed) {
  if (groups.empty() && llvm::any_of(expanded, [](int64_t size) { return size != 1; })) {
    return formatted("rank 0 holds one element, but {0} may not", shapeText(expanded));
  }
  const SmallVector<int64_t, 4> products = collapsedShape(groups, expanded);
  for (const auto [dim, product] : llvm::enumerate(products)) {
    if (product == collapsed[dim]) continue;
    return formatted("dim {0} of the collapsed type is {1}, but its group {2} makes {3}", dim,
                     shapeText(collapsed[dim]), shapeText(sizesIn(groups[dim], expanded)),
                     shapeText(product));
  }
  return std::nullopt;
}

StridedLayout expandedLayout(const Reassociation& groups, ArrayRef<int64_t> expanded,
                             const StridedLayout& collapsed) {
  StridedLayout layout{.offset = collapsed.offset};
  layout.strides.resize(expanded.size(), 1);
  for (const auto [position, group] : llvm::enumerate(groups)) {
    int64_t stride = collapsed.strides[position];
    for (const int64_t dim : llvm::reverse(group)) {
      layout.strides[dim] = stride;
      stride = multiplySizes(stride, expanded[dim]);
    }
  }
  return layout;
}

std::optional<StridedLayout> collapsedLayout(const Reassociation& groups,
                                             ArrayRef<int64_t> expanded,
                                             const StridedLayout& layout) {
  StridedLayout collapsed{.offset = layout.offset};
  for (const auto& group : groups) {
    ArrayRef<int64_t> sizes = sizesIn(group, expanded);
    const ArrayRef<int64_t> strides = sizesIn(group, layout.strides);
    if (!mayBeContiguous(sizes, strides)) return std::nullopt;
    while (sizes.size() > 1 && sizes.back() == 1) sizes = sizes.drop_back();
    // A dynamic size may turn out to be 1, and the stride is then another dim's.
    const bool isKnown = sizes.size() == 1 || sizes.back() != kDynamic;
    collapsed.strides.push_back(isKnown ? strides[sizes.size() - 1] : kDynamic);
  }
  return collapsed;
}

}  // namespace oplens::ir
