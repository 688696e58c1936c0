#include "core/ir/structured.h"

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "core/affine/affine_parser.h"
#include "core/ir/structured_attributes.h"
#include "core/op/derived.h"
#include "core/op/library.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

op::OperandType operandTypeOf(Type type, Release release) {
  if (!type.isShaped() || (type.isVector() && has(release, Feature::VectorIsOneElement)))
    return {type.scalar()};
  return {type.element().scalar(), true, SmallVector<int64_t, 4>(type.shape())};
}

/// A definition outlives every file, so the pointer need not own it.
std::shared_ptr<const op::StructuredOp> borrow(const op::StructuredOp* definition) {
  return {std::shared_ptr<const void>(), definition};
}

const op::StructuredOp* namedDefinition(const Op& op, Release release) {
  return release == op.release ? op.model : op.definition->modelIn(release);
}

const Region* writtenBody(const Op& op) {
  return op.regions.empty() || op.regions[0].blocks.empty() ? nullptr : &op.regions[0];
}

std::shared_ptr<const op::StructuredOp> withBodyOf(const Op& op, op::StructuredOp definition) {
  if (const Region* body = writtenBody(op)) {
    definition.body.clear();
    definition.region = body;
  }
  return std::make_shared<const op::StructuredOp>(std::move(definition));
}

constexpr std::array<StringRef, 2> kPermutations{"inputPermutation", "outputPermutation"};

bool isPermutedCopy(const Op& op, Release release) {
  return has(release, Feature::CopyIsCall) && op.name == "linalg.copy" && op.operands.size() == 2 &&
         llvm::any_of(kPermutations, [&](StringRef name) { return bool(op.attr(name)); });
}

/// The `copy` of LLVM 13 could index either side by a permutation.
Result<op::StructuredOp, Fault> withPermutations(const Op& op, op::StructuredOp copy,
                                                 unsigned rank) {
  copy.rankPolymorphic = false;
  for (unsigned loop = 0; loop < rank; ++loop) copy.loops.push_back({formatted("d{0}", loop)});
  for (auto [operand, name] : llvm::zip_equal(copy.operands, kPermutations)) {
    operand.indexing = AffineMap::identity(rank);
    operand.shape.reset();
    const NamedAttr* attribute = op.findAttr(name);
    if (attribute == nullptr) continue;
    const AffineMap* map = attribute->value.asAffineMap();
    if (map == nullptr || map->dimCount != rank || map->results.size() != rank ||
        !map->isProjectedPermutation()) {
      return Fault{FaultKind::BadIndexingMaps, placeOf(op, *attribute),
                   formatted("'{0}' must be a permutation of {1}", name, counted(rank, "dim")),
                   &op};
    }
    operand.indexing = *map;
  }
  return copy;
}

/// A "window" loop, which releases up to 15 had, reduces unless it indexes an output.
void settleWindows(const Op& op, ArrayRef<AffineMap> maps,
                   MutableArrayRef<op::Iterator> iterators) {
  const ArrayRef<AffineMap> outputs = maps.take_back(op.outputs().size());
  for (const auto [loop, written] : llvm::enumerate(op.attr("iterator_types").items())) {
    const auto usesLoop = [dim = loop](const AffineMap& map) { return map.usesDim(dim); };
    if (written.asString() == "window" && llvm::any_of(outputs, usesLoop)) {
      iterators[loop] = op::Iterator::Parallel;
    }
  }
}

Result<op::StructuredOp, Fault> derive(const Op& op, op::Arguments& arguments) {
  const auto located =
      [&](Result<op::StructuredOp, op::Refusal> derived) -> Result<op::StructuredOp, Fault> {
    if (!derived) return faultOf(op, derived.error());
    return *std::move(derived);
  };
  if (op.kind != OpKind::LinalgGeneric) {
    if (auto fault = readDerivedAttributes(op, arguments)) return *std::move(fault);
    return located(op::deriveOp(op.name.split('.').second, arguments));
  }
  auto iterators = readIterators(op, arguments.release);
  if (!iterators) return iterators.error();
  if (auto fault = readIndexingMaps(op, /*isRequired=*/true, arguments)) return *std::move(fault);
  if (has(arguments.release, Feature::WindowIterators))
    settleWindows(op, *arguments.indexingMaps, *iterators);
  return located(op::deriveGeneric(arguments, *iterators));
}

/// Where the first of the op's maps is spelled out: in the op, or in the alias that holds it.
Range firstMapText(const File& file, const Op& op) {
  const NamedAttr* maps = op.findAttr("indexing_maps");
  if (maps == nullptr || maps->value.items().empty()) return {};
  const StringRef written = maps->valueRange.in(file.text());
  if (written.ltrim("[ \t\r\n").starts_with("affine_map")) return maps->valueRange;
  for (const AliasDef& alias : file.unitAt(op.range.begin).aliases) {
    if (alias.attribute.asAffineMap() == maps->value.items()[0].asAffineMap() ||
        alias.attribute.items().data() == maps->value.items().data()) {
      return alias.valueRange;
    }
  }
  return {};
}

