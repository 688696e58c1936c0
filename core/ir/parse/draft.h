// The parts of an op while it is being read. Operands get their types only at its end.
#pragma once

#include <optional>

#include "core/ir/dialect/definition.h"
#include "core/ir/parse/names.h"
#include "core/ir/parse/term_parser.h"

namespace oplens::ir {

struct Group {
  SmallVector<ValueRef, 4> values;
  SmallVector<WrittenType, 4> types;
  bool hasWrittenTypes = false;
};

/// `%x` or `%x:2` before the `=`.
struct ResultName {
  Range name;
  uint32_t count = 1;
};

/// An argument of a block.
struct Argument {
  Range name;
  WrittenType type;
  Certainty certainty = Certainty::Sure;
};

struct Branch {
  Range label;
  // Its operands, among those of one group.
  unsigned group = 0;
  size_t first = 0;
  size_t count = 0;
  Certainty certainty = Certainty::Sure;
};

/// One is kept for each level of nesting and used again, so that reading an op allocates nothing.
class Draft {
 public:
  void start(Op& newOp);
  /// A custom form has the groups of its definition. Any other has one of operands and one of
  /// results.
  void makeGroups(const OpDefinition* definition);

  MutableArrayRef<Group> groups() { return {groups_.data(), groupCount_}; }
  MutableArrayRef<Group> operandGroups() { return groups().take_front(operandGroupCount_); }
  MutableArrayRef<Group> resultGroups() { return groups().drop_front(operandGroupCount_); }
  /// The op's definition must have it.
  Group& group(StringRef name) { return groups_[*op->definition->findGroup(name)]; }
  /// The first group of results, which is most ops' only one.
  Group& results() { return groups_[operandGroupCount_]; }
  size_t namedResultCount() const;

  void add(StringRef name, Attr value, Range range) {
    attributes.push_back({name, value, range, range, Placement::Syntax});
  }
  NamedAttr* findAttribute(StringRef name);

  Op* op = nullptr;
  SmallVector<ResultName, 2> resultNames;
  SmallVector<NamedAttr, 4> attributes;
  SmallVector<Region, 2> regions;
  SmallVector<Branch, 2> branches;
  /// For the entry block of the next region.
  SmallVector<Argument, 4> arguments;
  /// The values in text that was only skimmed.
  SmallVector<ValueRef, 4> mentions;
  /// What such text's names may stand for, in each region that follows.
  SmallVector<MutableArrayRef<Value>, 4> guessedValues;
  SmallVector<uint32_t, 4> segmentSizes;
  bool lostItsBrace = false;  ///< The region being read ends here, though no `}` is its own.
  Offset formEnd = 0;         ///< Before any location.

 private:
  SmallVector<Group, 8> groups_;
  size_t groupCount_ = 0;
  size_t operandGroupCount_ = 0;
};

}  // namespace oplens::ir
