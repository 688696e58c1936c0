#include "core/op/explain.h"

#include <llvm/ADT/StringExtras.h>

#include "core/op/formula.h"
#include "core/op/input_traits.h"
#include "core/source/fill.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::op {
namespace {

using Lines = std::vector<std::string>;

constexpr size_t kTextWidth = 100;

void addSection(Explanation& explanation, StringRef heading, Lines lines) {
  if (!lines.empty()) explanation.sections.push_back({heading.str(), std::move(lines)});
}

/// "parallel: m, n" and "reduction: k".
Lines describeLoops(ArrayRef<Loop> loops, function_ref<std::string(unsigned)> spell) {
  Lines lines;
  for (const Iterator iterator : {Iterator::Parallel, Iterator::Reduction}) {
    Lines names;
    for (const auto& [position, loop] : llvm::enumerate(loops)) {
      if (loop.iterator == iterator) names.push_back(spell(position));
    }
    if (!names.empty()) lines.push_back(nameOf(iterator).str() + ": " + llvm::join(names, ", "));
  }
  return lines;
}

Lines describeLoops(const StructuredOp& op) {
  if (op.rankPolymorphic) {
    const bool broadcasts = !op.hasInterface(kNoBroadcastTrait) &&
                            llvm::any_of(op.operands, [](const Operand& operand) {
                              return operand.role == Role::Input;
                            });
    return {formatted("one parallel loop for each dim of {0}{1}", op.operands[op.inputCount()].name,
                      broadcasts ? "; a scalar or rank-0 input is broadcast" : "")};
  }
  return describeLoops(op.loops, [&](unsigned loop) { return op.loops[loop].name; });
}

std::string listText(ArrayRef<int64_t> values) {
  return formatted("[{0}]", llvm::make_range(values.begin(), values.end()));
}

std::string describeAttribute(const StructuredOp& op, const Attribute& attribute, Release release) {
  const bool isIndex = attribute.kind == Attribute::Kind::Index;
  std::string text = attribute.name + ": ";
  if (isIndex) {
    const auto spell = [&](unsigned symbol) { return indexText(op, AffineExpr::symbol(symbol)); };
    text += formatted("{0} ({1})", counted(attribute.symbols.size(), "integer"),
                      llvm::join(llvm::map_range(attribute.symbols, spell), ", "));
  } else if (attribute.fnKind == FnKind::Other) {
    text += attribute.ownValues.empty() ? "a value that the spec's fork declares"
                                        : "one of " + llvm::join(attribute.ownValues, ", ");
  } else {
    text += formatted("a {0} function", nameOf(attribute.fnKind));
    if (!op.ownFunctions)
      text += " (" + llvm::join(scalarFnNames(attribute.fnKind, release), ", ") + ")";
  }
  if (isIndex ? attribute.defaultIndices.empty() : attribute.defaultFn.empty()) {
    return text + ", required";
  }
  return text + ", by default " +
         (isIndex ? listText(attribute.defaultIndices) : attribute.defaultFn);
}

/// The first paragraph of a doc string, on one line.
std::string summaryOf(const StructuredOp& op) {
  SmallVector<StringRef, 32> words;
  if (op.doc) llvm::SplitString(StringRef(*op.doc).ltrim().split("\n\n").first, words);
  return llvm::join(words, " ");
}

Explanation headingOf(const StructuredOp& op, StringRef dialect) {
  return {.title = dialect.empty() ? op.name : dialect.str() + "." + op.name,
          .summary = summaryOf(op)};
}

Explanation explainIn(Release release, const StructuredOp& op, StringRef dialect) {
  Explanation explanation = headingOf(op, dialect);
  explanation.formula = formulaOf(op);
  addSection(explanation, "Loops", describeLoops(op));
  Lines attributes;
  for (const Attribute& attribute : op.attributes) {
    attributes.push_back(describeAttribute(op, attribute, release));
  }
  if (op.takesOwnMaps()) {
    attributes.emplace_back("indexing_maps: a map for each operand, within what 'allow' lists");
  }
  addSection(explanation, "Attributes", std::move(attributes));
  return explanation;
}

Lines describeReleases(const BuiltinOp& builtin) {
  Lines lines{"In " + builtin.releases.describe() + "."};
  for (const StringRef change : builtin.changes) lines.push_back(change.str());
  const StructuredOp* oldest = builtin.definitionIn(kOldestRelease);
  const auto isRequired = [](const Attribute& attribute) {
    return attribute.kind == Attribute::Kind::Index && attribute.defaultIndices.empty();
  };
  if (oldest != nullptr && llvm::any_of(oldest->attributes, isRequired) &&
      has(builtin.releases.newest(), Feature::IndexAttributeDefaults)) {
    lines.emplace_back("'strides' and 'dilations' must be written up to LLVM 14.");
  }
  if (builtin.replacement) {
    lines.push_back(formatted("In later releases, use {0}.", builtin.replacement->advice));
  }
  return lines;
}

void applyAttributes(Expr& expr, const Instance& instance) {
  if (expr.attribute) expr.fnName = instance.attributes[*expr.attribute].fn;
  for (const unsigned further : std::exchange(expr.furtherAttributes, {})) {
    expr.fnName += ", " + instance.attributes[further].fn;
  }
  expr.attribute.reset();
  for (Expr& operand : expr.operands) applyAttributes(operand, instance);
}

/// The op with the maps and functions that are in force, and no attribute left.
StructuredOp specialized(StructuredOp op, const Instance& instance) {
  op.rankPolymorphic = false;
  op.attributes.clear();
  op.loops.clear();
  for (const LoopInstance& loop : instance.loops) op.loops.push_back(loop.loop);
  for (auto [operand, map] : llvm::zip_equal(op.operands, instance.maps)) {
    operand.indexing = map;
    operand.allowedIndexings.clear();
  }
  for (Expr& value : op.body) applyAttributes(value, instance);
  return op;
}

std::string describeCast(const StructuredOp& op, const ImplicitCast& cast) {
  std::string text =
      formatted("{0}: {1} to {2}", op.operands[*cast.operand].name, cast.from, cast.to);
  const bool signMatters = cast.from.isInteger()
                               ? !cast.to.isInteger() || cast.to.width() > cast.from.width()
                               : cast.to.isInteger() && !cast.from.isIndex();
  if (signMatters) text += cast.fn->name == "cast_unsigned" ? ", as unsigned" : ", as signed";
  return text;
}

}  // namespace

