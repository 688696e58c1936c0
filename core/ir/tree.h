// The tree of ops, with names resolved.
//
// However an op was written, in whichever release, its operands, segments, attributes and regions
// are those that `mlir-opt --mlir-print-op-generic` of the newest release shows for its kind. What
// the text leaves out is left out here too: an attribute at its default, an implicit terminator,
// the hidden region of a named op. Nodes live in their `File`'s arena.
//
// An op that is not broken has as many operands, results, regions and successors as its kind takes,
// in either form. Its attributes and types are as written, and may be missing or wrong.
//
// Old and irregular forms read as follows.
// - A list that mixes numbers and values (`[%i, 4]`) is a group of operands and a dense array
//   (`static_offsets`) with `kDynamic` for each value.
// - Predicates, rounding modes and atomic kinds are integers. `fastmath`, `overflowFlags` and
//   elementwise's `kind` are dialect attributes. Winograd ops have `m` and `r` in every release.
// - `iterator_types` is as written: strings or dialect attributes. `linalg.generic`'s leading
//   dictionary, even behind an alias, and its `attrs = {...}` are both among its attributes.
// - `operandSegmentSizes` becomes `Op::segmentSizes` and is no attribute.
// - The short form of `linalg.map` and `reduce` (`{ arith.addf }`) has the whole region that it
//   stands for. Its values have no names, and its `linalg.yield` has an empty range.
// - `linalg.fill(%v, %t)`, `linalg.copy(%a, %b)` and the call-style `conv` and `pooling_*` of
//   LLVM 13 are `LinalgNamed`; the last operand is the output.
// - `linalg.init_tensor` is `TensorEmpty` and keeps `static_sizes`. `linalg.pad_tensor` is
//   `TensorPad` and its body ends in `LinalgYield`. `tensor.pack` is `LinalgPack`.
// - An `expand_shape` with no `output_shape` has one operand and no `static_output_shape`.
// - An old `scf.reduce` has one operand and one region, and is not a terminator.
// - `scf.foreach_thread` is `ScfForall` with lower bounds 0 and steps 1.
// - `memref.assume_alignment` has no result before LLVM 21.
// - Affine subscripts have one operand for each mention of a value, even of the same one.
// - `linalg.tiled_loop` has five segments: lower bounds, upper bounds, steps, inputs, outputs.
// - A function with no body, and an `if` with no `else`, have a region with no block. A region
//   written `{}` has one empty block, except in generic form.
// - An op of `index` is the `Scalar` or `Constant` that it equals; `index.cmp` has a `predicate`.
// - `vector.splat` is `VectorBroadcast`. A `kind` is a dialect attribute, even where it was quoted.
// - With no `vector.yield`, the results of `vector.mask` are those of the op in its region.
// - A skimmed op has each value that it mentions as an operand, and the names that
//   it binds as arguments of the region after them. Text that is no op at all is a broken op with
//   no name.
#pragma once

#include <cstdint>

#include "core/ir/attribute.h"
#include "core/ir/dialect/definition.h"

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
  Use* firstUse = nullptr;      ///< The uses are in no particular order.
  uint32_t position = 0;        ///< Among its op's results or its block's arguments.
  /// Its index in the interpreter's frame. The values under each function or module count from 0.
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
  uint32_t slotCount = 0;  ///< Of a function or a module: see `Value::slot`.
};

/// How much of an op's text was understood.
enum class Reading : uint8_t {
  Exact,
  /// Its operands, results and regions are right, but its attributes may be missing or misnamed.
  Approximate,
  /// Its operands are the values that its text mentions, in no groups and with no types.
  Skimmed,
};

struct Op {
  OpKind kind = OpKind::None;
  ScalarOp scalarOp = ScalarOp::AddI;  ///< For `OpKind::Scalar`.
  /// The release that this op is read and judged by.
  Release release = kNewestRelease;
  Reading reading = Reading::Exact;
  bool isGenericForm = false;
  /// It drew a fault while it was read, so its parts may be incomplete and are not checked.
  bool isBroken = false;
  /// The releases that read its name and its own spellings.
  ReleaseSet fitting = ReleaseSet::all();

  StringRef name;                            ///< With the dialect, even where the text omits it.
  Range range;                               ///< From its first result to its last token.
  Range nameRange;                           ///< In generic form, with the quotes.
  const OpDefinition* definition = nullptr;  ///< Null for an unknown op.
  /// Kept within the op's first 64 bytes, which are all that a walk of the tree reads.
  MutableArrayRef<Region> regions;
  /// For `OpKind::LinalgNamed`; null if the op's spec has an error or the library has no formula.
  const op::StructuredOp* model = nullptr;

  MutableArrayRef<Use> operands;
  /// The size of each group of operands, for an op that has several. Every
  /// structured op has two, its inputs and its outputs.
  ArrayRef<uint32_t> segmentSizes;
  MutableArrayRef<Value> results;
  ArrayRef<NamedAttr> attributes;
  MutableArrayRef<Successor> successors;
  Block* parent = nullptr;

  /// Takes its name, kind and model from the definition.
  void define(const OpDefinition& newDefinition);
  bool has(Trait trait) const { return definition != nullptr && definition->has(trait, release); }
  /// Whether it has a definition that is trusted enough to report errors by.
  bool isCertain() const { return definition != nullptr && !definition->has(Trait::Uncertain); }
  bool surelyHas(Trait trait) const { return has(trait) && isCertain(); }
  /// Whether it is surely a function whose body can be judged without the ops around it.
  bool isFunction() const {
    return surelyHas(Trait::FunctionLike) && has(Trait::IsolatedFromAbove);
  }

  /// By the name in its definition. Empty if the op is skimmed or has no such group.
  ArrayRef<Use> operandGroup(StringRef groupName) const;
  /// The op must not be broken, and the group must hold one operand.
  const Use& operand(StringRef groupName) const { return operandGroup(groupName).front(); }
  /// By its place in the definition.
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
