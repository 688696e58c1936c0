#include "core/ir/shapes/vector.h"
#include "core/ir/verify/check.h"
#include "linter/ir_lint.h"

namespace oplens::linter {
namespace {

using ir::OpKind;

void noteConstant(const OpContext& context, const ir::Use& use, Diagnostic& found) {
  found.note(use.value->nameRange, formatted("'{0}' is defined here", context.text(use.range)));
}

void checkDimPosition(const OpContext& context, Reporter& out) {
  const ir::Use& source = context.op.operand("source");
  const ir::Use& position = context.op.operand("position");
  const std::optional<int64_t> dim = ir::constantOf(position);
  if (!dim || !source.type.isRanked() || (*dim >= 0 && *dim < source.type.rank())) return;
  noteConstant(context, position,
               out.report(position.range, "'{0}' has rank {1}, so it has no dim {2}",
                          context.text(source.range), source.type.rank(), *dim));
}

/// Null unless the index lies outside that dim in every run.
Diagnostic* reportIfOutside(const OpContext& context, const ir::Use& shaped, size_t dim,
                            std::optional<int64_t> index, Range place, Reporter& out) {
  if (!index || dim >= shaped.type.rank()) return nullptr;
  const bool isScalable = !shaped.type->scalable.empty() && shaped.type->scalable[dim];
  const int64_t size = shaped.type.shape()[dim];
  if (*index >= 0 && (size == kDynamic || isScalable || *index < size)) return nullptr;
  return &out.report(place, "the index {0} is outside dim {1} of '{2}', which is {3}", *index, dim,
                     context.text(shaped.range), shaped.type);
}

void checkIndex(const OpContext& context, const ir::Use& shaped, size_t dim, const ir::Use& index,
                Reporter& out) {
  Diagnostic* found =
      reportIfOutside(context, shaped, dim, ir::constantOf(index), index.range, out);
  if (found != nullptr) noteConstant(context, index, *found);
}

/// The operand before the indices is what they index.
void checkElementIndices(const OpContext& context, Reporter& out) {
  const ArrayRef<ir::Use> indices = context.op.operandGroup("indices");
  for (const auto [dim, index] : llvm::enumerate(indices)) {
    checkIndex(context, indices.begin()[-1], dim, index, out);
  }
}

void checkSubscripts(const OpContext& context, Reporter& out) {
  const ir::NamedAttr& map = *context.op.findAttr("map");
  const ArrayRef<ir::Use> operands = context.op.operandGroup("indices");
  const ir::Use& memref = context.op.operand("memref");
  for (const auto [dim, result] : llvm::enumerate(map.value.asAffineMap()->results)) {
    if (const std::optional<unsigned> operand = result.asDim()) {
      checkIndex(context, memref, dim, operands[*operand], out);
    } else {
      reportIfOutside(context, memref, dim, result.asConstant(), map.valueRange, out);
    }
  }
}

void checkLanePositions(const OpContext& context, Reporter& out) {
  const ir::Use& vector =
      context.op.operand(context.op.kind == OpKind::VectorInsert ? "dest" : "source");
  const ir::Use* next = context.op.operandGroup("dynamic_position").begin();
  const auto positions = *context.op.attr("static_position").asIntegers();
  for (const auto [dim, position] : llvm::enumerate(positions)) {
    if (position != kDynamic) continue;
    // -1 asks for poison.
    if (const ir::Use& index = *next++; ir::constantOf(index) != -1) {
      checkIndex(context, vector, dim, index, out);
    }
  }
}

/// A transfer guards only the dims that its vector walks.
void checkFixedDimsOfTransfer(const OpContext& context, Reporter& out) {
  if (ir::isMasked(context.op)) return;
  const ir::Transfer transfer = ir::transferOf(context.op);
  for (const auto [dim, index] : llvm::enumerate(context.op.operandGroup("indices"))) {
    if (!transfer.map.usesDim(dim))
      checkIndex(context, context.op.operand("base"), dim, index, out);
  }
}

using IndexCheck = void (*)(const OpContext&, Reporter&);

IndexCheck indexCheckOf(const ir::Op& op) {
  switch (op.kind) {
    case OpKind::TensorDim:
    case OpKind::MemRefDim:
      return checkDimPosition;
    case OpKind::TensorExtract:
    case OpKind::TensorInsert:
    case OpKind::MemRefLoad:
    case OpKind::MemRefStore:
    case OpKind::MemRefAtomicRmw:
    case OpKind::MemRefGenericAtomicRmw:
      return checkElementIndices;
    case OpKind::AffineLoad:
    case OpKind::AffineStore:
      return checkSubscripts;
    case OpKind::VectorExtract:
    case OpKind::VectorInsert:
      return checkLanePositions;
    case OpKind::VectorTransferRead:
    case OpKind::VectorTransferWrite:
      return checkFixedDimsOfTransfer;
    default:
      return nullptr;
  }
}

bool takesIndices(const ir::Op& op) { return indexCheckOf(op) != nullptr; }

void checkConstantIndices(const OpContext& context, Reporter& out) {
  indexCheckOf(context.op)(context, out);
}

}  // namespace

extern const Rule kConstantOutOfRange{
    .name = "constant-out-of-range",
    .severity = Severity::Warning,
    .summary = "A constant index lies outside the tensor, memref or vector, or names no dim of it.",
    .why =
        "MLIR does not look at the value of an operand, so it accepts the op, which is undefined "
        "whenever it runs.",
    .bad = R"(func.func @f(%row: tensor<5xf32>) -> f32 {
  %last = arith.constant 5 : index
  %cell = tensor.extract %row[%last] : tensor<5xf32>
  return %cell : f32
}
)",
    .good = R"(func.func @f(%row: tensor<5xf32>) -> f32 {
  %last = arith.constant 4 : index
  %cell = tensor.extract %row[%last] : tensor<5xf32>
  return %cell : f32
}
)",
    .visits = takesIndices,
    .checkOp = checkConstantIndices,
};

}  // namespace oplens::linter
