#pragma once

#include <string>

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include "core/source/basics.h"

namespace oplens::ir {

/// Makes up value names that clash with none in a text, nor with each other, so that any of the
/// fixes that use them can be applied together.
class FreshNames {
 public:
  explicit FreshNames(StringRef text) : text_(text) {}

  /// `%zero`, or else `%zero_1`, `%zero_2`, ...
  std::string take(StringRef stem);

 private:
  void collectNamesLike(StringRef start);

  StringRef text_;
  llvm::StringSet<> starts_;  ///< The prefixes whose names have been collected into `taken_`.
  llvm::StringSet<> taken_;
  llvm::StringMap<unsigned> lastNumber_;
};

}  // namespace oplens::ir
