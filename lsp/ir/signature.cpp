#include <algorithm>

#include "core/op/formula.h"
#include "core/source/text.h"
#include "lsp/ir/definition_text.h"
#include "lsp/ir/features.h"
#include "lsp/ir/format_position.h"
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

/// Inside `ins` and `outs`.
std::optional<Signature> structuredSignature(const ir::File& file, const Statement& statement) {
  if (statement.open.empty()) return std::nullopt;
  const Statement::Bracket& list = statement.open.front();
  if (list.label != "ins" && list.label != "outs") return std::nullopt;

  const op::StructuredOp* declared = statement.op->model;
  // An op with no fixed operands has a definition only once it is written in full.
  const std::optional<ir::Instantiated> use =
      declared == nullptr ? instantiated(file, *statement.op) : std::nullopt;
  const op::StructuredOp* definition = use ? use->model.definition.get() : declared;
  if (definition == nullptr) return std::nullopt;

  const bool isOutput = list.label == "outs";
  const unsigned count = isOutput ? definition->outputCount() : definition->inputCount();
  if (count == 0) return std::nullopt;
  Signature signature = signatureOf(statement.op->name, *definition, declared != nullptr);
  const unsigned item = itemAtEnd(ArrayRef(statement.tokens).drop_front(list.firstToken));
  signature.active = (isOutput ? definition->inputCount() : 0) + std::min(item, count - 1);
  return signature;
}

}  // namespace

std::optional<Signature> signatureInIr(const ir::File& file, Offset offset) {
  const Statement statement = Statement::before(file, offset);
  const ir::OpDefinition* definition = statement.definition();
  if (definition == nullptr || statement.op->isGenericForm) return std::nullopt;
  if (definition->has(ir::Trait::Structured)) return structuredSignature(file, statement);
  const bool isOnLaterLine = lineAt(file.text(), statement.tokens.back().range.end).end < offset;
  if (isOnLaterLine && statement.open.empty() && statement.op->range.end < offset)
    return std::nullopt;

  const ir::FormatElement* variable = FormatPosition(*definition, statement).variable();
  Signature signature = syntaxOf(*definition, variable);
  if (signature.parameters.empty()) return std::nullopt;
  if (variable == nullptr) {
    const unsigned commas = llvm::count_if(statement.afterName(), [](const ir::FileToken& token) {
      return token.kind == ir::Tok::Comma;
    });
    signature.active = std::min<unsigned>(commas, signature.parameters.size() - 1);
  }
  signature.documentation.paragraph(definition->docs.summary);
  return signature;
}

}  // namespace oplens::lsp
