#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/StringMap.h>

#include "core/ir/file.h"

namespace oplens::lsp {

/// What can be named at a place, even inside an op that is not finished. Each list has the nearest
/// first.
class Scope {
 public:
  struct VisibleValue {
    std::string name;  ///< `%x` or `%x#1`.
    Type type;
  };

  /// `statement` is where the op that is being written starts.
  Scope(const ir::File& file, Offset statement);

  /// The type of each value that `%x` stands for, or null for an unknown one. Empty if `%x` is not
  /// visible.
  SmallVector<Type> typesOf(StringRef name) const { return typesByName_.lookup(name); }
  /// Of `%x` or `%x#1`.
  Type typeOf(StringRef use) const;
  /// The names of at most `count` values.
  std::vector<StringRef> nearestOfType(StringRef type, size_t count) const;

  /// The op whose region the place is in; null at the top level.
  const ir::Op* owner() const;
  /// What a terminator here must pass out of its region.
  SmallVector<Type> returnedTypes() const;

  std::vector<const ir::Block*> blocks;  ///< Those around the place, outermost first.
  std::vector<VisibleValue> values;
  std::vector<Type> types;  ///< Those of the nearest values, each once.
  std::vector<const ir::Op*> symbols;
  std::vector<const ir::Op*> functions;  ///< Among the symbols; the one around the place is last.
  std::vector<StringRef> labels;         ///< Of the blocks that a branch here may lead to.
  /// The text whose value names a new value here must not clash with.
  Range namespaceRange;

 private:
  void addValues(StringRef text, ArrayRef<ir::Value> defined);
  void addValuesBefore(StringRef text, const ir::Block& block, Offset statement);
  void addSymbols(const ir::File& file, Offset statement);

  llvm::StringMap<SmallVector<Type>> typesByName_;
  llvm::StringMap<std::vector<size_t>> valuesByType_;
};

/// With commas; empty if one is not known.
std::string joinedTypes(ArrayRef<Type> types);

}  // namespace oplens::lsp
