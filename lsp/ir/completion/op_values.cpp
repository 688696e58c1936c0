#include "lsp/ir/completion/op_values.h"

#include <utility>

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringMap.h>

#include "lsp/ir/completion/likely_types.h"
#include "lsp/ir/completion/samples.h"

namespace oplens::lsp {
namespace {

using Relation = ir::TypeRelation::Kind;

class ValueChooser {
 public:
  ValueChooser(const ir::OpDefinition& op, StringRef pattern, const OpSite& site, Choices& choices,
               bool inventsValues)
      : op_(op),
        model_(op.modelIn(site.unit.release)),
        pattern_(pattern),
        site_(site),
        choices_(choices),
        inventsValues_(inventsValues) {
    chosen_.groups.resize(op.groups.size());
  }

  OpValues run() && {
    const ArrayRef<const ir::Op*> functions = site_.scope.functions;
    if (op_.has(ir::Trait::CallLike) && !functions.empty() && !inventsValues_) {
      chosen_.callee = functions[choices_.pick(functions.size())];
    }
    for (unsigned group = 0; group < op_.groups.size(); ++group) {
      if (const std::optional<SmallVector<Type>> types = dictatedTypes(group)) {
        for (const Type type : *types) add(group, type);
        continue;
      }
      for (size_t count = countOf(group); count > 0; --count) addOne(group);
    }
    nameOperands();
    return std::move(chosen_);
  }

 private:
  bool isOperand(unsigned group) const { return group < op_.operandGroupCount; }

  bool hasHole(StringRef mark, unsigned group) const {
    const auto has = [&](StringRef name) { return pattern_.contains((mark + name + "`").str()); };
    return has(op_.groups[group].name) || has(isOperand(group) ? "operands" : "results");
  }

  SmallVector<Type> typesOf(unsigned group) const {
    return llvm::map_to_vector(chosen_.groups[group], [](const auto& value) { return value.type; });
  }

  Type firstShapedOperand() const {
    for (unsigned group = 0; group < op_.operandGroupCount; ++group) {
      for (const Type type : typesOf(group)) {
        if (type.isShaped()) return type;
      }
    }
    return {};
  }

  /// Those of a list that its callee, its parent or its outputs decide.
  std::optional<SmallVector<Type>> dictatedTypes(unsigned group) const {
    if (op_.groups[group].arity == ir::Arity::One) return std::nullopt;
    const bool isFirstList =
        llvm::all_of((isOperand(group) ? op_.operands() : op_.results())
                         .take_front(isOperand(group) ? group : group - op_.operandGroupCount),
                     [](const ir::ValueGroup& earlier) { return earlier.arity == ir::Arity::One; });
    if (chosen_.callee != nullptr && isFirstList) {
      const Type callee = chosen_.callee->attr("function_type").asType();
      return SmallVector<Type>(isOperand(group) ? ArrayRef(callee->inputs) : callee->results);
    }
    if (op_.has(ir::Trait::ReturnLike) && isOperand(group)) return site_.scope.returnedTypes();
    if (!op_.has(ir::Trait::Structured) || isOperand(group)) return std::nullopt;
    SmallVector<Type> outputs = typesOf(group - 1);
    llvm::erase_if(outputs, [](Type type) { return !type.isTensor(); });
    return outputs;
  }

  size_t structuredCount(bool isInputs) {
    if (model_ != nullptr) return isInputs ? model_->inputCount() : model_->outputCount();
    const bool isBinary = llvm::is_contained(
        {ir::OpKind::LinalgMap, ir::OpKind::LinalgContract, ir::OpKind::LinalgElementwise},
        op_.kind);
    return isInputs && isBinary ? 2 : 1;
  }

  size_t countOf(unsigned group) {
    const ir::ValueGroup& definition = op_.groups[group];
    if (definition.arity == ir::Arity::One) return 1;
    if (op_.has(ir::Trait::Structured)) return structuredCount(group == 0);
    if (!isOperand(group)) {
      if (site_.namedResults > 0 && op_.results().size() == 1) return site_.namedResults;
      if (hasHole("`!", group) || hasHole("`>", group)) return 1 - choices_.pick(2);
      return op_.regions.empty() ? choices_.pick(2) : 0;
    }
    if (!hasHole("`%", group)) return 0;
    const ir::Constraint* exact = definition.constraint.impliedType();
    if (exact == nullptr || !exact->scalar.isIndex()) return 1 - choices_.pick(2);
    // A list of indices has one for each dimension, and one of dynamic sizes has none.
    const Type shaped = firstShapedOperand();
    const size_t likely[] = {shaped ? shaped.rank() : 0, shaped ? 0U : 1U};
    return likely[choices_.pick(2)];
  }

  /// The type of a group that is chosen already, by its place among a relation's members.
  Type chosenType(const ir::TypeRelation::Member& member) const {
    if (member.isAttribute || chosen_.groups[member.index].empty()) return {};
    return chosen_.groups[member.index].front().type;
  }

  /// Null unless a relation gives it.
  Type impliedType(unsigned group) const {
    const auto isIt = [&](const auto& member) {
      return !member.isAttribute && member.index == group;
    };
    for (const ir::TypeRelation& relation : op_.relations) {
      if ((relation.kind == Relation::Same || relation.kind == Relation::Compatible) &&
          llvm::any_of(relation.members, isIt)) {
        for (const ir::TypeRelation::Member& member : relation.members) {
          if (const Type type = chosenType(member)) return type;
        }
      } else if (!relation.isSymmetric() && isIt(relation.members[0])) {
        const Type source = chosenType(relation.members[1]);
        if (const Type type = source ? relation.derive(source, site_.file.types()) : Type())
          return type;
      }
    }
    return {};
  }

