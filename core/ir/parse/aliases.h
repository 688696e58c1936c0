#pragma once

#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "core/ir/parse/cursor.h"

namespace oplens::ir {

/// The aliases of a file. A split file may also be meant whole, so a unit sees those of earlier
/// units, and may define them anew.
class Aliases {
 public:
  void define(Cursor& in, AliasDef alias);
  /// Null, and a fault, if there is no definition yet.
  const AliasDef* resolve(Cursor& in, Range name);
  /// For a name that may be defined later. Only one in a location must be defined at all.
  void mention(Cursor& in, Range name, bool isLocation);
  /// Takes a `#` or `!` token that is not parsed, and mentions the aliases that it is or holds.
  void mentionAllIn(Cursor& in, Range token);
  void adoptWaitingMentions(const Aliases& other) { llvm::append_range(waiting_, other.waiting_); }
  void finishUnit(Cursor& in);

 private:
  struct Place {
    Unit* unit;
    size_t position;
  };
  struct Mention {
    Range name;
    const Op* op;
    bool isLocation;
  };

  AliasDef* find(StringRef name) const;
  static void record(Cursor& in, AliasDef& alias, const Mention& mention);
  void reportUndefined(Cursor& in, const Op* op, Range name) const;

  llvm::DenseMap<StringRef, Place> places_;
  std::vector<Mention> waiting_;
};

/// Whether a `#` or `!` token names an alias, and not something of a dialect.
inline bool isAliasName(StringRef token) { return !token.contains('.') && !token.ends_with(">"); }

}  // namespace oplens::ir
