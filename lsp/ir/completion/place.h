#pragma once

#include <optional>
#include <vector>

#include "lsp/ir/completion/trial.h"
#include "lsp/ir/format_position.h"
#include "lsp/ir/scope.h"
#include "lsp/ir/statement.h"

namespace oplens::lsp {

/// The word that is being completed, and all that is known of its surroundings.
struct CompletionPlace {
  CompletionPlace(const ir::File& file, Range word);
  CompletionPlace(const CompletionPlace&) = delete;
  CompletionPlace& operator=(const CompletionPlace&) = delete;

  StringRef written() const { return word.in(file.text()); }
  /// What follows the word on its line, from its first character that is no blank.
  StringRef restOfLine() const;
  bool isInLabel() const;
  bool expectsType() const;
  /// What the op's format allows at the word.
  std::vector<const ir::FormatElement*> nextInFormat() const;

  /// How well the op checks with this in the word's place; nothing if it is too long to try.
  std::optional<Fit> fitWith(StringRef replacement) const;
  /// The word lies in or right after an op that has no fault.
  bool isInSoundOp() const;

  const ir::File& file;
  const ir::Unit& unit;
  const Range word;
  const Statement statement;  ///< As far as the word.
  /// The word opens a new statement, and `statement` is the one before.
  const bool startsStatement;
  const Scope scope;
  const Trial trial;
  std::optional<FormatPosition> position;  ///< For an op in a custom form that has a definition.
};

}  // namespace oplens::lsp
