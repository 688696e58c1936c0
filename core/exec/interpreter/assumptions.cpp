// What passes take for granted although MLIR's lowering gives a result without it. A run does not
// stop at these, but a comparison must not blame a pass for an input that breaks one.
#include <climits>

#include <llvm/ADT/DenseSet.h>

#include "core/exec/interpreter/handlers.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

bool areDefined(Frame& frame, ArrayRef<ir::Use> uses) {
  return llvm::all_of(uses, [&](const ir::Use& use) {
    return typeOf(use).isIndex() && !frame.scalar(use).undefined;
  });
}

void checkOuterBound(Frame& frame, const ir::Op& op) {
  if (!areDefined(frame, op.operands)) return;
  const ArrayRef<ir::Use> dynamic = op.operandGroup("basis");
  const Indices basis = op.attr("static_basis")
                            ? withOperands(frame, op, integersOf(op, "static_basis"), dynamic)
                            : frame.indices(dynamic);
  if (basis.size() != op.results.size()) return;
  const int64_t linear = frame.index(op.operand("linear"));
  if (linear < 0 || linear >= View{.shape = basis}.count()) {
    undefinedBehaviour(op.nameRange, formatted("the index {0} lies outside the basis {1}", linear,
                                               indexText(basis)));
  }
}

bool hasNegativeDivisor(const AffineExpr& expr, ArrayRef<int64_t> dims, ArrayRef<int64_t> symbols) {
  if (!expr.isBinary()) return false;
  const bool divides = expr.kind() == AffineKind::FloorDiv || expr.kind() == AffineKind::CeilDiv;
  return (divides && expr.rhs().evaluate(dims, symbols).value_or(0) < 0) ||
         hasNegativeDivisor(expr.lhs(), dims, symbols) ||
         hasNegativeDivisor(expr.rhs(), dims, symbols);
}

void checkDivisors(Frame& frame, const ir::Op& op) {
  const AffineMap* map = op.attr("map").asAffineMap();
  if (map == nullptr || map->dimCount + map->symbolCount != op.operands.size() ||
      !areDefined(frame, op.operands)) {
    return;
  }
  const Indices values = frame.indices(op.operands);
  for (const AffineExpr& result : map->results) {
    if (hasNegativeDivisor(result, ArrayRef(values).take_front(map->dimCount),
                           ArrayRef(values).drop_front(map->dimCount))) {
      undefinedBehaviour(op.nameRange, "the map divides by a negative number");
    }
  }
}

bool overlap(const View& a, const View& b) {
  const auto forEachByte = [](const View& view, function_ref<void(int64_t)> visit) {
    const auto size = static_cast<int64_t>(bytesOf(view.element));
    forEachIndex(view.shape, [&](ArrayRef<int64_t> index) {
      const int64_t first = view.byteShift + (view.offset + view.positionOf(index)) * size;
      for (int64_t byte = first; byte < first + size; ++byte) visit(byte);
    });
  };
  llvm::DenseSet<int64_t> bytes;
  forEachByte(a, [&](int64_t byte) { bytes.insert(byte); });
  bool isShared = false;
  forEachByte(b, [&](int64_t byte) { isShared = isShared || bytes.contains(byte); });
  return isShared;
}

/// Passes reorder the points of a structured op. An output may still be an input, element for
/// element.
void checkOverlap(Frame& frame, const ir::Op& op) {
  const op::StructuredOp& definition = *frame.machine().modelOf(op).definition;
  const auto isElementwise = [&](const ir::Use& a, const ir::Use& b) {
    const auto mapOf = [&](const ir::Use& use) {
      return definition.operands[&use - op.operands.data()].indexing;
    };
    const View& one = frame.view(a);
    const View& other = frame.view(b);
    return one.data() == other.data() && one.shape == other.shape && one.strides == other.strides &&
           mapOf(a) == mapOf(b);
  };
  for (const ir::Use& output : op.outputs()) {
    for (const ir::Use& other : op.operands) {
      if (&other == &output || !typeOf(output).isMemRef() || !typeOf(other).isMemRef() ||
          frame.readable(output).buffer != frame.readable(other).buffer ||
          isElementwise(output, other) || !overlap(frame.view(output), frame.view(other))) {
        continue;
      }
      undefinedBehaviour(op.nameRange,
                         formatted("the output {0} overlaps {1}", frame.machine().nameOf(output),
                                   frame.machine().nameOf(other)));
    }
  }
}

/// What a load gives beyond its memref is up to the target.
void checkLoadedLanes(Frame& frame, const ir::Op& op) {
  const View& base = frame.view(op.operand("base"));
  if (base.lanes != 1 || !areDefined(frame, op.operandGroup("indices"))) return;
  const Indices first = frame.indices(op.operandGroup("indices"));
  if (base.contains(first)) {
    Indices last = first;
    const Indices lanes = shapeOf(frame.context(), op.results.front().type);
    for (const auto [at, count] : llvm::zip(llvm::reverse(last), llvm::reverse(lanes)))
      at += count - 1;
    if (base.contains(last)) return;
  }
  undefinedBehaviour(op.nameRange, "the load reaches out of bounds");
}

/// One lowering lets an offset run on into the next row, and another does not.
void checkGatheredLanes(Frame& frame, const ir::Op& op) {
  const View& base = frame.view(op.operand("base"));
  const View& offsets = frame.readable(op.operand("indices"));
  const View& mask = frame.readable(op.operand("mask"));
  const ArrayRef<ir::Use> start = op.operandGroup("offsets");
  if (base.rank() < 2 || start.empty() || mask.shape != offsets.shape ||
      !areDefined(frame, start)) {
    return;
  }
  const double first = frame.scalar(start.back()).asDouble();
  for (int64_t lane = 0, count = mask.count(); lane < count; ++lane) {
    const double at = first + offsets.load(lane).asDouble();
    if (mask.load(lane).bits.isOne() && (at < 0 || at >= static_cast<double>(base.shape.back()))) {
      undefinedBehaviour(op.nameRange, "an offset leaves its row");
    }
  }
}

/// A scale is a power of two. What another number stands for differs between lowerings.
void checkScale(Frame& frame, const ir::Op& op) {
  const auto check = [&](const Scalar& scale) {
    if (scale.undefined || scale.asFloat().isNaN() || scale.asFloat().getExactLog2() != INT_MIN) {
      return;
    }
    undefinedBehaviour(op.nameRange, "a scale is no power of two");
  };
  const ir::Use& use = op.operands.back();
  if (!typeOf(use).isShaped()) return check(frame.scalar(use));
  const View& scales = frame.readable(use);
  forEachIndex(scales.shape, [&](ArrayRef<int64_t> index) { check(scales.at(index)); });
}

}  // namespace

Handler assumptionCheckOf(const ir::Op& op) {
  if (op.isBroken) return nullptr;
  if (op.kind == OpKind::AffineDelinearizeIndex) return checkOuterBound;
  if (llvm::is_contained({OpKind::AffineApply, OpKind::AffineMin, OpKind::AffineMax}, op.kind)) {
    return checkDivisors;
  }
  if (op.kind == OpKind::VectorLoad) return checkLoadedLanes;
  if (op.kind == OpKind::VectorGather || op.kind == OpKind::VectorScatter)
    return checkGatheredLanes;
  if (op.kind == OpKind::Scalar) {
    const bool scales =
        op.scalarOp == ScalarOp::ScalingExtF || op.scalarOp == ScalarOp::ScalingTruncF;
    return scales ? checkScale : nullptr;
  }
  return ir::canLower(op) && op.results.empty() ? checkOverlap : nullptr;
}

}  // namespace oplens::exec
