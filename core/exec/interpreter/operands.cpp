// What the ops of several dialects read in the same way.
#include <llvm/ADT/SmallBitVector.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/values/value_text.h"
#include "core/ir/shapes/reshape.h"

namespace oplens::exec {
namespace {

Indices expandedShape(Frame& frame, const ir::Op& op, const ir::Reassociation& groups,
                      const View& source) {
  if (op.attr("static_output_shape")) {
    return withOperands(frame, op, integersOf(op, "static_output_shape"), op.operandGroup("sizes"));
  }
  // Before LLVM 19 a group has at most one dynamic size, which takes what the others leave.
  Indices shape(op.results.front().type.shape());
  for (const auto [group, total] : llvm::zip(groups, source.shape)) {
    int64_t known = 1;
    for (const int64_t dim : group) {
      if (shape[dim] != kDynamic) known = ir::multiplySizes(known, shape[dim]);
    }
    for (const int64_t dim : group) {
      if (shape[dim] == kDynamic) shape[dim] = known > 0 ? total / known : 0;
    }
  }
  return shape;
}

void checkSizes(const ir::Op& op, ArrayRef<int64_t> sizes) {
  for (const int64_t size : sizes) {
    if (size < 0) undefinedBehaviour(op.nameRange, formatted("the size {0} is negative", size));
  }
}

}  // namespace

void malformed(const ir::Op& op, StringRef reason) {
  cannotEvaluate(op.nameRange, formatted("this '{0}': {1}", op.name, reason));
}

ScalarType elementOf(Type type, Range where) {
  if (!type) cannotEvaluate(where, "a value whose type the file does not show");
  const Type element = type.element().isVector() ? type.element().element() : type.element();
  if (!isSupported(element.scalar())) cannotEvaluate(where, formatted("values of type {0}", type));
  return element.scalar();
}

Indices dataShapeOf(Type type, int64_t vscale) {
  Indices shape(type.shape());
  if (type.element().isVector()) shape.append(dataShapeOf(type.element(), vscale));
  if (!type.isVector()) return shape;
  for (const auto [size, isScalable] : llvm::zip(shape, type->scalable)) {
    if (isScalable && llvm::MulOverflow(size, vscale, size)) size = INT64_MAX;
  }
  return shape;
}

Indices shapeOf(const RunContext& context, Type type) {
  return type.isVector() ? dataShapeOf(type, context.request().vscale) : Indices(type.shape());
}

Indices laneShapeOf(const RunContext& context, Type type) {
  return type.element().isVector() ? shapeOf(context, type.element()) : Indices();
}

View allocateFor(RunContext& context, Type type, ArrayRef<int64_t> shape, Range where) {
  const ScalarType element = elementOf(type, where);
  if (!type.element().isVector()) return context.allocate(element, shape, where);
  const Indices laneShape = laneShapeOf(context, type);
  if (elementCount(laneShape).value_or(INT64_MAX) > INT32_MAX) {
    cannotEvaluate(where, formatted("elements as large as {0}", type.element()));
  }
  Indices whole(shape);
  whole.append(laneShape);
  return context.allocate(element, whole, where).asVectors(laneShape.size());
}

Indices integersOf(const ir::Op& op, StringRef attribute) {
  std::optional<Indices> values = op.attr(attribute).asIntegers();
  if (!values) malformed(op, formatted("'{0}' is not a list of integers", attribute));
  return std::move(*values);
}

Indices withOperands(Frame& frame, const ir::Op& op, ArrayRef<int64_t> statics,
                     ArrayRef<ir::Use> operands) {
  if (llvm::count(statics, kDynamic) != std::ssize(operands)) {
    malformed(op, "it needs one operand for each dynamic size");
  }
  Indices values(statics);
  const ir::Use* next = operands.begin();
  for (int64_t& value : values) {
    if (value == kDynamic) value = frame.index(*next++);
  }
  return values;
}

ir::Slice sliceAt(Frame& frame, const ir::Op& op) {
  const ir::Slice statics = ir::sliceOf(op);
  ir::Slice slice{withOperands(frame, op, statics.offsets, op.operandGroup("offsets")),
                  withOperands(frame, op, statics.sizes, op.operandGroup("sizes")),
                  withOperands(frame, op, statics.strides, op.operandGroup("strides"))};
  checkSizes(op, slice.sizes);
  return slice;
}

View slicedView(Frame& frame, const ir::Op& op, const View& whole, Type reduced) {
  ir::Slice slice = sliceAt(frame, op);
  Indices staticSizes = ir::sliceOf(op).sizes;
  // LLVM 13 lets trailing dims be left out, and takes them whole.
  for (size_t dim = staticSizes.size(); dim < whole.rank(); ++dim) {
    slice.offsets.push_back(0);
    slice.sizes.push_back(whole.shape[dim]);
    slice.strides.push_back(1);
    const size_t fromEnd = whole.rank() - dim;
    staticSizes.push_back(fromEnd <= reduced.rank() ? reduced.shape()[reduced.rank() - fromEnd]
                                                    : 1);
  }
  if (slice.offsets.size() != whole.rank() || slice.strides.size() != whole.rank() ||
      slice.sizes.size() != whole.rank()) {
    malformed(op, "it needs an offset, a size and a stride for each dim");
  }
  if (!llvm::is_contained(slice.sizes, 0)) {
    if (std::optional<std::string> reason = ir::findOutOfBounds(slice, whole.shape)) {
      undefinedBehaviour(op.nameRange, std::move(*reason));
    }
  }
  View part = whole.slice(slice.offsets, slice.sizes, slice.strides);
  if (reduced.rank() == whole.rank()) return part;
  const std::optional<llvm::SmallBitVector> dropped = ir::droppedDims(staticSizes, reduced.shape());
  if (!dropped) malformed(op, "its sizes do not match its types");
  for (unsigned dim = whole.rank(); dim-- > 0;) {
    if (!dropped->test(dim)) continue;
    part.shape.erase(part.shape.begin() + dim);
    part.strides.erase(part.strides.begin() + dim);
  }
  return part;
}

Indices regroupedShape(Frame& frame, const ir::Op& op, const View& source) {
  const bool expands =
      op.kind == ir::OpKind::TensorExpandShape || op.kind == ir::OpKind::MemRefExpandShape;
  const size_t rank = op.results.front().type.rank();
  const std::optional<ir::Reassociation> groups = ir::readReassociation(op.attr("reassociation"));
  if (!groups || (expands ? ir::findBadGroups(*groups, rank, source.rank())
                          : ir::findBadGroups(*groups, source.rank(), rank))) {
    malformed(op, "its groups do not match its ranks");
  }
  const Indices shape = expands ? expandedShape(frame, op, *groups, source)
                                : ir::collapsedShape(*groups, source.shape);
  if (shape.size() != rank) malformed(op, "it needs a size for each dim");
  checkSizes(op, shape);
  const std::optional<std::string> conflict =
      expands ? ir::findSizeConflict(*groups, shape, source.shape) : std::nullopt;
  if (conflict || View{.shape = shape}.count() != source.count()) {
    undefinedBehaviour(op.nameRange,
                       conflict.value_or(formatted("{0} cannot take the shape {1}",
                                                   valueTypeText(source), indexText(shape))));
  }
  return shape;
}

Indices shapeOperand(Frame& frame, const ir::Op& op, const View& source) {
  const View& sizes = frame.readable(op.operand("shape"));
  Indices shape;
  forEachIndex(sizes.shape, [&](ArrayRef<int64_t> index) {
    const Scalar size = sizes.at(index);
    if (size.undefined) usedUndefined(op.operand("shape").range, "a size", size.undefined);
    shape.push_back(size.bits.sextOrTrunc(64).getSExtValue());
  });
  checkSizes(op, shape);
  if (View{.shape = shape}.count() != source.count()) {
    undefinedBehaviour(op.nameRange, formatted("{0} cannot take the shape {1}",
                                               valueTypeText(source), indexText(shape)));
  }
  return shape;
}

void copyChecked(const ir::Op& op, const View& from, const View& to) {
  if (from.shape != to.shape || from.element != to.element || from.lanes != to.lanes) {
    undefinedBehaviour(op.nameRange,
                       formatted("at run time the source is {0}, but its destination is {1}",
                                 valueTypeText(from), valueTypeText(to)));
  }
  to.copyFrom(from);
}

const Scalar& elementFor(Frame& frame, const ir::Use& use, const View& view) {
  const Scalar& value = frame.scalar(use);
  if (value.type != view.element || view.lanes != 1) {
    malformed(*use.user, formatted("it puts {0} among elements of {1}", value.type, view.element));
  }
  return value;
}

void fillWith(const ir::Op& op, const View& view, const Value& element) {
  const auto* scalar = std::get_if<Scalar>(&element);
  if (scalar != nullptr && scalar->type == view.element && view.lanes == 1) {
    return view.rank() == 0 ? view.store(0, *scalar) : view.fill(*scalar);
  }
  const auto* vector = std::get_if<View>(&element);
  if (vector == nullptr || vector->element != view.element || vector->count() != view.lanes) {
    malformed(op, "its value is not of the type of the elements");
  }
  View repeated = vector->asVectors(vector->rank());
  repeated.shape = view.shape;
  repeated.strides.assign(view.rank(), 0);
  view.copyFrom(repeated);
}

Values indexValues(ArrayRef<int64_t> indices) {
  Values values;
  for (const int64_t index : indices) values.emplace_back(Scalar::ofIndex(index));
  return values;
}

Scalar yieldedScalar(const ir::Op& op, Values values, ScalarType type) {
  Scalar* scalar = values.size() == 1 ? std::get_if<Scalar>(&values.front()) : nullptr;
  if (scalar == nullptr || scalar->type != type) {
    malformed(op, formatted("its body must yield one {0}", type));
  }
  return std::move(*scalar);
}

}  // namespace oplens::exec
