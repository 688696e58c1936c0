#pragma once

#include "core/ir/parse/cursor.h"
#include "core/ir/parse/spelling_map.h"

namespace oplens::ir {

/// The aliases of a file. A split file may also be meant whole, so a unit sees those of earlier
/// units, and may define them anew. Mentions are kept by the cursor, so that threads can share
/// this.
class Aliases {
 public:
  void define(Cursor& in, AliasDef alias);
  /// Null, and a fault, if there is no definition yet.
  const AliasDef* resolve(Cursor& in, Range name) const;
  /// For a name that may be defined later. Only one in a location must be defined at all.
  static void mention(Cursor& in, Range name, bool isLocation);
  /// Takes a `#` or `!` token that is not parsed, and mentions the aliases that it is or holds.
  static void mentionAllIn(Cursor& in, Range token);
  void finishUnit(Cursor& in);

 private:
  AliasDef* find(StringRef name) const { return places_.lookup(name).alias(); }
  static void record(Cursor& in, AliasDef& alias, const AliasMention& mention);
  void reportUndefined(Cursor& in, const Op* op, Range name) const;

  SpellingMap<AliasPlace> places_;
  const Unit* unit_ = nullptr;  ///< The one being read; null until it defines an alias.
};

/// Whether a `#` or `!` token names an alias, and not something of a dialect.
inline bool isAliasName(StringRef token) { return !token.contains('.') && !token.ends_with(">"); }

}  // namespace oplens::ir
