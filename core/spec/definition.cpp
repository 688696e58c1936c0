#include "core/spec/definition.h"

#include <map>
#include <utility>

namespace oplens::spec {

ArrayRef<Expression> Expression::meetingOperands() const {
  const ArrayRef<Expression> all = itemsOf(operands);
  if (!fnKind || fnKind->takesTypeVar || all.size() != fnKind->arity) return {};
  return fnKind->kind == FnKind::Ternary ? all.drop_front() : all;
}

void Expression::walk(function_ref<void(const Expression&)> visit) const {
  visit(*this);
  for (const Expression& operand : itemsOf(operands)) operand.walk(visit);
}

bool Definition::isUnreadable() const {
  return llvm::any_of(faults,
                      [](const Fault& fault) { return fault.kind <= FaultKind::NotStatic; });
}

const Arg* Definition::findArg(StringRef argName) const {
  for (const Arg& arg : itemsOf(args)) {
    if (arg.name && *arg.name == argName) return &arg;
  }
  return nullptr;
}

SmallVector<const Arg*> Definition::operands() const {
  SmallVector<const Arg*> found;
  for (const Arg& arg : itemsOf(args)) {
    if (arg.isOperand()) found.push_back(&arg);
  }
  return found;
}

bool Definition::knowsAllRoles() const {
  return args && llvm::all_of(*args, [](const Arg& arg) { return arg.role != nullptr; });
}

bool Definition::knowsAllArgs() const {
  return args && llvm::all_of(*args, [](const Arg& arg) { return arg.name && arg.role; });
}

bool Definition::hasReduction() const {
  return llvm::any_of(itemsOf(iterators), [](const Written<op::Iterator>& iterator) {
    return iterator.value == op::Iterator::Reduction;
  });
}

unsigned Definition::symbolCount() const {
  // In a tie the indexing maps win: a shape that differs is only a warning.
  std::map<unsigned, std::pair<unsigned, unsigned>> votes;
  for (const Arg& arg : itemsOf(args)) {
    if (arg.shape) ++votes[arg.shape->symbolCount].first;
    if (arg.indexMap) ++votes[arg.indexMap->symbolCount].first;
  }
  for (const Written<AffineMap>& map : itemsOf(indexingMaps)) {
    if (!map) continue;
    ++votes[map->symbolCount].first;
    ++votes[map->symbolCount].second;
  }
  const auto winner = std::max_element(votes.rbegin(), votes.rend(), llvm::less_second());
  return winner == votes.rend() ? 0 : winner->first;
}

std::string Definition::loopName(size_t position) const {
  const bool isNamed = position < loopNames.size() && !loopNames[position].empty();
  return isNamed ? loopNames[position] : "d" + std::to_string(position);
}

std::string Definition::symbolName(size_t position) const {
  const bool isNamed = position < symbolNames.size() && !symbolNames[position].empty();
  return isNamed ? symbolNames[position] : "s" + std::to_string(position);
}

std::string Definition::textOf(const AffineExpr& expr) const {
  return expr.str([&](AffineKind kind, unsigned position) {
    return kind == AffineKind::Dim ? loopName(position) : symbolName(position);
  });
}

BodyType Definition::typeOfVariable(const Word& typeVar) const {
  if (!typeVar) return {};
  if (const std::optional<ScalarType> type = schema->predefinedType(*typeVar)) return {type, {}};
  return {std::nullopt, *typeVar};
}

void Definition::forEachExpression(function_ref<void(const Expression&)> visit) const {
  for (const Assignment& assignment : itemsOf(assignments)) assignment.value.walk(visit);
}

}  // namespace oplens::spec
