#include "tests/core/op/support.h"

#include <llvm/ADT/StringExtras.h>

#include "core/op/derived.h"
#include "core/op/library.h"

namespace oplens::op::test {

OperandType typeOf(StringRef text) {
  OperandType type{.shaped = text.consume_front("x")};
  while (llvm::isDigit(text.front()) || text.front() == '?') {
    const auto [size, rest] = text.split('x');
    type.shaped = true;
    type.shape.push_back(size == "?" ? kDynamic : std::stoll(size.str()));
    text = rest;
  }
  type.element = ScalarType::parse(text).value_or(ScalarType::opaque(1));
  return type;
}

std::string textOf(const OperandType& type) {
  return shapeText(type.shape) + (type.shaped ? "x" : "") + type.element.str();
}

Arguments argumentsOf(StringRef text) {
  Arguments arguments;
  SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  for (const StringRef word : words) {
    const auto [name, value] = word.split('=');
    if (!word.contains('=')) {
      arguments.operands.push_back(typeOf(word));
    } else if (name == "llvm") {
      arguments.release = *parseRelease(value);
    } else if (llvm::isAlpha(value.front())) {
      arguments.attributes.push_back({.name = name.str(), .fn = value.str()});
    } else {
      arguments.attributes.push_back({.name = name.str()});
      for (const StringRef index : llvm::split(value, ',')) {
        arguments.attributes.back().indices.push_back(std::stoll(index.str()));
      }
    }
  }
  return arguments;
}

std::vector<AffineMap> mapsOf(unsigned loopCount, ArrayRef<StringRef> operands) {
  std::vector<AffineMap> maps;
  for (const StringRef loops : operands) {
    maps.push_back({.dimCount = loopCount});
    for (const char loop : loops) maps.back().results.push_back(AffineExpr::dim(loop - '0'));
  }
  return maps;
}

Result<Instance, Refusal> instantiateBuiltin(StringRef name, const Arguments& arguments) {
  if (const StructuredOp* op = findBuiltinOp(name)->definitionIn(arguments.release)) {
    return instantiate(*op, arguments);
  }
  const Result<StructuredOp, Refusal> op = deriveOp(name, arguments);
  if (!op) return op.error();
  return instantiate(*op, arguments);
}

}  // namespace oplens::op::test
