// Semantic tokens and inlay hints.
#include "core/op/formula.h"
#include "lsp/spec/mentions.h"
#include "lsp/spec/spec_analysis.h"

namespace oplens::lsp {
namespace {

constexpr size_t kMaxHintLength = 100;

TokenKind tokenKindOf(const Mention& mention, const spec::Definition& op) {
  switch (mention.kind) {
    case Mention::Kind::Op:
    case Mention::Kind::Function:
      return TokenKind::Function;
    case Mention::Kind::Class:
      return TokenKind::Type;
    case Mention::Kind::Operand:
      return TokenKind::Parameter;
    case Mention::Kind::Attribute:
      return TokenKind::Property;
    case Mention::Kind::TypeVar:
      return op.schema->predefinedType(mention.name) ? TokenKind::Type : TokenKind::TypeParameter;
    case Mention::Kind::Symbol:
      return TokenKind::Macro;
    case Mention::Kind::Loop:
      break;
  }
  return TokenKind::Variable;
}

bool takesFixedWords(spec::Field field) {
  using enum spec::Field;
  return llvm::is_contained({Role, FnKind, IteratorTypes, Implements, Defines}, field);
}

/// What YAML leaves to position or to another entry: whose map this is, which loop, which type.
class HintMaker {
 public:
  HintMaker(const spec::Definition& op, const op::StructuredOp* model,
            std::vector<InlayHint>& hints)
      : op_(op), model_(model), hints_(hints) {}

  void run() {
    addMapOwners();
    for (const auto [loop, iterator] : llvm::enumerate(itemsOf(op_.iterators))) {
      if (!iterator.node->isScalar()) continue;
      hints_.push_back({iterator.node->range.begin, op_.loopName(loop) + ":", InlayHint::Kind::Role,
                        "The loop of this dim of the indexing maps"});
    }
    for (const spec::Assignment& assignment : itemsOf(op_.assignments)) addFormula(assignment);
    op_.forEachExpression([&](const spec::Expression& expression) { addDetails(expression); });
  }

 private:
  void addAfter(const yaml::Node* node, std::string label, InlayHint::Kind kind,
                StringRef tooltip) {
    hints_.push_back({node->range.end, std::move(label), kind, tooltip.str()});
  }

  void addMapOwners() {
    if (!op_.knowsAllRoles()) return;
    for (const auto [operand, map] : llvm::zip(op_.operands(), itemsOf(op_.indexingMaps))) {
      if (!operand->name || !map.node->isScalar()) continue;
      hints_.push_back({map.node->range.begin, *operand->name + ":", InlayHint::Kind::Role,
                        "The operand that this map indexes"});
    }
  }

  void addFormula(const spec::Assignment& assignment) {
    if (!model_ || assignment.value.kind != spec::Expression::Kind::Apply) return;
    const size_t operand = op_.findArg(*assignment.target) - op_.args->data();
    const std::string value =
        op::expressionText(*model_, model_->body[operand - model_->inputCount()]);
    if (value.size() > kMaxHintLength) return;
    addAfter(assignment.target.node, "= " + value, InlayHint::Kind::Remark,
             "The value, as a formula");
  }

  void addDetails(const spec::Expression& expression) {
    if (expression.kind == spec::Expression::Kind::Arg && expression.type.isKnown()) {
      addAfter(expression.word.node, ": " + expression.type.str(), InlayHint::Kind::Type,
               "The operand's element type");
    }
    if (expression.kind == spec::Expression::Kind::LoopIndex && expression.type.isKnown()) {
      addAfter(expression.loop.node, op_.loopName(*expression.loop), InlayHint::Kind::Remark,
               "The loop");
    }
    for (const spec::Word& name : expression.attributes) {
      const spec::Arg* attribute = name ? op_.findArg(*name) : nullptr;
      if (!attribute || !attribute->defaultFn) continue;
      addAfter(name.node, "= " + *attribute->defaultFn, InlayHint::Kind::Remark,
               "The attribute's default");
    }
  }

  const spec::Definition& op_;
  const op::StructuredOp* model_;
  std::vector<InlayHint>& hints_;
};

}  // namespace

std::vector<SemanticToken> SpecAnalysis::tokens(Range range) const {
  std::vector<SemanticToken> found;
  const auto add = [&](SemanticToken token) {
    if (token.range.in(text_).find_first_of("\r\n") == StringRef::npos) found.push_back(token);
  };
  for (const spec::Definition& op : ops()) {
    if (!op.range.touches(range)) continue;
    for (const Mention& mention : mentionsOf(op, text_)) {
      add({mention.range, tokenKindOf(mention, op), mention.isDeclaration});
    }
    if (!op.node) continue;
    op.node->walk([&](const yaml::Node& node) {
      const spec::Key* key = node.value.empty() ? nullptr : op.schema->keyOf(node);
      if (key && takesFixedWords(key->field)) add({node.textRange(), TokenKind::EnumMember});
    });
  }
  return found;
}

std::vector<InlayHint> SpecAnalysis::hints(Range range) const {
  std::vector<InlayHint> found;
  for (const spec::Definition& op : ops()) {
    if (op.node && op.range.touches(range)) HintMaker(op, modelOf(op).get(), found).run();
  }
  std::erase_if(found, [&](const InlayHint& hint) { return !range.touches(hint.at); });
  return found;
}

}  // namespace oplens::lsp
