// The ops that allocate, free, read and write memory.
#include <llvm/Support/MathExtras.h>

#include "core/exec/interpreter/handlers.h"

namespace oplens::exec {
namespace {

using ir::OpKind;
using Storage = Buffer::Life::Storage;

View allocateMemRef(Frame& frame, const ir::Op& op, ArrayRef<int64_t> shape) {
  elementOf(op, op.results.front().type);
  View memref = allocateMemRef(frame.context(), op.results.front().type, shape, op.nameRange);
  memref.buffer->life.allocationTime = frame.machine().races.now();
  return memref;
}

void alloc(Frame& frame, const ir::Op& op) {
  View memref = allocateMemRef(
      frame, op,
      withOperands(frame, op, op.results.front().type.shape(), op.operandGroup("sizes")));
  if (op.kind == OpKind::MemRefAlloca) {
    memref.buffer->life.storage = Storage::Stack;
    // An alloca in a loop would otherwise leave a trace of every turn.
    if (frame.stack.size() == frame.stack.capacity()) {
      std::erase_if(frame.stack, [](const std::weak_ptr<Buffer>& old) { return old.expired(); });
    }
    frame.stack.push_back(memref.buffer);
  }
  frame.setResult(op, std::move(memref));
}

void allocaScope(Frame& frame, const ir::Op& op) {
  std::vector<std::weak_ptr<Buffer>> outer = std::exchange(frame.stack, {});
  Values results = frame.run(op.regions.front());
  frame.freeStack(op.nameRange);
  frame.stack = std::move(outer);
  frame.setResults(op, std::move(results));
}

void freeMemory(Frame& frame, const ir::Use& use) {
  Buffer& buffer = *frame.view(use).buffer;
  const Range where = use.user->nameRange;
  const std::string name = frame.machine().nameOf(use);
  if (buffer.life.freedAt) {
    undefinedBehaviour(where, name + " is freed twice",
                       {{*buffer.life.freedAt, "it was freed here"}});
  }
  if (buffer.life.storage != Storage::Heap) {
    undefinedBehaviour(where, name + " is not on the heap, and cannot be freed",
                       {{buffer.life.allocatedAt, "its memory comes from here"}});
  }
  buffer.life.freedAt = where;
  buffer.release();
}

void dealloc(Frame& frame, const ir::Op& op) {
  const ir::Use& use = op.operand("source");
  if (const Range viewedAt = frame.view(use).viewedAt; !viewedAt.empty()) {
    undefinedBehaviour(op.nameRange,
                       frame.machine().nameOf(use) + " is a view, and cannot be freed",
                       {{viewedAt, "it is made here; free the memref that was allocated"}});
  }
  freeMemory(frame, use);
}

void realloc(Frame& frame, const ir::Op& op) {
  const View& old = frame.readable(op.operand("source"));
  View fresh = allocateMemRef(
      frame, op, withOperands(frame, op, op.results.front().type.shape(), op.operandGroup("size")));
  if (old.rank() != 1 || fresh.rank() != 1) malformed(op, "it takes memrefs of rank 1");
  const int64_t kept = std::min(old.shape[0], fresh.shape[0]);
  copyChecked(op, old.slice(0, kept, 1), fresh.slice(0, kept, 1));
  dealloc(frame, op);
  frame.setResult(op, std::move(fresh));
}

void clone(Frame& frame, const ir::Op& op) {
  const View& source = frame.readable(op.operands.front());
  frame.noteAccess(op.operands.front(), Access::Read, source);
  View copy = allocateMemRef(frame, op, source.shape);
  copyChecked(op, source, copy);
  copy.buffer->life.isReadOnly = static_cast<bool>(op.attr("read_only"));
  frame.setResult(op, std::move(copy));
}

/// Frees each buffer once, if some condition asks for it and no retained memref shares it.
void conditionalDealloc(Frame& frame, const ir::Op& op) {
  const ArrayRef<ir::Use> retained = op.operandGroup("retained");
  Values owned(retained.size(), Scalar::ofBool(false));
  llvm::SmallDenseSet<const Buffer*> freed;
  for (const auto [memref, condition] :
       llvm::zip(op.operandGroup("memrefs"), op.operandGroup("conditions"))) {
    if (frame.definedScalar(condition).bits.isZero()) continue;
    const Buffer* buffer = frame.view(memref).buffer.get();
    bool isRetained = false;
    for (const auto [kept, ownership] : llvm::zip(retained, owned)) {
      if (frame.view(kept).buffer.get() != buffer) continue;
      ownership = Scalar::ofBool(true);
      isRetained = true;
    }
    if (!isRetained && freed.insert(buffer).second) freeMemory(frame, memref);
  }
  frame.setResults(op, std::move(owned));
}

void getGlobal(Frame& frame, const ir::Op& op) {
  Machine& machine = frame.machine();
  const ir::Op* global = machine.facts->symbolNamedBy(op, "name");
  if (global == nullptr || global->kind != OpKind::MemRefGlobal)
    malformed(op, "it names no global");
  if (!machine.statics.contains(global)) {
    const Type type = op.results.front().type;
    const ir::Attr initial = global->attr("initial_value");
    if (!initial) cannotEvaluate(op.nameRange, "a global that another module defines");
    elementOf(op, type);
    const View memref = initial.is(ir::AttrKind::Unit)
                            ? allocateMemRef(machine.context, type, type.shape(), global->nameRange)
                            : elementsOf(machine.context, *global, initial, type);
    memref.buffer->life = {.storage = Storage::Global,
                           .allocatedAt = global->nameRange,
                           .isReadOnly = static_cast<bool>(global->attr("constant"))};
    machine.statics[global] = memref;
  }
  frame.setResult(op, machine.statics[global]);
}

void load(Frame& frame, const ir::Op& op) {
  loadElement(frame, op.operand("source"), frame.indices(op.operandGroup("indices")));
}

void store(Frame& frame, const ir::Op& op) {
  storeElement(frame, op, frame.indices(op.operandGroup("indices")));
}

void atomicUpdate(Frame& frame, const ir::Op& op) {
  const bool hasBody = op.kind == OpKind::MemRefGenericAtomicRmw;
  const ir::Use& target = op.operand("memref");
  const View memref = frame.writable(target);
  const Indices index = frame.indices(op.operandGroup("indices"));
  const int64_t position = frame.locate(target, memref, index);
  const Scalar old = memref.load(position);
  Scalar fresh = hasBody ? yieldedScalar(op, frame.run(op.regions.front(), {old}), memref.element)
                         : elementFor(frame, op.operand("value"), memref);
  const Scalar given = fresh;
  if (const auto combiner = hasBody ? std::nullopt : combinerOf(op, op.attr("kind").asInteger())) {
    fresh = apply({*combiner, old.type, 0, op.nameRange}, {&old, &fresh});
  }
  if (frame.machine().tracing) {
    fresh.stamp = frame.machine().tracing->noteComputed(
        {target.value, index, fresh},
        {{target.value, index, old}, {hasBody ? nullptr : op.operand("value").value, {}, given}});
  }
  frame.readable(target);  // The body may have freed it.
  memref.store(position, fresh);
  frame.setResult(op, old);
}

void dmaStart(Frame& frame, const ir::Op& op) {
  ArrayRef<ir::Use> operands = op.operands;
  const auto endpoint = [&] {
    if (operands.empty() || operands.size() <= frame.view(operands.front()).rank()) {
      malformed(op, "it needs a source, a destination and a tag, each with its indices");
    }
    const ArrayRef<ir::Use> own = operands.take_front(frame.view(operands.front()).rank() + 1);
    operands = operands.drop_front(own.size());
    return Endpoint{own.front(), frame.indices(own.drop_front())};
  };
  const Endpoint source = endpoint();
  const Endpoint destination = endpoint();
  Indices counts = frame.indices(operands.take_front());
  operands = operands.drop_front(counts.size());
  endpoint();
  counts.append(frame.indices(operands));
  transfer(frame, op, source, destination, counts);
}

}  // namespace

Handler memRefHandler(OpKind kind) {
  switch (kind) {
    case OpKind::MemRefAlloc:
    case OpKind::MemRefAlloca:
      return alloc;
    case OpKind::MemRefAllocaScope:
      return allocaScope;
    case OpKind::MemRefDealloc:
      return dealloc;
    case OpKind::MemRefRealloc:
      return realloc;
    case OpKind::BufferizationClone:
    case OpKind::BufferizationToBuffer:
      return clone;
    case OpKind::BufferizationDealloc:
      return conditionalDealloc;
    case OpKind::MemRefGetGlobal:
      return getGlobal;
    case OpKind::MemRefLoad:
    case OpKind::TensorExtract:
      return load;
    case OpKind::MemRefStore:
      return store;
    case OpKind::MemRefAtomicRmw:
    case OpKind::MemRefGenericAtomicRmw:
      return atomicUpdate;
    case OpKind::MemRefDmaStart:
      return dmaStart;
    case OpKind::MemRefDmaWait:
    case OpKind::AffineDmaWait:
    case OpKind::MemRefPrefetch:
    case OpKind::AffinePrefetch:
    case OpKind::BufferizationDeallocTensor:
      return [](Frame&, const ir::Op&) {};
    default:
      return nullptr;
  }
}

View allocateMemRef(RunContext& context, Type type, ArrayRef<int64_t> shape, Range where) {
  const std::optional<StridedLayout> layout = type.isRanked() ? stridesOf(type) : std::nullopt;
  Indices strides = denseStrides(shape);
  const int64_t offset = layout && layout->offset > 0 ? layout->offset : 0;
  int64_t extent = 1;
  for (size_t dim = shape.size(); layout && dim-- > 0;) {
    strides[dim] = layout->strides[dim] > 0 ? layout->strides[dim] : extent;
    extent = ir::addSizes(extent, ir::multiplySizes(shape[dim] - 1, strides[dim]));
  }
  // Any other layout only moves elements about, which a program that keeps to it cannot see.
  const bool isSpread = (offset > 0 || strides != denseStrides(shape)) && extent > 0 &&
                        llvm::all_of(shape, [](int64_t size) { return size > 0; });
  View view = allocateFor(
      context, type, isSpread ? ArrayRef<int64_t>{ir::addSizes(offset, extent)} : shape, where);
  view.setOrigin({Cause::Uninitialised, where});
  view.buffer->life.allocatedAt = where;
  if (isSpread) view = {view.buffer, view.element, Indices(shape), strides, offset, 0, view.lanes};
  return view;
}

void loadElement(Frame& frame, const ir::Use& shaped, ArrayRef<int64_t> index) {
  const View& view = frame.readable(shaped);
  const int64_t position = frame.locate(shaped, view, index);
  frame.noteAccess(shaped, Access::Read, view, position);
  const ir::Op& op = *shaped.user;
  if (!op.results.front().type.isVector()) return frame.setResult(op, view.load(position));
  const View lanes =
      view.elementAt(position).withLanes(laneShapeOf(frame.context(), typeOf(shaped)));
  frame.setResult(op, frame.context().copyOf(lanes, op.nameRange));
}

void storeElement(Frame& frame, const ir::Op& op, ArrayRef<int64_t> index) {
  const ir::Use& target = op.operand("memref");
  storeElement(frame, target, frame.writableMemRef(target), index);
}

void storeElement(Frame& frame, const ir::Use& target, const View& view, ArrayRef<int64_t> index) {
  const ir::Use& value = target.user->operand("value");
  const int64_t position = frame.locate(target, view, index);
  if (typeOf(target).isMemRef()) frame.noteAccess(target, Access::Write, view, position);
  if (typeOf(value).isVector()) {
    fillWith(*target.user, view.elementAt(position), frame.readable(value));
  } else {
    view.store(position, elementFor(frame, value, view));
  }
  if (!frame.machine().tracing) return;
  const Indices laneShape = laneShapeOf(frame.context(), typeOf(target));
  forEachIndex(laneShape, [&](ArrayRef<int64_t> lane) {
    Indices element(index);
    element.append(lane.begin(), lane.end());
    frame.machine().tracing->noteStored(target, view.withLanes(laneShape), element, value, lane);
  });
}

void transfer(Frame& frame, const ir::Op& op, const Endpoint& source, const Endpoint& destination,
              ArrayRef<int64_t> counts) {
  if (counts.size() != 1 && counts.size() != 3) malformed(op, "it needs a number of elements");
  const int64_t perStride = counts.back();
  if (counts.front() == 0) return;
  if (perStride <= 0 || counts.front() < 0 || counts.front() % perStride != 0) {
    undefinedBehaviour(op.nameRange, "the number of elements is not a whole number of strides");
  }
  // The stride applies to the slower memory, which is the one in the lower-numbered space.
  const auto spaceOf = [](const Endpoint& end) {
    const std::string& space = typeOf(end.memref)->memorySpace;
    return std::pair(space.size(), space);
  };
  const bool sourceIsStrided = spaceOf(source) <= spaceOf(destination);
  const auto stretch = [&](const Endpoint& end, View view, bool isStrided) {
    view.offset += frame.locate(end.memref, view, end.index);
    view.shape = {counts.front() / perStride, perStride};
    view.strides = {isStrided && counts.size() == 3 ? counts[1] : perStride, 1};
    if (!view.fitsBuffer()) {
      undefinedBehaviour(end.memref.range, "the transfer reaches outside this memref's allocation");
    }
    return view;
  };
  copyChecked(op, stretch(source, frame.readable(source.memref), sourceIsStrided),
              stretch(destination, frame.writable(destination.memref), !sourceIsStrided));
}

}  // namespace oplens::exec
