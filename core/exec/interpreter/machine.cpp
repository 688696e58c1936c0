#include "core/exec/interpreter/machine.h"

#include <array>
#include <utility>

#include <llvm/ADT/ScopeExit.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/learned/learned_ops.h"
#include "core/exec/registers/activation.h"
#include "core/exec/registers/compiler.h"
#include "core/exec/values/value_text.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

Handler handlerOf(OpKind kind) {
  static const auto kHandlers = [] {
    std::array<Handler, UINT8_MAX + 1> handlers{};
    for (const auto find : {scalarHandler, controlHandler, affineHandler, tensorHandler,
                            memRefHandler, viewHandler, linalgHandler, vectorHandler}) {
      for (size_t n = 0; n < handlers.size(); ++n) {
        if (const Handler handler = find(static_cast<OpKind>(n))) handlers[n] = handler;
      }
    }
    handlers[static_cast<size_t>(OpKind::None)] = runLearned;
    return handlers;
  }();
  return kHandlers[static_cast<size_t>(kind)];
}

Range placeOf(const ir::Value& value) {
  return value.definingOp != nullptr ? value.definingOp->nameRange : value.nameRange;
}

}  // namespace

bool fitsType(const RunContext& context, const View& view, Type type) {
  if (!type.isShaped() || type.element().element().scalar() != view.element) return false;
  if (type.isVector()) return view.lanes == 1 && view.shape == shapeOf(context, type);
  const bool holdsVectors = type.element().isVector();
  return view.lanes == (holdsVectors ? elementCount(laneShapeOf(context, type)) : 1) &&
         (!type.isRanked() || compatibleShapes(type.shape(), view.shape));
}

bool leavesRegion(const ir::Op& op) {
  if (op.kind == OpKind::None) return isReturn(op);
  return op.has(ir::Trait::ReturnLike) || op.kind == OpKind::ScfCondition ||
         op.kind == OpKind::VectorYield;
}

bool isBranch(const ir::Op& op) {
  return !op.successors.empty() && op.kind != OpKind::None && op.has(ir::Trait::Branch);
}

bool isSharedBetweenIterations(const ir::Use& shaped) {
  const ir::Block* owner = shaped.value->ownerBlock;
  return typeOf(shaped).isMemRef() ||
         (owner != nullptr && owner->parent->parent->kind == OpKind::ScfForall);
}

Machine::Machine(RunContext& context, const Subject& subject)
    : context(context),
      file(*subject.file),
      facts(subject.facts ? subject.facts : std::make_shared<FileFacts>(file)),
      toleratesErrorsElsewhere_(subject.toleratesErrorsElsewhere) {}

Machine::~Machine() = default;

void Machine::restart() {
  statics.clear();
  nextAddress = kFirstAddress;
}

void Machine::requireSound(const ir::Op& op) const {
  std::vector<Diagnostic>& found = context.outcome().errors;
  for (const ir::Fault& error : facts->errorsIn(file.unitAt(op.range.begin))) {
    const bool concernsOp =
        error.op == nullptr || op.range.contains(error.op->range) || op.range.contains(error.range);
    if (toleratesErrorsElsewhere_ && !concernsOp) continue;
    found.push_back({.range = error.range, .message = error.message, .notes = error.notes});
  }
  if (!found.empty())
    throw Stop{Stop::Kind::Invalid, found[0].range, found[0].message, found[0].notes};
}

Values Machine::call(const ir::Op& function, Values arguments, const ir::Op& site) {
  if (function.isBroken) requireSound(function);
  const ir::Region& body = function.regions.front();
  if (body.blocks.empty()) {
    const StringRef name = facts->nameOf(function);
    std::optional<Values> results = callRuntime(*this, name, arguments, site);
    if (!results) {
      cannotEvaluate(site.nameRange, formatted("'@{0}', which has no body", printable(name)));
    }
    return std::move(*results);
  }
  Frame frame(*this, function);
  Values results = frame.run(body, std::move(arguments));
  frame.freeStack({body.range.end - 1, body.range.end});
  return results;
}

