// What the name of an op stands for, where it is written.
#pragma once

#include <optional>
#include <vector>

#include <llvm/ADT/StringMap.h>

#include "core/ir/parse/term_parser.h"

namespace oplens::ir {

class OpNames {
 public:
  explicit OpNames(const Options& options) : options_(options) {}

  void startUnit(ReleaseSet fits = ReleaseSet::all()) { unitFits_ = fits; }
  ReleaseSet unitFits() const { return unitFits_; }
  /// Takes the name at the cursor, in either form, and fills in what it says about the op.
  void read(Cursor& in, Op& op);
  /// Null if there is none.
  const OpDefinition* find(StringRef fullName);
  /// The op that some release writes as this word, with no dialect; or null.
  const OpDefinition* findShort(StringRef word);
  /// Whether the dialect is built in, registered or learned.
  bool knowsDialect(StringRef dialect) { return !namesIn(dialect).empty(); }
  /// Whether the target is one of these or, with none, the names so far fit no other release.
  bool isSurelyAmong(ReleaseSet releases) const;

 private:
  const OpDefinition* readShortName(Cursor& in, Op& op, StringRef word);
  const std::vector<StringRef>& namesIn(StringRef dialect);
  std::optional<std::string> withDialect(StringRef word, const Op* parent);
  std::optional<StringRef> intendedName(StringRef written);
  void reportUnknown(Cursor& in, const Op& op, StringRef written);
  void reportForeign(Cursor& in, StringRef written);

  const Options& options_;
  llvm::StringMap<const OpDefinition*> definitions_;  ///< Spares the lock of the dialect set.
  llvm::StringMap<std::vector<StringRef>> namesByDialect_;
  llvm::StringMap<std::optional<StringRef>> intendedNames_;
  /// The releases that have all the ops of the unit so far.
  ReleaseSet unitFits_;
};

}  // namespace oplens::ir
