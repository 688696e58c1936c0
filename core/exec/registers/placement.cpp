// Which registers each value gets.
#include <algorithm>

#include <llvm/Support/MathExtras.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/compiler.h"

namespace oplens::exec::registers {
namespace {

using ir::OpKind;

/// Past this, further vectors of a function stay in their slots.
constexpr size_t kMaxVectorBytes = 32 << 20;

/// The vector that an insertion at a fixed place may overwrite, since nothing else uses it. Doing
/// that again in the next iteration does no harm, as the same lanes are overwritten.
const ir::Value* overwrittenBy(const ir::Op* op) {
  if (op == nullptr || op->operands.size() != 2 ||
      (op->kind != OpKind::VectorInsert && op->kind != OpKind::VectorInsertStridedSlice)) {
    return nullptr;
  }
  const ir::Value* old = op->operands.back().value;
  return old->firstUse->nextUse == nullptr && old->definingOp != nullptr ? old : nullptr;
}

}  // namespace

TypedRegister Compiler::registerOf(const ir::Value& value) const {
  if (!isInRegister(value)) throw NotCompilable();
  return {value.slot, value.type.scalar()};
}

RegisterId Compiler::indexIn(const ir::Use& use) const {
  if (!use.value->type.isIndex()) throw NotCompilable();
  return use.value->slot;
}

RegisterId Compiler::temporary(size_t count) {
  const RegisterId first = program.initial.size();
  program.initial.resize(first + count);
  program.info.resize(first + count, {.level = static_cast<uint16_t>(open_.size() - 1)});
  return first;
}

RegisterId Compiler::constant(int64_t index) {
  const RegisterId id = temporary();
  program.initial[id].bits = static_cast<uint64_t>(index);
  program.info[id] = {.isConstant = true};
  return id;
}

SmallVector<RegisterId, 4> Compiler::mixedList(ArrayRef<int64_t> statics,
                                               ArrayRef<ir::Use> operands) {
  if (llvm::count(statics, kDynamic) != std::ssize(operands)) throw NotCompilable();
  SmallVector<RegisterId, 4> ids;
  const ir::Use* next = operands.begin();
  for (const int64_t value : statics) {
    ids.push_back(value == kDynamic ? indexIn(*next++) : constant(value));
  }
  return ids;
}

Lanes Compiler::lanesOf(const ir::Value& value) const {
  const Lanes* lanes = program.lanesOf(value);
  return lanes != nullptr ? *lanes : Lanes::ofNumber(registerOf(value));
}

Lanes Compiler::temporaryLanes(ScalarType element, size_t count) {
  const size_t laneBytes = Lanes::laneBytesOf(element);
  const size_t dataBytes = llvm::alignTo(count, Lanes::kPadding) * laneBytes;
  // A kernel that starts at any lane may read as far as the padding goes.
  const size_t bytes = dataBytes + std::max(count * sizeof(OriginId), Lanes::kPadding * laneBytes);
  program.vectorBytes += bytes;
  if (program.vectorBytes > 2 * kMaxVectorBytes) {
    program.vectorBytes -= bytes;
    throw NotCompilable();
  }
  const RegisterId header = temporary(1 + llvm::divideCeil(bytes, sizeof(Register)));
  const uint32_t data = (header + 1) * sizeof(Register);
  return {header,
          data,
          static_cast<uint32_t>(data + dataBytes),
          static_cast<uint32_t>(count),
          static_cast<uint32_t>(laneBytes),
          element};
}

Indices Compiler::shapeOf(const ir::Value& value) const {
  return exec::shapeOf(machine.context, value.type);
}

void Compiler::placeVector(const ir::Value& value) {
  const ScalarType element = value.type.element().scalar();
  const int64_t count = elementCount(shapeOf(value)).value_or(0);
  if (program.lanesOf(value) != nullptr || !fitsRegister(element) || count <= 0 ||
      count > Lanes::kMaxCount || program.vectorBytes > kMaxVectorBytes) {
    return;
  }
  const ir::Value* old = overwrittenBy(value.definingOp);
  const bool shares = old != nullptr && old->type == value.type && program.lanesOf(*old) != nullptr;
  Lanes lanes = shares ? *program.lanesOf(*old) : temporaryLanes(element, count);
  lanes.header = value.slot;
  program.vectors.push_back(lanes);
  program.info[value.slot].lanes = program.vectors.size();
}

void Compiler::placeValuesOf(const ir::Block& block) {
  const auto place = [&](ArrayRef<ir::Value> values) {
    for (const ir::Value& value : values) {
      program.info[value.slot].level = open_.size() - 1;
      isTensor_[value.slot] = value.definingOp != nullptr && value.type.isTensor();
      if (value.type.isVector()) placeVector(value);
    }
  };
  place(block.arguments);
  for (const ir::Op* op : block.ops) place(op->results);
}

}  // namespace oplens::exec::registers
