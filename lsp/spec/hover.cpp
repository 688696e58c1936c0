#include "core/op/explain.h"
#include "core/op/formula.h"
#include "core/source/text.h"
#include "lsp/features/markup.h"
#include "lsp/spec/mentions.h"
#include "lsp/spec/spec_analysis.h"
#include "lsp/spec/word_docs.h"

namespace oplens::lsp {
namespace {

const op::Expr* findExpr(ArrayRef<op::Expr> candidates, Range range) {
  for (const op::Expr& expr : candidates) {
    if (expr.range == range) return &expr;
    if (const op::Expr* inner = findExpr(expr.operands, range)) return inner;
  }
  return nullptr;
}

/// The model is null for an op with errors, of which less is said.
class Describer {
 public:
  Describer(const spec::Definition& op, const op::StructuredOp* model, StringRef dialect)
      : op_(op), schema_(*op.schema), model_(model), dialect_(dialect) {}

  Prose wholeOp() const {
    if (model_) return proseOf(op::explain(*model_, dialect_));
    Prose prose;
    prose.code(op_.name.value.value_or(""), kFormulaLanguage).paragraph(op_.doc.value.value_or(""));
    prose.paragraph("Its formula is shown once its errors are mended.");
    return prose;
  }

  Prose mention(const Mention& mention) const {
    switch (mention.kind) {
      case Mention::Kind::Operand:
      case Mention::Kind::Attribute:
        return arg(op_.findArg(mention.name));
      case Mention::Kind::TypeVar:
        return typeVar(mention.name);
      case Mention::Kind::Function:
        return function(mention);
      case Mention::Kind::Loop:
        return loop(mention.position);
      case Mention::Kind::Symbol:
        return symbol(mention.position);
      default:
        return wholeOp();
    }
  }

  Prose key(const yaml::Node& node, const spec::Key& key) const {
    Prose prose;
    if (key.field == spec::Field::Apply) prose.code(formulaOf(*node.parent), kFormulaLanguage);
    if (key.field == spec::Field::Value) prose.code(formulaOf(node), kFormulaLanguage);
    if (prose.empty()) prose.code(key.spelling, "yaml");
    prose.paragraph(key.summary);
    std::vector<std::string> words;
    for (const WordDoc& word : fixedWordsOf(schema_, key.field)) words.push_back(word.word);
    prose.list("Values", words);
    return prose;
  }

  Prose value(const yaml::Node& node, const spec::Key& key) const {
    for (const WordDoc& word : fixedWordsOf(schema_, key.field)) {
      if (word.word == node.value) return Prose().code(word.word, "yaml").paragraph(word.summary);
    }
    if (key.field == spec::Field::StaticMaps && node.parent->isSequence() && op_.knowsAllRoles()) {
      const size_t position =
          llvm::find(node.parent->children, &node) - node.parent->children.begin();
      if (position < op_.operands().size()) return arg(op_.operands()[position]);
    }
    for (const spec::Arg& owner : itemsOf(op_.args)) {
      if (owner.node == node.parent && key.type == spec::ValueType::AffineMap) return arg(&owner);
    }
    if (unsigned position = 0;
        key.field == spec::Field::ScalarIndex && !node.value.getAsInteger(0, position)) {
      return loop(position);
    }
    return {};
  }

 private:
  std::string formulaOf(const yaml::Node& expression) const {
    const op::Expr* expr = model_ ? findExpr(model_->body, expression.range) : nullptr;
    return expr ? op::expressionText(*model_, *expr) : "";
  }

  Prose arg(const spec::Arg* arg) const {
    if (!arg || !arg->role) return {};
    const auto position = static_cast<unsigned>(arg - op_.args->data());
    Prose prose;
    if (!model_) {
      prose.code(arg->label().str() + (arg->typeVar ? ": " + *arg->typeVar : ""), kFormulaLanguage);
    } else if (arg->isOperand()) {
      prose.code(op::declarationOf(*model_, position), kFormulaLanguage);
    } else {
      prose.code(op::declarationOf(*model_, *model_->findAttribute(*arg->name)), kFormulaLanguage);
    }
    prose.paragraph(arg->role->summary);
    if (model_ && arg->isOperand() && !arg->is(spec::ArgKind::Scalar) && !model_->rankPolymorphic) {
      prose.paragraph(formatted("Each step uses {0}.", op::accessOf(*model_, position)));
    }
    if (!arg->role->values.empty()) {
      prose.paragraph(formatted("It can be {0}.", quotedList(arg->role->values)));
    }
    return prose;
  }

