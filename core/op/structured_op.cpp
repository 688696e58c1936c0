#include "core/op/structured_op.h"

#include <llvm/ADT/StringSwitch.h>

namespace oplens::op {

StringRef nameOf(Iterator iterator) {
  return iterator == Iterator::Parallel ? "parallel" : "reduction";
}

std::optional<ScalarType> predefinedType(StringRef typeVar) {
  return llvm::StringSwitch<std::optional<ScalarType>>(typeVar)
      .Case("I32", ScalarType::integer(32))
      .Case("I64", ScalarType::integer(64))
      .Case("F32", ScalarType::f32())
      .Case("F64", ScalarType::f64())
      .Default(std::nullopt);
}

Expr Expr::binary(StringRef fn, Expr lhs, Expr rhs) {
  Expr call{.kind = Kind::Apply,
            .fnKind = FnKind::Binary,
            .fnName = fn.str(),
            .range = lhs.range.through(rhs.range)};
  call.operands.push_back(std::move(lhs));
  call.operands.push_back(std::move(rhs));
  return call;
}

bool Expr::usesAttribute(unsigned attributePosition) const {
  const auto usesIt = [&](const Expr& inner) { return inner.usesAttribute(attributePosition); };
  return attribute == attributePosition ||
         llvm::is_contained(furtherAttributes, attributePosition) || llvm::any_of(operands, usesIt);
}

const OwnFunction* StructuredOp::findOwnFunction(StringRef fnName, FnKind kind,
                                                 StringRef ownKind) const {
  if (!ownFunctions) return nullptr;
  const auto found = llvm::find_if(*ownFunctions, [&](const OwnFunction& function) {
    return function.name == fnName && function.kind == kind && function.ownKind == ownKind;
  });
  return found == ownFunctions->end() ? nullptr : &*found;
}

}  // namespace oplens::op
