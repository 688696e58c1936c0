// Half-typed YAML seldom parses, and never says whether a word is a key or a value. So a marker
// takes the place of the word, first as a key and then as a value, and the reader shows where it
// lands.
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "lsp/features/markup.h"
#include "lsp/spec/snippets.h"
#include "lsp/spec/spec_analysis.h"
#include "lsp/spec/word_docs.h"

namespace oplens::lsp {
namespace {

using spec::Field;
using spec::Place;
using Items = std::vector<Completion>;

constexpr llvm::StringLiteral kMarker = "oplens_cursor";

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

bool isLineBreak(char c) { return c == '\n' || c == '\r'; }

Completion itemOf(StringRef label, CompletionKind kind, StringRef detail, StringRef summary = {}) {
  Completion item{.label = label.str(), .kind = kind, .detail = detail.str()};
  item.documentation.paragraph(summary);
  return item;
}

/// The first line that is more than a comment, without its indent; empty if there is none.
StringRef firstCodeLine(StringRef text) {
  while ((text = text.ltrim()).starts_with("#")) text = text.drop_until(isLineBreak);
  return text.take_until(isLineBreak);
}

/// The op, and the marker's node, in a text that has the marker for the word.
class Probe {
 public:
  Probe(StringRef text, Range word, StringRef marker, const FileSettings& settings)
      : text_(applyEdits(text, {Edit::replace(word, marker)})), read_(text_, settings, word.begin) {
    const Offset inside = word.begin + 2;
    op = read_.opAt(inside);
    node = op ? op->node->innermostAt(inside) : nullptr;
  }

  const spec::Definition* op = nullptr;
  const yaml::Node* node = nullptr;

 private:
  std::string text_;
  RecoveredFile read_;
};

/// The arg or the function that a mapping declares, of which either may be null.
struct Owner {
  Owner(const spec::Definition& op, const yaml::Node& mapping) {
    for (const spec::Arg& candidate : itemsOf(op.args)) {
      if (candidate.node == &mapping) arg = &candidate;
    }
    op.forEachExpression([&](const spec::Expression& candidate) {
      if (candidate.node && candidate.node == mapping.parent) call = &candidate;
    });
  }

  const spec::Arg* arg = nullptr;
  const spec::Expression* call = nullptr;
};

bool fits(const spec::Key& key, const spec::Definition& op, const yaml::Node& mapping,
          Place place) {
  const spec::Schema& schema = *op.schema;
  const Owner owner(op, mapping);
  if (mapping.find(key.spelling)) return false;
  if (place == Place::Expression) return mapping.children.size() == 1;
  if (place == Place::Arg && owner.arg && owner.arg->role) {
    return schema.uses(*owner.arg->role, key.field);
  }
  if (!owner.call) return true;
  if (key.field == Field::TypeVar) return !owner.call->fnKind || owner.call->fnKind->takesTypeVar;
  const bool isCallee = key.field == Field::FnName || key.field == Field::AttrName;
  return !isCallee || key.required || !owner.call->callee();
}

class ValueCompleter {
 public:
  ValueCompleter(const spec::Definition& op, const yaml::Node& node)
      : op_(op),
        schema_(*op.schema),
        node_(node),
        owner_(op, node.key ? *node.parent : *node.parent->parent) {}

  Items run(const spec::Key& key) && {
    for (const WordDoc& word : fixedWordsOf(schema_, key.field)) {
      items_.push_back(itemOf(word.word, CompletionKind::EnumMember, "", word.summary));
    }
    const spec::FunctionKind* kind = owner_.call ? owner_.call->fnKind : nullptr;
    switch (key.field) {
      case Field::Target:
        addArgs([](const spec::Arg& arg) { return arg.is(spec::ArgKind::Output); });
        break;
      case Field::ScalarArg:
        addArgs([](const spec::Arg& arg) { return arg.isOperand(); });
        break;
      case Field::AttrName:
        addArgs([&](const spec::Arg& arg) {
          return arg.is(spec::ArgKind::FnAttribute) &&
                 (!kind || llvm::is_contained(kind->roles, arg.role->spelling));
        });
        break;
      case Field::FnName:
        addFunctions(kind);
        break;
      case Field::DefaultFn:
        addDefaults();
        break;
      case Field::TypeVar:
        addTypeVars();
        break;
      case Field::ScalarIndex:
        addLoops();
        break;
      default:
        if (key.type == spec::ValueType::AffineMap) addMap(key.field == Field::StaticMaps);
    }
    return std::move(items_);
  }

