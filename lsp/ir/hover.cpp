#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/ir/dialect/explain.h"
#include "core/ir/lexer.h"
#include "core/ir/value_name.h"
#include "core/op/formula.h"
#include "core/rewrite/generalize.h"
#include "core/source/text.h"
#include "lsp/features/markup.h"
#include "lsp/ir/definition_text.h"
#include "lsp/ir/features.h"
#include "lsp/ir/queries.h"
#include "lsp/ir/referent.h"
#include "lsp/ir/region_formula.h"

namespace oplens::lsp {
namespace {

constexpr size_t kMaxExcerptBytes = 400;

std::string excerpt(StringRef text) {
  text = text.trim();
  if (text.size() <= kMaxExcerptBytes) return text.str();
  size_t end = 0;
  while (end < kMaxExcerptBytes) end += characterBytes(text.drop_front(end));
  return text.take_front(end).str() + "...";
}

/// An op's text up to its first region.
StringRef headOf(StringRef text, const ir::Op& op) {
  const bool hasBody = !op.regions.empty() && !op.regions[0].blocks.empty();
  return text.slice(op.range.begin, hasBody ? op.regions[0].range.begin : op.range.end);
}

/// The region that generalizing the op would write; empty if it cannot.
std::string hiddenBodyOf(const ir::File& file, const ir::Op& op) {
  const Result<std::vector<Edit>> edits = rewrite::generalizeOp(file, op);
  if (!edits) return {};
  for (const Edit& edit : *edits) {
    const StringRef written = edit.text;
    const size_t label = written.find("^bb");
    if (label == StringRef::npos) continue;
    SmallVector<std::string> lines;
    for (const StringRef line :
         llvm::split(written.slice(label, written.rfind('}')).rtrim(), '\n')) {
      lines.push_back((lines.empty() ? "" : "  ") + line.trim().str());
    }
    return llvm::join(lines, "\n");
  }
  return {};
}

void markDefaults(const ir::Op& op, op::Explanation& explanation) {
  for (op::Explanation::Section& section : explanation.sections) {
    if (section.heading != "Attributes") continue;
    for (std::string& line : section.lines) {
      if (op.findAttr(StringRef(line).split(" = ").first) == nullptr) line += " (default)";
    }
  }
}

Prose describeInstance(const ir::File& file, const ir::Op& op, const ir::Instantiated& use) {
  const op::StructuredOp& definition = *use.model.definition;
  op::Explanation explanation = op::explain(definition, op.name.split('.').first, use.instance);
  if (definition.region != nullptr) {
    if (const auto readable = withRegionAsFormula(file, op, definition)) {
      explanation.formula = op::statementsOf(*readable);
    }
  }
  explanation.formula = explanation.title + "\n" + explanation.formula;
  markDefaults(op, explanation);
  Prose prose = proseOf(explanation);
  if (definition.region == nullptr) {
    if (const std::string body = hiddenBodyOf(file, op); !body.empty()) {
      prose.paragraph("For these types, its body is:").code(body, "mlir");
    }
  }
  return prose;
}

Prose describeOp(const ir::File& file, const ir::Op& op) {
  if (const std::optional<ir::Instantiated> use = instantiated(file, op)) {
    return describeInstance(file, op, *use);
  }
  const ir::OpDefinition* definition = op.definition;
  if (definition == nullptr) return {};
  if (definition->builtin != nullptr) return proseOf(op::explain(*definition->builtin, op.release));
  if (!definition->isRegistered()) return describeDefinition(*definition);
  if (!definition->registered) {
    return Prose().code(op.name, "mlir").paragraph("Its spec has errors, so it is not checked.");
  }
  return proseOf(op::explain(*definition->registered, ir::dialectOf(op.name)));
}

/// "the current element of A", for an argument of a structured op's body.
std::string meaningOfArgument(const ir::File& file, const ir::Value& value) {
  const ir::Op& owner = *value.ownerBlock->parent->parent;
  if (const std::optional<ir::Instantiated> use = instantiated(file, owner);
      use && value.position < use->instance.maps.size()) {
    return formatted("The element {0}.", op::accessOf(*use->model.definition, value.position,
                                                      use->instance.maps[value.position]));
  }
  const Range label = value.ownerBlock->labelRange;
  const std::optional<StringRef> symbol = owner.attr("sym_name").asString();
  const std::string where = !label.empty() ? label.in(file.text()).str()
                            : symbol       ? "@" + symbol->str()
                                           : owner.name.str();
  return formatted("Argument {0} of {1}.", value.position, where);
}

Prose describeValue(const ir::File& file, const ir::Value& value) {
  const std::string name = ir::valueName(file.text(), value);
  Prose prose;
  prose.code(value.type ? formatted("{0} : {1}", name, value.type) : name, "mlir");
  const ir::Op* source = value.definingOp;
  if (source == nullptr) return prose.paragraph(meaningOfArgument(file, value));
  if (source->has(ir::Trait::ConstantLike)) {
    return prose.code(excerpt(file.text().slice(source->nameRange.begin, source->range.end)),
                      "mlir");
  }
  if (source->results.size() == 1)
    return prose.paragraph(formatted("The result of {0}.", source->name));
  return prose.paragraph(formatted("Result {0} of {1}.", value.position, source->name));
}

/// What a map does and, among a structured op's `indexing_maps`, what it reads.
void describeMap(const ir::File& file, const AffineMap& map, Offset offset, Prose& prose) {
  const StringRef kind = map.isIdentity()                     ? ": the identity"
                         : !map.isProjectedPermutation()      ? ""
                         : map.results.size() == map.dimCount ? ": a permutation"
                                                              : ": a projection";
  prose.paragraph(formatted("From {0} to {1}{2}.", counted(map.dimCount, "dimension"),
                            counted(map.results.size(), "result"), kind));
  const ir::Op* op = file.opAt(offset);
  const std::optional<ir::Instantiated> use =
      op != nullptr ? instantiated(file, *op) : std::nullopt;
  if (!use) return;
  std::vector<std::string> accesses;
  for (const auto& [operand, used] : llvm::enumerate(use->instance.maps)) {
    if (used == map) accesses.push_back(op::accessOf(*use->model.definition, operand, map));
  }
  prose.list("Here it indexes", accesses);
}

Prose describe(const ir::File& file, const Referent& referent) {
  const StringRef text = file.text();
  if (referent.value != nullptr) return describeValue(file, *referent.value);
  Prose prose;
  if (referent.symbol != nullptr)
    return prose.code(excerpt(headOf(text, *referent.symbol)), "mlir");
  if (const ir::Block* block = referent.block) {
    const Offset end = block->ops.empty() ? block->range.end : block->ops.front()->range.begin;
    return prose.code(excerpt(text.slice(block->labelRange.begin, end)), "mlir");
  }
  prose.code(excerpt(referent.alias->range.in(text)), "mlir");
  if (const AffineMap* map = referent.alias->attribute.asAffineMap()) {
    describeMap(file, *map, referent.range.begin, prose);
  }
  return prose;
}

/// The map that is written out at the offset, in an attribute or as an item of one.
std::optional<Hover> hoverOnMap(const ir::File& file, ir::Attr value, Range written,
                                Offset offset) {
  const ArrayRef<ir::Attr> maps = value.is(ir::AttrKind::Array) ? value.items() : value;
  ir::Lexer lexer(file.text(), written);
  size_t position = 0;
  for (ir::Token token = lexer.next(); token.kind != ir::Tok::End; token = lexer.next()) {
    if (token.kind == ir::Tok::HashId) ++position;
    if (token.range.in(file.text()) != "affine_map") continue;
    Range range = token.range;
    while (token.kind != ir::Tok::Greater && token.kind != ir::Tok::End) token = lexer.next();
    range.end = token.range.end;
    const AffineMap* map = position < maps.size() ? maps[position++].asAffineMap() : nullptr;
    if (map == nullptr || !range.contains(offset)) continue;
    Hover hover{range, Prose().code(map->attributeText(), "mlir")};
    describeMap(file, *map, offset, hover.text);
    return hover;
  }
  return std::nullopt;
}

std::optional<Hover> hoverOnAttribute(const ir::File& file, const ir::Op& op, Offset offset) {
  for (const ir::NamedAttr& attribute : op.attributes) {
    if (attribute.valueRange.empty()) continue;
    const Range whole = attribute.nameRange.empty()
                            ? attribute.valueRange
                            : attribute.nameRange.through(attribute.valueRange);
    if (!whole.touches(offset)) continue;
    if (auto hover = hoverOnMap(file, attribute.value, attribute.valueRange, offset)) return hover;
    Prose prose;
    if (op.model != nullptr) {
      if (const op::Attribute* declared = op.model->findAttribute(attribute.name)) {
        prose.paragraph(formatted("The definition of {0} declares:", op.name))
            .code(op::declarationOf(*op.model, *declared), kFormulaLanguage);
      }
    }
    const bool isLearned = op.definition != nullptr && !op.definition->docs.path.empty();
    if (const auto* declared = isLearned ? op.definition->findAttribute(attribute.name) : nullptr) {
      prose.paragraph(ir::explain(*declared));
    }
    if (attribute.value.dialectName().starts_with("linalg.")) {
      if (const ScalarFn* function = findScalarFn(attribute.value.dialectBody().trim())) {
        prose.paragraph(formatted("{0}: {1}", function->name, function->summary));
      }
    }
    if (!prose.empty()) return Hover{whole, std::move(prose)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Hover> hoverInIr(const ir::File& file, Offset offset) {
  if (const std::optional<Referent> referent = referentAt(file, offset)) {
    return Hover{referent->range, describe(file, *referent)};
  }
  const bool isInComment =
      llvm::any_of(file.comments(), [&](Range comment) { return comment.contains(offset); });
  if (const WrittenTerm term = termAt(file, offset); term.definition != nullptr && !isInComment) {
    return Hover{term.range, describeDefinition(*term.definition, file.text()[term.range.begin])};
  }
  for (const ir::AliasDef& alias : file.unitAt(offset).aliases) {
    if (alias.valueRange.touches(offset)) {
      return hoverOnMap(file, alias.attribute, alias.valueRange, offset);
    }
  }
  const ir::Op* op = file.opAt(offset);
  if (op == nullptr) return std::nullopt;
  if (!op->nameRange.touches(offset)) return hoverOnAttribute(file, *op, offset);
  Prose prose = describeOp(file, *op);
  if (prose.empty()) return std::nullopt;
  return Hover{op->nameRange, std::move(prose)};
}

}  // namespace oplens::lsp