void nameLoops(const File& file, const Op& op, std::vector<op::Loop>& loops) {
  const Range map = firstMapText(file, op);
  const size_t open = map.in(file.text()).find('(');
  if (open == StringRef::npos) return;
  Offset position = map.begin + open;
  AffineSpelling spelling;
  if (!parseAffineMap(file.text(), position, &spelling) || spelling.dims.size() != loops.size()) {
    return;
  }
  for (auto [loop, name] : llvm::zip_equal(loops, spelling.dims)) loop.name = name.in(file.text());
}

FaultKind faultKindOf(op::Refusal::Kind kind) {
  using enum op::Refusal::Kind;
  switch (kind) {
    case OperandCount:
      return FaultKind::OperandCount;
    case FunctionAttribute:
      return FaultKind::BadFunctionAttribute;
    case IndexAttribute:
      return FaultKind::BadIndexAttribute;
    case IndexingMaps:
      return FaultKind::BadIndexingMaps;
    case OperandRank:
      return FaultKind::OperandRank;
    case ShapeMismatch:
      return FaultKind::ShapeMismatch;
    case ElementType:
      return FaultKind::UnsupportedElementType;
  }
  llvm_unreachable("every kind is handled");
}

}  // namespace

bool isStructured(const Op& op) { return op.has(Trait::Structured); }

bool isBuiltin(const Op& op) {
  return op.definition != nullptr && op.definition->builtin != nullptr;
}

bool canLower(const Op& op) {
  if (!isStructured(op) || op.isBroken) return false;
  if (op.kind == OpKind::LinalgNamed && op.model == nullptr) return false;
  // A dialect's type may well have a shape.
  return llvm::none_of(op.operands,
                       [](const Use& use) { return !use.type || use.type.is(TypeKind::Dialect); });
}

Result<Structured, Fault> lower(const Op& op, Release release) {
  Structured model;
  op::Arguments& arguments = model.arguments;
  arguments.release = release;
  arguments.inputCount = op.inputs().size();
  for (const Use& use : op.operands) arguments.operands.push_back(operandTypeOf(use.type, release));

  if (auto fault = findUnknownFunction(op, release)) return *std::move(fault);
  if (op.kind == OpKind::LinalgNamed) {
    const op::StructuredOp* definition = namedDefinition(op, release);
    if (auto fault = readNamedAttributes(op, *definition, arguments)) return *std::move(fault);
    if (isPermutedCopy(op, release)) {
      auto permuted = withPermutations(op, *definition, arguments.operands[1].shape.size());
      if (!permuted) return permuted.error();
      model.definition = withBodyOf(op, *std::move(permuted));
      return model;
    }
    model.definition =
        writtenBody(op) != nullptr ? withBodyOf(op, *definition) : borrow(definition);
    return model;
  }
  Result<op::StructuredOp, Fault> derived = derive(op, arguments);
  if (!derived) return derived.error();
  model.definition = withBodyOf(op, *std::move(derived));
  return model;
}

Result<Structured, Fault> lowerWithNames(const File& file, const Op& op, Release release) {
  Result<Structured, Fault> model = lower(op, release);
  if (!model || op.kind == OpKind::LinalgNamed) return model;
  op::StructuredOp named = *model->definition;
  for (auto [operand, use] : llvm::zip(named.operands, op.operands)) {
    operand.name = use.range.in(file.text());
  }
  nameLoops(file, op, named.loops);
  model->definition = std::make_shared<const op::StructuredOp>(std::move(named));
  return model;
}

Fault faultOf(const Op& op, const op::Refusal& refusal) {
  Fault fault{faultKindOf(refusal.kind), op.nameRange, refusal.message, &op};
  const auto exists = [&](std::optional<unsigned> operand) {
    return operand && *operand < op.operands.size();
  };
  const NamedAttr* attribute = op.findAttr(refusal.attribute);
  if (attribute != nullptr) {
    fault.range = placeOf(op, *attribute);
  } else if (exists(refusal.operand)) {
    fault.range = op.operands[*refusal.operand].range;
  }
  if (exists(refusal.otherOperand) && !refusal.otherMessage.empty()) {
    fault.note(op.operands[*refusal.otherOperand].range, refusal.otherMessage);
  }
  if (attribute != nullptr && !refusal.suggestion.empty()) {
    suggestFunction(op, *attribute, refusal.suggestion, fault);
  }
  if (attribute != nullptr && refusal.kind == op::Refusal::Kind::FunctionAttribute) {
    fault.doubt = doubtAboutFunction(op, *attribute);
  }
  return fault;
}

}  // namespace oplens::ir
