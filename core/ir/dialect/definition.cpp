#include "core/ir/dialect/definition.h"

namespace oplens::ir {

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

bool OpDefinition::has(Trait trait) const {
  return llvm::is_contained(llvm::make_first_range(traits), trait);
}

bool OpDefinition::has(Trait trait, Release release) const {
  return llvm::any_of(traits, [&](const auto& held) {
    return held.first == trait && held.second.contains(release);
  });
}

const op::StructuredOp* OpDefinition::modelIn(Release release) const {
  if (kind != OpKind::LinalgNamed) return nullptr;
  return builtin != nullptr ? builtin->definitionIn(release) : registered.get();
}

}  // namespace oplens::ir
