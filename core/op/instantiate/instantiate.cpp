#include "core/op/instantiate.h"

#include <llvm/ADT/StringExtras.h>

#include "core/op/instantiate/stages.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::op {
namespace {

/// "2 inputs (A, B)".
std::string countedOperands(ArrayRef<Operand> operands, StringRef noun) {
  std::string text = counted(operands.size(), noun);
  if (operands.empty()) return text;
  const auto names =
      llvm::map_range(operands, [](const Operand& operand) { return StringRef(operand.name); });
  return text + " (" + llvm::join(names, ", ") + ")";
}

}  // namespace

const AttributeValue* Arguments::findAttribute(StringRef name) const {
  const auto* found =
      llvm::find_if(attributes, [&](const AttributeValue& value) { return value.name == name; });
  return found == attributes.end() ? nullptr : found;
}

Verdict checkOperandCount(const StructuredOp& op, const Arguments& arguments) {
  const size_t total = arguments.operands.size();
  const bool splitFits = !arguments.inputCount || *arguments.inputCount == op.inputCount() ||
                         has(arguments.release, Feature::CountsInputsAndOutputsTogether);
  if (total == op.operands.size() && splitFits) return std::nullopt;
  const std::string given = arguments.inputCount
                                ? counted(*arguments.inputCount, "input") + " and " +
                                      counted(total - *arguments.inputCount, "output")
                                : counted(total, "operand");
  const ArrayRef<Operand> operands = op.operands;
  return Refusal{
      .kind = Refusal::Kind::OperandCount,
      .message = formatted("{0} takes {1} and {2}, but has {3}", op.name,
                           countedOperands(operands.take_front(op.inputCount()), "input"),
                           countedOperands(operands.drop_front(op.inputCount()), "output"), given)};
}

Result<Instance, Refusal> instantiate(const StructuredOp& op, const Arguments& arguments) {
  if (Verdict refusal = checkOperandCount(op, arguments)) return std::move(*refusal);
  Instance instance;
  const Instantiation state{op, arguments, instance};
  for (const auto stage : {resolveAttributes, resolveMaps, checkRanks, checkShapes, buildBody}) {
    if (Verdict refusal = stage(state)) return std::move(*refusal);
  }
  return instance;
}

}  // namespace oplens::op
