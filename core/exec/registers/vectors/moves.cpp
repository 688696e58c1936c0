// The ops that move lanes. Where each lane goes is worked out when they are compiled.
#include <array>
#include <cstring>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/activation.h"
#include "core/exec/registers/vectors/vectors.h"

namespace oplens::exec::registers {
namespace {

using ir::OpKind;

bool isRun(const Positions& positions) {
  return positions.back() - positions.front() + 1 == positions.size() &&
         llvm::is_sorted(positions) && std::ranges::adjacent_find(positions) == positions.end();
}

/// Copies `count` lanes in a row.
void copyRun(Register* r, const Lanes& from, size_t source, const Lanes& to, size_t target,
             size_t count) {
  if (count == 1) {
    to.setBits(r, target, from.bitsAt(r, source));
  } else {
    std::memcpy(to.dataIn(r) + target * to.laneBytes, from.dataIn(r) + source * to.laneBytes,
                count * to.laneBytes);
  }
  if (from.mayHavePoison(r)) {
    std::copy_n(from.originsIn(r) + source, count, to.trackOrigins(r) + target);
  } else if (to.mayHavePoison(r)) {
    std::fill_n(to.originsIn(r) + target, count, 0);
  }
}

constexpr size_t kGroup = 4;

/// Whether the picks come in groups, in each of which a lane is `step` past the one before.
bool comesInGroups(const Positions& picks, uint32_t step) {
  bool holds = picks.size() % kGroup == 0;
  for (size_t n = 0; holds && n < picks.size(); ++n)
    holds = n % kGroup == 0 || picks[n] == picks[n - 1] + step;
  return holds;
}

template <typename Word>
std::unique_ptr<Instruction> picking(const Lanes& from, Positions picks, const Lanes& to) {
  const bool copiesGroups = comesInGroups(picks, 1);
  const bool repeatsLanes = comesInGroups(picks, 0);
  return instruction([=, picks = std::move(picks)](Register* r) {
    const auto forEachPick = [source = from.dataIn(r), target = to.dataIn(r),
                              lanes = ArrayRef(picks)](size_t step, auto copy) {
      for (size_t n = 0; n < lanes.size(); n += step)
        copy(target + n * sizeof(Word), source + lanes[n] * sizeof(Word));
    };
    if (copiesGroups) {
      forEachPick(kGroup, [](std::byte* target, const std::byte* source) {
        std::memcpy(target, source, kGroup * sizeof(Word));
      });
    } else if (repeatsLanes) {
      forEachPick(kGroup, [](std::byte* target, const std::byte* source) {
        std::array<Word, kGroup> group;
        group.fill(readWord<Word>(source));
        writeWord(target, group);
      });
    } else {
      forEachPick(1, [](std::byte* target, const std::byte* source) {
        writeWord(target, readWord<Word>(source));
      });
    }
    to.setDefined(r);
    if (!from.mayHavePoison(r)) return;
    OriginId* origins = to.trackOrigins(r);
    for (const uint32_t pick : picks) *origins++ = from.originsIn(r)[pick];
  });
}

/// A place in a vector that operands decide.
class DynamicPosition {
 public:
  DynamicPosition(Compiler& compiler, const ir::Op& op, ArrayRef<int64_t> position,
                  const Indices& shape)
      : ids_(compiler.mixedList(position, op.operandGroup("dynamic_position"))),
        shape_(shape),
        strides_(denseStrides(shape)) {}

  /// Nothing if there is no such lane.
  std::optional<size_t> firstLane(const Register* r) const {
    size_t lane = 0;
    for (size_t dim = 0; dim < ids_.size(); ++dim) {
      const Register at = r[ids_[dim]];
      if (at.undefined != 0 || at.bits >= static_cast<uint64_t>(shape_[dim])) return std::nullopt;
      lane += at.bits * strides_[dim];
    }
    return lane;
  }