const Liveness& Machine::livenessOf(const ir::Op& root) {
  std::unique_ptr<Liveness>& liveness = liveness_[&root];
  if (!liveness) {
    requireSound(root);
    addSkippedOps(root, file.dialects(), skipped);
    liveness = std::make_unique<Liveness>(
        root, tracing ? tracing->namedValues() : llvm::DenseSet<const ir::Value*>());
  }
  return *liveness;
}

registers::Program* Machine::programOf(const ir::Op& root) {
  if (context.request().engine != Engine::Fast || tracing) return nullptr;
  const auto [entry, isNew] = programs_.try_emplace(&root);
  if (isNew) entry->second = registers::compile(*this, root);
  // Compiled regions do not count their depth, so the interpreter takes over near the limit.
  return entry->second && depth + entry->second->depth <= kMaxDepth ? entry->second.get() : nullptr;
}

Machine::Prepared& Machine::prepared(const ir::Op& op) {
  std::unique_ptr<Prepared>& known = prepared_[&op];
  if (known) return *known;
  if (!ir::canLower(op)) {
    cannotEvaluate(op.nameRange,
                   formatted("'{0}': its definition is missing or has errors", op.name));
  }
  Result<ir::Structured, ir::Fault> model = ir::lowerWithNames(file, op, facts->releaseOf(op));
  if (!model) throw Stop{Stop::Kind::Invalid, model.error().range, model.error().message};
  known = std::make_unique<Prepared>(Prepared{std::move(*model)});
  return *known;
}

std::string Machine::nameOf(const ir::Use& use) const {
  const StringRef text = use.range.in(file.text());
  return text.starts_with("%") ? "'" + text.str() + "'" : "an operand";
}

Frame::Frame(Machine& machine, const ir::Op& root)
    : machine_(machine),
      root_(root),
      liveness_(machine.livenessOf(root)),
      isOutermost_(machine.depth == 0) {
  registers::Program* program = machine.programOf(root);
  bytes_ = liveness_.slotCount() * sizeof(Value) + (program != nullptr ? program->vectorBytes : 0);
  context().budget()->require(bytes_, root.nameRange, "this call");
  slots_.resize(program != nullptr ? program->slotCount : liveness_.slotCount());
  if (program != nullptr) {
    activation_ = std::make_unique<registers::Activation>(*this, slots_.data(), *program);
  }
}

Frame::~Frame() { context().budget()->used -= bytes_; }

void Frame::execute(const ir::Op& op) {
  if (machine_.skipped.contains(&op)) return;
  const Handler handler = handlerOf(op.kind);
  if (handler == nullptr) cannotEvaluate(op.nameRange, "'" + printable(op.name) + "'");
  if (context().request().checksAssumptions) {
    if (const Handler check = assumptionCheckOf(op)) check(*this, op);
  }
  if (machine_.tracing) return machine_.tracing->during(*this, op, [&] { handler(*this, op); });
  handler(*this, op);
}

Values Frame::run(const ir::Region& region, Values arguments) {
  runInPlace(region, arguments);
  return arguments;
}

void Frame::runInPlace(const ir::Region& region, Values& values) {
  if (region.blocks.empty()) return values.clear();
  const auto unnest = llvm::make_scope_exit([&] { --machine_.depth; });
  if (++machine_.depth > kMaxDepth) {
    throw Stop{Stop::Kind::Limit, region.parent->nameRange,
               formatted("calls and regions nest more than {0} deep; does a recursion never end?",
                         kMaxDepth)};
  }
  if (activation_ && activation_->run(region, values)) return;
  for (const ir::Block* block = region.blocks.front(); block != nullptr;) {
    context().tick();
    bind(*block, values);
    for (const ir::Op* op : std::exchange(block, nullptr)->ops) {
      if (leavesRegion(*op)) {
        leave(*op, values);
        continue;
      }
      if (isBranch(*op)) {
        const ir::Successor& successor = chooseSuccessor(*op);
        takeInto(successor.operands, values);
        block = successor.block;
      } else {
        execute(*op);
      }
      releaseElements(liveness_.deadAfter(*op));
    }
  }
}

void Frame::leave(const ir::Op& terminator, Values& values) {
  takeInto(terminator.operands, values);
  if (isReturn(terminator)) machine_.lastReturn = &terminator;
  releaseElements(liveness_.deadAfter(terminator));
}

