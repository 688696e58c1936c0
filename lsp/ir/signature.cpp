#include <algorithm>

#include "core/op/formula.h"
#include "lsp/ir/features.h"
#include "lsp/ir/queries.h"
#include "lsp/ir/statement.h"

namespace oplens::lsp {
namespace {

Signature signatureOf(StringRef opName, const op::StructuredOp& definition) {
  Signature signature{.label = opName.str() + (definition.inputCount() > 0 ? " ins(" : " outs(")};
  for (unsigned operand = 0; operand < definition.operands.size(); ++operand) {
    if (operand > 0) signature.label += operand == definition.inputCount() ? ") outs(" : ", ";
    const std::string declaration = op::declarationOf(definition, operand);
    signature.parameters.push_back(Range::at(signature.label.size(), declaration.size()));
    signature.label += declaration;
  }
  signature.label += ")";
  signature.documentation.code(op::formulaOf(definition), "oplens-formula");
  return signature;
}

}  // namespace

std::optional<Signature> signatureInIr(const ir::File& file, Offset offset) {
  const ir::Unit& unit = file.unitAt(offset);
  const Statement statement = Statement::before(file.text(), {unit.range.begin, offset});
  if (statement.open.empty()) return std::nullopt;
  const Statement::Bracket& list = statement.open.front();
  if (list.label != "ins" && list.label != "outs") return std::nullopt;

  // An op with no fixed operands has a definition only once it is written in full.
  const ir::Op* op = file.opAt(offset);
  const std::optional<Instantiated> use =
      op != nullptr && op->name == statement.opName ? instantiated(file, *op) : std::nullopt;
  const op::StructuredOp* definition =
      use ? &use->definition() : findDefinition(file, statement.opName, unit.release);
  if (definition == nullptr) return std::nullopt;

  const bool isOutput = list.label == "outs";
  const unsigned count = isOutput ? definition->outputCount() : definition->inputCount();
  if (count == 0) return std::nullopt;
  Signature signature = signatureOf(statement.opName, *definition);
  const unsigned item = itemAtEnd(ArrayRef(statement.tokens).drop_front(list.firstToken));
  signature.active = (isOutput ? definition->inputCount() : 0) + std::min(item, count - 1);
  return signature;
}

}  // namespace oplens::lsp
