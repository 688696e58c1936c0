// The tensors and memrefs of a nest, and the statements that read and write them.
#include <llvm/Support/SaveAndRestore.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/fusion.h"
#include "core/exec/registers/nests/lifter.h"
#include "core/exec/registers/operands.h"
#include "core/exec/structured/run_nest.h"

namespace oplens::exec::registers {

Lifter::Window Lifter::windowOf(const ir::Value& given) {
  const ir::Value& value = resolved(given);
  if (const auto known = windows_.find(&value); known != windows_.end()) return known->second;
  require(isInvariant(value));
  Window window = addRoot(value);
  return windows_[&value] = std::move(window);
}

Lifter::Window Lifter::addRoot(const ir::Value& value) {
  // `Races` hears of each slice of a shared output, and not of the elements that are used.
  const bool isSharedOutput = value.ownerBlock != nullptr &&
                              value.ownerBlock->parent->parent->kind == ir::OpKind::ScfForall;
  require(holdsNumbers(value.type) && !isSharedOutput);
  Window window{.root = static_cast<unsigned>(nest_.roots.size())};
  nest_.roots.push_back({&value});
  for (const auto [dim, size] : llvm::enumerate(value.type.shape())) {
    window.offsets.push_back(indices_.constant(0));
    window.dims.push_back(
        {static_cast<unsigned>(dim),
         size == kDynamic ? indices_.sizeOf(window.root, dim) : indices_.constant(size),
         indices_.constant(1)});
  }
  return window;
}

Lifter::Window Lifter::sliceOf(const ir::Op& op, const Window& whole) {
  const std::optional<StaticSlice> slice = staticSliceOf(op);
  require(slice.has_value());
  const IndexIds offsets = mixedList(slice->offsets, op.operandGroup("offsets"));
  const IndexIds sizes = mixedList(slice->sizes, op.operandGroup("sizes"));
  const IndexIds steps = mixedList(slice->strides, op.operandGroup("strides"));
  Window part = whole;
  part.dims.clear();
  for (const auto [position, dim, offset, size, step] :
       llvm::enumerate(whole.dims, offsets, sizes, steps)) {
    const std::optional<int64_t> known = indices_.asConstant(size);
    require(known.value_or(1) > 0);
    const IndexId last =
        known ? indices_.constant(*known - 1) : indices_.add(size, indices_.constant(-1));
    if (!known) indices_.requireWithin(last, size);
    indices_.requireWithin(offset, dim.size);
    indices_.requireWithin(indices_.add(offset, indices_.multiply(last, step)), dim.size);
    IndexId& start = part.offsets[dim.ofRoot];
    start = indices_.add(start, indices_.multiply(offset, dim.step));
    if (llvm::is_contained(slice->keptDims, position)) {
      part.dims.push_back({dim.ofRoot, size, indices_.multiply(step, dim.step)});
    }
  }
  return part;
}

Lifter::Window Lifter::reinterpreted(const ir::Op& op) {
  const ir::Value& source = resolved(*op.operand("source").value);
  const auto isRoot = [&](const ir::Value& value) {
    return llvm::any_of(nest_.roots, [&](const Nest::Root& root) { return root.value == &value; });
  };
  const Type type = op.results.front().type;
  const ir::Slice layout = ir::sliceOf(op);
  const IndexIds offsets = mixedList(layout.offsets, op.operandGroup("offsets"));
  const IndexIds sizes = mixedList(layout.sizes, op.operandGroup("sizes"));
  const IndexIds strides = mixedList(layout.strides, op.operandGroup("strides"));
  require((isInvariant(source) || isRoot(source)) && holdsNumbers(type) &&
          source.type.element() == type.element() && offsets.size() == 1 &&
          sizes.size() == type.rank() && strides.size() == type.rank());
  const auto* root =
      std::find_if(nest_.roots.data(), nest_.roots.data() + nest_.roots.size(),
                   [&](const Nest::Root& old) { return old.isFlat && old.value == &source; });
  Window window{.root = static_cast<unsigned>(root - nest_.roots.data()), .offsets = offsets};
  if (window.root == nest_.roots.size()) nest_.roots.push_back({.value = &source, .isFlat = true});
  const IndexId allocation = indices_.sizeOf(window.root, 0);
  IndexId last = offsets.front();
  for (const auto [size, stride, declared] : llvm::zip(sizes, strides, type.shape())) {
    const IndexId steps = indices_.add(size, indices_.constant(-1));
    if (declared != kDynamic) indices_.requireEqual(size, indices_.constant(declared));
    indices_.requireWithin(steps, size);
    indices_.requireWithin(stride, indices_.add(allocation, indices_.constant(1)));
    last = indices_.add(last, indices_.multiply(steps, stride));
    window.dims.push_back({0, size, stride});
  }
  indices_.requireWithin(offsets.front(), allocation);
  indices_.requireWithin(last, allocation);
  return window;
}

void Lifter::requireSame(const Window& a, const Window& b) {
  require(a.root == b.root && a.dims.size() == b.dims.size());
  for (const auto [x, y] : llvm::zip(a.offsets, b.offsets)) indices_.requireEqual(x, y);
  for (const auto [x, y] : llvm::zip(a.dims, b.dims)) {
    require(x.ofRoot == y.ofRoot);
    indices_.requireEqual(x.size, y.size);
    indices_.requireEqual(x.step, y.step);
  }
}

size_t Lifter::addAccess(const ir::Op& op, const Window& window, ArrayRef<IndexId> index,
                         bool writes) {
  Nest::Root& root = nest_.roots[window.root];
  const Type type = root.value->type;
  require(!isClosed_ && index.size() == window.dims.size());
  if (type.isTensor() && (root.isWritten || writes)) {
    require(root.isWritten && window.depth == depth_ && !window.isWritten &&
            llvm::none_of(entries_, [&](const Entry& entry) {
              return entry.after && entry.operand.root == window.root;
            }));
  }
  root.isWritten |= writes;
  Nest::Operand operand{
      .element = type.element().scalar(),
      .root = window.root,
      .index = window.offsets,
      .noted = type.isMemRef() ? &op : nullptr,
      .mustNotAlias = !writes && (hasWritten_ || (isInStatement_ && type.isTensor()))};
  for (const auto [dim, at] : llvm::zip(window.dims, index)) {
    indices_.requireWithin(at, dim.size);
    IndexId& place = operand.index[dim.ofRoot];
    place = indices_.add(place, indices_.multiply(at, dim.step));
  }
  addEntry(std::move(operand));
  return entries_.size() - 1;
}

void Lifter::setWritten(Window window, const ir::Value* result) {
  hasWritten_ = true;
  window.isWritten = true;
  if (result != nullptr) windows_[result] = std::move(window);
}

void Lifter::addElementAccess(const ir::Op& op) {
  const std::optional<ElementAccess> access = elementAccessOf(op);
  require(access && !(isInStatement_ && access->stored != nullptr));
  ArrayRef<ir::Use> operands = op.operandGroup("indices");
  const bool hasMap = op.kind == ir::OpKind::AffineLoad || op.kind == ir::OpKind::AffineStore;
  if (!hasMap && access->stored == nullptr &&
      !llvm::all_of(operands, [&](const ir::Use& use) { return isLinear(*use.value); })) {
    return addLookup(op, *access->shaped->value, operands);
  }
  const IndexIds index = hasMap ? mapResults(mapOf(op, "map"), operands) : indicesOf(operands);
  const Window window = windowOf(*access->shaped->value);
  const size_t entry = addAccess(op, window, index, access->stored != nullptr);
  if (access->stored == nullptr) {
    scalars_[&op.results.front()] = entries_[entry].before;
    return;
  }
  const ScalarId stored = scalarOf(*access->stored->value);
  entries_[entry].after = stored;
  setWritten(window, op.results.empty() ? nullptr : &op.results.front());
}

void Lifter::addLookup(const ir::Op& op, const ir::Value& table, ArrayRef<ir::Use> index) {
  require(!isClosed_ && isInvariant(resolved(table)) && index.size() == table.type.rank());
  SmallVector<ScalarId, 3> operands;
  for (const ir::Use& use : index) operands.push_back(scalarOf(*use.value));
  const ScalarType element = table.type.element().scalar();
  const unsigned root = windowOf(table).root;
  addEntry({.element = element,
            .root = root,
            .noted = table.type.isMemRef() ? &op : nullptr,
            .mustNotAlias = true,
            .isTable = true});
  const ScalarId id = body_.argument(entries_.size() - 1, element);
  body_.instructions[id].operands = operands;
  scalars_[&op.results.front()] = id;
}

void Lifter::addInsertSlice(const ir::Op& op) {
  const Window tile = windowOf(*op.operand("source").value);
  const Window whole = windowOf(*op.operand("dest").value);
  require(tile.isWritten && !whole.isWritten && whole.depth == depth_);
  requireSame(tile, sliceOf(op, whole));
  setWritten(whole, &op.results.front());
}

void Lifter::addCopy(const ir::Op& op) {
  const Window source = windowOf(*op.operand("source").value);
  const Window target = windowOf(*op.operand("dest").value);
  // Bufferization leaves a copy of each tile onto itself.
  if (source.root == target.root && nest_.roots[target.root].isWritten) {
    return requireSame(source, target);
  }
  deepen();
  require(source.dims.size() == target.dims.size() && carriedCount_ == 0);
  IndexIds point;
  for (const auto [from, to] : llvm::zip(source.dims, target.dims)) {
    indices_.requireEqual(from.size, to.size);
    point.push_back(addCounter(indices_.constant(0), to.size, indices_.constant(1)));
  }
  const size_t from = addAccess(op, source, point, false);
  const size_t to = addAccess(op, target, point, true);
  require(entries_[from].operand.element == entries_[to].operand.element);
  entries_[from].operand.mustNotAlias = true;
  entries_[to].after = entries_[from].before;
  nest_.hasTiles = hasWritten_ = isClosed_ = true;
}

void Lifter::addStructured(const ir::Op& op) {
  deepen();
  require(llvm::none_of(entries_, [](const Entry& entry) { return entry.isCarried; }));
  const std::optional<op::Instance> instance = staticInstanceOf(machine_, op);
  require(instance.has_value());

  const unsigned inputCount = machine_.modelOf(op).definition->inputCount();
  SmallVector<std::optional<Window>, 4> windows;
  SmallVector<const ir::Value*, 4> results(op.operands.size());
  const ir::Value* nextResult = op.results.begin();
  for (const auto [position, use] : llvm::enumerate(op.operands)) {
    if (position >= inputCount && typeOf(use).isTensor()) {
      require(nextResult != op.results.end() && nextResult->type == use.value->type);
      results[position] = nextResult++;
    }
    if (position < inputCount) sizesOf(*use.value);
    if (position < inputCount && (isInRegister(*use.value) || isFusedAway(*use.value))) {
      windows.emplace_back();
    } else if (depth_ == 0 && results[position] != nullptr) {
      windows.push_back(addRoot(*use.value));
      nest_.roots.back() = {
          .value = use.value, .isWritten = true, .init = &use, .result = results[position]};
    } else {
      windows.push_back(windowOf(*use.value));
    }
  }
  const auto sizeOf = [&](unsigned operand, unsigned dim) {
    return windows[operand] ? windows[operand]->dims[dim].size
                            : sizesOf(*op.operands[operand].value)[dim];
  };
  IndexIds sizes;
  for (const op::LoopInstance& loop : instance->loops) {
    const auto [operand, dim] = loop.source;
    require(dim < instance->maps[operand].results.size() &&
            instance->maps[operand].results[dim].asDim() == sizes.size());
    sizes.push_back(sizeOf(operand, dim));
    statementLoops_.push_back(addCounter(indices_.constant(0), sizes.back(), indices_.constant(1)));
  }

  const llvm::SaveAndRestore inside(isInStatement_, true);
  SmallVector<ScalarId, 4> elements;
  SmallVector<size_t, 2> outputs;
  for (const auto [position, use, window, map] :
       llvm::enumerate(op.operands, windows, instance->maps)) {
    IndexIds index;
    for (const AffineExpr& result : map.results) {
      if (const auto loop = result.asDim())
        indices_.requireEqual(sizeOf(position, index.size()), sizes[*loop]);
      index.push_back(affine(result, statementLoops_, map.dimCount));
    }
    if (!window) {
      elements.push_back(inputElement(op, *use.value, index));
      continue;
    }
    const auto sharesRoot = [&, root = window->root](size_t other) {
      return entries_[other].operand.root == root;
    };
    require(results[position] == nullptr || llvm::none_of(outputs, sharesRoot));
    const size_t entry = addAccess(op, *window, index, position >= inputCount);
    if (!map.isProjectedPermutation()) entries_[entry].operand.noted = nullptr;
    elements.push_back(entries_[entry].before);
    if (position >= inputCount) outputs.push_back(entry);
  }
  const SmallVector<ScalarId, 2> yields = addBody(op, *instance, elements);
  require(yields.size() == outputs.size());
  for (const auto [entry, yield] : llvm::zip(outputs, yields)) {
    require(body_.typeOf(yield) == entries_[entry].operand.element);
    entries_[entry].after = yield;
  }
  for (size_t output = inputCount; output < windows.size(); ++output) {
    setWritten(*windows[output], results[output]);
  }
  nest_.hasTiles = isClosed_ = true;
}

bool Lifter::isFusedAway(const ir::Value& value) const { return madeShapes_.contains(&value); }

Lifter::IndexIds Lifter::sizesOf(const ir::Value& value) {
  if (isInRegister(value)) return {};
  // An op that is fused into a structured op by itself lies before the nest.
  if (!isFusedAway(value) && program_.fusions.contains(value.definingOp) && depth_ == 0)
    addMaker(*value.definingOp);
  if (isFusedAway(value)) return madeShapes_[&value];
  IndexIds sizes;
  for (const Window::Dim& dim : windowOf(value).dims) sizes.push_back(dim.size);
  return sizes;
}

bool Lifter::isMaker(const ir::Op& op) {
  if (depth_ == 0 || op.results.size() != 1 || !isPureMaker(machine_, op)) return false;
  const ir::Use* use = op.results.front().firstUse;
  return use != nullptr && use->nextUse == nullptr && ir::isStructured(*use->user) &&
         use < use->user->inputs().end();
}

void Lifter::addMaker(const ir::Op& op) {
  const llvm::SaveAndRestore deeper(recursion_, recursion_ + 1);
  require(recursion_ < kMaxRecursion);
  const op::Instance instance = *staticInstanceOf(machine_, op);
  SmallVector<std::optional<IndexId>, 4> loops(instance.loops.size());
  IndexIds sizes;
  for (const auto [use, map] : llvm::zip(op.operands, instance.maps)) {
    sizes = sizesOf(*use.value);
    for (const auto [result, size] : llvm::zip(map.results, sizes)) {
      std::optional<IndexId>& loop = loops[*result.asDim()];
      indices_.requireEqual(size, loop.value_or(size));
      loop = size;
    }
  }
  madeShapes_[&op.results.front()] = sizes;
}

ScalarId Lifter::inputElement(const ir::Op& reader, const ir::Value& value,
                              ArrayRef<IndexId> index) {
  if (isInRegister(value)) return scalarOf(value);
  if (!isFusedAway(value)) return entries_[addAccess(reader, windowOf(value), index, false)].before;
  const ir::Op& maker = *value.definingOp;
  const op::Instance instance = *staticInstanceOf(machine_, maker);
  for (const auto [at, size] : llvm::zip(index, madeShapes_[&value]))
    indices_.requireWithin(at, size);
  IndexIds point(index.size());
  for (const auto [result, at] : llvm::zip(instance.maps.back().results, index))
    point[*result.asDim()] = at;
  const llvm::SaveAndRestore loops(statementLoops_, point);
  const llvm::SaveAndRestore deeper(recursion_, recursion_ + 1);
  require(recursion_ < kMaxRecursion);
  SmallVector<ScalarId, 4> elements;
  for (const auto [use, map] : llvm::zip(maker.operands, instance.maps)) {
    IndexIds own;
    for (const AffineExpr& result : map.results) own.push_back(point[*result.asDim()]);
    elements.push_back(inputElement(maker, *use.value, own));
  }
  const SmallVector<ScalarId, 2> yields = addBody(maker, instance, elements);
  require(yields.size() == 1 && body_.typeOf(yields.front()) == value.type.element().scalar());
  return yields.front();
}

SmallVector<ScalarId, 2> Lifter::addBody(const ir::Op& op, const op::Instance& instance,
                                         ArrayRef<ScalarId> elements) {
  if (op.regions.empty() || op.regions.front().blocks.empty())
    return addNamedBody(bodyOf(instance, op.nameRange), elements);
  const ArrayRef<ir::Block*> blocks = op.regions.front().blocks;
  require(blocks.size() == 1 && !blocks.front()->ops.empty() &&
          leavesRegion(*blocks.front()->ops.back()));
  for (const auto [argument, element] : llvm::zip(blocks.front()->arguments, elements)) {
    require(argument.type.scalar() == body_.typeOf(element));
    scalars_[&argument] = element;
  }
  addOps(blocks.front()->ops);
  SmallVector<ScalarId, 2> yields;
  for (const ir::Use& use : blocks.front()->ops.back()->operands) {
    yields.push_back(scalarOf(*use.value));
  }
  return yields;
}

SmallVector<ScalarId, 2> Lifter::addNamedBody(const ScalarProgram& body,
                                              ArrayRef<ScalarId> elements) {
  using Kind = ScalarInstruction::Kind;
  SmallVector<ScalarId, 8> ids;
  for (ScalarInstruction step : body.instructions) {
    if (step.kind == Kind::Argument) {
      ids.push_back(elements[step.immediate]);
    } else if (step.kind == Kind::LoopIndex) {
      ids.push_back(scalarOfIndex(statementLoops_[step.immediate]));
    } else {
      for (ScalarId& operand : step.operands) operand = ids[operand];
      ids.push_back(body_.instructions.size());
      body_.instructions.push_back(std::move(step));
    }
  }
  SmallVector<ScalarId, 2> yields;
  for (const ScalarId yield : body.yields) yields.push_back(ids[yield]);
  return yields;
}

}  // namespace oplens::exec::registers