void Frame::bind(const ir::Block& block, Values& arguments) {
  for (const auto [argument, value] : llvm::zip(block.arguments, arguments)) {
    if (Scalar* scalar = std::get_if<Scalar>(&value)) {
      set(argument, std::move(*scalar));
    } else {
      set(argument, std::move(value));
    }
  }
  arguments.clear();
  releaseElements(liveness_.deadOnEntry(block));
}

void Frame::releaseElements(ArrayRef<uint32_t> slots) {
  for (const uint32_t dead : slots) {
    if (View* view = std::get_if<View>(&slots_[dead])) view->buffer.reset();
  }
}

const ir::Successor& Frame::chooseSuccessor(const ir::Op& branch) {
  if (branch.kind == OpKind::CfBr) return branch.successors.front();
  const Scalar& flag = definedScalar(branch.operands.front());
  if (branch.kind == OpKind::CfCondBr) return branch.successors[flag.bits.isOne() ? 0 : 1];
  const Indices cases = branch.attr("case_values").asIntegers().value_or(Indices());
  const auto* found = llvm::find_if(
      cases, [&](int64_t value) { return Scalar::ofInteger(value, flag.type).bits == flag.bits; });
  const size_t chosen = found == cases.end() ? 0 : found - cases.begin() + 1;
  if (chosen >= branch.successors.size()) malformed(branch, "it has more cases than successors");
  return branch.successors[chosen];
}

const Scalar& Frame::scalar(const ir::Use& use) {
  const Scalar* scalar = std::get_if<Scalar>(&slot(*use.value));
  if (scalar == nullptr) malformed(*use.user, machine_.nameOf(use) + " is no scalar");
  return *scalar;
}

const Scalar& Frame::definedScalar(const ir::Use& use) {
  const Scalar& value = scalar(use);
  if (value.undefined) usedUndefined(use.range, machine_.nameOf(use), value.undefined);
  return value;
}

int64_t Frame::index(const ir::Use& use) {
  return definedScalar(use).bits.sextOrTrunc(64).getSExtValue();
}

Indices Frame::indices(ArrayRef<ir::Use> uses) {
  Indices values;
  for (const ir::Use& use : uses) values.push_back(index(use));
  return values;
}

const View& Frame::view(const ir::Use& use) {
  const View* view = std::get_if<View>(&slot(*use.value));
  if (view != nullptr) return *view;
  // That is all that `ub.poison` makes of a memref.
  if (std::holds_alternative<std::monostate>(slot(*use.value))) {
    undefinedBehaviour(use.range, machine_.nameOf(use) + " is poison");
  }
  malformed(*use.user, machine_.nameOf(use) + " is no tensor, memref or vector");
}

void Frame::checkAlive(const ir::Use& use, const View& view) const {
  const Buffer::Life& life = view.buffer->life;
  if (!life.freedAt) return;
  const bool wasOnStack = life.storage == Buffer::Life::Storage::Stack;
  undefinedBehaviour(
      use.range, machine_.nameOf(use) + " is used after its memory was freed",
      {{*life.freedAt, wasOnStack ? "the scope of its alloca ended here" : "it was freed here"}});
}

const View& Frame::readable(const ir::Use& use) {
  const View& value = view(use);
  checkAlive(use, value);
  const OpKind kind = use.user->kind;
  const bool touchesOneElement = kind == OpKind::MemRefLoad || kind == OpKind::MemRefStore ||
                                 kind == OpKind::AffineLoad || kind == OpKind::AffineStore;
  if (!touchesOneElement && !value.fitsBuffer()) {
    undefinedBehaviour(use.range, machine_.nameOf(use) + " reaches outside its allocation",
                       {{value.buffer->life.allocatedAt, "it was allocated here"}});
  }
  return value;
}

View Frame::writable(const ir::Use& use) {
  if (!typeOf(use).isTensor() && !typeOf(use).isVector()) return writableMemRef(use);
  readable(use);
  View tensor = std::get<View>(take(use));
  if (tensor.ownsBuffer()) return tensor;
  return context().copyOf(tensor, use.user->nameRange);
}

