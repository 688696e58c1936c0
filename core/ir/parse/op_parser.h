// Reads the ops of one unit: their results, names and regions. What lies between is read by the
// op's definition (format_reader.h) or, if it has none or has broken, is skimmed (skimmer.h).
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "core/ir/parse/draft.h"
#include "core/ir/parse/op_names.h"
#include "core/ir/parse/releases.h"
#include "core/ir/parse/statements.h"

namespace oplens::ir {

/// What the units of a file share, or the function bodies that one thread reads.
struct FileState {
  FileState(StringRef text, Storage& storage, const Options& options, SharedTables& shared)
      : storage(storage),
        options(options),
        tables(*options.dialects, shared),
        opNames(options),
        names(text) {
    tables.spareNodes = spareNodesFor(text.size());
  }

  Storage& storage;
  const Options& options;
  TermTables tables;
  OpNames opNames;
  Names names;
};

/// The region of a function, which the unit's parser has skipped.
struct PostponedBody {
  Op* function;
  Range braces;
  ArrayRef<Argument> arguments;
  unsigned depth;
};

class FunctionBodies;

class OpParser {
 public:
  OpParser(Cursor& cursor, FileState& file)
      : in(cursor), storage(file.storage), terms(cursor, file.storage, file.tables), file_(file) {}

  ReadOps parseUnit();
  ReadOps parseBodies(ArrayRef<PostponedBody> bodies);

  // The rest is for those who read a part of an op.
  Cursor& in;
  Storage& storage;
  TermParser terms;
  const DialectSet& dialects() const { return *file_.options.dialects; }
  Names& names() { return file_.names; }
  /// Whether the unit is of a release in which the op may be written in a way that is not known.
  bool isUnconfirmed(const OpDefinition& op) const {
    return file_.opNames.isSurelyAmong(op.traits[Trait::Unconfirmed]);
  }
  Statements statements() const { return {in, file_.opNames}; }

  // clauses.cpp
  /// A value, and not the first result of the next op.
  bool atValue() const;
  /// Takes the value at the cursor.
  ValueRef valueRef();
  void value(Group& group);
  void optionalValue(Group& group);
  /// None or more, with commas.
  void values(Group& group);
  void types(Group& group, Arity arity = Arity::Many);
  /// `(%a, %b : T, T)`.
  void valuesAndTypes(Group& group);
  void optionalAttributes(Draft& draft);
  void keywordAttributes(Draft& draft);
  /// An optional `<{...}>`.
  void properties(Draft& draft);
  /// `{...}` or an alias of one.
  void dictionaryOrAlias(Draft& draft, Placement placement);
  /// An optional `-> results`.
  void arrow(Draft& draft);
  void attribute(Draft& draft, StringRef name, Type given = {});
  /// Gives the length of the list.
  size_t mixedList(Draft& draft, StringRef name, Group& group, Tok open);
  /// `^bb1`.
  void successor(Draft& draft);
  /// Declares the `%name` at the cursor as an argument of the next region.
  void argumentName(Draft& draft, Type type = {});
  /// `%name: T {attributes} loc(...)`. Gives the attributes, or null.
  Attr typedArgument(Draft& draft, bool takesAttributes = false);
  /// `(%argument = %value, ...)`.
  void assignments(Draft& draft, Group& group);
  Type indexType() { return storage.types.scalar(ScalarType::index()); }

  // regions.cpp
  void region(Draft& draft);
  /// `{ arith.addf }`: reads the one op, whose operands and result `completePayload` adds.
  Op* payload(Draft& draft);
  void completePayload(Draft& draft, Op& payload);

 private:
  // op_parser.cpp
  void parseBody(const PostponedBody& body);
  bool atOp() const;
  void aliasDefinition();
  void metadata();
  void skipToTopLevelItem();
  void finishNames();
  Op* parseOp(Block& block);
  Op& newOp(Block& block);
  void resultNames(Draft& draft);
  void recover(Draft& draft);

  // finish_op.cpp
  void finish(Draft& draft);
  void link(Region& region, Op& owner);
  void checkTypeCounts(Draft& draft);
  void addOperands(Draft& draft);
  void addSuccessors(Draft& draft);
  void addResults(Draft& draft);
  void reportResultCount(Draft& draft, size_t named, size_t typed);

  // generic_form.cpp
  void genericForm(Draft& draft);

  // regions.cpp
  Block* parseBlock(Draft& draft, bool isEntry, std::optional<size_t> indent);
  void blockHeader(Draft& draft, Block& block);
  void addArguments(Draft& draft, Block& block);
  bool lacksClosingBrace(size_t opIndent);

  FileState& file_;
  FunctionBodies* bodies_ = nullptr;  ///< Null in a body that was itself postponed.
  std::deque<Draft> drafts_;          ///< One for each level of nesting, kept for their capacity.
  size_t depth_ = 0;
  ReadOps read_;
  std::vector<Op*> openOps_;  ///< Those of all unfinished blocks, the innermost's last.
  std::vector<const Region*> branchingRegions_;
  std::optional<int64_t> missingBraces_;
};

}  // namespace oplens::ir
