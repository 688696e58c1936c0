#include "core/ir/parse/type_inference.h"

#include <llvm/ADT/SmallBitVector.h>

namespace oplens::ir {
namespace {

class TypeInference {
 public:
  TypeInference(Draft& draft, TermParser& terms, TypeContext& types)
      : draft_(draft),
        definition_(*draft.op->definition),
        terms_(terms),
        types_(types),
        open_(definition_.groups.size()) {
    for (const auto& [index, group] : llvm::enumerate(draft.groups())) {
      open_[index] = group.types.empty() && !group.hasWrittenTypes;
    }
  }

  void run() {
    applyRelations();
    for (const unsigned index : open_.set_bits()) {
      const Constraint* exact = definition_.groups[index].constraint.impliedType();
      if (exact != nullptr) settle(index, {terms_.typeOf(*exact)});
    }
    applyRelations();
    // Otherwise a hook should have read them, and that they are missing is a fault.
    const bool mayBeUnknown = draft_.op->isBroken || definition_.kind == OpKind::None;
    for (const unsigned index : open_.set_bits()) {
      if (mayBeUnknown || isResult(index)) settle(index, {});
    }
  }

 private:
  using Member = TypeRelation::Member;

  bool isResult(unsigned index) const { return index >= definition_.operandGroupCount; }
  bool isList(Member member) const {
    return !member.isAttribute && definition_.groups[member.index].arity == Arity::Many;
  }
  bool isOpen(Member member) const { return !member.isAttribute && open_[member.index]; }

  void settle(unsigned index, WrittenType type) {
    Group& group = draft_.groups()[index];
    const size_t results = definition_.groups[index].arity == Arity::One ? 1 : 0;
    group.types.assign(isResult(index) ? results : group.values.size(), type);
    open_.reset(index);
  }

  /// Empty if the member has none.
  std::optional<WrittenType> firstTypeOf(Member member) const {
    if (member.isAttribute) {
      const NamedAttr* written = draft_.findAttribute(definition_.attributes[member.index].name);
      if (written == nullptr) return std::nullopt;
      return WrittenType{written->value.is(AttrKind::Type) && definition_.kind == OpKind::None
                             ? Type()
                             : written->value.type()};
    }
    const Group& group = draft_.groups()[member.index];
    return group.types.empty() ? std::nullopt : std::optional(group.types.front());
  }

  void applyRelations() {
    for (const TypeRelation& relation : definition_.relations) {
      using enum TypeRelation::Kind;
      if (open_.none()) return;
      if (relation.kind == Same || relation.kind == Compatible) {
        shareType(relation);
      } else if (!relation.isSymmetric() && isOpen(relation.members[0])) {
        derive(relation);
      }
    }
  }

  void shareType(const TypeRelation& relation) {
    const bool pairsLists = relation.kind == TypeRelation::Kind::Same;
    const auto* source = llvm::find_if(
        relation.members, [&](Member member) { return firstTypeOf(member).has_value(); });
    for (const Member member : relation.members) {
      if (!isOpen(member)) continue;
      if (source == relation.members.end()) {
        if (definition_.kind != OpKind::None && !isList(member)) settle(member.index, {});
      } else if (pairsLists && isList(member) && isList(*source)) {
        draft_.groups()[member.index].types = draft_.groups()[source->index].types;
        open_.reset(member.index);
      } else {
        settle(member.index, *firstTypeOf(*source));
      }
    }
  }

  void derive(const TypeRelation& relation) {
    const unsigned target = relation.members[0].index;
    const Member source = relation.members[1];
    if (relation.kind != TypeRelation::Kind::Tensors) {
      if (isOpen(source) && definition_.kind == OpKind::None) return;
      const Type from = firstTypeOf(source).value_or(WrittenType()).type;
      return settle(target, {relation.derive(from, types_)});
    }
    if (source.isAttribute) return;
    for (const WrittenType& each : draft_.groups()[source.index].types) {
      if (each.type.isTensor() && each.type.isRanked()) {
        draft_.groups()[target].types.push_back({each.type});
      }
      draft_.op->isBroken |= !each.type;
    }
    open_.reset(target);
  }

  Draft& draft_;
  const OpDefinition& definition_;
  TermParser& terms_;
  TypeContext& types_;
  llvm::SmallBitVector open_;  ///< The groups that have no types yet.
};

}  // namespace

void inferTypes(Draft& draft, TermParser& terms, TypeContext& types) {
  TypeInference(draft, terms, types).run();
}

}  // namespace oplens::ir