const View& Frame::writableMemRef(const ir::Use& use) {
  const View& memref = readable(use);
  Buffer::Life& life = memref.buffer->life;
  if (life.isReadOnly) {
    const bool isGlobal = life.storage == Buffer::Life::Storage::Global;
    undefinedBehaviour(use.range,
                       formatted("{0} is {1}, and cannot be written", machine_.nameOf(use),
                                 isGlobal ? "constant" : "read-only"),
                       {{life.allocatedAt, "it is defined here"}});
  }
  life.wasWritten = true;
  return memref;
}

int64_t Frame::locate(const ir::Use& shaped, const View& view, ArrayRef<int64_t> index) {
  const Range where = shaped.user->nameRange;
  if (index.size() != view.rank()) malformed(*shaped.user, "it needs an index for each dim");
  if (!view.contains(index)) {
    undefinedBehaviour(
        where, formatted("the index {0} is out of bounds: {1} has the shape {2}", indexText(index),
                         machine_.nameOf(shaped), shapeText(view.shape)));
  }
  if (!view.fitsBuffer()) {
    const Indices ones(view.rank(), 1);
    if (!view.slice(index, ones, ones).fitsBuffer()) {
      undefinedBehaviour(where,
                         formatted("the element {0} of {1} lies outside its allocation",
                                   indexText(index), machine_.nameOf(shaped)),
                         {{view.buffer->life.allocatedAt, "it was allocated here"}});
    }
  }
  return view.positionOf(index);
}

void Frame::noteAccess(const ir::Use& shaped, Access access, const View& elements) {
  if (machine_.races.isWatching() && isSharedBetweenIterations(shaped)) {
    machine_.races.note(*shaped.user, access, elements);
  }
}

void Frame::noteAccess(const ir::Use& shaped, Access access, const View& view, int64_t position) {
  if (machine_.races.isWatching() && isSharedBetweenIterations(shaped)) {
    machine_.races.note(*shaped.user, access, *view.buffer, view.byteAt(position),
                        bytesOf(view.element) * view.lanes);
  }
}

Value Frame::take(const ir::Use& use) {
  Value& value = slot(*use.value);
  Value taken = value;
  View* view = std::get_if<View>(&value);
  if (view != nullptr && liveness_.isLast(use)) view->buffer.reset();
  return taken;
}

Values Frame::take(ArrayRef<ir::Use> uses) {
  Values values;
  takeInto(uses, values);
  return values;
}

void Frame::takeInto(ArrayRef<ir::Use> uses, Values& values) {
  for (const ir::Use& use : uses) {
    if (const Scalar* scalar = std::get_if<Scalar>(&slot(*use.value))) {
      values.emplace_back(*scalar);
    } else {
      values.push_back(take(use));
    }
  }
}

void Frame::set(const ir::Value& target, Scalar value) {
  if (value.type != target.type.scalar()) {
    cannotEvaluate(placeOf(target),
                   formatted("{0} as a value of type {1}", value.type, target.type));
  }
  if (machine_.tracing && isOutermost_) machine_.tracing->noteValue(target, value);
  slot(target) = std::move(value);
}

void Frame::set(const ir::Value& target, Value value) {
  if (Scalar* scalar = std::get_if<Scalar>(&value)) return set(target, std::move(*scalar));
  const Type type = target.type;
  if (const View* view = std::get_if<View>(&value)) {
    if (!fitsType(context(), *view, type)) {
      undefinedBehaviour(placeOf(target), formatted("at run time this is {0}, which is not a {1}",
                                                    valueTypeText(*view), type));
    }
    if (machine_.tracing && isOutermost_) machine_.tracing->noteValue(target, *view);
  }
  slot(target) = std::move(value);
}

void Frame::setResults(const ir::Op& op, Values values) {
  if (values.size() < op.results.size()) malformed(op, "it has more results than values");
  for (const auto [result, value] : llvm::zip(op.results, values)) set(result, std::move(value));
}

void Frame::freeStack(Range where) {
  for (; !stack.empty(); stack.pop_back()) {
    const std::shared_ptr<Buffer> buffer = stack.back().lock();
    if (!buffer) continue;
    buffer->life.freedAt = where;
    buffer->release();
  }
}

}  // namespace oplens::exec
