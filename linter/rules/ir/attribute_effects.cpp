#include "linter/rules/ir/attribute_effects.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "core/ir/structured_attributes.h"
#include "core/op/library.h"
#include "core/source/text.h"

namespace oplens::linter {
namespace {

std::vector<StringRef> definedNames(const OpContext& context) {
  const ir::Op& op = context.op;
  if (ir::isBuiltin(op)) return op.definition->builtin->attributeNames(op.release);
  std::vector<StringRef> names;
  if (op.model != nullptr) {
    for (const op::Attribute& attribute : op.model->attributes) names.emplace_back(attribute.name);
  } else if (op.reading == ir::Reading::Exact) {
    for (const auto& attribute : op.definition->attributes) names.push_back(attribute.name);
  }
  return names;
}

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

}  // namespace

std::optional<StringRef> intendedName(const OpContext& context, const ir::NamedAttr& written) {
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
    if (typoDistance(name, written.name) == 1 && context.op.findAttr(name) == nullptr) return name;
  }
  return std::nullopt;
}

Effect effectOf(const OpContext& context, const ir::NamedAttr& written) {
  const ir::Op& op = context.op;
  if (op.kind == ir::OpKind::LinalgGeneric) return Effect::AsWritten;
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

Range placeOfName(const ir::Op& op, const ir::NamedAttr& attribute) {
  return op.range.contains(attribute.nameRange) ? attribute.nameRange : op.nameRange;
}

bool hasIneffectiveAttribute(const OpContext& context) {
  return llvm::any_of(context.op.attributes, [&](const ir::NamedAttr& written) {
    return intendedName(context, written) || effectOf(context, written) != Effect::AsWritten;
  });
}

}  // namespace oplens::linter
