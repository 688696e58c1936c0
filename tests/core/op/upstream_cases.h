// Uses of the built-in ops, sound and faulty, to put to mlir-opt.
#pragma once

#include <string>
#include <vector>

#include "core/op/instantiate.h"

namespace oplens::op::test {

struct Use {
  StringRef op;
  Arguments arguments;

  /// A function of that name that holds only this op, on memrefs.
  std::string asFunction(StringRef name) const;
};

/// For each op of the release that needs no region: several element types, attribute values and
/// own maps, and shapes with seeded mistakes.
std::vector<Use> usesIn(Release release);

}  // namespace oplens::op::test
