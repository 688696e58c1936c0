// The warnings about attributes that have no effect.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ir/structured_attributes.h"
#include "core/op/library.h"
#include "core/source/text.h"
#include "linter/rules/ir/rules.h"

namespace oplens::linter {
namespace {

std::vector<StringRef> definedNames(const IrContext& context) {
  const ir::Op& op = *context.op;
  if (ir::isBuiltin(op)) return op::findBuiltinOp(op.name)->attributeNames(op.release);
  std::vector<StringRef> names;
  for (const op::Attribute& attribute : op.model->attributes) names.emplace_back(attribute.name);
  return names;
}

/// The attribute that the op defines and lacks, if this one is a slip for it.
std::optional<StringRef> intendedName(const IrContext& context, const ir::NamedAttr& written) {
  // Looking up what the op defines costs more than the rest of the rules, so skip the usual names.
  if (written.placement == ir::Placement::Syntax || written.name.contains('.') ||
      llvm::is_contained({"indexing_maps", "iterator_types"}, written.name) ||
      (context.structured != nullptr &&
       context.structured->model.definition->findAttribute(written.name) != nullptr)) {
    return std::nullopt;
  }
  const std::vector<StringRef> defined = definedNames(context);
  if (llvm::is_contained(defined, written.name)) return std::nullopt;
  for (const StringRef name : defined) {
    if (typoDistance(name, written.name) == 1 && context.op->findAttr(name) == nullptr) return name;
  }
  return std::nullopt;
}

Range placeOfName(const ir::Op& op, const ir::NamedAttr& attribute) {
  return op.range.contains(attribute.nameRange) ? attribute.nameRange : op.nameRange;
}

void checkMisspelled(const IrContext& context, Reporter& out) {
  const ir::Op& op = *context.op;
  for (const ir::NamedAttr& written : op.attributes) {
    const std::optional<StringRef> intended = intendedName(context, written);
    if (!intended) continue;
    out.report(placeOfName(op, written), "'{0}' has no attribute '{1}'; did you mean '{2}'?",
               op.name, printable(written.name), *intended)
        .fix(Safety::Unsafe, formatted("Rename it to '{0}'", *intended),
             Edit::replace(written.nameRange, *intended));
  }
}

enum class Effect : uint8_t { AsWritten, NotDefined, NotUsed, StoredOnly };

bool isAllOnes(ir::Attr value) {
  bool allOnes = true;
  if (value.is(ir::AttrKind::Dense)) {
    value.forEachElement([&](const llvm::APInt& bits) { allOnes = allOnes && bits.isOne(); });
    return allOnes;
  }
  if (const auto list = value.asIntegers())
    return llvm::all_of(*list, [](int64_t n) { return n == 1; });
  return value.asInteger() == 1;
}

Effect effectOf(const IrContext& context, const ir::NamedAttr& written) {
  const ir::Op& op = *context.op;
  if (context.structured == nullptr || op.kind == ir::OpKind::LinalgGeneric)
    return Effect::AsWritten;
  const op::StructuredOp& definition = *context.structured->model.definition;
  const op::Attribute* defined = definition.findAttribute(written.name);
  const StringRef function = written.value.dialectBody().trim();
  if (defined == nullptr) {
    const bool isIgnored =
        written.name == "strides" || written.name == "dilations"
            ? !isAllOnes(written.value)
            : (written.name == "cast" || written.name == "fun") && function != "cast_signed";
    return isIgnored ? Effect::NotDefined : Effect::AsWritten;
  }
  if (defined->kind == op::Attribute::Kind::Index ||
      function.equals_insensitive(defined->defaultFn) || definition.body.empty()) {
    return Effect::AsWritten;
  }
  const unsigned position = defined - definition.attributes.data();
  if (!defined->isForPasses && llvm::none_of(definition.body, [&](const op::Expr& each) {
        return each.usesAttribute(position);
      })) {
    return Effect::NotUsed;
  }
  return ir::isStoredOnly(op, written) ? Effect::StoredOnly : Effect::AsWritten;
}

/// The custom form reads every attribute from `{...}` too, so all of `<{...}>` can go there.
void offerMove(const IrContext& context, Diagnostic& found) {
  const ir::Op& op = *context.op;
  const std::vector<ir::Spelling>& spellings = context.file.unitAt(op.range.begin).spellings;
  const auto properties = llvm::find_if(spellings, [&](const ir::Spelling& spelling) {
    return spelling.op == &op && spelling.kind == ir::SpellingKind::Properties;
  });
  if (properties == spellings.end()) return;
  const Range range = properties->range;
  const StringRef after = context.file.text().substr(range.end).ltrim();
  if (!context.text(range).ends_with("}>") || after.starts_with("{}")) return;
  Edit close = Edit::erase(Range::at(range.end - 1, 1));
  if (after.starts_with("{")) {
    close = Edit::replace({range.end - 2, Range::of(after, context.file.text()).begin + 1}, ", ");
  }
  found.fix(Safety::Unsafe, "Move it to {...}", {Edit::erase(Range::at(range.begin, 1)), close});
}

void checkIgnored(const IrContext& context, Reporter& out) {
  const ir::Op& op = *context.op;
  for (const ir::NamedAttr& written : op.attributes) {
    const Effect effect = effectOf(context, written);
    if (effect == Effect::AsWritten) continue;
    const StringRef why = effect == Effect::NotDefined ? "does not define it"
                          : effect == Effect::NotUsed  ? "declares it, but its body does not use it"
                                                       : "builds its body before it reads <{...}>";
    Diagnostic& found = out.report(placeOfName(op, written), "'{0}' has no effect: '{1}' {2}",
                                   written.name, op.name, why);
    if (effect == Effect::StoredOnly) offerMove(context, found);
  }
}

constexpr std::array kAttributeRules{
    Rule{
        .name = "misspelled-attribute",
        .severity = Severity::Warning,
        .summary =
            "An attribute that the op does not define is one edit away from one that it does.",
        .why = "MLIR keeps any attribute as extra data without a word, and the default of the "
               "intended one applies.",
        .fix = "Renames it.",
        .bad = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul {casts = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
        .good = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
        .checkIr = checkMisspelled,
    },
    Rule{
        .name = "ignored-attribute",
        .severity = Severity::Warning,
        .summary = "`cast`, `fun`, `strides` or `dilations` stands where it has no effect.",
        .why = "Many named ops have no such attribute, and cast signed and step by 1 whatever it "
               "says. A function in `<{...}>` of the custom form is stored but not applied, so "
               "printing and rereading the op changes it.",
        .fix = "Moves it from `<{...}>` to `{...}`.",
        .bad = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul <{cast = #linalg.type_fn<cast_unsigned>}>
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
        .good = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
        .checkIr = checkIgnored,
    },
};

}  // namespace

ArrayRef<Rule> attributeRules() { return kAttributeRules; }

bool hasIneffectiveAttribute(const IrContext& context) {
  return llvm::any_of(context.op->attributes, [&](const ir::NamedAttr& written) {
    return intendedName(context, written) || effectOf(context, written) != Effect::AsWritten;
  });
}

}  // namespace oplens::linter
