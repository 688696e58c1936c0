#include "core/exec/registers/fusion.h"

#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/operands.h"
#include "core/exec/registers/program.h"
#include "core/exec/structured/run_nest.h"
#include "core/ir/window_ops.h"

namespace oplens::exec::registers {
namespace {

/// A smaller tensor comes from memory that is already in use, and stays in the cache.
constexpr int64_t kElementsWorthFusing = 1 << 15;

bool reachesEachElementOnce(const AffineMap& map) {
  return map.isProjectedPermutation() && map.results.size() == map.dimCount;
}

bool mayDivideByZero(const AffineExpr& expr) {
  if (!expr.isBinary()) return false;
  const bool divides = expr.kind() != AffineKind::Add && expr.kind() != AffineKind::Mul;
  return (divides && expr.rhs().asConstant().value_or(0) <= 0) || mayDivideByZero(expr.lhs()) ||
         mayDivideByZero(expr.rhs());
}

bool neverStops(const ir::Op& op) {
  using enum ir::OpKind;
  if (!llvm::all_of(op.results, isInRegister)) return false;
  if (op.kind == AffineApply) return llvm::none_of(mapOf(op, "map").results, mayDivideByZero);
  if (op.kind != Scalar)
    return op.kind == Constant || op.kind == LinalgIndex || op.kind == LinalgYield;
  if (!canTrap(op.scalarOp)) return true;
  const ir::Op* divisor = op.operands.back().value->definingOp;
  const auto number = divisor != nullptr && divisor->kind == Constant
                          ? divisor->attr("value").asNumber()
                          : std::nullopt;
  return number && number->bits.isStrictlyPositive();
}

/// The op that reads each element of the result once, if nothing else uses it.
const ir::Op* onlyReaderOf(Machine& machine, const ir::Op& op) {
  if (!ir::isStructured(op) || op.results.size() != 1) return nullptr;
  const ir::Value& result = op.results.front();
  const ir::Use* use = result.firstUse;
  if (elementCount(result.type.shape()).value_or(0) < kElementsWorthFusing || use == nullptr ||
      use->nextUse != nullptr || use->user->parent != op.parent) {
    return nullptr;
  }
  const std::optional<op::Instance> instance = staticInstanceOf(machine, *use->user);
  const size_t position = use - use->user->operands.begin();
  return instance && position < use->user->inputs().size() &&
                 reachesEachElementOnce(instance->maps[position])
             ? use->user
             : nullptr;
}

}  // namespace

bool isPureMaker(Machine& machine, const ir::Op& op) {
  if (!ir::isStructured(op)) return false;
  const auto isValue = [](const ir::Use& use) {
    const Type type = use.value->type;
    return isInRegister(*use.value) || (type.isTensor() && holdsNumbers(type));
  };
  const std::optional<op::Instance> instance =
      llvm::all_of(op.operands, isValue) ? staticInstanceOf(machine, op) : std::nullopt;
  if (!instance || op.outputs().size() != 1 || !reachesEachElementOnce(instance->maps.back()) ||
      !llvm::all_of(instance->maps,
                    [](const AffineMap& map) { return map.isProjectedPermutation(); })) {
    return false;
  }
  if (op.regions.empty() || op.regions.front().blocks.empty()) {
    const auto fits = [](const ScalarInstruction& step) { return fitsRegister(step.type); };
    return instance->body && !canFault(*instance->body) &&
           llvm::all_of(instance->body->instructions, fits);
  }
  const ArrayRef<ir::Block*> blocks = op.regions.front().blocks;
  return blocks.size() == 1 &&
         llvm::all_of(blocks.front()->ops, [](const ir::Op* inner) { return neverStops(*inner); });
}

void findFusions(Machine& machine, const ir::Block& block, Fusions& fusions) {
  for (const ir::Op* op : llvm::reverse(block.ops)) {
    const ir::Op* reader = onlyReaderOf(machine, *op);
    // Dynamic sizes may disagree, which must stop the run before the ops in between.
    const auto isDynamic = [](const ir::Use& use) {
      return llvm::is_contained(typeOf(use).shape(), kDynamic);
    };
    if (reader == nullptr || llvm::any_of(op->operands, isDynamic) || !isPureMaker(machine, *op))
      continue;
    const ir::Op* last = fusions.contains(reader) ? fusions[reader] : reader;
    // An op in between could free an operand, or write over it.
    const auto isLeftAlone = [&](const ir::Use& operand) {
      for (const ir::Use* use = operand.value->firstUse; use != nullptr; use = use->nextUse) {
        const Range place = use->user->range;
        const bool isBetween = place.begin >= op->range.end && place.end <= last->range.begin;
        if (isBetween && operand.value->type.isTensor() && fusions.lookup(use->user) != last)
          return false;
      }
      return true;
    };
    if (llvm::all_of(op->operands, isLeftAlone)) fusions[op] = last;
  }
}

std::optional<op::Instance> staticInstanceOf(Machine& machine, const ir::Op& op) {
  if (!ir::canLower(op) || ir::isWindowOp(op)) return std::nullopt;
  const ir::Structured& model = machine.modelOf(op);
  op::Arguments arguments = model.arguments;
  for (const auto [operand, use] : llvm::zip(arguments.operands, op.operands)) {
    operand.shape.assign(typeOf(use).shape().begin(), typeOf(use).shape().end());
  }
  Result<op::Instance, op::Refusal> instance = op::instantiate(*model.definition, arguments);
  if (!instance || instance->maps.size() != op.operands.size()) return std::nullopt;
  return std::move(*instance);
}

}  // namespace oplens::exec::registers
