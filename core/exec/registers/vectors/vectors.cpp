#include "core/exec/registers/vectors/vectors.h"

#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/activation.h"

namespace oplens::exec::registers {
namespace {

using ir::OpKind;

void compileConstantLanes(Compiler& compiler, const ir::Op& op) {
  const ir::Value& result = op.results.front();
  const Lanes lanes = compiler.lanesOf(result);
  Program& program = compiler.program;
  Register* r = program.initial.data();
  if (op.kind == OpKind::UbPoison) {
    std::fill_n(lanes.trackOrigins(r), lanes.count,
                program.origins.idOf({Cause::Requested, op.nameRange}));
  } else {
    lanes.read(r, elementsOf(compiler.machine.context, op, op.attr("value"), result.type),
               program.origins);
  }
  program.info[result.slot].level = 0;
  program.info[result.slot].isConstant = true;
}

/// The header's `bits` remember the sizes, since most tiles have the same mask as the last.
bool compileCreateMask(Compiler& compiler, const ir::Op& op) {
  const Lanes mask = compiler.lanesOf(op.results.front());
  const Indices shape = compiler.shapeOf(op.results.front());
  if (shape.size() != op.operands.size() || shape.size() > 8) return false;
  SmallVector<RegisterId, 4> sizes;
  for (const ir::Use& use : op.operands) sizes.push_back(compiler.indexIn(use));
  compiler.emitLambda([&op, mask, shape, sizes](Register* r, Activation& a) {
    const auto sizeOf = [&](size_t dim) {
      return std::clamp<int64_t>(static_cast<int64_t>(r[sizes[dim]].bits), 0, shape[dim]);
    };
    uint64_t signature = 1;
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      if (r[sizes[dim]].undefined != 0) return a.handle(op);
      signature = signature * (shape[dim] + 1) + sizeOf(dim);
    }
    if (std::exchange(r[mask.header].bits, signature) == signature) return;
    Indices index(shape.size(), 0);
    for (size_t lane = 0; lane < mask.count; ++lane, advance(index, shape)) {
      bool isSet = true;
      for (size_t dim = 0; dim < shape.size(); ++dim) isSet &= index[dim] < sizeOf(dim);
      mask.setBits(r, lane, isSet ? 1 : 0);
    }
  });
  return true;
}

bool hasOnlyRegisters(const Compiler& compiler, const VectorOp& site) {
  const auto isAtHand = [&](const ir::Value& value) {
    return value.type.isTensor() || value.type.isMemRef() || compiler.program.lanesOf(value) ||
           isInRegister(value);
  };
  return llvm::all_of(site.outer.results, isAtHand) &&
         (site.mask == nullptr || isAtHand(*site.mask->value)) &&
         llvm::all_of(site.op.operands, [&](const ir::Use& use) { return isAtHand(*use.value); });
}

}  // namespace

bool compileVector(Compiler& compiler, const ir::Op& op) {
  const std::optional<VectorOp> site = VectorOp::of(op);
  if (!site || !hasOnlyRegisters(compiler, *site)) return false;
  const bool givesLanes = op.results.size() == 1 && !op.results.front().type.isTensor() &&
                          !op.results.front().type.isMemRef();
  switch (op.kind) {
    case OpKind::Constant:
    case OpKind::UbPoison:
      if (givesLanes) compileConstantLanes(compiler, op);
      return givesLanes;
    case OpKind::VectorStep:
    case OpKind::VectorConstantMask:
    case OpKind::VectorScale:
      compiler.hoist(compiler.handled(op), op.results.front().slot, {});
      return true;
    case OpKind::VectorToElements:
      for (const ir::Value& result : op.results) {
        const Lanes source = compiler.lanesOf(*op.operands.front().value);
        if (op.results.size() > source.count) return false;
        emitPicks(compiler, source, {result.position}, compiler.lanesOf(result));
      }
      return true;
    case OpKind::VectorCreateMask:
      return compileCreateMask(compiler, op);
    default:
      return compileTransfer(compiler, *site) ||
             (givesLanes &&
              (compileLaneMoves(compiler, op) || compileLaneArithmetic(compiler, *site)));
  }
}

Positions positionsOf(ArrayRef<int64_t> shape, ArrayRef<int64_t> strides, int64_t start) {
  Positions positions{static_cast<uint32_t>(start)};
  for (size_t dim = shape.size(); dim-- > 0;) {
    const size_t inner = positions.size();
    positions.resize(inner * shape[dim]);
    for (size_t n = inner; n < positions.size(); ++n)
      positions[n] = positions[n - inner] + strides[dim];
  }
  return positions;
}

}  // namespace oplens::exec::registers
