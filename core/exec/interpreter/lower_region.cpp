#include "core/exec/interpreter/lower_region.h"

#include "core/exec/interpreter/handlers.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

class RegionLowering {
 public:
  RegionLowering(Frame& frame, const LoopNest& nest) : frame_(frame), nest_(nest) {}

  std::optional<LoweredRegion> lower(const ir::Block& block) {
    for (const auto [position, operand] : llvm::enumerate(nest_.operands)) {
      program().argument(position, operand.element);
    }
    for (const auto [argument, operand] : llvm::zip(block.arguments, nest_.operands)) {
      if (argument.type.scalar() != operand.element) return std::nullopt;
      ids_[&argument] = argument.position;
    }
    for (const ir::Op* op : block.ops) {
      if (frame_.machine().skipped.contains(op)) continue;
      SmallVector<ScalarId, 3> operands;
      for (const ir::Use& use : op->operands) {
        const std::optional<ScalarId> id = idOf(*use.value);
        if (!id) return std::nullopt;
        operands.push_back(*id);
      }
      if (!add(*op, operands)) return std::nullopt;
      lowered_.ranges.resize(program().instructions.size(), op->nameRange);
    }
    const bool yieldsOutputs = llvm::all_of_zip(
        program().yields, nest_.outputs(),
        [&](ScalarId id, const View& output) { return program().typeOf(id) == output.element; });
    if (!yieldsOutputs || program().yields.empty()) return std::nullopt;
    return std::move(lowered_);
  }

 private:
  ScalarProgram& program() { return lowered_.program; }

  std::optional<ScalarId> idOf(const ir::Value& value) {
    if (ids_.contains(&value)) return ids_[&value];
    const Scalar* outer = std::get_if<Scalar>(&frame_.slot(value));
    if (outer == nullptr || outer->undefined) return std::nullopt;
    return ids_[&value] = program().constant({outer->type, outer->bits});
  }

  bool add(const ir::Op& op, ArrayRef<ScalarId> operands) {
    for (const ir::Value& result : op.results) {
      if (!isSupported(result.type.scalar())) return false;
      const std::optional<ScalarId> id = resultOf(op, result, operands);
      if (!id) return false;
      ids_[&result] = *id;
    }
    if (op.kind == OpKind::LinalgYield) program().yields.assign(operands.begin(), operands.end());
    return op.kind == OpKind::LinalgYield || !op.results.empty();
  }

  std::optional<ScalarId> resultOf(const ir::Op& op, const ir::Value& result,
                                   ArrayRef<ScalarId> operands) {
    switch (op.kind) {
      case OpKind::Scalar:
        return program().apply(op.scalarOp, result.type.scalar(), operands,
                               immediateOf(op, result.position));
      case OpKind::Constant:
        return program().constant({result.type.scalar(), scalarConstantOf(op)->bits});
      case OpKind::LinalgIndex: {
        const auto loop = static_cast<uint64_t>(op.attr("dim").asInteger().value_or(-1));
        if (loop >= nest_.sizes.size()) return std::nullopt;
        return program().loopIndex(loop);
      }
      case OpKind::AffineApply: {
        const AffineMap* map = op.attr("map").asAffineMap();
        if (map == nullptr || map->results.size() != 1 ||
            map->dimCount + map->symbolCount != operands.size()) {
          return std::nullopt;
        }
        return affine(map->results.front(), operands, map->dimCount);
      }
      default:
        return std::nullopt;
    }
  }

  std::optional<ScalarId> affine(const AffineExpr& expr, ArrayRef<ScalarId> operands,
                                 unsigned dimCount) {
    const ScalarType index = ScalarType::index();
    if (const auto dim = expr.asDim()) return operands[*dim];
    if (const auto symbol = expr.asSymbol()) return operands[dimCount + *symbol];
    if (const auto value = expr.asConstant()) {
      return program().constant({index, Scalar::ofIndex(*value).bits});
    }
    const AffineKind kind = expr.kind();
    const bool divides = kind != AffineKind::Add && kind != AffineKind::Mul;
    if (divides && expr.rhs().asConstant().value_or(0) <= 0) return std::nullopt;
    const std::optional<ScalarId> lhs = affine(expr.lhs(), operands, dimCount);
    const std::optional<ScalarId> rhs = affine(expr.rhs(), operands, dimCount);
    if (!lhs || !rhs) return std::nullopt;
    const auto emit = [&](ScalarOp op, ScalarId a, ScalarId b) {
      return program().apply(op, index, {a, b});
    };
    if (!divides)
      return emit(kind == AffineKind::Add ? ScalarOp::AddI : ScalarOp::MulI, *lhs, *rhs);
    if (kind == AffineKind::CeilDiv) return emit(ScalarOp::CeilDivSI, *lhs, *rhs);
    const ScalarId quotient = emit(ScalarOp::FloorDivSI, *lhs, *rhs);
    if (kind == AffineKind::FloorDiv) return quotient;
    return emit(ScalarOp::SubI, *lhs, emit(ScalarOp::MulI, quotient, *rhs));
  }

  Frame& frame_;
  const LoopNest& nest_;
  LoweredRegion lowered_;
  llvm::SmallDenseMap<const ir::Value*, ScalarId, 16> ids_;
};

}  // namespace

std::optional<LoweredRegion> lowerRegion(Frame& frame, const ir::Region& region,
                                         const LoopNest& nest) {
  if (region.blocks.size() != 1) return std::nullopt;
  return RegionLowering(frame, nest).lower(*region.blocks.front());
}

}  // namespace oplens::exec
