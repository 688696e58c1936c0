// A TableGen text as a list of statements, which can be blanked out without moving the others.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/source/range.h"

namespace oplens::tablegen {

/// A `let ... in {` counts as one statement and its `}` as another, since such a block often holds
/// all the ops of a file. Any other block is part of one statement.
struct Statement {
  ArrayRef<StringRef> tokens;  ///< Never empty. One that was blanked holds only blanks.
  Range range;
  size_t outermost = 0;         ///< The outermost `let` block around it, or else itself.
  std::optional<size_t> close;  ///< For a `let ... in {`, its `}`.

  /// The names that follow `def`, `class` and their kin.
  std::vector<StringRef> definedNames() const;
  bool mentions(StringRef name) const { return llvm::is_contained(tokens, name); }
  bool derivesFrom(StringRef name) const;
  /// The index of the first of these tokens, from `first` on, that stands in no inner bracket.
  size_t findOutsideBrackets(size_t first, ArrayRef<StringRef> wanted) const;
};

class Statements {
 public:
  explicit Statements(std::string text);
  Statements(const Statements&) = delete;
  Statements& operator=(const Statements&) = delete;

  StringRef text() const { return text_; }
  size_t size() const { return statements_.size(); }
  const Statement& operator[](size_t index) const { return statements_[index]; }
  /// The last one that starts at or before the offset.
  size_t indexAt(Offset offset) const;

  /// From the first token through the last.
  void blank(ArrayRef<StringRef> tokens);

 private:
  std::string text_;
  std::vector<StringRef> tokens_;
  std::vector<Statement> statements_;
};

}  // namespace oplens::tablegen
