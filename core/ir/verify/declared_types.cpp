#include <optional>
#include <string>

#include "core/ir/verify/declared.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

using Relation = TypeRelation::Kind;

/// An operand, a result or a typed attribute.
struct TypedPart {
  Type type;
  const Use* operand = nullptr;
  const Value* result = nullptr;
  StringRef attribute;
};

bool mayHaveDialectShape(Type a, Type b) {
  return a.is(TypeKind::Dialect) || b.is(TypeKind::Dialect);
}

/// For the relations among all members. Two types that are equal pass each.
bool mayAgree(Relation relation, Type a, Type b) {
  if (relation == Relation::Same) return false;
  if (mayHaveDialectShape(a, b)) return true;
  if (relation == Relation::SameElement) return a.element() == b.element();
  if (relation == Relation::Compatible) return a.element() == b.element() && mayHaveSameShape(a, b);
  if (!a.isRanked() || !b.isRanked()) {
    return relation == Relation::SameRank || a.isShaped() == b.isShaped();
  }
  return relation == Relation::SameRank ? a.rank() == b.rank()
                                        : compatibleShapes(a.shape(), b.shape());
}

StringRef whatIsShared(Relation relation) {
  return relation == Relation::SameShape     ? "shape"
         : relation == Relation::SameElement ? "element type"
         : relation == Relation::SameRank    ? "rank"
                                             : "type";
}

bool namesDialectType(const Constraint& constraint) {
  return constraint.test == Test::DialectType || llvm::any_of(constraint.parts, namesDialectType);
}

class DeclaredTypes {
 public:
  explicit DeclaredTypes(Check& check)
      : check_(check), op_(check.op), definition_(*op_.definition) {
    addOperandGroups();
    addResultGroups();
  }

  bool run() {
    return checkConstraints() &&
           llvm::all_of(definition_.relations, [&](const TypeRelation& relation) {
             return relation.isSymmetric() ? checkAgreement(relation) : checkDerived(relation);
           });
  }

 private:
  using Member = TypeRelation::Member;

  /// The values of a group, as positions among the operands and then the results. It is empty if
  /// the text does not say which they are.
  struct Span {
    size_t first = 0;
    size_t count = 0;
  };

  void addGroups(size_t first, ArrayRef<uint32_t> sizes) {
    for (const uint32_t size : sizes) {
      spans_.push_back({first, size});
      first += size;
    }
  }

  void addOperandGroups() {
    if (definition_.operandGroupCount == 1) {
      spans_.push_back({0, op_.operands.size()});
    } else if (op_.segmentSizes.size() == definition_.operandGroupCount) {
      addGroups(0, op_.segmentSizes);
    }
    spans_.resize(definition_.operandGroupCount);
  }

  void addResultGroups() {
    const ArrayRef<ValueGroup> groups = definition_.results();
    const auto mayVary = [](const ValueGroup& group) { return group.arity != Arity::One; };
    if (groups.size() == 1) {
      spans_.push_back({op_.operands.size(), op_.results.size()});
    } else if (!groups.empty() && llvm::count_if(groups, mayVary) < 2) {
      addGroups(op_.operands.size(),
                splitIntoGroups(op_.results.size(), groups).value_or(GroupSizes()));
    }
    spans_.resize(definition_.groups.size());
  }

  TypedPart valueAt(size_t position) const {
    if (position < op_.operands.size()) {
      return {.type = op_.operands[position].type, .operand = &op_.operands[position]};
    }
    const Value& result = op_.results[position - op_.operands.size()];
    return {.type = result.type, .result = &result};
  }

  Range placeOf(const TypedPart& value) const {
    return value.operand != nullptr ? check_.placeOfType(*value.operand)
                                    : check_.placeOfType(*value.result);
  }

  std::string nameOf(const TypedPart& part) const {
    if (!part.attribute.empty()) return formatted("its '{0}'", part.attribute);
    const Range name = part.operand != nullptr ? part.operand->range : part.result->nameRange;
    return name.empty() ? "its result" : formatted("'{0}'", check_.text(name));
  }

  bool checkConstraints() {
    bool isSure = hasAllTypes(op_);
    for (const auto& [group, span] : llvm::zip_equal(definition_.groups, spans_)) {
      const Constraint& constraint = group.constraint.in(check_.release);
      if (constraint.test == Test::Anything) continue;
      for (size_t position = span.first; position < span.first + span.count; ++position) {
        const TypedPart value = valueAt(position);
        const Answer answer = constraint.admits(value.type);
        if (answer == Answer::No && isSurelyRefused(value.type, constraint)) {
          return failConstraint(value, group.name, constraint.summary);
        }
        isSure &= answer == Answer::Yes;
      }
    }
    return isSure || !check_.isBuiltIn();
  }

  bool isSurelyRefused(Type type, const Constraint& constraint) const {
    // Forks let built-in ops take their own types.
    if (check_.isBuiltIn()) return !type.is(TypeKind::Dialect);
    if (!type.element().is(TypeKind::Dialect) || !namesDialectType(constraint)) return true;
    // A dialect that parses its types by hand may have other names for them than their records.
    const StringRef name = type.element().str().drop_front().split('<').first;
    const TermDefinition* term = check_.file.dialects().findType(name);
    return term != nullptr && !term->isUncertain;
  }

