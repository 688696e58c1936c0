#include "core/ir/parse/function_bodies.h"

#include <thread>
#include <utility>

#include "core/source/parallel.h"

namespace oplens::ir {
namespace {

constexpr size_t kLeastBytesToShare = size_t{512} << 10;
constexpr size_t kBytesPerBatch = size_t{128} << 10;
/// Each alias between ops ends a run and its last batch. Many small batches would be slower than
/// one thread, and each would get the allowances of a whole unit.
constexpr size_t kMostRuns = 8;

}  // namespace

FunctionBodies::FunctionBodies(Cursor& in, FileState& file)
    : in_(in), file_(file), mayPostpone_(in.unit().range.size() >= kLeastBytesToShare) {}

void FunctionBodies::readAlongside(function_ref<void()> readOps) {
  mayPostpone_ &= ++runs_ <= kMostRuns;
  if (!mayPostpone_) return readOps();
  queueBatch(/*isLast=*/false);  // Nothing yet, but the others must wait for more.
  const std::thread::id caller = std::this_thread::get_id();
  onThreads(in_.unit().range.size() / kBytesPerBatch, [&] {
    if (std::this_thread::get_id() == caller) {
      try {
        readOps();
      } catch (...) {
        queueBatch(/*isLast=*/true);  // The others would wait for ever.
        throw;
      }
      queueBatch(/*isLast=*/true);
    }
    readBatches();
  });
}

bool FunctionBodies::postpone(Draft& draft) {
  Op& op = *draft.op;
  if (!mayPostpone_ || op.isBroken || op.isGenericForm || !op.isFunction() ||
      op.definition->regions.size() != 1 || !draft.regions.empty() || !file_.names.isEmpty()) {
    return false;
  }
  // After a syntax error, a function may seem to go on and hold this one. It has no region until it
  // is finished, so no other thread may have it yet.
  if (!unqueued_.empty() && unqueued_.back().function->regions.empty()) return false;
  // A lost brace is best placed by reading on, which also keeps it from being sought again.
  const StringRef text = in_.text();
  const std::optional<Offset> end = Lexer(text, {in_.here(), in_.unit().range.end}).endOfBraces();
  const std::optional<size_t> closerColumn = end ? columnOf(text, *end - 1) : std::nullopt;
  mayPostpone_ = end && (!closerColumn || closerColumn == columnOf(text, op.range.begin));
  if (!mayPostpone_) return false;

  if (!unqueued_.empty() && in_.here() - unqueued_.front().braces.begin >= kBytesPerBatch) {
    queueBatch(/*isLast=*/false);
  }
  const Range braces{in_.here(), *end};
  unqueued_.push_back({&op, braces, file_.storage.copy(draft.arguments), in_.depth()});
  draft.arguments.clear();
  draft.regions.push_back({.range = braces});
  in_.skipTo(*end);
  return true;
}

void FunctionBodies::queueBatch(bool isLast) {
  const std::scoped_lock lock(mutex_);
  if (!unqueued_.empty()) {
    batches_.push_back({std::exchange(unqueued_, {}), file_.opNames.unitFits()});
  }
  mayGrow_ = !isLast;
  queued_.notify_all();
}

FunctionBodies::Batch* FunctionBodies::takeBatch() {
  std::unique_lock lock(mutex_);
  queued_.wait(lock, [&] { return taken_ < batches_.size() || !mayGrow_; });
  return taken_ < batches_.size() ? &batches_[taken_++] : nullptr;
}

std::unique_ptr<FileState> FunctionBodies::takeState() {
  const std::scoped_lock lock(mutex_);
  if (idleStates_.empty()) {
    Storage& main = file_.storage;
    Storage& own = *main.ofThreads.emplace_back(std::make_unique<Storage>(main.sharedTypes));
    return std::make_unique<FileState>(in_.text(), own, file_.options, file_.tables.shared);
  }
  std::unique_ptr<FileState> state = std::move(idleStates_.back());
  idleStates_.pop_back();
  return state;
}

void FunctionBodies::readBatches() {
  std::unique_ptr<FileState> state;
  while (Batch* batch = takeBatch()) {
    if (!state) state = takeState();
    state->opNames.startUnit(batch->unitFits);
    Cursor& cursor = batch->cursor.emplace(in_.text(), batch->unit, batch->comments);
    batch->read = OpParser(cursor, *state).parseBodies(batch->bodies);
  }
  const std::scoped_lock lock(mutex_);
  if (state) idleStates_.push_back(std::move(state));
}

void FunctionBodies::mergeInto(ReadOps& read) {
  if (batches_.empty()) return;
  std::vector<Cursor*> cursors;
  size_t opCount = read.ops.size();
  for (Batch& batch : batches_) {
    cursors.push_back(&*batch.cursor);
    opCount += batch.read.ops.size();
  }
  in_.absorb(cursors);
  read.ops.reserve(opCount);
  for (const Batch& batch : batches_) {
    llvm::append_range(read.ops, batch.read.ops);
    read.fitting &= batch.read.fitting;
  }
}

}  // namespace oplens::ir
