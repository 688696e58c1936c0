// An op's format as a flat list of the things that its text has, to tell what comes at the cursor.
//
//   $input (`by` $factor^)? attr-dict `:` type($input)
//
// has the steps `$input`, `by`, `$factor`, `attr-dict`, `:` and `type($input)`. After `my.scale %x`
// the next may be `by`, `attr-dict` or `:`.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/dialect/definition.h"
#include "lsp/ir/statement.h"

namespace oplens::lsp {

/// Where a statement has got to in its op's format. The text is unfinished, so a token that fits no
/// step is passed over, and the answer is a good guess.
class FormatPosition {
 public:
  FormatPosition(const ir::OpDefinition& definition, const Statement& statement);

  /// The literals, variables and directives that may come next.
  std::vector<const ir::FormatElement*> next() const;
  /// The variable that the cursor is in or, failing that, the next one; null if there is none.
  const ir::FormatElement* variable() const;
  /// The values written for a group of operands, by its place in the definition.
  ArrayRef<Range> valuesOf(unsigned group) const { return values_[group]; }

 private:
  struct Step {
    const ir::FormatElement* element;
    size_t groupEnd = 0;  ///< For the first step of an optional group: the step after the group.
  };

  void addSteps(const ir::FormatElement& element);
  void addOptionalSteps(const ir::FormatElement& group);
  std::vector<size_t> reachable() const;
  bool mayBeAbsent(const ir::FormatElement& element) const;
  bool isList(const ir::FormatElement& element) const;
  /// False if the token fits no step.
  bool take(const ir::FileToken& token, StringRef spelling);

  const ir::OpDefinition& definition_;
  std::vector<Step> steps_;
  size_t position_ = 0;         ///< The first step that may come next.
  std::optional<size_t> last_;  ///< The step that took the last token.
  bool isWithinStep_ = false;   ///< In the brackets of the last step, or after a comma of its list.
  std::vector<SmallVector<Range, 2>> values_;
};

}  // namespace oplens::lsp
