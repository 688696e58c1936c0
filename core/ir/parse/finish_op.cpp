// Turns a draft into its op: gives its values their types, and resolves their names.
#include <llvm/ADT/StringExtras.h>

#include "core/ir/parse/op_parser.h"
#include "core/ir/parse/type_inference.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

/// Before `PackTakesMemRefs` these ops take tensors only. On memrefs they have no result.
void settlePackResult(Cursor& in, Draft& draft) {
  const Op& op = *draft.op;
  const ArrayRef<WrittenType> source = draft.operandGroups().front().types;
  if (source.empty()) return;
  if (op.name.starts_with("linalg.") && source.front().type.isMemRef() &&
      draft.resultNames.empty()) {
    in.note(SpellingKind::Form, source.front().range, releasesWith(Feature::PackTakesMemRefs));
  } else if (!op.isGenericForm) {
    draft.results().types = draft.group("dest").types;
  }
}

bool hasFixedResults(const OpDefinition& op) {
  return llvm::all_of(op.results(),
                      [](const ValueGroup& group) { return group.arity == Arity::One; });
}

/// Of a skimmed op, only results that its definition fixes keep their types.
void keepFixedTypes(Draft& draft) {
  const bool keepsResults = hasFixedResults(*draft.op->definition);
  for (Group& group : keepsResults ? draft.operandGroups() : draft.groups()) group.types.clear();
}

bool knowsResultCount(Draft& draft) {
  const Op& op = *draft.op;
  if (op.isGenericForm || op.kind != OpKind::None) return true;
  if (!op.isCertain()) return false;
  // Where neither the text nor the definition gives their types, C++ decides how many there are.
  const auto isWritten = [](const Group& group) { return group.hasWrittenTypes; };
  return hasFixedResults(*op.definition) ||
         (op.reading == Reading::Exact && llvm::all_of(draft.resultGroups(), isWritten));
}

Range rangeOf(ArrayRef<WrittenType> types) {
  return types.front().range.through(types.back().range);
}

}  // namespace

void OpParser::finish(Draft& draft) {
  Op& op = *draft.op;
  if (op.kind == OpKind::LinalgPack || op.kind == OpKind::LinalgUnpack) settlePackResult(in, draft);
  if (op.definition != nullptr && !op.isGenericForm) {
    inferTypes(draft, terms, storage.types);
    if (op.reading == Reading::Skimmed) keepFixedTypes(draft);
  }
  if (!op.isBroken && op.reading != Reading::Skimmed) checkTypeCounts(draft);
  op.attributes = storage.copy(draft.attributes);
  op.regions = storage.copy(draft.regions);
  for (Region& region : op.regions) link(region, op);
  addOperands(draft);
  addSuccessors(draft);
  addResults(draft);
}

void OpParser::link(Region& region, Op& owner) {
  region.parent = &owner;
  for (Block* block : region.blocks) block->parent = &region;
  if (region.blocks.size() > 1) branchingRegions_.push_back(&region);
}

void OpParser::checkTypeCounts(Draft& draft) {
  for (const Group& group : draft.operandGroups()) {
    if (group.values.size() == group.types.size()) continue;
    draft.op->isBroken = true;
    if (!draft.op->isGenericForm && !draft.op->isCertain()) return;
    const bool hasTypes = !group.types.empty() && !group.types.front().range.empty();
    const Range values = group.values.empty()
                             ? draft.op->nameRange
                             : group.values.front().range.through(group.values.back().range);
    in.report(
        FaultKind::OperandCount, hasTypes ? rangeOf(group.types) : values,
        formatted("there {0} {1} but {2}", group.values.size() == 1 ? "is" : "are",
                  counted(group.values.size(), "value"), counted(group.types.size(), "type")));
  }
}

void OpParser::addOperands(Draft& draft) {
  Op& op = *draft.op;
  const ArrayRef<Group> groups = draft.operandGroups();
  size_t count = draft.mentions.size();
  for (const Group& group : groups) count += group.values.size();
  op.operands = storage.makeArray<Use>(count);

  Use* use = op.operands.begin();
  const auto add = [&](const ValueRef& ref, WrittenType type, Certainty certainty) {
    *use = {.range = ref.range, .typeRange = type.range, .type = type.type, .user = &op};
    file_.names.use(*use++, ref, certainty);
  };
  // In a broken op, what looked like an operand may have been meant as something else.
  const bool isSure = !op.isBroken && (op.isGenericForm || op.isCertain());
  const Certainty certainty = isSure ? Certainty::Sure : Certainty::Guessed;
  for (const Group& group : groups) {
    for (size_t at = 0; at < group.values.size(); ++at) {
      add(group.values[at], at < group.types.size() ? group.types[at] : WrittenType(), certainty);
    }
    if (groups.size() > 1 && op.reading != Reading::Skimmed) {
      draft.segmentSizes.push_back(group.values.size());
    }
  }
  // A name in skimmed text may be declared there, but only for a region.
  const bool mayDeclare =
      !isSure || op.isGenericForm || !op.definition->regions.empty() || !draft.regions.empty();
  for (const ValueRef& mention : draft.mentions) {
    add(mention, {}, mayDeclare ? Certainty::Guessed : Certainty::Sure);
  }
  op.segmentSizes = storage.copy(draft.segmentSizes);
}

void OpParser::addSuccessors(Draft& draft) {
  Op& op = *draft.op;
  op.successors = storage.makeArray<Successor>(draft.branches.size());
  for (auto [successor, branch] : llvm::zip(op.successors, draft.branches)) {
    size_t first = branch.first;
    for (const Group& earlier : draft.groups().take_front(branch.group)) {
      first += earlier.values.size();
    }
    successor = {.range = branch.label, .operands = op.operands.slice(first, branch.count)};
    file_.names.useBlock(
        successor, op, op.isGenericForm || op.isCertain() ? branch.certainty : Certainty::Guessed);
  }
}

void OpParser::addResults(Draft& draft) {
  Op& op = *draft.op;
  SmallVector<WrittenType, 4> types;
  for (const Group& group : draft.resultGroups()) types.append(group.types);
  const size_t named = draft.namedResultCount();
  if (!op.isBroken && named != 0 && named != types.size()) {
    if (knowsResultCount(draft)) {
      reportResultCount(draft, named, types.size());
    } else {
      types.clear();
      op.reading = Reading::Skimmed;
    }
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
  const bool hasOutputs = op.has(Trait::Structured);
  Fault& fault =
      in.report(hasOutputs ? FaultKind::ResultTypeMismatch : FaultKind::SyntaxError, names,
                formatted("{0} {1} named, but '{2}' has {3}", counted(named, "result"),
                          named == 1 ? "is" : "are", op.name,
                          typed == 0 ? "none here" : std::to_string(typed)));
  if (!hasOutputs || typed != 0 || op.isGenericForm) return;
  SmallVector<StringRef, 2> tensors;
  for (const WrittenType& output : draft.group("outputs").types) {
    if (output.type.isTensor()) tensors.push_back(output.range.in(in.text()));
  }
  if (tensors.size() != named || !op.definition->relations.empty()) return;
  const std::string list = llvm::join(tensors, ", ");
  const std::string arrow = named == 1 ? "-> " + list : "-> (" + list + ")";
  fault.message = formatted("'{0}' needs its result type written: '{1}'", op.name, arrow);
  fault.fix(Safety::Safe, "Add the types of the outputs", Edit::insert(draft.formEnd, " " + arrow));
}

}  // namespace oplens::ir
