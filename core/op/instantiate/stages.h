// The steps of `instantiate`. Each fills in its part of the instance or refuses, and may rely on
// the steps before it.
#pragma once

#include <optional>
#include <string>

#include "core/op/instantiate.h"

namespace oplens::op {

using Verdict = std::optional<Refusal>;

struct Instantiation {
  const StructuredOp& op;
  const Arguments& arguments;
  Instance& instance;

  StringRef operandName(unsigned operand) const { return op.operands[operand].name; }
  ArrayRef<int64_t> shapeOf(unsigned operand) const { return arguments.operands[operand].shape; }
};

Verdict checkOperandCount(const StructuredOp& op, const Arguments& arguments);
/// Checks that `indexingMaps` is given, with a map for each operand.
Verdict checkMapCount(const Arguments& arguments);
/// The same, and that each map fits the op's loops and limits.
Verdict checkOwnMaps(const StructuredOp& op, const Arguments& arguments);
Verdict resolveAttributes(const Instantiation& state);
/// Gives the loops, without sizes, and the maps. It reads operand types only for their rank, and
/// only if the op is rank polymorphic.
Verdict resolveMaps(const Instantiation& state);
Verdict checkRanks(const Instantiation& state);
Verdict checkShapes(const Instantiation& state);
Verdict buildBody(const Instantiation& state);

/// "`k` is 8 in A but 6 in B", as a refusal of the second operand.
Refusal sizesDisagree(const StructuredOp& op, const Arguments& arguments, StringRef loop,
                      OperandDim first, OperandDim second);

}  // namespace oplens::op
