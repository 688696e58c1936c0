#include <algorithm>

#include "core/op/formula.h"
#include "lsp/ir/features.h"
#include "lsp/ir/queries.h"
#include "lsp/ir/statement.h"

namespace oplens::lsp {
namespace {

/// An op that takes any operands declares nothing of them, so it shows how it indexes each.
Signature signatureOf(StringRef opName, const op::StructuredOp& definition, bool isDeclared) {
  Signature signature{.label = opName.str() + (definition.inputCount() > 0 ? " ins(" : " outs(")};
  for (unsigned operand = 0; operand < definition.operands.size(); ++operand) {
    if (operand > 0) signature.label += operand == definition.inputCount() ? ") outs(" : ", ";
    const std::string parameter =
        isDeclared ? op::declarationOf(definition, operand) : op::accessOf(definition, operand);
    signature.parameters.push_back(Range::at(signature.label.size(), parameter.size()));
    signature.label += parameter;
  }
  signature.label += ")";
  if (isDeclared) signature.documentation.code(op::formulaOf(definition), kFormulaLanguage);
  return signature;
}

}  // namespace

std::optional<Signature> signatureInIr(const ir::File& file, Offset offset) {
  const ir::Unit& unit = file.unitAt(offset);
  const Statement statement = Statement::before(file.text(), {unit.range.begin, offset});
  if (statement.open.empty()) return std::nullopt;
  const Statement::Bracket& list = statement.open.front();
  if (list.label != "ins" && list.label != "outs") return std::nullopt;

  const op::StructuredOp* declared = findDefinition(file, statement.opName, unit.release);
  // An op with no fixed operands has a definition only once it is written in full.
  const ir::Op* op = declared == nullptr ? file.opAt(offset) : nullptr;
  const std::optional<ir::Instantiated> use =
      op != nullptr ? instantiated(file, *op) : std::nullopt;
  const op::StructuredOp* definition = use ? use->model.definition.get() : declared;
  if (definition == nullptr) return std::nullopt;

  const bool isOutput = list.label == "outs";
  const unsigned count = isOutput ? definition->outputCount() : definition->inputCount();
  if (count == 0) return std::nullopt;
  Signature signature = signatureOf(statement.opName, *definition, declared != nullptr);
  const unsigned item = itemAtEnd(ArrayRef(statement.tokens).drop_front(list.firstToken));
  signature.active = (isOutput ? definition->inputCount() : 0) + std::min(item, count - 1);
  return signature;
}

}  // namespace oplens::lsp
