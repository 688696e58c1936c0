// Symbols, folding and selection ranges.
#include "core/op/formula.h"
#include "lsp/spec/mentions.h"
#include "lsp/spec/spec_analysis.h"

namespace oplens::lsp {
namespace {

bool isNamed(const spec::Word& name) { return name && !StringRef(*name).trim().empty(); }

Symbol symbolOf(const spec::Arg& arg) {
  std::string detail = arg.role ? arg.role->spelling.str() : "";
  if (arg.isOperand() && arg.typeVar) detail += " of " + *arg.typeVar;
  if (arg.isAttribute() && arg.defaultFn) detail += " = " + *arg.defaultFn;
  return {.name = *arg.name,
          .detail = std::move(detail),
          .kind = arg.isAttribute() ? SymbolKind::Property : SymbolKind::Variable,
          .range = arg.range.through(arg.name.range),
          .nameRange = arg.name.range};
}

}  // namespace

std::vector<Symbol> SpecAnalysis::symbols() const {
  std::vector<Symbol> found;
  for (const spec::Definition& op : ops()) {
    if (!isNamed(op.name)) continue;
    const auto model = modelOf(op);
    Symbol& symbol = found.emplace_back(
        Symbol{.name = *op.name,
               .detail = model ? op::signatureOf(*model).substr(op.name->size()) : "",
               .range = op.range.through(op.name.range),
               .nameRange = op.name.range});
    for (const spec::Arg& arg : itemsOf(op.args)) {
      if (isNamed(arg.name)) symbol.children.push_back(symbolOf(arg));
    }
  }
  return found;
}

std::vector<Range> SpecAnalysis::folds() const {
  std::vector<Range> found;
  for (const spec::Definition& op : ops()) {
    found.push_back(op.range);
    if (!op.node) {
      if (op.doc) found.push_back(op.doc.range);
      continue;
    }
    op.node->walk([&](const yaml::Node& node) {
      if (node.parent && (!node.children.empty() || node.isBlockScalar()))
        found.push_back(node.slot);
    });
  }
  return found;
}

std::vector<Range> SpecAnalysis::enclosing(Offset offset) const {
  const spec::Definition* op = read_.opAt(offset);
  if (!op) return {};
  std::vector<Range> found;
  const auto add = [&](Range range) {
    if (range.touches(offset) && !range.empty() && !llvm::is_contained(found, range)) {
      found.push_back(range);
    }
  };
  for (const Mention& mention : mentionsOf(*op, text_)) add(mention.range);
  if (op->node) {
    for (const yaml::Node* node = op->node->innermostAt(offset); node; node = node->parent) {
      if (node->key) add(node->key->range);
      add(node->textRange());
      add(node->range);
      add(node->slot);
    }
  } else {
    for (const spec::Arg& arg : itemsOf(op->args)) add(arg.range);
    op->forEachExpression([&](const spec::Expression& expression) { add(expression.range); });
  }
  add(op->range);
  return found;
}

}  // namespace oplens::lsp
