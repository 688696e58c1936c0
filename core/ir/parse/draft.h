// The parts of an op while it is being read. Operands get their types only at its end.
#pragma once

#include <algorithm>
#include <array>

#include "core/ir/parse/format.h"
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

struct Draft {
  void start(Op& newOp) {
    const size_t used = form != nullptr ? std::max<size_t>(form->groups.size(), 1) : 0;
    for (Group& group : MutableArrayRef<Group>(groups).take_front(used)) {
      group.values.clear();
      group.types.clear();
      group.hasWrittenTypes = false;
    }
    op = &newOp;
    form = nullptr;
    resultNames.clear();
    attributes.clear();
    regions.clear();
    branches.clear();
    arguments.clear();
    mentions.clear();
    guessedValues.clear();
    segmentSizes.clear();
    genericResults.clear();
  }

  /// The first group of results, which is most ops' only one.
  Group& results() { return groups[form->operandGroups]; }
  void add(StringRef name, Attr value, Range range) {
    attributes.push_back({name, value, range, range, Placement::Syntax});
  }
  NamedAttr* findAttribute(StringRef name) {
    auto* found = llvm::find_if(attributes, [&](const NamedAttr& a) { return a.name == name; });
    return found == attributes.end() ? nullptr : found;
  }

  Op* op = nullptr;
  const Form* form = nullptr;
  SmallVector<ResultName, 2> resultNames;
  std::array<Group, Form::kMaxGroups> groups;
  SmallVector<NamedAttr, 4> attributes;
  SmallVector<Region, 2> regions;
  SmallVector<Branch, 2> branches;
  /// For the entry block of the next region.
  SmallVector<Argument, 4> arguments;
  /// The values in text that was only skimmed.
  SmallVector<ValueRef, 4> mentions;
  /// What such text's names may stand for, in each region that follows.
  SmallVector<MutableArrayRef<Value>, 4> guessedValues;
  // A generic form has all its operands in the first group.
  SmallVector<uint32_t, 4> segmentSizes;
  SmallVector<WrittenType, 2> genericResults;
  bool lostItsBrace = false;  ///< The region being read ends here, though no `}` is its own.
  Offset formEnd = 0;         ///< Before any location.
};

}  // namespace oplens::ir