 private:
  SmallVector<RegisterId, 4> ids_;
  Indices shape_;
  Indices strides_;
};

void compileRearrangement(Compiler& compiler, const ir::Op& op, const Rearrangement& picks) {
  const ir::Value& source = *op.operands.front().value;
  const Indices shape = compiler.shapeOf(op.results.front());
  Indices strides(shape.size(), 0);
  int64_t start = 0;
  for (const auto [dim, stride] : llvm::zip(picks.dims, denseStrides(compiler.shapeOf(source)))) {
    start += dim.offset * stride;
    if (dim.walker) strides[*dim.walker] = stride;
  }
  emitPicks(compiler, compiler.lanesOf(source), positionsOf(shape, strides, start),
            compiler.lanesOf(op.results.front()));
}

bool compileDynamicExtract(Compiler& compiler, const ir::Op& op) {
  const ir::Value& source = *op.operands.front().value;
  const Indices shape = compiler.shapeOf(source);
  const std::optional<Indices> position = positionOf(op, shape);
  if (!position || elementCount(ArrayRef(shape).drop_front(position->size())) !=
                       compiler.lanesOf(op.results.front()).count)
    return false;
  compiler.emitLambda([&op, place = DynamicPosition(compiler, op, *position, shape),
                       from = compiler.lanesOf(source),
                       to = compiler.lanesOf(op.results.front())](Register* r, Activation& a) {
    const std::optional<size_t> lane = place.firstLane(r);
    if (!lane) return a.handle(op);
    to.setDefined(r);
    copyRun(r, from, *lane, to, 0, to.count);
  });
  return true;
}

void compileInsertion(Compiler& compiler, const ir::Op& op, const Insertion& box) {
  const View whole{.strides = denseStrides(compiler.shapeOf(op.results.front()))};
  // The first lane of each row of the part, in the result.
  Positions rows = positionsOf(ArrayRef(box.sizes).drop_back(box.sizes.empty() ? 0 : 1),
                               whole.strides, whole.positionOf(box.offsets));
  const Lanes part = compiler.lanesOf(*op.operands.front().value);
  const Lanes old = compiler.lanesOf(*op.operand("dest").value);
  const Lanes result = compiler.lanesOf(op.results.front());
  const size_t length = part.count / rows.size();
  compiler.hoist(instruction([=, rows = std::move(rows)](Register* r) {
                   copyLanes(r, old, result);
                   for (size_t row = 0; row < rows.size(); ++row) {
                     copyRun(r, part, row * length, result, rows[row], length);
                   }
                 }),
                 result.header, {part.header, old.header});
}

bool compileDynamicInsert(Compiler& compiler, const ir::Op& op) {
  const Indices shape = compiler.shapeOf(op.results.front());
  const std::optional<Indices> position = positionOf(op, shape);
  if (!position || ArrayRef(shape).drop_front(position->size()) !=
                       ArrayRef(compiler.shapeOf(*op.operands.front().value)))
    return false;
  compiler.emitLambda([&op, place = DynamicPosition(compiler, op, *position, shape),
                       part = compiler.lanesOf(*op.operands.front().value),
                       old = compiler.lanesOf(*op.operand("dest").value),
                       result = compiler.lanesOf(op.results.front())](Register* r, Activation& a) {
    const std::optional<size_t> lane = place.firstLane(r);
    if (!lane) return a.handle(op);
    copyLanes(r, old, result);
    copyRun(r, part, 0, result, *lane, part.count);
  });
  return true;
}

bool compileShuffle(Compiler& compiler, const ir::Op& op) {
  const Lanes first = compiler.lanesOf(*op.operand("v1").value);
  const Lanes second = compiler.lanesOf(*op.operand("v2").value);
  const Lanes result = compiler.lanesOf(op.results.front());
  const Indices rows = integersOf(op, "mask");
  if (rows.empty()) return false;
  const size_t length = result.count / rows.size();
  Positions picks;
  for (const int64_t row : rows) {
    if (row < 0 || (row + 1) * length > first.count + second.count) return false;
    for (size_t lane = 0; lane < length; ++lane) picks.push_back(row * length + lane);
  }
  Lanes both = first;
  if (*std::ranges::max_element(picks) >= first.count) {
    both = compiler.temporaryLanes(result.element, first.count + second.count);
    compiler.hoist(instruction([=](Register* r) {
                     both.setDefined(r);
                     copyRun(r, first, 0, both, 0, first.count);
                     copyRun(r, second, 0, both, first.count, second.count);
                   }),
                   both.header, {first.header, second.header});
  }
  emitPicks(compiler, both, std::move(picks), result);
  return true;
}

void compileFromElements(Compiler& compiler, const ir::Op& op) {
  const Lanes result = compiler.lanesOf(op.results.front());
  SmallVector<RegisterId, 8> ids;
  for (const ir::Use& use : op.operands) ids.push_back(compiler.registerOf(use).id);
  if (ids.size() != result.count) throw NotCompilable();
  compiler.hoist(instruction([=](Register* r) {
                   result.setDefined(r);
                   for (size_t lane = 0; lane < ids.size(); ++lane) {
                     const Register value = r[ids[lane]];
                     result.setBits(r, lane, value.bits);
                     if (value.undefined != 0) result.trackOrigins(r)[lane] = value.undefined;
                   }
                 }),
                 result.header, ids);
}

}  // namespace

void emitPicks(Compiler& compiler, const Lanes& from, Positions picks, const Lanes& to) {
  if (from.element != to.element || picks.size() != to.count) throw NotCompilable();
  std::unique_ptr<Instruction> next;
  if (isRun(picks)) {
    next = instruction([from, to, start = picks.front()](Register* r) {
      to.setDefined(r);
      copyRun(r, from, start, to, 0, to.count);
    });
  } else {
    next = (to.laneBytes == 4 ? picking<uint32_t> : picking<uint64_t>)(from, std::move(picks), to);
  }
  compiler.hoist(std::move(next), to.header, from.header);
}

bool compileLaneMoves(Compiler& compiler, const ir::Op& op) {
  if (const auto picks = Rearrangement::of(compiler.machine.context, op)) {
    compileRearrangement(compiler, op, *picks);
    return true;
  }
  switch (op.kind) {
    case OpKind::VectorShapeCast: {
      const Lanes source = compiler.lanesOf(*op.operands.front().value);
      emitPicks(compiler, source, positionsOf(int64_t{source.count}, 1),
                compiler.lanesOf(op.results.front()));
      return true;
    }
    case OpKind::VectorExtract:
      return compileDynamicExtract(compiler, op);
    case OpKind::VectorInsert:
    case OpKind::VectorInsertStridedSlice:
      if (const std::optional<Insertion> box = Insertion::of(compiler.machine.context, op)) {
        compileInsertion(compiler, op, *box);
        return true;
      }
      return op.kind == OpKind::VectorInsert && compileDynamicInsert(compiler, op);
    case OpKind::VectorShuffle:
      return compileShuffle(compiler, op);
    case OpKind::VectorFromElements:
      compileFromElements(compiler, op);
      return true;
    default:
      return false;
  }
}

}  // namespace oplens::exec::registers
