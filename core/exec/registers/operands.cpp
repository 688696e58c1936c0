#include "core/exec/registers/operands.h"

#include <cstdlib>
#include <utility>

#include "core/exec/registers/scalar/code.h"

namespace oplens::exec::registers {

bool holdsNumbers(Type type) {
  return type.isRanked() && !type.isVector() && fitsRegister(type.element().scalar());
}

std::optional<ElementAccess> elementAccessOf(const ir::Op& op) {
  using enum ir::OpKind;
  const bool stores = op.kind == MemRefStore || op.kind == AffineStore || op.kind == TensorInsert;
  const ElementAccess access{&op.operands[stores ? 1 : 0], stores ? &op.operands[0] : nullptr};
  const Type type = access.shaped->value->type;
  const Type element = stores ? access.stored->value->type : op.results.front().type;
  if (!holdsNumbers(type) || type.element() != element) return std::nullopt;
  return access;
}

std::optional<StaticSlice> staticSliceOf(const ir::Op& op) {
  const bool inserts =
      op.kind == ir::OpKind::TensorInsertSlice || op.kind == ir::OpKind::TensorParallelInsertSlice;
  const Type source = op.operand("source").value->type;
  const Type whole = inserts ? op.operand("dest").value->type : source;
  const Type part = inserts ? source : op.results.front().type;
  StaticSlice slice{ir::sliceOf(op)};
  if (!holdsNumbers(whole) || !holdsNumbers(part) || whole.element() != part.element() ||
      slice.offsets.size() != whole.rank() || slice.sizes.size() != whole.rank() ||
      slice.strides.size() != whole.rank()) {
    return std::nullopt;
  }
  const std::optional<llvm::SmallBitVector> dropped = ir::droppedDims(slice.sizes, part.shape());
  if (!dropped) return std::nullopt;
  for (unsigned dim = 0; dim < whole.rank(); ++dim) {
    if (!dropped->test(dim)) slice.keptDims.push_back(dim);
  }
  return slice;
}

View footprintOf(const View& view) {
  View footprint = view;
  SmallVector<std::pair<int64_t, int64_t>, 8> dims;
  for (const auto [size, stride] : llvm::zip(view.shape, view.strides)) {
    if (stride < 0) footprint.offset += (size - 1) * stride;
    if (stride != 0) dims.emplace_back(std::abs(stride), size);
  }
  llvm::sort(dims);
  footprint.shape.clear();
  footprint.strides.clear();
  for (const auto& [stride, size] : dims) {
    const int64_t inner = footprint.strides.empty() ? 0 : footprint.strides.front();
    if (inner != 0 && stride % inner == 0 && stride / inner <= footprint.shape.front()) {
      footprint.shape.front() += (size - 1) * (stride / inner);
    } else {
      footprint.shape.insert(footprint.shape.begin(), size);
      footprint.strides.insert(footprint.strides.begin(), stride);
    }
  }
  return footprint;
}

}  // namespace oplens::exec::registers