  bool failConstraint(const TypedPart& value, StringRef group, StringRef summary) {
    const Range place = placeOf(value);
    if (summary.empty()) {
      return check_.fail(FaultKind::WrongType, place,
                         "{0} is {1}, which '{2}' does not take as its '{3}'", nameOf(value),
                         value.type, op_.name, group);
    }
    if (check_.isBuiltIn()) return check_.failType(nameOf(value), value.type, place, summary);
    return check_.fail(FaultKind::WrongType, place,
                       "{0} is {1}, but the '{2}' of '{3}' must be {4}", nameOf(value), value.type,
                       group, op_.name, printable(summary));
  }

  Span spanOf(Member member) const { return member.isAttribute ? Span() : spans_[member.index]; }
  bool isListMember(Member member) const {
    return !member.isAttribute && isList(definition_.groups[member.index].arity);
  }

  /// Its type is null if it has none to go by.
  TypedPart firstPartOf(Member member) const {
    if (!member.isAttribute) {
      return spanOf(member).count != 0 ? valueAt(spanOf(member).first) : TypedPart();
    }
    const AttributeDefinition& declared = definition_.attributes[member.index];
    if (check_.isBuiltIn() || !isReadAsDeclared(op_, declared)) return {};
    const Attr value = op_.attr(declared.name);
    if (value.is(AttrKind::Dialect) || value.is(AttrKind::DenseArray)) return {};
    return {.type = value.type(), .attribute = declared.name};
  }

  /// Tests each value of `target` against `source`, or two lists item by item.
  template <typename Compare>
  bool compare(Member source, Member target, bool pairsLists, Compare holds) const {
    const Span from = spanOf(source);
    const Span to = spanOf(target);
    if (pairsLists && from.count != to.count) return true;
    for (size_t offset = 0; offset < to.count; ++offset) {
      const TypedPart given = pairsLists ? valueAt(from.first + offset) : firstPartOf(source);
      const TypedPart value = valueAt(to.first + offset);
      if (given.type && value.type && !holds(given, value)) return false;
    }
    return true;
  }

  bool checkAgreement(const TypeRelation& relation) {
    const ArrayRef<Member> members = relation.members;
    const auto hasType = [&](Member member) { return static_cast<bool>(firstPartOf(member).type); };
    // Only values are blamed, so an attribute gives the type wherever it is listed.
    const Member* source = llvm::find_if(
        members, [&](Member member) { return member.isAttribute && hasType(member); });
    if (source == members.end()) source = llvm::find_if(members, hasType);
    if (source == members.end()) return true;
    const bool pairsLists = llvm::all_of(members, [&](Member each) { return isListMember(each); });
    return llvm::all_of(members, [&](Member target) {
      return compare(*source, target, pairsLists, [&](const TypedPart& a, const TypedPart& b) {
        return a.type == b.type || mayAgree(relation.kind, a.type, b.type) ||
               failAgreement(relation.kind, a, b);
      });
    });
  }

  bool expectType(const TypedPart& value, Type type, StringRef why) {
    return value.operand != nullptr ? check_.expectType(*value.operand, type, why)
                                    : check_.expectType(*value.result, type, why);
  }

  bool failAgreement(Relation relation, const TypedPart& given, const TypedPart& value) {
    if (relation == Relation::Same && !check_.has(Trait::Elementwise)) {
      return expectType(value, given.type, "the type of " + nameOf(given));
    }
    return check_.failToAgree(whatIsShared(relation), given.type, given.operand, value.type,
                              placeOf(value));
  }

  bool checkDerived(const TypeRelation& relation) {
    const Member target = relation.members[0];
    const Member source = relation.members[1];
    return compare(source, target, isListMember(source),
                   [&](const TypedPart& given, const TypedPart& value) {
                     return expectDerived(relation.kind, given.type, value);
                   });
  }

  bool expectDerived(Relation relation, Type source, const TypedPart& value) {
    switch (relation) {
      case Relation::Element:
        return !source.isShaped() || expectType(value, source.element(),
                                                source.isMemRef()   ? "the memref's element type"
                                                : source.isTensor() ? "the tensor's element type"
                                                                    : "the vector's element type");
      case Relation::Bool:
        return (value.type.element().scalar().isBool() && hasSameShape(source, value.type)) ||
               mayHaveDialectShape(source, value.type) ||
               check_.fail(
                   value.result != nullptr ? FaultKind::ResultTypeMismatch : FaultKind::WrongType,
                   placeOf(value), "{0} is {1}, but must be i1, in the shape of {2}",
                   value.result != nullptr ? "the result" : nameOf(value), value.type, source);
      case Relation::Part:
        return !source.scalar().isComplex() || value.type.scalar() == source.scalar().part() ||
               check_.fail(FaultKind::SameTypeRequired, placeOf(value),
                           "{0} is not the part type of {1}", value.type, source);
      default:
        // The others only give the types that a custom form leaves out.
        return true;
    }
  }

  Check& check_;
  const Op& op_;
  const OpDefinition& definition_;
  SmallVector<Span, 8> spans_;  ///< One for each group of the definition.
};

}  // namespace

bool checkDeclaredTypes(Check& check) {
  return check.op.reading == Reading::Skimmed || DeclaredTypes(check).run();
}

}  // namespace oplens::ir