 private:
  void addArgs(function_ref<bool(const spec::Arg&)> isWanted) {
    for (const spec::Arg& arg : itemsOf(op_.args)) {
      if (!arg.name || !isWanted(arg)) continue;
      items_.push_back(
          itemOf(*arg.name, arg.isAttribute() ? CompletionKind::Property : CompletionKind::Variable,
                 arg.role->spelling, arg.role->summary));
    }
  }

  void addFunctionsOf(const spec::FunctionKind& kind) {
    for (const spec::Function& function : kind.functions) {
      items_.push_back(
          itemOf(function.name, CompletionKind::Function, kind.name, summaryOf(function)));
    }
  }

  void addFunctions(const spec::FunctionKind* known) {
    // In the older formats the name decides between unary and binary.
    const bool isArithmetic = schema_.placeOf(*node_.parent) == Place::Arithmetic;
    for (const spec::FunctionKind& kind : schema_.functionKinds()) {
      if (isArithmetic ? !kind.takesTypeVar : !known || known == &kind) addFunctionsOf(kind);
    }
  }

  void addDefaults() {
    const spec::Role* role = owner_.arg ? owner_.arg->role : nullptr;
    if (!role) return;
    if (role->fnKind != FnKind::Other) {
      addFunctionsOf(*schema_.findFunctionKind(role->fnKind));
      return;
    }
    for (const StringRef value : role->values) {
      items_.push_back(itemOf(value, CompletionKind::EnumMember, role->spelling));
    }
  }

  void addTypeVars() {
    const auto add = [&](StringRef name, StringRef detail) {
      const auto isIt = [&](const Completion& item) { return item.label == name; };
      if (name != kMarker && llvm::none_of(items_, isIt)) {
        items_.push_back(itemOf(name, CompletionKind::Type, detail));
      }
    };
    // Most conversions are to an output's type, and outputs come last.
    const SmallVector<const spec::Arg*> operands = op_.operands();
    for (const spec::Arg* operand : llvm::reverse(operands)) {
      if (operand->typeVar) add(*operand->typeVar, formatted("the type of {0}", operand->label()));
    }
    op_.forEachExpression([&](const spec::Expression& call) {
      if (call.typeVar && owner_.arg) add(*call.typeVar, "used in the body");
    });
    for (const StringRef name : schema_.predefinedTypeVars()) add(name, name.lower());
  }

  void addLoops() {
    for (size_t loop = 0; loop < itemsOf(op_.iterators).size(); ++loop) {
      items_.push_back(itemOf(std::to_string(loop), CompletionKind::Constant, op_.loopName(loop)));
    }
  }

  void addMap(bool hasDims) {
    Completion& item = items_.emplace_back(itemOf("affine_map", CompletionKind::Snippet, ""));
    item.snippet = mapSnippet(op_, hasDims, 1);
    item.detail = snippetAsText(item.snippet);
    if (node_.parent->style == yaml::Style::Flow && !node_.isQuoted()) {
      item.snippet = "\"" + item.snippet + "\"";
    }
  }

  const spec::Definition& op_;
  const spec::Schema& schema_;
  const yaml::Node& node_;
  Owner owner_;
  Items items_;
};

class Completer {
 public:
  Completer(StringRef text, Range word, const FileSettings& settings)
      : text_(text),
        word_(word),
        settings_(settings),
        before_(text.slice(lineAt(text, word.begin).begin, word.begin)),
        after_(text.slice(word.end, lineAt(text, word.end).end)) {
    before_.consume_front(kByteOrderMark);
  }

  Items run() const {
    if (before_.ends_with("!")) return {};  // A tag.
    Items items = before_.rtrim(" '\"").ends_with(":") ? Items() : keys();
    if (items.empty()) items = values();
    if (before_.empty() && after_.trim().empty() && endsDocument()) addNewOps(items);
    return items;
  }

 private:
  bool isQuoted() const { return before_.ends_with("\"") || before_.ends_with("'"); }

  /// A new op anywhere else would cut this one in two.
  bool endsDocument() const {
    const StringRef next = firstCodeLine(text_.substr(word_.end));
    return next.empty() || next.starts_with("---") || next.starts_with("...");
  }