std::string Explanation::str() const {
  std::string text = printable(title) + "\n";
  if (!summary.empty()) text += filled(printable(summary), kTextWidth) + "\n";
  if (!formula.empty()) text += "\n";
  for (const StringRef line : llvm::split(formula, '\n')) {
    if (!line.empty()) text += "    " + printable(line) + "\n";
  }
  for (const Section& section : sections) {
    text += "\n" + section.heading + "\n";
    for (const std::string& line : section.lines) {
      text += "  " + filled(printable(line), kTextWidth, 2, 4) + "\n";
    }
  }
  if (description.empty()) return text;
  for (const StringRef line : llvm::split(description, '\n')) text += "\n" + printable(line);
  text += "\n";
  return text;
}

Explanation explain(const BuiltinOp& builtin, std::optional<Release> release) {
  const Release shown = release.value_or(builtin.releases.preferred());
  Explanation explanation;
  if (const StructuredOp* op = builtin.definitionIn(shown)) {
    explanation = explainIn(shown, *op, "linalg");
  } else {
    explanation = {.title = "linalg." + builtin.name.str(),
                   .summary = builtin.summary.str(),
                   .formula = builtin.sketch.str()};
    const std::vector<StringRef> names = builtin.attributeNames(shown);
    if (!names.empty()) addSection(explanation, "Attributes", {llvm::join(names, ", ")});
  }
  addSection(explanation, "Releases", describeReleases(builtin));
  return explanation;
}

Explanation explain(const StructuredOp& op, StringRef dialect) {
  return explainIn(kNewestRelease, op, dialect);
}

Explanation explain(const StructuredOp& op, StringRef dialect, const Instance& instance) {
  Explanation explanation = headingOf(op, dialect);
  const BuiltinOp* builtin = dialect == "linalg" && !op.doc ? findBuiltinOp(op.name) : nullptr;
  if (builtin != nullptr) explanation.summary = builtin->summary;
  const StructuredOp concrete = specialized(op, instance);
  explanation.formula = statementsOf(concrete);
  addSection(explanation, "Loops", describeLoops(concrete.loops, [&](unsigned position) {
               const LoopInstance& loop = instance.loops[position];
               return loop.loop.name + " = " + shapeText({loop.size});
             }));
  Lines attributes;
  for (const AttributeValue& value : instance.attributes) {
    attributes.push_back(value.name + " = " +
                         (value.fn.empty() ? listText(value.indices) : value.fn));
  }
  addSection(explanation, "Attributes", std::move(attributes));
  Lines casts;
  for (const ImplicitCast& cast : instance.casts) {
    if (cast.operand) casts.push_back(describeCast(op, cast));
  }
  addSection(explanation, "Casts", std::move(casts));
  return explanation;
}

}  // namespace oplens::op
