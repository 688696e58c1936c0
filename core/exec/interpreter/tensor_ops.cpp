// The ops of tensor, and bufferization's that make or take tensors.
#include "core/exec/interpreter/handlers.h"
#include "core/exec/values/value_text.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

View allocateResult(Frame& frame, const ir::Op& op, ArrayRef<int64_t> shape) {
  return allocateFor(frame.context(), op.results.front().type, shape, op.nameRange);
}

Indices resultShape(Frame& frame, const ir::Op& op, ArrayRef<ir::Use> dynamicSizes) {
  return withOperands(frame, op, op.results.front().type.shape(), dynamicSizes);
}

void makeEmpty(Frame& frame, const ir::Op& op, ArrayRef<ir::Use> dynamicSizes) {
  View tensor = allocateResult(frame, op, resultShape(frame, op, dynamicSizes));
  tensor.setOrigin({Cause::Uninitialised, op.nameRange});
  frame.setResult(op, std::move(tensor));
}

void allocTensor(Frame& frame, const ir::Op& op) {
  if (op.operandGroup("copy").empty()) return makeEmpty(frame, op, op.operandGroup("sizes"));
  frame.setResult(op, frame.take(op.operand("copy")));
}

void splat(Frame& frame, const ir::Op& op) {
  View tensor = allocateResult(frame, op, resultShape(frame, op, op.operandGroup("sizes")));
  fillWith(op, tensor, frame.take(op.operand("value")));
  frame.setResult(op, std::move(tensor));
}

void fromElements(Frame& frame, const ir::Op& op) {
  View tensor = allocateResult(frame, op, resultShape(frame, op, {}));
  if (tensor.count() != std::ssize(op.operands)) malformed(op, "it needs one operand an element");
  for (const auto [position, use] : llvm::enumerate(op.operands)) {
    fillWith(op, tensor.elementAt(position), frame.take(use));
  }
  frame.setResult(op, std::move(tensor));
}

Value generated(Frame& frame, const ir::Op& op, ArrayRef<int64_t> index) {
  Values yielded = frame.run(op.regions.front(), indexValues(index));
  if (yielded.size() != 1) malformed(op, "its body must yield one element");
  return std::move(yielded.front());
}

void generateAt(Frame& frame, const ir::Op& op, const View& tensor, ArrayRef<int64_t> index) {
  fillWith(op, tensor.elementAt(tensor.positionOf(index)), generated(frame, op, index));
}

void generate(Frame& frame, const ir::Op& op) {
  View tensor = allocateResult(frame, op, resultShape(frame, op, op.operands));
  forEachPoint(frame, op, Indices(tensor.rank(), 0), tensor.shape, Indices(tensor.rank(), 1),
               [&](ArrayRef<int64_t> index) { generateAt(frame, op, tensor, index); });
  frame.setResult(op, std::move(tensor));
}

/// Whether the body gives one value for every index.
bool padsUniformly(const ir::Op& op) {
  const ArrayRef<ir::Block*> blocks = op.regions.front().blocks;
  return blocks.size() == 1 &&
         llvm::all_of(blocks.front()->ops,
                      [](const ir::Op* inner) {
                        return inner->kind == OpKind::Constant ||
                               inner->kind == OpKind::TensorYield ||
                               inner->kind == OpKind::LinalgYield;
                      }) &&
         llvm::none_of(blocks.front()->arguments,
                       [](const ir::Value& argument) { return argument.firstUse != nullptr; });
}

void pad(Frame& frame, const ir::Op& op) {
  const View source = frame.readable(op.operand("source"));
  const Indices low = withOperands(frame, op, integersOf(op, "static_low"), op.operandGroup("low"));
  const Indices high =
      withOperands(frame, op, integersOf(op, "static_high"), op.operandGroup("high"));
  if (low.size() != source.rank() || high.size() != source.rank()) {
    malformed(op, "it needs a low and a high padding for each dim");
  }
  Indices shape;
  for (const auto [before, size, after] : llvm::zip(low, source.shape, high)) {
    if (before < 0 || after < 0) undefinedBehaviour(op.nameRange, "the padding is negative");
    shape.push_back(std::min<uint64_t>(
        llvm::SaturatingAdd<uint64_t>(before, size, static_cast<uint64_t>(after)), INT64_MAX));
  }
  View padded = allocateResult(frame, op, shape);
  if (padsUniformly(op)) {
    fillWith(op, padded, generated(frame, op, Indices(shape.size(), 0)));
  } else {
    forEachIndex(shape, [&](ArrayRef<int64_t> index) {
      Indices inSource(index);
      for (size_t dim = 0; dim < low.size(); ++dim) inSource[dim] -= low[dim];
      if (!source.contains(inSource)) generateAt(frame, op, padded, index);
    });
  }
  copyChecked(op, source, padded.slice(low, source.shape, Indices(shape.size(), 1)));
  frame.setResult(op, std::move(padded));
}

