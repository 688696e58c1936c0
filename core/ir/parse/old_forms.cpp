#include "core/ir/parse/old_forms.h"

#include <algorithm>

#include <llvm/Support/CheckedArithmetic.h>

#include "core/ir/parse/forms/forms.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

size_t operandCountOf(Draft& draft) { return draft.operandGroups().front().values.size(); }

Attr attributeOf(Draft& draft, StringRef name) {
  const NamedAttr* attribute = draft.findAttribute(name);
  return attribute != nullptr ? attribute->value : Attr();
}

void addListOf(Storage& storage, Draft& draft, StringRef name, size_t length, int64_t value) {
  draft.add(name, storage.denseArray(SmallVector<int64_t, 4>(length, value)), draft.op->nameRange);
}

void renameAttributes(Cursor& in, Draft& draft) {
  for (NamedAttr& attribute : draft.attributes) {
    if (draft.op->kind == OpKind::Func && attribute.name == "type" &&
        draft.findAttribute("function_type") == nullptr) {
      in.note(SpellingKind::FunctionTypeName, attribute.nameRange,
              releasesWithout(Feature::FunctionTypeAttribute));
      attribute.name = "function_type";
    } else if (draft.op->kind == OpKind::AffineFor && attribute.name == "lower_bound") {
      attribute.name = "lowerBoundMap";
    } else if (draft.op->kind == OpKind::AffineFor && attribute.name == "upper_bound") {
      attribute.name = "upperBoundMap";
    } else if (draft.op->kind == OpKind::VectorTranspose && attribute.name == "transp") {
      attribute.name = "permutation";
    } else if (attribute.name == "position" &&
               llvm::is_contained({OpKind::VectorExtract, OpKind::VectorInsert}, draft.op->kind)) {
      attribute.name = "static_position";
    }
  }
}

/// `index.cmp` has the predicates of `arith.cmpi`, as `pred = #index<cmp_predicate slt>`.
void convertIndexPredicate(Storage& storage, Draft& draft) {
  NamedAttr* written = draft.findAttribute("pred");
  if (written == nullptr) return;
  const ArrayRef<StringRef> names = predicateNames(ScalarOp::CmpI);
  const auto* found = llvm::find(names, written->value.dialectBody().rsplit(' ').second);
  written->name = "predicate";
  if (found != names.end()) written->value = storage.integer(found - names.begin());
}

/// Until LLVM 15 these were plain arrays, in which -1 marked a dynamic size.
void convertOldMixedList(Storage& storage, NamedAttr& attribute) {
  std::optional<SmallVector<int64_t, 4>> numbers = attribute.value.asIntegers();
  if (!numbers) return;
  if (attribute.name != "static_offsets" && attribute.name != "static_strides") {
    std::replace(numbers->begin(), numbers->end(), int64_t{-1}, kDynamic);
  }
  attribute.value = storage.denseArray(*numbers);
}

/// LLVM 13 gave where the operands of each case start, and not how many there are.
void convertOldCaseOffsets(Storage& storage, Draft& draft) {
  NamedAttr* offsets = draft.findAttribute("case_operand_offsets");
  const std::optional<SmallVector<int64_t, 4>> segments =
      attributeOf(draft, "operand_segment_sizes").asIntegers();
  std::optional<SmallVector<int64_t, 4>> sizes =
      offsets != nullptr ? offsets->value.asIntegers() : std::nullopt;
  if (!sizes || !segments || segments->empty()) return;
  int64_t end = segments->back();
  for (int64_t& size : llvm::reverse(*sizes)) {
    const int64_t start = size;
    size = llvm::checkedSub(end, start).value_or(-1);
    end = start;
  }
  offsets->name = "case_operand_segments";
  offsets->value = storage.denseArray(*sizes, ScalarType::integer(32));
}

}  // namespace

void updateOldAttributes(OpParser& parser, Draft& draft) {
  Storage& storage = parser.storage;
  renameAttributes(parser.in, draft);
  for (NamedAttr& attribute : draft.attributes) {
    if (attribute.name.starts_with("static_") && attribute.value.is(AttrKind::Array)) {
      convertOldMixedList(storage, attribute);
    }
  }
  if (draft.op->name == "std.constant" && attributeOf(draft, "value").is(AttrKind::SymbolRef)) {
    draft.op->kind = OpKind::FuncConstant;
    draft.op->fitting = releasesWith(Feature::StdDialect);
  }
  if (draft.op->kind == OpKind::AffineDelinearizeIndex && !attributeOf(draft, "static_basis") &&
      operandCountOf(draft) > 0) {
    addListOf(storage, draft, "static_basis", operandCountOf(draft) - 1, kDynamic);
  }
  if (NamedAttr* fmr = draft.findAttribute("fmr");
      fmr != nullptr && draft.op->name.contains("winograd")) {
    forms::addWinogradSizes(storage, draft, fmr->value.asInteger().value_or(-1), fmr->valueRange);
  }
  if (draft.op->kind == OpKind::CfSwitch) convertOldCaseOffsets(storage, draft);
  if (draft.op->name == "index.cmp") convertIndexPredicate(storage, draft);
  if (dialectOf(draft.op->name) == "vector") forms::updateCombiningKind(parser, draft);
}

std::optional<SmallVector<int64_t, 4>> impliedSegments(Draft& draft) {
  const auto count = static_cast<int64_t>(operandCountOf(draft));
  const auto inputsOf = [&](StringRef name) -> int64_t {
    const AffineMap* map = attributeOf(draft, name).asAffineMap();
    return map != nullptr ? map->dimCount + map->symbolCount : 0;
  };
  switch (draft.op->kind) {
    case OpKind::LinalgNamed:
      if (!forms::hasCallStyle(draft.op->name)) return std::nullopt;
      draft.op->fitting &= forms::callStyleReleases(draft.op->name);
      [[fallthrough]];
    case OpKind::LinalgMap:
    case OpKind::LinalgTranspose:
    case OpKind::LinalgBroadcast:
      return {{count - 1, 1}};
    case OpKind::LinalgReduce:
      return {{count / 2, count / 2}};
    case OpKind::AffineFor: {
      const int64_t lower = inputsOf("lowerBoundMap");
      const int64_t upper = inputsOf("upperBoundMap");
      return {{lower, upper, count - lower - upper}};
    }
    case OpKind::ScfForall:
      return draft.op->definition->successor.empty()
                 ? std::nullopt
                 : std::optional(SmallVector<int64_t, 4>{count, 0});
    default:
      return std::nullopt;
  }
}

void updateOldSegments(Storage& storage, Draft& draft, SmallVectorImpl<int64_t>& sizes) {
  if (draft.op->kind == OpKind::BufferizationAllocTensor && sizes.size() == 2) sizes.push_back(0);
  if (draft.op->kind == OpKind::TensorPad && sizes.size() == 4 && sizes.back() == 0)
    sizes.pop_back();
  if (draft.op->kind == OpKind::ScfForall && !draft.op->definition->successor.empty() &&
      sizes.size() == 2) {
    const size_t rank = std::min<size_t>(sizes[0], operandCountOf(draft));
    sizes.assign({0, sizes[0], 0, sizes[1]});
    addListOf(storage, draft, "staticLowerBound", rank, 0);
    addListOf(storage, draft, "staticUpperBound", rank, kDynamic);
    addListOf(storage, draft, "staticStep", rank, 1);
  }
}

}  // namespace oplens::ir
