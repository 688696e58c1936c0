// The tree of ops, with names resolved.
//
// However an op was written, in whichever release, its operands, segments, attributes and regions
// are those that `mlir-opt --mlir-print-op-generic` of the newest release shows for its kind. What
// the text leaves out is left out here too: an attribute at its default, an implicit terminator,
// the hidden region of a named op. Nodes live in their `File`'s arena.
#pragma once

#include <cstdint>

#include "core/ir/attribute.h"
#include "core/ir/op_kind.h"
#include "core/op/structured_op.h"

namespace oplens::ir {

struct Block;
struct Op;
struct Region;
struct Use;

struct Value {
  Range nameRange;  ///< `%x`, shared by all of `%x:2`; empty if it has no name.
  Range typeRange;  ///< Empty if the type is inferred.
  Type type;
  Op* definingOp = nullptr;     ///< Null for a block argument.
  Block* ownerBlock = nullptr;  ///< Set for a block argument.
  Use* firstUse = nullptr;
  uint32_t position = 0;  ///< Among its op's results or its block's arguments.
  /// Dense, from 0, among the values under the nearest enclosing function or module.
  uint32_t slot = 0;
};

struct Use {
  Range range;      ///< `%x` or `%x#1`.
  Range typeRange;  ///< Empty if the op's form implies the type.
  /// As written or implied here, whatever the definition says. Null in an unknown custom form.
  Type type;
  Value* value = nullptr;  ///< Null if undefined.
  Op* user = nullptr;
  Use* nextUse = nullptr;
};

struct Successor {
  Range range;
  Block* block = nullptr;  ///< Null if undefined.
  ArrayRef<Use> operands;  ///< A part of the op's.
};

struct Block {
  Range range;
  Range labelRange;  ///< Empty for an entry block with no label.
  MutableArrayRef<Value> arguments;
  ArrayRef<Op*> ops;
  Region* parent = nullptr;
};

struct Region {
  Range range;  ///< With its braces.
  ArrayRef<Block*> blocks;
  Op* parent = nullptr;
};

struct Op {
  OpKind kind = OpKind::Unknown;
  ScalarOp scalarOp = ScalarOp::AddI;  ///< For `OpKind::Scalar`.
  /// The release that this op is read and judged by.
  Release release = kNewestRelease;
  bool isGenericForm = false;
  /// It drew a fault while it was read, so its parts may be incomplete and are not checked.
  bool isBroken = false;

  StringRef name;  ///< With the dialect, even where the text omits it.
  Range range;     ///< From its first result to its last token.
  Range nameRange;
  /// For `OpKind::LinalgNamed`; null if the op's spec has an error.
  const op::StructuredOp* definition = nullptr;

  MutableArrayRef<Use> operands;
  /// The size of each group of operands, for the ops that have `operandSegmentSizes`. Every
  /// structured op has two, its inputs and its outputs.
  ArrayRef<uint32_t> segmentSizes;
  MutableArrayRef<Value> results;
  ArrayRef<NamedAttr> attributes;
  MutableArrayRef<Region> regions;
  MutableArrayRef<Successor> successors;
  Block* parent = nullptr;

  ArrayRef<Use> segment(unsigned position) const;
  ArrayRef<Use> inputs() const { return segment(0); }
  ArrayRef<Use> outputs() const { return segment(1); }
  const NamedAttr* findAttr(StringRef attrName) const;
  /// Null if absent.
  Attr attr(StringRef attrName) const;
  Op* parentOp() const;
};

/// Visits every op in the block and below it, each before those it holds.
void walk(const Block& block, function_ref<void(const Op&)> visit);

}  // namespace oplens::ir
