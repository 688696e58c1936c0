// Turns a draft into its op: infers the types that the text implies, and resolves the names.
#include <llvm/ADT/StringExtras.h>

#include "core/ir/parse/op_parser.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

Type applyRule(TypeRule rule, Type source, TypeContext& types) {
  switch (rule) {
    case TypeRule::Index:
      return types.scalar(ScalarType::index());
    case TypeRule::I1:
      return types.scalar(ScalarType::i1());
    case TypeRule::Element:
      return source.isShaped() ? source.element() : Type();
    case TypeRule::Bool:
      return source.is(TypeKind::Dialect)
                 ? Type()
                 : types.withElement(source, types.scalar(ScalarType::i1()));
    case TypeRule::Part:
      return source.scalar().isComplex() ? types.scalar(source.scalar().part()) : Type();
    case TypeRule::AsTensor:
      if (!source.isMemRef()) return {};
      return types.get({.kind = TypeKind::Tensor,
                        .element = source.element(),
                        .ranked = source.isRanked(),
                        .shape = source->shape});
    default:
      return source;
  }
}

bool isStructured(const Form& form) {
  return form.operandGroups == 2 && form.groups[1].name == "outputs";
}

/// Up to LLVM 22 these ops take tensors only. On memrefs they have no result.
void settlePackResult(Cursor& in, Draft& draft) {
  const Op& op = *draft.op;
  const ArrayRef<WrittenType> source = draft.groups[0].types;
  if (source.empty()) return;
  if (op.name.starts_with("linalg.") && source.front().type.isMemRef() &&
      draft.resultNames.empty()) {
    in.note(SpellingKind::Form, source.front().range, releasesWith(Feature::PackTakesMemRefs));
  } else if (!op.isGenericForm) {
    draft.results().types = draft.groups[1].types;
  }
}

Range rangeOf(ArrayRef<WrittenType> types) {
  return types.front().range.through(types.back().range);
}

}  // namespace

void OpParser::finish(Draft& draft) {
  Op& op = *draft.op;
  if (op.kind == OpKind::LinalgPack || op.kind == OpKind::LinalgUnpack) settlePackResult(in, draft);
  if (op.kind != OpKind::Unknown && !op.isGenericForm) inferTypes(draft);
  if (!op.isBroken && (op.kind != OpKind::Unknown || op.isGenericForm)) checkTypeCounts(draft);
  op.attributes = storage.copy(draft.attributes);
  op.regions = storage.copy(draft.regions);
  for (Region& region : op.regions) {
    region.parent = &op;
    for (Block* block : region.blocks) block->parent = &region;
    if (region.blocks.size() > 1) branchingRegions_.push_back(&region);
  }
  addOperands(draft);
  addSuccessors(draft);
  addResults(draft);
}

void OpParser::inferTypes(Draft& draft) {
  const Form& form = *draft.form;
  for (size_t position = 0; position < form.groups.size(); ++position) {
    const GroupInfo& info = form.groups[position];
    Group& group = draft.groups[position];
    if (!group.types.empty() || group.hasWrittenTypes) continue;
    const bool isResult = position >= form.operandGroups;
    const size_t count = isResult ? (info.arity == Arity::One ? 1 : 0) : group.values.size();
    const Group& source = draft.groups[info.source];
    WrittenType type = source.types.empty() ? WrittenType() : source.types.front();

    if (info.rule == TypeRule::Written) {
      if (draft.op->isBroken) group.types.resize(count);
    } else if (info.rule == TypeRule::Tensors) {
      for (const WrittenType& each : source.types) {
        if (each.type.isTensor() && each.type.isRanked()) group.types.push_back({each.type});
        draft.op->isBroken |= !each.type;
      }
    } else if (info.rule == TypeRule::Same && info.arity == Arity::Many &&
               form.groups[info.source].arity == Arity::Many) {
      group.types = source.types;
    } else if (info.rule == TypeRule::Attribute) {
      const NamedAttr* value = draft.findAttribute("value");
      group.types.push_back({value != nullptr ? value->value.type() : Type()});
    } else {
      if (info.rule != TypeRule::Same) type = {applyRule(info.rule, type.type, storage.types)};
      group.types.assign(count, type);
    }
  }
}

void OpParser::checkTypeCounts(Draft& draft) {
  const unsigned groups = draft.op->isGenericForm ? 1 : draft.form->operandGroups;
  for (const Group& group : ArrayRef(draft.groups).take_front(groups)) {
    if (group.values.size() == group.types.size()) continue;
    const bool hasTypes = !group.types.empty() && !group.types.front().range.empty();
    const Range values = group.values.empty()
                             ? draft.op->nameRange
                             : group.values.front().range.through(group.values.back().range);
    in.report(
        FaultKind::OperandCount, hasTypes ? rangeOf(group.types) : values,
        formatted("there {0} {1} but {2}", group.values.size() == 1 ? "is" : "are",
                  counted(group.values.size(), "value"), counted(group.types.size(), "type")));
    draft.op->isBroken = true;
  }
}