void concat(Frame& frame, const ir::Op& op) {
  const auto dim = static_cast<uint64_t>(op.attr("dim").asInteger().value_or(-1));
  Indices shape = frame.view(op.operands.front()).shape;
  for (const ir::Use& use : op.operands.drop_front()) {
    if (frame.view(use).rank() != shape.size()) malformed(op, "its operands differ in rank");
    if (dim < shape.size()) shape[dim] += frame.view(use).shape[dim];
  }
  if (dim >= shape.size()) malformed(op, "its operands have no such dim");
  View joined = allocateResult(frame, op, shape);
  Indices offsets(shape.size(), 0);
  for (const ir::Use& use : op.operands) {
    const View& part = frame.readable(use);
    shape[dim] = part.shape[dim];
    copyChecked(op, part, joined.slice(offsets, shape, Indices(shape.size(), 1)));
    offsets[dim] += shape[dim];
  }
  frame.setResult(op, std::move(joined));
}

void insert(Frame& frame, const ir::Op& op) {
  View tensor = frame.writable(op.operand("dest"));
  storeElement(frame, op.operand("dest"), tensor, frame.indices(op.operandGroup("indices")));
  frame.setResult(op, std::move(tensor));
}

/// The slice is copied: a view would keep the whole tensor from being updated in place.
void extractSlice(Frame& frame, const ir::Op& op) {
  const View part =
      slicedView(frame, op, frame.readable(op.operand("source")), op.results.front().type);
  frame.noteAccess(op.operand("source"), Access::Read, part);
  frame.setResult(op, frame.context().copyOf(part, op.nameRange));
}

void insertSlice(Frame& frame, const ir::Op& op) {
  const ir::Use& source = op.operand("source");
  const ir::Use& destination = op.operand("dest");
  const bool isParallel = op.kind == OpKind::TensorParallelInsertSlice;
  const bool isUnshared = isParallel && frame.view(destination).ownsBuffer();
  View tensor = isUnshared ? frame.view(destination) : frame.writable(destination);
  const View part = slicedView(frame, op, tensor, typeOf(source));
  if (isParallel) frame.noteAccess(destination, Access::Write, part);
  copyChecked(op, frame.readable(source), part);
  frame.set(isParallel ? *destination.value : op.results.front(), std::move(tensor));
}

void reshape(Frame& frame, const ir::Op& op) {
  const View& source = frame.view(op.operand("source"));
  frame.setResult(
      op, source.reshaped(op.kind == OpKind::TensorReshape ? shapeOperand(frame, op, source)
                                                           : regroupedShape(frame, op, source)));
}

void bitcast(Frame& frame, const ir::Op& op) {
  View tensor = frame.view(op.operand("source"));
  const ScalarType element = elementOf(op, op.results.front().type);
  if (element.width() != tensor.element.width() || bytesOf(element) != bytesOf(tensor.element)) {
    malformed(op, "its element types differ in width");
  }
  tensor.element = element;
  frame.setResult(op, std::move(tensor));
}

/// Visits the slices of `whole` that the rows of a gather's or scatter's coordinates pick.
void forEachPicked(Frame& frame, const ir::Op& op, const View& whole, StringRef attribute,
                   const View& batch,
                   function_ref<void(const View& picked, const View& row)> visit) {
  const Indices dims = integersOf(op, attribute);
  const View& coordinates = frame.readable(op.operand("indices"));
  Indices sizes = whole.shape;
  for (const int64_t dim : dims) {
    if (dim < 0 || dim >= whole.rank()) malformed(op, "it names a dim that does not exist");
    sizes[dim] = 1;
  }
  if (dims.empty() || coordinates.rank() == 0 || coordinates.shape.back() != std::ssize(dims)) {
    malformed(op, "it needs a coordinate for each of its dims");
  }
  const int64_t rows = coordinates.count() / coordinates.shape.back();
  View row = batch.reshaped(sizes);
  if (ir::multiplySizes(rows, row.count()) != batch.count() || whole.element != batch.element) {
    undefinedBehaviour(op.nameRange, formatted("at run time {0} does not hold {1} slices of {2}",
                                               valueTypeText(batch), rows, valueTypeText(row)));
  }
  for (int64_t position = 0; position < coordinates.count(); row.offset += row.count()) {
    Indices offsets(whole.rank(), 0);
    for (const int64_t dim : dims) {
      const Scalar at = coordinates.load(position++);
      if (at.undefined) usedUndefined(op.operand("indices").range, "a coordinate", at.undefined);
      offsets[dim] = at.bits.sextOrTrunc(64).getSExtValue();
      if (offsets[dim] >= 0 && offsets[dim] < whole.shape[dim]) continue;
      undefinedBehaviour(op.nameRange,
                         formatted("the coordinate {0} is out of bounds: dim {1} has size {2}",
                                   offsets[dim], dim, whole.shape[dim]));
    }
    visit(whole.slice(offsets, sizes, Indices(whole.rank(), 1)), row);
  }
}

