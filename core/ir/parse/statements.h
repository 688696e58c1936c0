// Where a statement ends and the next begins, in text whose grammar is not known.
//
// Nothing marks the end of an op, so it runs until something looks like the start of the next.
// Every guess errs towards silence: taking two ops for one only loses checks.
#pragma once

#include "core/ir/parse/op_names.h"

namespace oplens::ir {

/// The blanks before the offset, if they open its line and are not absurdly many.
std::optional<size_t> columnOf(StringRef text, Offset offset);

/// Whether a word with no dot that starts a line may be an op's name, given the token after it.
/// Only its dialect could tell such a name from a keyword, so the caller goes by the indentation
/// too.
bool mayBeShortOpName(StringRef word, Tok next);
/// Whether the word is one that commonly leads to an op's next region, as `else` does.
bool leadsToRegion(StringRef word);
/// Whether it commonly starts a main clause of an op, as in `iter_args(` and `attributes {`.
bool startsMainClause(StringRef word, Tok next);
/// Whether it commonly leads to `(%a, %b : A, B)`, as `ins` does.
bool leadsToTypedOperands(StringRef word);
/// Whether it commonly leads to what an op converts to, as `into` does.
bool leadsToTarget(StringRef word);
/// Whether it commonly names what follows its colon, as in `offset: ?`.
bool isCommonLabel(StringRef word);
/// Whether the op defines a function, by its traits or else by its name, such as `acme.func`.
bool looksLikeFunction(const Op& op);

/// Each question is about the text at the cursor, which it does not move.
class Statements {
 public:
  Statements(const Cursor& in, OpNames& names) : in_(in), names_(names) {}

  /// Whether `%a, %b:2 = ` and a name with a dialect come next, or any name if `anyName`.
  bool atResultsAndName(bool anyName, unsigned mostResults = UINT32_MAX) const;
  /// The definition of an alias, or `{-#`.
  bool atTopLevelItem() const;
  /// An op, a label or a top-level item. `isNested`: a bracket of the current op is open.
  /// `isRecovering`: that op is broken.
  bool atNextItem(bool isNested, bool isRecovering) const;
  /// Whether nothing more belongs to the current op but its location.
  bool atEndOfOp() const;
  /// With the cursor on a `{`: whether it opens a region, and not a dictionary or a list.
  bool atRegion(bool isRecovering) const;

 private:
  bool atBlockLabel() const;
  bool atNameOfImpliedDialect(Tok next) const;
  bool isOpName(Lookahead ahead, bool anyName) const;
  bool isShortStatement(StringRef word) const;
  bool isPayload(StringRef word) const;
  bool isBareTerminator(StringRef word) const;
  bool isForeignTerminator(StringRef word) const;
  bool mayStartStatement(const OpDefinition& op) const;

  const Cursor& in_;
  OpNames& names_;
};

}  // namespace oplens::ir
