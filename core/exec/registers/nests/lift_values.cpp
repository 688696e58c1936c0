// The numbers of a nest. An index that places an element is a node of the index program; any other
// number is an instruction of the body.
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/nests/lifter.h"

namespace oplens::exec::registers {

bool Lifter::isInvariant(const ir::Value& value) const {
  // An earlier loop of branches leaves its results in the arguments of its header.
  const ir::Block* owner = value.ownerBlock;
  return program_.info[value.slot].level < level_ ||
         (owner != nullptr && program_.branchLoops.bodyOf(*owner) != nullptr &&
          !headers_.contains(owner));
}

const ir::Value& Lifter::resolved(const ir::Value& value) const {
  const ir::Value* source = passed_.lookup(&value);
  return *(source != nullptr ? source : &value);
}

IndexId Lifter::indexOf(const ir::Value& given) {
  const ir::Value& value = resolved(given);
  if (const auto known = indexIds_.find(&value); known != indexIds_.end()) return known->second;
  const llvm::SaveAndRestore deeper(recursion_, recursion_ + 1);
  require(isInRegister(value) && !value.type.scalar().isFloat() && recursion_ < kMaxRecursion);
  const unsigned width = value.type.scalar().width();
  if (program_.info[value.slot].isConstant && program_.initial[value.slot].undefined == 0) {
    return indices_.constant(llvm::SignExtend64(program_.initial[value.slot].bits, width));
  }
  if (isInvariant(value)) return indices_.inRegister(value.slot, width);
  require(value.definingOp != nullptr && value.type.isIndex());
  const IndexId id = computeIndex(*value.definingOp);
  return indexIds_[&value] = id;
}

bool Lifter::isLinear(const ir::Value& value) {
  try {
    indexOf(value);
    return true;
  } catch (const Unsuitable&) {
    return false;
  }
}

IndexId Lifter::computeIndex(const ir::Op& op) {
  using ir::OpKind;
  ArrayRef<ir::Use> operands = op.operands;
  if (op.kind == OpKind::AffineApply || op.kind == OpKind::AffineMin ||
      op.kind == OpKind::AffineMax) {
    return extremeOf(mapResults(mapOf(op, "map"), operands), op.kind == OpKind::AffineMax);
  }
  if (op.kind == OpKind::MemRefDim || op.kind == OpKind::TensorDim) {
    const Window window = windowOf(*op.operand("source").value);
    const auto dim = static_cast<uint64_t>(
        indices_.asConstant(indexOf(*op.operand("position").value)).value_or(-1));
    require(dim < window.dims.size());
    return window.dims[dim].size;
  }
  // No index of a nest comes near a signed overflow.
  require(op.kind == OpKind::Scalar && (immediateOf(op, 0) & ~kNoSignedWrap) == 0);
  const IndexId a = indexOf(*operands.front().value);
  const IndexId b = indexOf(*operands.back().value);
  switch (op.scalarOp) {
    case ScalarOp::AddI:
      return indices_.add(a, b);
    case ScalarOp::SubI:
      return indices_.add(a, indices_.multiply(b, indices_.constant(-1)));
    case ScalarOp::MulI:
      return indices_.multiply(a, b);
    case ScalarOp::MinSI:
    case ScalarOp::MaxSI:
      return indices_.extreme(op.scalarOp == ScalarOp::MaxSI, a, b);
    case ScalarOp::IndexCast:
      return a;
    default:
      throw Unsuitable();
  }
}

Lifter::IndexIds Lifter::indicesOf(ArrayRef<ir::Use> uses) {
  IndexIds ids;
  for (const ir::Use& use : uses) ids.push_back(indexOf(*use.value));
  return ids;
}

Lifter::IndexIds Lifter::mixedList(ArrayRef<int64_t> statics, ArrayRef<ir::Use> operands) {
  require(llvm::count(statics, kDynamic) == std::ssize(operands));
  IndexIds ids;
  const ir::Use* next = operands.begin();
  for (const int64_t value : statics) {
    ids.push_back(value == kDynamic ? indexOf(*(next++)->value) : indices_.constant(value));
  }
  return ids;
}

IndexId Lifter::affine(const AffineExpr& expr, ArrayRef<IndexId> inputs, unsigned dimCount) {
  if (const auto dim = expr.asDim()) return inputs[*dim];
  if (const auto symbol = expr.asSymbol()) return inputs[dimCount + *symbol];
  if (const auto value = expr.asConstant()) return indices_.constant(*value);
  require(expr.kind() == AffineKind::Add || expr.kind() == AffineKind::Mul);
  const IndexId a = affine(expr.lhs(), inputs, dimCount);
  const IndexId b = affine(expr.rhs(), inputs, dimCount);
  return expr.kind() == AffineKind::Add ? indices_.add(a, b) : indices_.multiply(a, b);
}

Lifter::IndexIds Lifter::mapResults(const AffineMap& map, ArrayRef<ir::Use>& operands) {
  const size_t count = map.dimCount + map.symbolCount;
  require(operands.size() >= count);
  const IndexIds inputs = indicesOf(operands.take_front(count));
  operands = operands.drop_front(count);
  IndexIds results;
  for (const AffineExpr& result : map.results)
    results.push_back(affine(result, inputs, map.dimCount));
  return results;
}

IndexId Lifter::extremeOf(ArrayRef<IndexId> values, bool greatest) {
  require(!values.empty());
  IndexId best = values.front();
  for (const IndexId value : values) best = indices_.extreme(greatest, best, value);
  return best;
}

ScalarId Lifter::scalarOf(const ir::Value& given) {
  const ir::Value& value = resolved(given);
  if (const auto known = scalars_.find(&value); known != scalars_.end()) return known->second;
  const llvm::SaveAndRestore deeper(recursion_, recursion_ + 1);
  require(isInRegister(value) && recursion_ < kMaxRecursion);
  const ScalarId id = computeScalar(value);
  return scalars_[&value] = id;
}

ScalarId Lifter::computeScalar(const ir::Value& value) {
  const ScalarType type = value.type.scalar();
  const Register initial = program_.initial[value.slot];
  if (program_.info[value.slot].isConstant && initial.undefined == 0) {
    return body_.constant({type, llvm::APInt(type.width(), initial.bits)});
  }
  if (isInvariant(value)) return readRegister(value.slot, type);
  const ir::Op* op = value.definingOp;
  if (op != nullptr && !op->operands.empty() && op->operands.front().value->type.isVector()) {
    return computeLane(value, {});
  }
  if (op == nullptr || op->kind != ir::OpKind::Scalar ||
      (type.isIndex() && hasFlags(op->scalarOp, immediateOf(*op, value.position)))) {
    const ScalarId index = scalarOfIndex(indexOf(value));
    return type.isIndex() ? index : body_.apply(ScalarOp::IndexCast, type, index);
  }
  SmallVector<ScalarId, 3> operands;
  for (const ir::Use& use : op->operands) operands.push_back(scalarOf(*use.value));
  return applyOp(*op, value, operands);
}

ScalarId Lifter::applyOp(const ir::Op& op, const ir::Value& result, ArrayRef<ScalarId> operands) {
  const uint32_t immediate = immediateOf(op, result.position);
  // Loops can be joined only if the body sees no more of their counters than the sum.
  const auto isIndex = [&](ScalarId id) { return indicesOfScalars_.contains(id); };
  if (op.scalarOp == ScalarOp::AddI && immediate == 0 && llvm::all_of(operands, isIndex)) {
    return scalarOfIndex(
        indices_.add(indicesOfScalars_[operands[0]], indicesOfScalars_[operands[1]]));
  }
  return body_.apply(op.scalarOp, result.type.element().scalar(), operands, immediate);
}

ScalarId Lifter::scalarOfIndex(IndexId id) {
  using Kind = IndexNode::Kind;
  if (const auto known = scalarsOfIndices_.find(id); known != scalarsOfIndices_.end()) {
    return known->second;
  }
  const IndexNode node = indices_[id];
  const ScalarType index = ScalarType::index();
  const auto apply = [&](ScalarOp op, IndexId a, ScalarId b) {
    return body_.apply(op, index, {scalarOfIndex(a), b});
  };
  ScalarId result = 0;
  switch (node.kind) {
    case Kind::Constant:
      result = body_.constant({index, Scalar::ofIndex(node.number).bits});
      break;
    case Kind::Register:
      result = readRegister(node.a, node.number == 64 ? index : ScalarType::integer(node.number));
      if (node.number != 64) result = body_.apply(ScalarOp::IndexCast, index, result);
      break;
    case Kind::Size:
      throw Unsuitable();
    case Kind::Counter:
      result = body_.loopIndex(node.number);
      if (indices_.asConstant(node.c) != 1) result = apply(ScalarOp::MulI, node.c, result);
      indicesOfScalars_[result] = id;
      if (indices_.asConstant(node.a) != 0) result = apply(ScalarOp::AddI, node.a, result);
      break;
    case Kind::Add:
    case Kind::Mul:
      result = apply(node.kind == Kind::Add ? ScalarOp::AddI : ScalarOp::MulI, node.a,
                     scalarOfIndex(node.b));
      break;
    case Kind::Min:
    case Kind::Max:
      indices_.observe(node.a);
      indices_.observe(node.b);
      result = apply(node.kind == Kind::Min ? ScalarOp::MinSI : ScalarOp::MaxSI, node.a,
                     scalarOfIndex(node.b));
      break;
  }
  indicesOfScalars_[result] = id;
  return scalarsOfIndices_[id] = result;
}

ScalarId Lifter::readRegister(RegisterId id, ScalarType type) {
  return addEntry({.element = type, .id = id}).before;
}

Lifter::Entry& Lifter::addEntry(Nest::Operand operand) {
  const ScalarId before = body_.argument(entries_.size(), operand.element);
  return entries_.emplace_back(Entry{std::move(operand), before});
}

}  // namespace oplens::exec::registers