  Items keys() const {
    const bool hasColon = after_.ltrim("'\" ").starts_with(":");
    const StringRef rest = after_.ltrim(isQuoted() ? "'\" " : " ");
    if (!hasColon && !rest.empty() && !StringRef(",]}#").contains(rest.front())) return {};

    const Probe probe(text_, word_, kMarker.str() + (hasColon || isQuoted() ? "" : ": x"),
                      settings_);
    if (!probe.node || !probe.node->key || probe.node->key->value != kMarker) return {};
    const spec::Definition& op = *probe.op;
    const yaml::Node& mapping = *probe.node->parent;
    const std::optional<Place> place = op.schema->placeOf(mapping);
    if (!place) return {};

    const bool isBlock = mapping.style == yaml::Style::Block;
    const auto indent = static_cast<unsigned>(before_.ltrim().size());
    Items items;
    if (isBlock && before_.trim() == "-" && mapping.children.size() == 1 && !hasColon) {
      items = itemSnippets(op, *place);
    }
    for (const spec::Key& key : op.schema->keys(*place)) {
      if (!fits(key, op, mapping, *place)) continue;
      Completion& item = items.emplace_back(itemOf(key.spelling, CompletionKind::Property,
                                                   key.required ? "required" : "", key.summary));
      if (hasColon || isQuoted()) continue;
      item.snippet = isBlock ? keySnippet(op, key, indent) : escapeSnippet(key.spelling) + ": $0";
    }
    return items;
  }

  Items values() const {
    const bool lacksBlank = before_.ends_with(":");
    const Probe probe(text_, word_, (lacksBlank ? " " : "") + kMarker.str(), settings_);
    if (!probe.node || !probe.node->value.contains(kMarker)) return {};
    const spec::Key* key = probe.op->schema->keyOf(*probe.node);
    if (!key) return {};
    if (probe.node->value != kMarker) {
      return key->type == spec::ValueType::AffineMap ? mapNames(probe.node->value) : Items();
    }
    if (key->isList && probe.node->key) return {};
    Items items = ValueCompleter(*probe.op, *probe.node).run(*key);
    for (Completion& item : items) {
      if (lacksBlank)
        item.snippet = " " + (item.snippet.empty() ? escapeSnippet(item.label) : item.snippet);
    }
    return items;
  }

  /// Among a map's results: the dims and symbols that it declares.
  static Items mapNames(StringRef map) {
    const auto [domain, results] = map.split("->");
    const auto [before, after] = results.split(kMarker);
    const bool isOperand = !before.rtrim().empty() && !after.ltrim().empty() &&
                           !isWordCharacter(before.rtrim().back()) &&
                           !before.rtrim().ends_with(")") &&
                           StringRef(",)+-*").contains(after.ltrim().front());
    if (!isOperand) return {};
    Items items;
    StringRef rest = domain.split('(').second;
    while (!(rest = rest.drop_until(isWordCharacter)).empty()) {
      const StringRef name = rest.take_while(isWordCharacter);
      const bool isDim = rest.contains(')');
      items.push_back(itemOf(name, isDim ? CompletionKind::Variable : CompletionKind::Constant,
                             isDim ? "loop" : "symbol"));
      rest = rest.drop_front(name.size());
    }
    return items;
  }

  void addNewOps(Items& items) const {
    const auto& fork = settings_.fork;
    const spec::Schema schema(
        fork ? fork->generation.value_or(spec::Generation::Llvm15) : spec::Generation::Llvm15,
        settings_.target, fork);
    const StringRef above = text_.take_front(word_.begin).rtrim();
    const bool followsMarker = lineAt(above, above.size()).in(above).starts_with("---");
    for (Completion& item : opSnippets(schema)) {
      if (followsMarker) item.snippet = StringRef(item.snippet).split('\n').second.str();
      items.push_back(std::move(item));
    }
  }

  StringRef text_;
  Range word_;
  const FileSettings& settings_;
  StringRef before_;  ///< On the word's line.
  StringRef after_;
};

}  // namespace

Completions SpecAnalysis::complete(Offset offset) const {
  const auto holdsCursor = [&](Range comment) {
    return comment.begin < offset && offset <= comment.end;
  };
  if (settings_.language != Language::Yaml || llvm::any_of(comments(), holdsCursor)) return {};
  Range word{offset, offset};
  while (word.begin > 0 && isWordCharacter(text_[word.begin - 1])) --word.begin;
  while (word.end < text_.size() && isWordCharacter(text_[word.end])) ++word.end;
  return {word, Completer(text_, word, settings_).run()};
}

bool mayBecomeSpec(StringRef text) {
  text.consume_front(kByteOrderMark);
  for (StringRef line; !(line = firstCodeLine(text)).empty();
       text = text.substr(line.end() - text.begin())) {
    if (line.rtrim() != "---" && !llvm::all_of(line.rtrim(), isWordCharacter)) return false;
  }
  return true;
}

}  // namespace oplens::lsp