  Prose typeVar(StringRef name) const {
    Prose prose;
    prose.code(name, kFormulaLanguage);
    if (const std::optional<ScalarType> type = schema_.predefinedType(name)) {
      return prose.paragraph(formatted("The predefined type {0}.", *type));
    }
    std::vector<StringRef> owners;
    for (const spec::Arg* operand : op_.operands()) {
      if (operand->typeVar.value == name) owners.push_back(operand->label());
    }
    if (owners.empty()) return {};
    return prose.paragraph(formatted("The element type of {0}.", quotedList(owners, "and")));
  }

  static Prose function(const Mention& mention) {
    const spec::FunctionKind* kind = mention.functionKind;
    const spec::Function* function = kind ? kind->find(mention.name) : nullptr;
    if (!function) return {};
    Prose prose;
    prose.code(formatted("{0}{1}({2})", function->name, kind->takesTypeVar ? "<U>" : "",
                         StringRef("a, b, c, ...").take_front(3 * kind->arity).rtrim(", ")),
               kFormulaLanguage);
    prose.paragraph(summaryOf(*function));
    if (!function->isForks && function->upstream->releases != ReleaseSet::all()) {
      prose.paragraph(formatted("In {0}.", function->upstream->releases.describe()));
    }
    return prose;
  }

  /// The name as written, and as the formula has it if that differs.
  static Prose titled(const std::string& written, const std::string& inFormula) {
    Prose prose;
    prose.code(inFormula.empty() || inFormula == written ? written : written + " = " + inFormula,
               kFormulaLanguage);
    return prose;
  }

  Prose loop(unsigned position) const {
    const auto iterators = itemsOf(op_.iterators);
    if (position >= iterators.size() || !iterators[position]) return {};
    const bool isParallel = *iterators[position] == op::Iterator::Parallel;
    return titled(op_.loopName(position), model_ ? model_->loops[position].name : "")
        .paragraph(
            formatted("Loop {0}, a {1} loop.", position, isParallel ? "parallel" : "reduction"));
  }

  Prose symbol(unsigned position) const {
    const bool isModelled = model_ && position < model_->symbols.size();
    Prose prose = titled(op_.symbolName(position), isModelled ? model_->symbols[position] : "");
    for (const spec::Arg& attribute : itemsOf(op_.args)) {
      if (attribute.indexMap && attribute.indexMap->usesSymbol(position)) {
        return prose.paragraph(formatted("A value of the attribute '{0}'.", attribute.label()));
      }
    }
    return prose.paragraph("A size, which only shapes can use.");
  }

  const spec::Definition& op_;
  const spec::Schema& schema_;
  const op::StructuredOp* model_;
  StringRef dialect_;
};

}  // namespace

std::optional<Hover> SpecAnalysis::hover(Offset offset) const {
  const spec::Definition* op = read_.opAt(offset);
  if (!op) return std::nullopt;
  const auto model = modelOf(*op);
  const Describer describe(*op, model.get(), settings_.dialect);
  const auto answer = [](Range range, Prose text) {
    return text.empty() ? std::nullopt : std::optional(Hover{range, std::move(text)});
  };

  const std::vector<Mention> mentions = mentionsOf(*op, text_);
  if (const Mention* mention = mentionAt(mentions, offset)) {
    return answer(mention->range, describe.mention(*mention));
  }
  if (!op->node) return std::nullopt;
  if (const Range head{op->range.begin, op->node->tag.end};
      !op->node->tag.empty() && head.touches(offset)) {
    return answer(head, describe.wholeOp());
  }
  const yaml::Node& node = *op->node->innermostAt(offset);
  const spec::Key* key = op->schema->keyOf(node);
  if (key && node.key && node.key->range.touches(offset)) {
    return answer(node.key->range, describe.key(node, *key));
  }
  if (key && node.isScalar() && node.range.touches(offset)) {
    return answer(node.range, describe.value(node, *key));
  }
  return std::nullopt;
}

}  // namespace oplens::lsp