void OpParser::addOperands(Draft& draft) {
  Op& op = *draft.op;
  const auto groups =
      ArrayRef(draft.groups).take_front(op.isGenericForm ? 1 : draft.form->operandGroups);
  size_t count = draft.mentions.size();
  for (const Group& group : groups) count += group.values.size();
  op.operands = storage.makeArray<Use>(count);

  Use* use = op.operands.begin();
  const auto add = [&](const ValueRef& ref, WrittenType type, Certainty certainty) {
    *use = {.range = ref.range, .typeRange = type.range, .type = type.type, .user = &op};
    file_.names.use(*use++, ref, certainty);
  };
  // In a broken op, what looked like an operand may have been meant as something else.
  const Certainty certainty = op.isBroken ? Certainty::Guessed : Certainty::Sure;
  for (const Group& group : groups) {
    for (size_t at = 0; at < group.values.size(); ++at) {
      add(group.values[at], at < group.types.size() ? group.types[at] : WrittenType(), certainty);
    }
    if (groups.size() > 1 && op.kind != OpKind::Scalar) {
      draft.segmentSizes.push_back(group.values.size());
    }
  }
  for (const ValueRef& mention : draft.mentions) add(mention, {}, Certainty::Guessed);
  op.segmentSizes = storage.copy(draft.segmentSizes);
}

void OpParser::addSuccessors(Draft& draft) {
  Op& op = *draft.op;
  op.successors = storage.makeArray<Successor>(draft.branches.size());
  for (auto [successor, branch] : llvm::zip(op.successors, draft.branches)) {
    size_t first = branch.first;
    for (const Group& earlier : ArrayRef(draft.groups).take_front(branch.group)) {
      first += earlier.values.size();
    }
    successor = {.range = branch.label, .operands = op.operands.slice(first, branch.count)};
    file_.names.useBlock(successor, op, branch.certainty);
  }
}

void OpParser::addResults(Draft& draft) {
  Op& op = *draft.op;
  const auto groups =
      ArrayRef(draft.groups).slice(draft.form->operandGroups, draft.form->results().size());
  SmallVector<WrittenType, 4> types;
  for (const Group& group : groups) types.append(group.types);
  if (op.isGenericForm) types.append(draft.genericResults);
  size_t named = 0;
  for (const ResultName& result : draft.resultNames) named += result.count;

  const bool isTyped = op.kind != OpKind::Unknown || op.isGenericForm;
  if (isTyped && !op.isBroken && named != 0 && named != types.size()) {
    reportResultCount(draft, named, types.size());
  }
  op.results = storage.makeArray<Value>(std::max(named, types.size()));
  for (size_t position = 0; position < op.results.size(); ++position) {
    Value& value = op.results[position];
    value.definingOp = &op;
    value.position = position;
    file_.names.assignSlot(value);
    if (position >= types.size()) continue;
    value.type = types[position].type;
    value.typeRange = types[position].range;
  }
  MutableArrayRef<Value> unnamed = op.results;
  for (const ResultName& result : draft.resultNames) {
    for (Value& value : unnamed.take_front(result.count)) value.nameRange = result.name;
    file_.names.define(result.name, unnamed.take_front(result.count));
    unnamed = unnamed.drop_front(result.count);
  }
}

void OpParser::reportResultCount(Draft& draft, size_t named, size_t typed) {
  Op& op = *draft.op;
  op.isBroken = true;
  const Range names = draft.resultNames.front().name.through(draft.resultNames.back().name);
  const bool hasOutputs = isStructured(*draft.form);
  Fault& fault =
      in.report(hasOutputs ? FaultKind::ResultTypeMismatch : FaultKind::SyntaxError, names,
                formatted("{0} {1} named, but '{2}' has {3}", counted(named, "result"),
                          named == 1 ? "is" : "are", op.name,
                          typed == 0 ? "none here" : std::to_string(typed)));
  if (!hasOutputs || typed != 0 || op.isGenericForm) return;
  SmallVector<StringRef, 2> tensors;
  for (const WrittenType& output : draft.groups[1].types) {
    if (output.type.isTensor()) tensors.push_back(output.range.in(in.text()));
  }
  if (tensors.size() != named || draft.form->results().front().rule != TypeRule::Written) return;
  const std::string list = llvm::join(tensors, ", ");
  const std::string arrow = named == 1 ? "-> " + list : "-> (" + list + ")";
  fault.message = formatted("'{0}' needs its result type written: '{1}'", op.name, arrow);
  fault.fix(Safety::Safe, "Add the types of the outputs", Edit::insert(draft.formEnd, " " + arrow));
}

}  // namespace oplens::ir
