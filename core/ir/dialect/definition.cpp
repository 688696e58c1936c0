#include "core/ir/dialect/definition.h"

#include <algorithm>

#include "core/source/text.h"

namespace oplens::ir {
namespace {

bool isFixed(const ValueGroup& group) { return group.arity == Arity::One; }

}  // namespace

std::optional<GroupSizes> splitIntoGroups(size_t count, ArrayRef<ValueGroup> groups) {
  const size_t fixed = llvm::count_if(groups, isFixed);
  if (count < fixed) return std::nullopt;
  size_t spare = count - fixed;
  GroupSizes sizes;
  for (const ValueGroup& group : groups) {
    const size_t taken = isFixed(group)        ? 0
                         : isList(group.arity) ? spare
                                               : std::min<size_t>(spare, 1);
    sizes.push_back(isFixed(group) ? 1 : taken);
    spare -= taken;
  }
  return spare == 0 ? std::optional(sizes) : std::nullopt;
}

std::optional<std::string> wrongCount(StringRef op, StringRef noun, size_t count, size_t least,
                                      size_t most) {
  if (least <= count && count <= most) return std::nullopt;
  const StringRef bound = least == most ? "" : count < least ? "at least " : "at most ";
  return formatted("'{0}' has {1}{2}, not {3}", op, bound,
                   counted(count < least ? least : most, noun), count);
}

const RegionDefinition::Ending* RegionDefinition::endingIn(Release release) const {
  for (const Ending& ending : endings) {
    if (ending.releases.contains(release)) return &ending;
  }
  return nullptr;
}

bool TypeRelation::isSymmetric() const {
  using enum Kind;
  return llvm::is_contained({Same, Compatible, SameShape, SameElement, SameRank}, kind);
}

Type TypeRelation::derive(Type source, TypeContext& types) const {
  switch (kind) {
    case Kind::Element:
      return source.isShaped() ? source.element() : Type();
    case Kind::Bool:
      return source.is(TypeKind::Dialect)
                 ? Type()
                 : types.withElement(source, types.scalar(ScalarType::i1()));
    case Kind::Part:
      return source.scalar().isComplex() ? types.scalar(source.scalar().part()) : Type();
    case Kind::AsTensor:
      if (!source.isMemRef()) return {};
      return types.get({.kind = TypeKind::Tensor,
                        .element = source.element(),
                        .ranked = source.isRanked(),
                        .shape = source->shape});
    default:
      return source;
  }
}

bool OpDefinition::needsSegmentSizes() const {
  return operandGroupCount - llvm::count_if(operands(), isFixed) > 1 &&
         !has(Trait::SameVariadicOperandSize);
}

std::optional<GroupSizes> OpDefinition::splitOperands(size_t count) const {
  const size_t fixed = llvm::count_if(operands(), isFixed);
  const size_t open = operandGroupCount - fixed;
  if (open < 2 || !has(Trait::SameVariadicOperandSize)) return splitIntoGroups(count, operands());
  if (count < fixed || (count - fixed) % open != 0) return std::nullopt;
  GroupSizes sizes;
  for (const ValueGroup& group : operands()) {
    sizes.push_back(isFixed(group) ? 1 : (count - fixed) / open);
  }
  return sizes;
}

std::optional<unsigned> OpDefinition::findGroup(StringRef groupName) const {
  for (unsigned position = 0; position < groups.size(); ++position) {
    if (groups[position].name == groupName) return position;
  }
  return std::nullopt;
}

const AttributeDefinition* OpDefinition::findAttribute(StringRef attributeName) const {
  for (const AttributeDefinition& attribute : attributes) {
    if (attribute.name == attributeName) return &attribute;
  }
  return nullptr;
}

const op::StructuredOp* OpDefinition::modelIn(Release release) const {
  if (kind != OpKind::LinalgNamed) return nullptr;
  return builtin != nullptr ? builtin->definitionIn(release) : registered.get();
}

}  // namespace oplens::ir
