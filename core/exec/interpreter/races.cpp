#include "core/exec/interpreter/races.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include "core/exec/stop.h"
#include "core/ir/file.h"

namespace oplens::exec {

Races::Loop::Loop(Races& races, const ir::Op& op)
    : races_(races),
      outer_(std::exchange(races.innermost_, this)),
      op_(op),
      start_(llvm::SaturatingAdd(races.now_, 1U)),
      iterationStart_(start_) {}

void Races::Loop::startIteration(ArrayRef<int64_t> point) {
  point_ = point;
  // A clock that has stopped finds no more races, where one that wrapped would find false ones.
  iterationStart_ = races_.now_ = llvm::SaturatingAdd(races_.now_, 1U);
}

const Races::Loop* Races::loopThatPassed(uint32_t time) const {
  const Loop* loop = innermost_;
  while (loop != nullptr && time < loop->start_) loop = loop->outer_;
  return loop != nullptr && time < loop->iterationStart_ ? loop : nullptr;
}

void Races::noteView(const ir::Op& op, Access access, const View& view) {
  view.forEachStretch(
      [&](size_t offset, size_t bytes) { noteBytes(op, access, *view.buffer, offset, bytes); });
}

void Races::noteBytes(const ir::Op& op, Access access, Buffer& buffer, size_t offset,
                      size_t bytes) {
  Buffer::Life& life = buffer.life;
  if (life.isReadOnly || life.allocationTime >= innermost_->iterationStart_) return;
  const unsigned shift = buffer.cellShift();
  if (!life.histories) {
    life.histories = Buffer::allocate(budget_, (buffer.size() >> shift) * sizeof(History), 1);
    if (!life.histories) return;
  }
  auto* histories = reinterpret_cast<History*>(life.histories->data());
  const Touch touch{now_, op.nameRange.begin};
  for (size_t cell = offset >> shift; (cell << shift) < offset + bytes; ++cell) {
    History& history = histories[cell];
    if (loopThatPassed(history.write.time)) stop(op, access, history.write, Access::Write);
    const bool othersRead = loopThatPassed(history.read.time) != nullptr;
    if (access == Access::Write) {
      if (othersRead) stop(op, access, history.read, Access::Read);
      history.write = touch;
    } else if (!othersRead) {
      // Another iteration's read is kept, since a write in this one would race only with that.
      history.read = touch;
    }
  }
}

void Races::stop(const ir::Op& op, Access access, Touch earlier, Access earlierAccess) const {
  const auto verb = [](Access kind) { return kind == Access::Read ? "reads" : "writes"; };
  const Loop& loop = *loopThatPassed(earlier.time);
  const StringRef earlierName =
      text_.drop_front(earlier.op).take_until([](char c) { return llvm::isSpace(c) || c == '('; });
  undefinedBehaviour(
      op.nameRange,
      formatted("a race in '{0}': iteration {1} {2} an element that another iteration {3}",
                loop.op_.name, indexText(loop.point_), verb(access), verb(earlierAccess)),
      {{Range::of(earlierName, text_), formatted("the other one {0} it here", verb(earlierAccess))},
       {loop.op_.nameRange, "the iterations of this loop may run in any order, or at once"}});
}

}  // namespace oplens::exec
