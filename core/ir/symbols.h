#pragma once

#include <optional>
#include <vector>

#include <llvm/ADT/CachedHashString.h>
#include <llvm/ADT/DenseMap.h>

#include "core/ir/file.h"

namespace oplens::ir {

/// Finds what `@name` means. It indexes each module when first asked about it, so it is cheap to
/// make, and must not be shared between threads.
class Symbols {
 public:
  explicit Symbols(const File& file) : file_(file) {}

  /// The name that an op defines, without its `@`. For an unknown op in custom form, or a broken
  /// one, this is a guess: a symbol that stands before any bracket, unless the op looks like a
  /// call in the body of a function.
  std::optional<StringRef> nameOf(const Op& op) const;

  /// The first definition in the module around `from`, or null. At the top level, a name that its
  /// own unit lacks is sought in the others, since the file may be meant whole. For the dump
  /// of one function, that is the nearest earlier dump that has the name, or else the next.
  const Op* lookUp(const Op& from, StringRef name);
  /// `@a::@b`, which looks for `b` in the body of `a`.
  const Op* lookUp(const Op& from, ArrayRef<StringRef> path);
  /// The first definition among the block's own ops, or null.
  const Op* lookUpIn(const Block& scope, StringRef name);

  /// The body of the nearest module around the op, or of its unit. Null if an unknown or broken op
  /// lies between, since that may have symbols of its own.
  static const Block* certainScopeOf(const Op& op);

 private:
  using Table = llvm::DenseMap<llvm::CachedHashStringRef, const Op*>;

  bool mayHoldSymbols(const Block& block) const;
  void add(const Block& scope, Table& table) const;
  const Op* lookUpInOtherDumps(Offset from, StringRef name);

  const File& file_;
  llvm::DenseMap<const Block*, Table> tables_;
  std::optional<Table> wholeFile_;
  /// Every definition of each name in a log's dumps, in the order of the text.
  std::optional<llvm::DenseMap<llvm::CachedHashStringRef, std::vector<const Op*>>> dumped_;
};

}  // namespace oplens::ir
