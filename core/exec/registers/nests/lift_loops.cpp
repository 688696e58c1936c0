#include <llvm/ADT/DenseSet.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/nests/lifter.h"
#include "core/exec/structured/run_nest.h"

namespace oplens::exec::registers {
namespace {

using ir::OpKind;

SmallVector<const ir::Value*, 2> listOf(ArrayRef<ir::Use> uses) {
  SmallVector<const ir::Value*, 2> values;
  for (const ir::Use& use : uses) values.push_back(use.value);
  return values;
}

SmallVector<const ir::Value*, 2> listOf(ArrayRef<ir::Value> values) {
  return llvm::to_vector<2>(llvm::make_pointer_range(values));
}

bool isOnlyReinterpreted(const ir::Value& value) {
  const ir::Use* use = value.firstUse;
  while (use != nullptr && use->user->kind == OpKind::MemRefReinterpretCast) use = use->nextUse;
  return use == nullptr;
}

template <typename Start>
std::optional<Nest> tryToLift(Machine& machine, const Program& program, const Start& start,
                              unsigned level) {
  for (const bool unrollsLanes : {false, true}) {
    Lifter lifter(machine, program, level, unrollsLanes);
    try {
      return lifter.lift(start);
    } catch (const Lifter::Unsuitable&) {
      if (!lifter.hasSeenVectors()) break;
    } catch (const Stop&) {
      break;  // The op's handler meets it again, if the op runs.
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Nest> liftNest(Machine& machine, const Program& program, const ir::Op& op,
                             unsigned level) {
  return tryToLift(machine, program, op, level);
}

std::optional<Nest> liftNest(Machine& machine, const Program& program, const ir::Block& header,
                             unsigned level) {
  return tryToLift(machine, program, header, level);
}

Nest Lifter::lift(const ir::Op& op) {
  addOp(op);
  return finish();
}

Nest Lifter::lift(const ir::Block& header) {
  addBranchLoop(header, listOf(header.arguments));
  return finish();
}

void Lifter::addOps(ArrayRef<ir::Op*> ops) {
  for (const ir::Op* op : ops) {
    if (!leavesRegion(*op) && !isBranch(*op) && !machine_.skipped.contains(op)) addOp(*op);
  }
}

void Lifter::addOp(const ir::Op& op) {
  switch (op.kind) {
    case OpKind::Scalar:
    case OpKind::Constant:
      if (!llvm::all_of(op.results, isInRegister)) return addVectorOp(op);
      if (op.kind == OpKind::Scalar && canTrap(op.scalarOp) && !isInvariant(op.results.front())) {
        require(!isClosed_);
        scalarOf(op.results.front());
      }
      return;
    case OpKind::AffineApply:
    case OpKind::AffineMin:
    case OpKind::AffineMax:
    case OpKind::MemRefDim:
    case OpKind::TensorDim:
      indexOf(op.results.front());
      return;
    case OpKind::LinalgIndex: {
      const auto loop = static_cast<uint64_t>(op.attr("dim").asInteger().value_or(-1));
      require(loop < statementLoops_.size());
      indexIds_[&op.results.front()] = statementLoops_[loop];
      return;
    }
    case OpKind::ScfFor:
    case OpKind::AffineFor:
      return addFor(op);
    case OpKind::ScfParallel:
    case OpKind::ScfForall:
    case OpKind::AffineParallel:
      return addParallel(op);
    case OpKind::ScfReduce:
      return require(op.operands.empty());
    case OpKind::ScfForallInParallel:
      return require(llvm::all_of(op.regions.front().blocks,
                                  [](const ir::Block* block) { return block->ops.empty(); }));
    case OpKind::MemRefLoad:
    case OpKind::MemRefStore:
    case OpKind::AffineLoad:
    case OpKind::AffineStore:
    case OpKind::TensorExtract:
    case OpKind::TensorInsert:
      return addElementAccess(op);
    case OpKind::MemRefSubview:
    case OpKind::TensorExtractSlice: {
      Window part = sliceOf(op, windowOf(*op.operand("source").value));
      windows_[&op.results.front()] = std::move(part);
      return;
    }
    case OpKind::MemRefReinterpretCast: {
      Window window = reinterpreted(op);
      windows_[&op.results.front()] = std::move(window);
      return;
    }
    case OpKind::MemRefExtractStridedMetadata:
      // Its first result is the same allocation, which is all that `reinterpret_cast` looks at.
      windowOf(*op.operand("source").value);
      require(isOnlyReinterpreted(op.results.front()));
      passed_[&op.results.front()] = &resolved(*op.operand("source").value);
      return;
    case OpKind::TensorInsertSlice:
      return addInsertSlice(op);
    case OpKind::MemRefCopy:
      return addCopy(op);
    default:
      if (isMaker(op)) return addMaker(op);
      return ir::isStructured(op) ? addStructured(op) : addVectorOp(op);
  }
}

IndexId Lifter::addCounter(IndexId lower, IndexId upper, IndexId step) {
  require(indices_.loopCount() < IndexProgram::kMaxLoops);
  return indices_.counter(lower, upper, step);
}

void Lifter::addFor(const ir::Op& op) {
  const ArrayRef<ir::Block*> blocks = op.regions.front().blocks;
  require(blocks.size() == 1 && !blocks.front()->arguments.empty() && !op.attr("unsignedCmp"));
  const ir::Block& block = *blocks.front();
  const ir::Value& counter = block.arguments.front();
  require(isInRegister(counter));
  ArrayRef<ir::Use> inits = op.operands;
  IndexIds bounds;
  if (op.kind == OpKind::ScfFor) {
    bounds = indicesOf(inits.take_front(3));
    inits = inits.drop_front(3);
  } else {
    const auto [lower, upper] = boundMapsOf(op);
    bounds.push_back(extremeOf(mapResults(*lower, inits), true));
    bounds.push_back(extremeOf(mapResults(*upper, inits), false));
    bounds.push_back(indices_.constant(op.attr("step").asInteger().value_or(1)));
  }
  if (depth_ == 0) bounds[0] = indices_.inRegister(counter.slot, counter.type.scalar().width());
  const ValueList arguments = listOf(block.arguments.drop_front());
  enterLoop(listOf(inits), arguments);
  indexIds_[&counter] = addCounter(bounds[0], bounds[1], bounds[2]);
  addOps(block.ops);
  const bool yields = !block.ops.empty() && leavesRegion(*block.ops.back());
  leaveLoop(yields ? listOf(block.ops.back()->operands) : ValueList(), arguments,
            listOf(op.results));
}

void Lifter::addParallel(const ir::Op& op) {
  const ArrayRef<ir::Block*> blocks = op.regions.front().blocks;
  require(blocks.size() == 1 && op.results.empty());
  const ArrayRef<ir::Value> counters = blocks.front()->arguments;
  IndexIds lower;
  IndexIds upper;
  IndexIds steps;
  if (op.kind == OpKind::ScfParallel) {
    lower = indicesOf(op.operandGroup("lower"));
    upper = indicesOf(op.operandGroup("upper"));
    steps = indicesOf(op.operandGroup("steps"));
  } else if (op.kind == OpKind::ScfForall) {
    lower = mixedList(integersOf(op, "staticLowerBound"), op.operandGroup("lower"));
    upper = mixedList(integersOf(op, "staticUpperBound"), op.operandGroup("upper"));
    steps = mixedList(integersOf(op, "staticStep"), op.operandGroup("steps"));
  } else {
    ArrayRef<ir::Use> operands = op.operands;
    // With more results than loops, some bound is the least or greatest of several.
    lower = mapResults(mapOf(op, "lowerBoundsMap"), operands);
    upper = mapResults(mapOf(op, "upperBoundsMap"), operands);
    steps = mixedList(op.attr("steps").asIntegers().value_or(Indices(lower.size(), 1)), {});
  }
  require(llvm::all_equal({counters.size(), lower.size(), upper.size(), steps.size()}));
  enterLoop({}, {});
  for (const auto [counter, from, to, step] : llvm::zip(counters, lower, upper, steps)) {
    nest_.parallelLoops |= uint64_t{1} << indices_.loopCount();
    indexIds_[&counter] = addCounter(from, to, step);
  }
  addOps(blocks.front()->ops);
  leaveLoop({}, {}, {});
}

void Lifter::addBranchLoop(const ir::Block& header, const ValueList& inits) {
  const BranchLoops& loops = program_.branchLoops;
  const LoopBody& blocks = *loops.bodyOf(header);
  headers_.insert(&header);
  const ir::Op& branch = *header.ops.back();
  const ir::Op* test = branch.operands.front().value->definingOp;
  require(header.ops.size() == 2 && test == header.ops.front() && test->kind == OpKind::Scalar &&
          test->scalarOp == ScalarOp::CmpI &&
          immediateOf(*test, 0) == static_cast<uint32_t>(IntPredicate::Slt) && !blocks.empty());
  const ir::Value& counter = *test->operands.front().value;
  const ArrayRef<ir::Use> yields = loops.edgeAfter(*blocks.back()).operands;
  require(counter.ownerBlock == &header && counter.type.isIndex() &&
          llvm::all_equal({inits.size(), yields.size(), header.arguments.size()}));
  const ir::Op* next = yields[counter.position].value->definingOp;
  require(next != nullptr && next->kind == OpKind::Scalar && next->scalarOp == ScalarOp::AddI &&
          next->operands.front().value == &counter &&
          (immediateOf(*next, 0) & ~kNoSignedWrap) == 0);
  const auto withoutCounter = [&](ValueList values) {
    values.erase(values.begin() + counter.position);
    return values;
  };

  // Neither bound can depend on the counter, which has no index yet.
  const IndexId lower =
      depth_ == 0 ? indices_.inRegister(counter.slot, 64) : indexOf(*inits[counter.position]);
  const IndexId upper = indexOf(*test->operands.back().value);
  const IndexId step = indexOf(*next->operands.back().value);
  const ValueList arguments = withoutCounter(listOf(header.arguments));
  const bool isOutermost = depth_ == 0;
  enterLoop(withoutCounter(inits), arguments);
  indexIds_[&counter] = addCounter(lower, upper, step);
  if (isOutermost) nest_.branchCounter = indexIds_[&counter];
  const ir::Successor* edge = &branch.successors.front();
  for (const ir::Block* block : blocks) {
    if (loops.bodyOf(*block) != nullptr) {
      addBranchLoop(*block, listOf(edge->operands));
    } else {
      for (const auto [argument, use] : llvm::zip(block->arguments, edge->operands)) {
        passed_[&argument] = &resolved(*use.value);
      }
      addOps(block->ops);
    }
    edge = &loops.edgeAfter(*block);
  }
  leaveLoop(withoutCounter(listOf(yields)), arguments, arguments);
  // After the loop it is no longer the iteration's.
  indexIds_.erase(&counter);
  scalars_.erase(&counter);
}

void Lifter::deepen() {
  require(!isClosed_ && !hasWritten_ && !isInStatement_);
  for (Entry& entry : entries_) {
    entry.operand.mustNotAlias = true;
    require(!entry.isCarried || !readsOperand(body_, entry.before));
  }
}

void Lifter::enterLoop(const ValueList& inits, const ValueList& arguments) {
  deepen();
  require(inits.size() == arguments.size());
  const size_t count =
      llvm::count_if(arguments, [](const ir::Value* value) { return !value->type.isMemRef(); });
  if (depth_ == 0) carriedCount_ = count;
  // Each loop must carry just what the outermost one does.
  require(count == carriedCount_);
  llvm::SmallDenseSet<unsigned> roots;
  for (const auto [init, argument] : llvm::zip(inits, arguments)) {
    if (isInRegister(*argument)) {
      if (depth_ == 0) {
        addEntry({.element = argument->type.scalar(), .id = argument->slot}).isCarried = true;
      }
      const auto outer = carriedEntries_.find(&resolved(*init));
      // Inside, the outer loop's argument would still be the value from before this loop.
      require(depth_ == 0 || (outer != carriedEntries_.end() && scalars_.erase(outer->first)));
      const size_t entry = depth_ == 0 ? entries_.size() - 1 : outer->second;
      carriedEntries_[argument] = entry;
      scalars_[argument] = entries_[entry].before;
      continue;
    }
    // Bufferization leaves loops that carry a memref, and never change it.
    if (argument->type.isMemRef()) {
      if (depth_ == 0) {
        Window window = addRoot(*argument);
        windows_[argument] = std::move(window);
      } else {
        passed_[argument] = &resolved(*init);
      }
      continue;
    }
    require(argument->type.isTensor());
    Window window = depth_ == 0 ? addRoot(*argument) : windowOf(*init);
    Nest::Root& root = nest_.roots[window.root];
    root.isWritten |= depth_ == 0;
    require(root.isWritten && window.depth == depth_ && roots.insert(window.root).second);
    ++window.depth;
    windows_[argument] = std::move(window);
  }
  ++depth_;
}

void Lifter::leaveLoop(const ValueList& yields, const ValueList& arguments,
                       const ValueList& results) {
  require(llvm::all_equal({yields.size(), arguments.size(), results.size()}));
  --depth_;
  SmallVector<ScalarId, 2> numbers;
  for (const auto [yield, argument] : llvm::zip(yields, arguments)) {
    numbers.push_back(isInRegister(*argument) ? scalarOf(*yield) : 0);
  }
  for (const auto [yield, argument, result, number] :
       llvm::zip(yields, arguments, results, numbers)) {
    if (isInRegister(*argument)) {
      // An outer loop must yield the result of the inner one as it is.
      Entry& entry = entries_[carriedEntries_[argument]];
      require(!isClosed_ || entry.after == number);
      entry.after = scalars_[result] = number;
      continue;
    }
    if (argument->type.isMemRef()) {
      require(&resolved(*yield) == &resolved(*argument));
      passed_[result] = &resolved(*argument);
      continue;
    }
    Window window = windowOf(*yield);
    require(window.isWritten);
    requireSame(window, windowOf(*argument));
    windows_[result] = std::move(window);
  }
  isClosed_ = true;
}

void Lifter::observeIndices() {
  const auto observe = [&](ScalarId id) {
    if (indicesOfScalars_.contains(id)) indices_.observe(indicesOfScalars_[id]);
  };
  for (const Entry& entry : entries_) {
    for (const IndexId index : entry.operand.index) indices_.observe(index);
    if (entry.after) observe(*entry.after);
  }
  for (const auto [id, step] : llvm::enumerate(body_.instructions)) {
    if (!indicesOfScalars_.contains(id)) llvm::for_each(step.operands, observe);
  }
}

Nest Lifter::finish() {
  observeIndices();
  ScalarProgram body;
  std::vector<ScalarId> ids(body_.instructions.size());
  SmallVector<ScalarId, 2> yields;
  for (const bool outputs : {false, true}) {
    nest_.inputCount = nest_.operands.size();
    for (const Entry& entry : entries_) {
      if (entry.after.has_value() != outputs) continue;
      ids[entry.before] = body.argument(nest_.operands.size(), entry.operand.element);
      nest_.operands.push_back(entry.operand);
      if (outputs) yields.push_back(*entry.after);
    }
  }
  for (auto [step, id] : llvm::zip_equal(body_.instructions, ids)) {
    if (isLookup(step)) {
      step.immediate = ids[entries_[step.immediate].before];
    } else if (step.kind == ScalarInstruction::Kind::Argument) {
      continue;
    }
    require(fitsRegister(step.type));
    for (ScalarId& operand : step.operands) operand = ids[operand];
    id = body.instructions.size();
    body.instructions.push_back(std::move(step));
  }
  for (const ScalarId yield : yields) body.yields.push_back(ids[yield]);
  require(!yields.empty() && !hasFlags(body) && unusedReads_.empty() &&
          !(nest_.skipsLanes && nest_.parallelLoops != 0));
  for (const auto [position, operand] : llvm::enumerate(nest_.operands)) {
    operand.isRead = operand.isTable || readsOperand(body, position);
  }
  body_ = std::move(body);
  return std::move(nest_);
}

}  // namespace oplens::exec::registers
