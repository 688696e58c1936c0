#pragma once

#include <optional>
#include <string>

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include "core/source/basics.h"

namespace oplens::ir {

/// Makes up value names that clash with none in a text, nor with each other, so that any of the
/// fixes that use them can be applied together. It reads the text when first asked.
class FreshNames {
 public:
  explicit FreshNames(StringRef text) : text_(text) {}

  /// `%zero`, or else `%zero_1`, `%zero_2`, ...
  std::string take(StringRef stem);

 private:
  StringRef text_;
  std::optional<llvm::StringSet<>> taken_;
  llvm::StringMap<unsigned> lastNumber_;
};

}  // namespace oplens::ir