  /// The rank that a named op wants of its next operand; nothing if any will do.
  std::optional<unsigned> wantedRank(unsigned group) const {
    if (model_ == nullptr || model_->rankPolymorphic) return std::nullopt;
    const size_t position = chosen_.groups[0].size() + (group == 0 ? 0 : chosen_.groups[1].size());
    return model_->operands[position].indexing.results.size();
  }

  bool suits(unsigned group, Type type) const {
    if (op_.groups[group].constraint.admits(type) == ir::Answer::No) return false;
    if (!op_.has(ir::Trait::Structured)) return true;
    const size_t position = chosen_.groups[0].size();
    if (model_ != nullptr && group == 0 && model_->operands[position].role == op::Role::Scalar) {
      return !type.isShaped();
    }
    const Type first = firstShapedOperand();
    return (type.isTensor() || type.isMemRef()) && (!first || first->kind == type->kind) &&
           (site_.namedResults == 0 || type.isTensor()) &&
           wantedRank(group).value_or(type.rank()) == type.rank();
  }

  /// Lower for a type that is likelier to be right, where the definition does not say: that of the
  /// op's own dialect, as a memref for `memref.load`, and then any container.
  unsigned unlikelihood(unsigned group, Type type) const {
    if (op_.has(ir::Trait::Elementwise) || op_.has(ir::Trait::Structured) ||
        op_.has(ir::Trait::ConstantLike))
      return 0;
    const bool isElement = llvm::any_of(op_.relations, [&](const ir::TypeRelation& relation) {
      const ir::TypeRelation::Member& first = relation.members[0];
      return relation.kind == Relation::Element && !first.isAttribute && first.index == group;
    });
    if (isElement) return type.isShaped() ? 1 : 0;
    if (type.str().ltrim('!').starts_with(ir::dialectOf(op_.name))) return 0;
    return type.isShaped() ? 1 : 2;
  }

  std::vector<Type> candidatesFor(unsigned group) const {
    TypeContext& types = site_.file.types();
    LikelyTypes likely(types);
    const auto suitable = [&] {
      std::vector<Type> found;
      llvm::copy_if(likely.all(), std::back_inserter(found),
                    [&](Type type) { return suits(group, type); });
      llvm::stable_sort(
          found, [&](Type a, Type b) { return unlikelihood(group, a) < unlikelihood(group, b); });
      return found;
    };
    if (!isOperand(group)) {
      for (unsigned operands = 0; operands < op_.operandGroupCount; ++operands) {
        for (const Type type : typesOf(operands)) likely.add(type);
      }
      for (const Type type : site_.scope.returnedTypes()) likely.add(type);
      if (!likely.all().empty()) likely.addRelativesOf(likely.all().front());
    } else if (!inventsValues_) {
      for (const Type type : site_.scope.types) likely.add(type);
      if (std::vector<Type> found = suitable(); !found.empty()) return found;
    }
    if (const std::optional<unsigned> rank = wantedRank(group)) {
      likely.addContainers(SmallVector<int64_t, 4>(*rank, kDynamic),
                           types.scalar(ScalarType::f32()));
    }
    likely.addCommon();
    return suitable();
  }

  void add(unsigned group, Type type) {
    chosen_.groups[group].push_back({.type = type, .typeText = type ? type.str().str() : "f32"});
  }

  void addOne(unsigned group) {
    if (const Type type = impliedType(group)) return add(group, type);
    // A result whose type is not written needs none.
    const bool isWritten = hasHole("`!", group) || hasHole(">", group);
    if (!isOperand(group) && !isWritten) return add(group, {});
    const std::vector<Type> candidates = candidatesFor(group);
    if (!candidates.empty()) return add(group, candidates[choices_.pick(candidates.size())]);
    const ir::Constraint& constraint = op_.groups[group].constraint;
    add(group, {});
    if (const ir::Constraint* exact = constraint.impliedType()) {
      chosen_.groups[group].back().typeText = exact->text;
    } else if (constraint.find(ir::Test::DialectType) != nullptr) {
      chosen_.groups[group].back().typeText =
          sampleValues(constraint, site_.file.dialects(), false).front();
    }
  }

  /// The operands of one type take the nearest values that have it, in the order of the text.
  void nameOperands() {
    llvm::StringMap<SmallVector<OpValues::Value*>> byType;
    size_t position = 0;
    for (unsigned group = 0; group < op_.operandGroupCount; ++group) {
      for (OpValues::Value& value : chosen_.groups[group]) {
        const StringRef role = model_ ? model_->operands[position++].name : op_.groups[group].name;
        value.name = "%" + role.str();
        while (!site_.scope.typesOf(value.name).empty()) value.name += "_";
        byType[value.typeText].push_back(&value);
      }
    }
    for (auto& [type, operands] : byType) {
      const std::vector<StringRef> names = site_.scope.nearestOfType(type, operands.size());
      for (const auto& [place, value] : llvm::enumerate(operands)) {
        if (names.empty()) {
          chosen_.madeUp.push_back({value->name, value->typeText});
        } else {
          value->name = names[names.size() - 1 - std::min(place, names.size() - 1)];
        }
      }
    }
  }

  const ir::OpDefinition& op_;
  const op::StructuredOp* model_;
  StringRef pattern_;
  const OpSite& site_;
  Choices& choices_;
  bool inventsValues_;
  OpValues chosen_;
};

}  // namespace

OpValues chooseValues(const ir::OpDefinition& op, StringRef pattern, const OpSite& site,
                      Choices& choices, bool inventsValues) {
  return ValueChooser(op, pattern, site, choices, inventsValues).run();
}

}  // namespace oplens::lsp
