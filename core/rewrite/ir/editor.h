// Collects the edits of one rewrite. Edits may nest: make the inner one first, and an outer one
// that copies text with `copy` carries it along.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>

#include "core/ir/file.h"
#include "core/ir/fresh_names.h"
#include "core/ir/lexer.h"
#include "core/source/edit.h"

namespace oplens::rewrite {

class Editor {
 public:
  explicit Editor(const ir::File& file) : file_(file), freshNames_(file.text()) {}

  const ir::File& file() const { return file_; }
  /// As it was before any edit.
  StringRef written(Range range) const { return range.in(file_.text()); }
  /// The text with the edits made so far, to be used in the next replacement.
  std::string copy(Range range);
  /// The type of an operand or a result, as the author spelled it where the text has it.
  std::string copyType(Range range, Type type);

  /// Comments in the range that were not copied move to the front of `op`, or else of the range.
  void replace(Range range, StringRef text, const ir::Op* op = nullptr);
  void insert(Offset at, StringRef text);
  /// Puts lines in front of an op, at its indent, and above any comment that points at it.
  void insertBefore(const ir::Op& op, ArrayRef<std::string> lines);
  /// Removes an op, and its line if that leaves it blank.
  void erase(const ir::Op& op);

  /// `%wish`, or a name like it, that the function around the op does not use and `taken` lacks.
  std::string unusedName(const ir::Op& op, StringRef wish, const llvm::StringSet<>& taken);
  /// A name for a value that will be defined beside the op; no later call gives it again.
  std::string reserveName(const ir::Op& op, StringRef wish);

  /// Grows with each edit.
  size_t revision() const { return revision_; }
  /// Gives the edits, in order, and starts afresh.
  std::vector<Edit> take();

 private:
  using Edits = std::map<Range, std::string>;

  /// Insertions at either end of the range are not within it.
  llvm::iterator_range<Edits::iterator> editsWithin(Range range);
  llvm::StringSet<>& namesAround(const ir::Op& op);

  const ir::File& file_;
  ir::FreshNames freshNames_;
  Edits edits_;
  std::vector<Range> copied_;
  size_t revision_ = 0;
  llvm::DenseMap<Offset, llvm::StringSet<>> namesByScope_;
};

/// The tokens of a range that lie in no `()`, `[]` or `{}`; such a group counts as one token, of
/// its opener's kind. Comments are left out.
SmallVector<ir::Token, 16> outerTokens(StringRef text, Range range);

/// Where an op ends, not counting its `loc(...)`.
Offset endOfForm(StringRef text, const ir::Op& op);

/// Moves each line after the first from one indent to another. A dialect's body stays as it is.
std::string reindented(StringRef text, StringRef from, StringRef to);

/// `%a, %b : A, B`.
std::string typedOperands(Editor& editor, ArrayRef<ir::Use> operands);
/// ` ins(...) outs(...)`, without a part that would be empty.
std::string insAndOuts(Editor& editor, ArrayRef<ir::Use> inputs, ArrayRef<ir::Use> outputs);
/// ` -> T`; empty if the op has no result.
std::string resultClause(Editor& editor, const ir::Op& op);
/// `name = value` for each entry of the op's dictionaries whose name `keeps` accepts.
std::vector<std::string> dictionaryEntries(Editor& editor, const ir::Op& op,
                                           function_ref<bool(StringRef name)> keeps);
/// ` {a, b}`; empty if there is no entry.
std::string dictionaryText(ArrayRef<std::string> entries);

}  // namespace oplens::rewrite