void gather(Frame& frame, const ir::Op& op) {
  const View& source = frame.readable(op.operand("source"));
  const Indices dims = integersOf(op, "gather_dims");
  Indices shape = frame.view(op.operand("indices")).shape;
  if (!shape.empty()) shape.pop_back();
  const bool keepsDims = op.results.front().type.rank() == shape.size() + source.rank();
  for (const auto [dim, size] : llvm::enumerate(source.shape)) {
    const bool isPicked = llvm::is_contained(dims, static_cast<int64_t>(dim));
    if (!isPicked || keepsDims) shape.push_back(isPicked ? 1 : size);
  }
  View gathered = allocateResult(frame, op, shape);
  forEachPicked(frame, op, source, "gather_dims", gathered,
                [](const View& picked, const View& row) { row.copyFrom(picked); });
  frame.setResult(op, std::move(gathered));
}

void scatter(Frame& frame, const ir::Op& op) {
  View tensor = frame.writable(op.operand("dest"));
  llvm::DenseSet<int64_t> written;
  forEachPicked(frame, op, tensor, "scatter_dims", frame.readable(op.operand("source")),
                [&](const View& picked, const View& row) {
                  if (picked.count() > 0 && !written.insert(picked.offset).second) {
                    undefinedBehaviour(op.nameRange, "the coordinates are not unique");
                  }
                  picked.copyFrom(row);
                });
  frame.setResult(op, std::move(tensor));
}

void toTensor(Frame& frame, const ir::Op& op) {
  frame.setResult(op, frame.context().copyOf(frame.readable(op.operand("buffer")), op.nameRange));
}

void materialize(Frame& frame, const ir::Op& op) {
  View destination = frame.writable(op.operand("dest"));
  const View& source = frame.readable(op.operand("source"));
  // Bufferization leaves copies of a memref to itself, which touch nothing.
  if (source.data() != destination.data() || source.strides != destination.strides) {
    frame.noteAccess(op.operand("source"), Access::Read, source);
    frame.noteAccess(op.operand("dest"), Access::Write, destination);
  }
  copyChecked(op, source, destination);
  if (!op.results.empty()) frame.setResult(op, std::move(destination));
}

}  // namespace

Handler tensorHandler(OpKind kind) {
  switch (kind) {
    case OpKind::TensorEmpty:
      return [](Frame& frame, const ir::Op& op) { makeEmpty(frame, op, op.operands); };
    case OpKind::BufferizationAllocTensor:
      return allocTensor;
    case OpKind::TensorSplat:
      return splat;
    case OpKind::TensorFromElements:
      return fromElements;
    case OpKind::TensorGenerate:
      return generate;
    case OpKind::TensorPad:
      return pad;
    case OpKind::TensorConcat:
      return concat;
    case OpKind::TensorInsert:
      return insert;
    case OpKind::TensorExtractSlice:
      return extractSlice;
    case OpKind::TensorInsertSlice:
    case OpKind::TensorParallelInsertSlice:
      return insertSlice;
    case OpKind::TensorReshape:
    case OpKind::TensorExpandShape:
    case OpKind::TensorCollapseShape:
      return reshape;
    case OpKind::TensorBitcast:
      return bitcast;
    case OpKind::TensorGather:
      return gather;
    case OpKind::TensorScatter:
      return scatter;
    case OpKind::BufferizationToTensor:
      return toTensor;
    case OpKind::BufferizationMaterializeInDestination:
    case OpKind::MemRefTensorStore:
    case OpKind::MemRefCopy:
      return materialize;
    default:
      return nullptr;
  }
}

}  // namespace oplens::exec
