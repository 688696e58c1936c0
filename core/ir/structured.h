// The one bridge from a structured op in IR to the op model. Checks, hovers, rewrites and the
// executor all cross it.
#pragma once

#include <memory>

#include "core/ir/file.h"
#include "core/op/instantiate.h"

namespace oplens::ir {

struct Structured {
  /// Where the IR wrote the body, `definition->region` points to that `ir::Region`. That includes a
  /// named op in generic form, whose region is what runs.
  std::shared_ptr<const op::StructuredOp> definition;
  /// The types and attributes as written. The executor puts run-time shapes in their place.
  op::Arguments arguments;
};

struct Instantiated {
  Structured model;
  op::Instance instance;
};

/// Whether it has loops over `ins` and `outs`: a named op, `generic`, `map` and their like.
bool isStructured(const Op& op);
/// Whether it is an op of upstream's Linalg dialect, and not one of a registered spec.
bool isBuiltin(const Op& op);
/// Whether it is structured and not broken, and its definition and all its operand types are known.
bool canLower(const Op& op);

/// Reads the op's attributes and types by the rules of a release, which is `op.release` unless a
/// fault says that only others accept the op. `canLower` must hold.
Result<Structured, Fault> lower(const Op& op, Release release);
/// Like `lower`, but operands and loops that the op's definition does not name get the author's
/// names (`%lhs`, the `i` of a map). It is slower, so use it only for messages and hovers.
Result<Structured, Fault> lowerWithNames(const File& file, const Op& op, Release release);

/// Places a refusal of `op::instantiate` in the op's text.
Fault faultOf(const Op& op, const op::Refusal& refusal);

}  // namespace oplens::ir
