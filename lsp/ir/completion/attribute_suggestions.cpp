#include <optional>
#include <string>
#include <utility>

#include "core/op/formula.h"
#include "core/source/text.h"
#include "lsp/features/markup.h"
#include "lsp/ir/completion/samples.h"
#include "lsp/ir/completion/suggestions.h"
#include "lsp/ir/queries.h"

namespace oplens::lsp {
namespace {

using ir::Tok;

constexpr FnKind kElementwiseKinds[] = {FnKind::Unary, FnKind::Binary, FnKind::Ternary};

std::string placeholder(StringRef text) { return "${1:" + escapeSnippet(text) + "}"; }

Completion entry(StringRef name, const std::string& valueSnippet, std::string detail = {}) {
  return {.label = name.str(),
          .kind = CompletionKind::Property,
          .detail = std::move(detail),
          .snippet = escapeSnippet(name) + " = " + valueSnippet};
}

std::string indexAttributeText(const op::Attribute& attribute, StringRef value) {
  return formatted("dense<{0}> : tensor<{1}xi64>", value, attribute.symbols.size());
}

/// `spell` gives the label for a function's name.
void addFunctions(Suggestions& items, FnKind kind, Release release,
                  function_ref<std::string(StringRef)> spell) {
  for (const StringRef name : scalarFnNames(kind, release)) {
    items.push_back({spell(name), CompletionKind::EnumMember, findScalarFn(name)->summary.str()});
  }
}

void addSamples(Suggestions& items, const CompletionPlace& place, const ir::Constraint& constraint,
                bool isBare) {
  const ir::Constraint* named = constraint.find(ir::Test::Enum);
  std::vector<std::string> samples = sampleValues(constraint, place.file.dialects(), isBare);
  for (auto [position, sample] : llvm::enumerate(samples)) {
    const bool isNumbered = named != nullptr && !isBare;
    items.push_back({std::move(sample), CompletionKind::EnumMember,
                     isNumbered ? named->enumeration->cases[position].word : ""});
  }
}

bool hasFixedValues(const ir::Constraint& constraint) {
  return constraint.find(ir::Test::Enum) != nullptr ||
         constraint.find(ir::Test::DialectAttribute) != nullptr;
}

/// Null unless the element reads one attribute as its constraint says.
const ir::AttributeDefinition* attributeReadBy(const ir::FormatElement& element,
                                               const ir::OpDefinition& op) {
  if (element.is(ir::FormatKind::Attribute)) return &op.attributes[element.index];
  const bool readsKind = element.is(ir::FormatKind::Custom) && element.text == "CombiningKind";
  return readsKind ? op.findAttribute("kind") : nullptr;
}

/// Where the `<` is whose body the offset lies in, if it is on the same line.
std::optional<Offset> openBodyAround(StringRef text, Offset offset) {
  int depth = 0;
  for (const Offset begin = lineAt(text, offset).begin; offset-- > begin;) {
    if (text[offset] == '>' && !text.take_front(offset).ends_with("-")) ++depth;
    if (text[offset] == '<' && depth-- == 0) return offset;
  }
  return std::nullopt;
}

Suggestions parametersOf(const CompletionPlace& place, const ir::TermDefinition& term,
                         StringRef before) {
  const bool isStruct = term.format && term.format->contains([](const ir::FormatElement& element) {
    return element.is(ir::FormatKind::Struct);
  });
  const bool followsKey = before.consume_back("=");
  Suggestions items;
  for (const ir::AttributeDefinition& parameter : term.parameters) {
    if (isStruct && !followsKey) {
      const auto samples = sampleValues(parameter.constraint, place.file.dialects(), true);
      items.push_back(entry(parameter.name, placeholder(samples.empty() ? "" : samples.front())));
    } else if ((!isStruct || before.rtrim().ends_with(parameter.name)) &&
               hasFixedValues(parameter.constraint)) {
      addSamples(items, place, parameter.constraint, true);
    }
  }
  return items;
}

/// `ins`, `outs` and their like: those that may come next in a structured op that is written so
/// far.
Suggestions clausesOf(const CompletionPlace& place) {
  const Statement& statement = place.statement;
  const ir::OpDefinition& op = *statement.definition();
  const bool endsClause = statement.afterName().empty() ||
                          nestingChange(statement.kindBack()) < 0 ||
                          statement.kindBack() == Tok::HashId;
  // Types with no `ins` before them belong to an old call-like form.
  const bool isCallLike =
      llvm::any_of(statement.afterName(),
                   [](const ir::FileToken& token) { return token.kind == Tok::Colon; }) &&
      !statement.hasWord("ins") && statement.kindBack() != Tok::RBrace;
  if (!endsClause || !statement.open.empty() || isCallLike || statement.op->isGenericForm)
    return {};

  Suggestions items;
  const std::vector<StringRef> attributes = op.builtin != nullptr
                                                ? op.builtin->attributeNames(place.unit.release)
                                                : std::vector<StringRef>();
  const auto offer = [&](StringRef name, const std::string& value) {
    if (llvm::is_contained(attributes, name) && !statement.hasWord(name)) {
      items.push_back(entry(name, value));
    }
  };
  if (statement.hasWord("outs")) {
    offer("permutation", "[$0]");
    offer("dimensions", "[$0]");
    return items;
  }
  if (!statement.hasWord("ins")) {
    offer("kind", "#linalg.elementwise_kind<${1:add}>");
    items.push_back({.label = "ins", .snippet = "ins($1 : $2)"});
    if (op.kind != ir::OpKind::LinalgGeneric) offer("indexing_maps", "[$0]");
  }
  items.push_back({.label = "outs", .snippet = "outs($1 : $2)"});
  return items;
}

}  // namespace

Suggestions suggestAttributeNames(const CompletionPlace& place) {
  const ir::OpDefinition* op = place.statement.definition();
  if (op == nullptr) return {};
  Suggestions items;
  if (op->kind == ir::OpKind::LinalgGeneric) {
    items = {entry("indexing_maps", "[$0]"), entry("iterator_types", "[$0]"),
             entry("doc", "\"$0\""), entry("library_call", "\"$0\"")};
  }
  if (const op::StructuredOp* model = op->modelIn(place.unit.release)) {
    for (const op::Attribute& attribute : model->attributes) {
      const std::string value =
          attribute.kind == op::Attribute::Kind::Index
              ? indexAttributeText(attribute, placeholder("1"))
              : functionAttributeText(attribute.fnKind, placeholder(attribute.defaultFn));
      items.push_back(entry(attribute.name, value, op::declarationOf(*model, attribute)));
    }
  }
  for (const ir::AttributeDefinition& attribute : op->attributes) {
    if (!place.statement.op->isGenericForm && isInFormat(*op, attribute)) continue;
    const auto samples = sampleValues(attribute.constraint, place.file.dialects(), false);
    Completion& item = items.emplace_back(entry(attribute.name,
                                                placeholder(samples.empty() ? "" : samples.front()),
                                                attribute.constraint.summary.str()));
    if (attribute.constraint.find(ir::Test::Unit) != nullptr) item.snippet.clear();
  }
  std::erase_if(items, [&](const Completion& item) {
    const ir::NamedAttr* written = place.statement.op->findAttr(item.label);
    return place.statement.hasWord(item.label) ||
           (written != nullptr && written->nameRange.begin > place.word.end);
  });
  return items;
}

Suggestions suggestAttributeValues(const CompletionPlace& place) {
  const ir::OpDefinition* op = place.statement.definition();
  if (op == nullptr || place.statement.kindBack() != Tok::Equal) return {};
  const StringRef name = place.statement.spellingBack(1);
  const Release release = place.unit.release;
  Suggestions items;
  if (op->kind == ir::OpKind::LinalgElementwise && name == "kind") {
    for (const FnKind kind : kElementwiseKinds) {
      addFunctions(items, kind, release, [](StringRef function) {
        return formatted("#linalg.elementwise_kind<{0}>", function);
      });
    }
  }
  const op::StructuredOp* model = op->modelIn(release);
  if (const op::Attribute* attribute = model != nullptr ? model->findAttribute(name) : nullptr) {
    if (attribute->kind == op::Attribute::Kind::Index) {
      return {{.label = indexAttributeText(*attribute, "1"),
               .kind = CompletionKind::Constant,
               .snippet = indexAttributeText(*attribute, placeholder("1"))}};
    }
    addFunctions(items, attribute->fnKind, release, [&](StringRef function) {
      return functionAttributeText(attribute->fnKind, function);
    });
  }
  const ir::AttributeDefinition* declared = op->findAttribute(name);
  if (declared != nullptr && place.statement.isInside(Tok::LBrace) &&
      hasFixedValues(declared->constraint)) {
    addSamples(items, place, declared->constraint, false);
  }
  return items;
}

Suggestions suggestInBody(const CompletionPlace& place) {
  const StringRef text = place.file.text();
  const std::optional<Offset> open = openBodyAround(text, place.word.begin);
  if (!open) return {};
  const StringRef before = text.slice(*open, place.word.begin).rtrim();
  const WrittenTerm written = termAt(place.file, *open);
  const StringRef name = written.range.in(text);
  Suggestions items;
  const auto asWord = [](StringRef function) { return function.str(); };
  for (const FnKind kind : {FnKind::Unary, FnKind::Binary, FnKind::Ternary, FnKind::Type}) {
    if (name == formatted("#linalg.{0}_fn", nameOf(kind)) ||
        (name == "#linalg.elementwise_kind" && kind != FnKind::Type)) {
      addFunctions(items, kind, place.unit.release, asWord);
    }
  }
  const ir::TermDefinition* term =
      written.range.end <= place.word.begin ? written.definition : nullptr;
  // A format may leave the name out, as in `fastmath<fast>`.
  const bool isInBareBody = name.empty() && place.statement.isInside(Tok::Less);
  for (const ir::FormatElement* element :
       isInBareBody ? place.nextInFormat() : std::vector<const ir::FormatElement*>()) {
    const ir::AttributeDefinition* read = attributeReadBy(*element, *place.statement.definition());
    if (read == nullptr) continue;
    if (const ir::Constraint* named = read->constraint.find(ir::Test::DialectAttribute)) {
      term = place.file.dialects().findAttribute(named->text);
    }
  }
  return term != nullptr ? parametersOf(place, *term, before) : items;
}

Suggestions suggestKeywords(const CompletionPlace& place) {
  const ir::OpDefinition* op = place.statement.definition();
  if (op == nullptr) return {};
  if (op->has(ir::Trait::Structured)) return clausesOf(place);
  Suggestions items;
  for (const ir::FormatElement* element : place.nextInFormat()) {
    if (element->is(ir::FormatKind::Literal) && element->token == Tok::BareId) {
      items.push_back({element->text.str()});
    } else if (const ir::AttributeDefinition* read = attributeReadBy(*element, *op)) {
      if (hasFixedValues(read->constraint)) addSamples(items, place, read->constraint, true);
    } else if (element->is(ir::FormatKind::Custom) && element->text == "Predicate") {
      for (const StringRef name : predicateNames(op->scalarOp)) {
        items.push_back({name.str(), CompletionKind::EnumMember});
      }
    }
  }
  return items;
}

Suggestions suggestTerms(const CompletionPlace& place) {
  const ir::DialectSet& dialects = place.file.dialects();
  const StringRef sigil = place.written().take_front(1);
  const StringRef name = place.written().drop_front();
  const StringRef dialect = name.contains('.') ? ir::dialectOf(name) : "";
  Suggestions items;
  for (const ir::TermDefinition* term :
       sigil == "!" ? dialects.types(dialect) : dialects.attributes(dialect)) {
    Completion& item =
        items.emplace_back(Completion{(sigil + term->name).str(), CompletionKind::Type});
    item.documentation.paragraph(term->docs.summary);
    const std::string body = sampleBody(*term, dialects);
    if (StringRef(body).starts_with("<") && StringRef(body).ends_with(">")) {
      item.snippet = escapeSnippet(item.label) + "<" +
                     placeholder(StringRef(body).drop_front().drop_back()) + ">";
    }
  }
  return items;
}

}  // namespace oplens::lsp
