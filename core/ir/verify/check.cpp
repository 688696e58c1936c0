#include "core/ir/verify/check.h"

#include "core/ir/atomic_kinds.h"
#include "core/ir/shapes/slice.h"
#include "core/ir/structured_attributes.h"
#include "core/source/text.h"

namespace oplens::ir {
Types typesOf(ArrayRef<Use> uses) {
  Types types;
  for (const Use& use : uses) types.push_back(use.type);
  return types;
}

Types typesOf(ArrayRef<Value> values) {
  Types types;
  for (const Value& value : values) types.push_back(value.type);
  return types;
}

bool hasAllTypes(const Op& op) {
  const auto isKnown = [](const auto& value) { return static_cast<bool>(value.type); };
  return llvm::all_of(op.operands, isKnown) && llvm::all_of(op.results, isKnown);
}

bool hasSameShape(Type a, Type b) {
  if (!a.isShaped() || !b.isShaped()) return a.isShaped() == b.isShaped();
  return a->kind == b->kind && a->ranked == b->ranked && a.shape() == b.shape() &&
         a->scalable == b->scalable;
}

bool mayHaveSameShape(Type a, Type b) {
  if (!a.isShaped() || !b.isShaped()) return a.isShaped() == b.isShaped();
  if (a->kind != b->kind || a->scalable != b->scalable) return false;
  return !a.isRanked() || !b.isRanked() || compatibleShapes(a.shape(), b.shape());
}

std::optional<int64_t> constantOf(const Use& use) {
  const Op* source = use.value != nullptr ? use.value->definingOp : nullptr;
  if (source == nullptr || source->kind != OpKind::Constant) return std::nullopt;
  return source->attr("value").asInteger();
}

bool hasLayout(Type memref) {
  return (memref->strided && *memref->strided != StridedLayout{.strides = {1}}) ||
         memref->layoutMap || !memref->dialectLayout.empty();
}

bool differForSure(StringRef a, StringRef b) {
  return a != b && !a.contains('#') && !b.contains('#');
}

Failed& Failed::note(Range range, std::string message) {
  if (!range.empty()) fault_.note(range, std::move(message));
  return *this;
}

Failed& Failed::fix(Safety safety, std::string title, Edit edit) {
  fault_.fix(safety, std::move(title), std::move(edit));
  return *this;
}

Range Check::placeOfType(const Use& use) const {
  if (!use.typeRange.empty()) return use.typeRange;
  return use.range.empty() ? op.nameRange : use.range;
}

Range Check::placeOfType(const Value& value) const {
  return value.typeRange.empty() ? op.nameRange : value.typeRange;
}

Range Check::placeOfAttr(StringRef name) const {
  const NamedAttr* attribute = op.findAttr(name);
  return attribute != nullptr ? placeOf(op, *attribute) : op.nameRange;
}

Failed Check::fail(Fault found) { return Failed(fault.emplace(std::move(found))); }

Failed Check::fail(FaultKind kind, Range range, std::string message) {
  // The yield of a short `linalg.map` is nowhere in the text.
  if (range.empty() && op.parentOp() != nullptr) range = op.parentOp()->nameRange;
  return fail({kind, range, std::move(message), &op});
}

bool Check::refuse(FaultKind kind, Range range, std::optional<std::string> reason) {
  return !reason || fail(kind, range, *std::move(reason));
}

bool Check::failType(StringRef value, Type type, Range place, StringRef wanted) {
  return fail(FaultKind::WrongType, place, "'{0}' needs {1} here, but {2} is {3}", op.name, wanted,
              value, type);
}

bool Check::expect(const Use& use, bool fits, StringRef wanted) {
  return fits || (!use.type.is(TypeKind::Dialect) && failType(formatted("'{0}'", text(use.range)),
                                                              use.type, placeOfType(use), wanted));
}

bool Check::failToAgree(StringRef shared, Type firstType, const Use* first, Type other,
                        Range otherPlace) {
  const Range name = first != nullptr ? first->range : Range();
  return fail(FaultKind::SameTypeRequired, otherPlace, "'{0}' needs one {1}, but has {2} and {3}",
              op.name, shared, firstType, other)
      .note(name, formatted("'{0}' is {1}", text(name), firstType));
}

bool Check::expectType(const Use& use, Type type, StringRef why) {
  return !use.type || use.type == type ||
         fail(FaultKind::WrongType, placeOfType(use), "'{0}' is {1}, but must be {2}, {3}",
              text(use.range), use.type, type, why);
}

bool Check::expectType(const Value& value, Type type, StringRef why) {
  return !value.type || value.type == type ||
         fail(FaultKind::ResultTypeMismatch, placeOfType(value),
              "the result is {0}, but must be {1}, {2}", value.type, type, why);
}

bool Check::expectSameElement(FaultKind kind, const Use& source, Type result, Range resultPlace) {
  return source.type.element() == result.element() ||
         fail(kind, resultPlace, "'{0}' cannot change the element type from {1} to {2}", op.name,
              source.type.element(), result.element());
}

bool Check::expectCompatibleShapes(FaultKind kind, Type a, Type b, Range place) {
  return !a.isRanked() || !b.isRanked() || compatibleShapes(a.shape(), b.shape()) ||
         fail(kind, place, "'{0}' needs one shape, but has {1} and {2}", op.name, a, b);
}

bool Check::expectSameMemorySpace(FaultKind kind) {
  const Type source = op.operand("source").type;
  return !differForSure(source->memorySpace, result().type->memorySpace) ||
         fail(kind, placeOfType(result()), "'{0}' cannot change the memory space from {1} to {2}",
              op.name, source, result().type);
}

bool Check::failLayout(FaultKind kind, const StridedLayout& expected) {
  TypeParts parts = *result().type.operator->();
  parts.layoutMap.reset();
  parts.strided = expected;
  return fail(kind, placeOfType(result()), "the layout of the result is wrong: expected {0}",
              file.types().get(std::move(parts)));
}

std::optional<SmallVector<int64_t, 4>> Check::requireList(StringRef name, ArrayRef<Use> dynamic) {
  std::optional<SmallVector<int64_t, 4>> list = staticSizes(op, name);
  if (!list) {
    fail(FaultKind::BadAttribute, placeOfAttr(name), "'{0}' needs a list of i64 as its '{1}'",
         op.name, name);
    return std::nullopt;
  }
  if (const size_t holes = llvm::count(*list, kDynamic); holes != dynamic.size()) {
    fail(FaultKind::OperandCount, placeOfAttr(name), "'{0}' has {1}, but the op gives it {2}", name,
         counted(holes, "dynamic entry", "dynamic entries"), counted(dynamic.size(), "operand"));
    return std::nullopt;
  }
  return list;
}

bool Check::expectCombines(Attr kind, Type type, Range place) {
  const auto position = static_cast<uint64_t>(kind.asInteger().value_or(-1));
  if (position >= atomicKindNames().size()) {
    return fail(FaultKind::BadAttribute, place, "{0} is no way to combine two values", kind.str());
  }
  // The generic form numbers the kinds differently in each release.
  if (op.isGenericForm || type->hasDialectPart) return true;
  const StringRef name = atomicKindNames()[position];
  return name == "assign" ||
         (name.ends_with("f") ? type.scalar().isFloat() : type.scalar().isInteger()) ||
         fail(FaultKind::UnsupportedElementType, place, "'{0}' does not take {1}", name, type);
}

bool Check::expectIndices(const Use& container, ArrayRef<Use> indices) {
  return !container.type.isRanked() || container.type.rank() == indices.size() ||
         fail(FaultKind::OperandCount, container.range, "'{0}' has rank {1}, but is given {2}",
              text(container.range), container.type.rank(),
              counted(indices.size(), "index", "indices"));
}

bool Check::expectDynamicSizes(ArrayRef<Use> sizes) {
  const size_t wanted = llvm::count(result().type.shape(), kDynamic);
  return wanted == sizes.size() ||
         fail(FaultKind::OperandCount, op.nameRange, "{0} has {1}, but is given {2}", result().type,
              counted(wanted, "dynamic dim"), counted(sizes.size(), "size"));
}

bool Check::expectArguments(const Region& region, ArrayRef<Type> types, StringRef why) {
  if (region.blocks.empty()) return true;
  const Block& entry = *region.blocks.front();
  if (entry.arguments.size() != types.size()) {
    return fail(FaultKind::BlockArgumentMismatch,
                entry.labelRange.empty() ? op.nameRange : entry.labelRange,
                "the body has {0}, but needs {1}: {2}", counted(entry.arguments.size(), "argument"),
                types.size(), why);
  }
  for (const auto [argument, type] : llvm::zip_equal(entry.arguments, types)) {
    if (!argument.type || argument.type == type) continue;
    return fail(FaultKind::BlockArgumentMismatch, placeOfType(argument),
                "'{0}' is {1}, but must be {2}: {3}", text(argument.nameRange), argument.type, type,
                why);
  }
  return true;
}

bool Check::expectIndexArguments(size_t count, ArrayRef<Type> rest, StringRef why) {
  Types types(count, file.types().scalar(ScalarType::index()));
  llvm::append_range(types, rest);
  return expectArguments(op.regions.front(), types, why);
}

bool Check::expectPassed(FaultKind kind, ArrayRef<Use> values, ArrayRef<Type> types,
                         function_ref<std::string()> taker, Range takerRange) {
  if (values.size() != types.size()) {
    return fail(kind, op.nameRange, "'{0}' passes {1}, but {2} {3}", op.name,
                counted(values.size(), "value"), taker(), counted(types.size(), "value"))
        .note(takerRange, "declared here");
  }
  for (const auto [value, type] : llvm::zip_equal(values, types)) {
    if (mayPassFor(value.type, type)) continue;
    const std::string name =
        value.range.empty() ? "the body's value" : formatted("'{0}'", text(value.range));
    return fail(kind, value.range, "{0} is {1}, but {2} {3}", name, value.type, taker(), type)
        .note(takerRange, "declared here");
  }
  return true;
}

bool Check::mayPassFor(Type given, Type wanted) const {
  return given == wanted || !given || !wanted ||
         (!isBuiltIn() && (given->hasDialectPart || wanted->hasDialectPart));
}

}  // namespace oplens::ir
