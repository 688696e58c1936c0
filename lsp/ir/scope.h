#pragma once

#include <string>
#include <vector>

#include "core/ir/file.h"

namespace oplens::lsp {

/// What can be named at a place, even inside an op that is not finished.
struct Scope {
  struct VisibleValue {
    std::string name;  ///< `%x` or `%x#1`.
    Type type;
  };

  /// `statement` is where the op that is being written starts.
  Scope(const ir::File& file, Offset statement);

  /// Null if it is not visible or not known.
  Type typeOf(StringRef valueName) const;

  std::vector<VisibleValue> values;      ///< The nearest first.
  std::vector<const ir::Block*> blocks;  ///< Those around the place, the outermost first.
};

}  // namespace oplens::lsp
