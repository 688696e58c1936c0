// Passing values to block arguments and results, and letting go of dead ones.
#include <llvm/ADT/DenseSet.h>

#include "core/exec/registers/activation.h"
#include "core/exec/registers/compiler.h"

namespace oplens::exec::registers {
namespace {

/// A dead tensor of up to this size stays in its slot, for its op to fill again.
constexpr size_t kKeptTensorBytes = 16 << 10;

}  // namespace

void Compiler::emitMoves(ArrayRef<ir::Use> sources, ArrayRef<ir::Value> targets,
                         ArrayRef<uint32_t> dead) {
  if (sources.size() != targets.size()) throw NotCompilable();
  SmallVector<Move, 4> moves;
  for (const auto [use, target] : llvm::zip(sources, targets)) {
    if (target.type.isVector()) placeVector(target);
    moves.push_back({use.value, &target, liveness.isLast(use)});
  }
  emitMoves(moves, dead);
}

void Compiler::emitMoves(ArrayRef<ir::Value> sources, ArrayRef<ir::Value> targets) {
  if (sources.size() != targets.size()) throw NotCompilable();
  SmallVector<Move, 4> moves;
  for (const auto [source, target] : llvm::zip(sources, targets)) {
    moves.push_back({&source, &target, true});
  }
  emitMoves(moves, {});
}

void Compiler::emitMoves(ArrayRef<Move> moves, ArrayRef<uint32_t> dead) {
  llvm::SmallDenseSet<uint32_t, 8> busy(dead.begin(), dead.end());
  for (const Move& move : moves) busy.insert(move.source->slot);
  SmallVector<std::pair<Move, uint32_t>, 4> delayed;
  SmallVector<std::pair<Lanes, Lanes>, 0> delayedLanes;
  SmallVector<uint32_t, 4> stillDead(dead);
  for (const Move& move : moves) {
    if (!move.target->type || move.source->type != move.target->type) throw NotCompilable();
    if (move.isLastUse) llvm::erase(stillDead, move.source->slot);
    const Lanes* lanes = program.lanesOf(*move.source);
    if ((lanes == nullptr) != (program.lanesOf(*move.target) == nullptr)) throw NotCompilable();
    if (lanes != nullptr) {
      const Lanes target = lanesOf(*move.target);
      const bool waits = busy.contains(move.target->slot);
      const Lanes next = waits ? temporaryLanes(target.element, target.count) : target;
      emitLambda([from = lanesOf(*move.source), next](Register* r) { copyLanes(r, from, next); });
      if (waits) delayedLanes.emplace_back(next, target);
      continue;
    }
    if (!busy.contains(move.target->slot)) {
      emitMove(move, move.source->slot, move.target->slot);
      continue;
    }
    const uint32_t parked = isInRegister(*move.source) ? temporary() : program.slotCount++;
    emitMove(move, move.source->slot, parked);
    delayed.emplace_back(Move{move.source, move.target, true}, parked);
  }
  emitRelease(stillDead);
  for (const std::pair<Lanes, Lanes>& pair : delayedLanes) {
    emitLambda([pair](Register* r) { copyLanes(r, pair.first, pair.second); });
  }
  for (const auto& [move, parked] : delayed) emitMove(move, parked, move.target->slot);
}

void Compiler::emitMove(const Move& move, uint32_t from, uint32_t to) {
  if (isInRegister(*move.source)) return emitLambda([=](Register* r) { r[to] = r[from]; });
  if (!move.isLastUse) {
    return emitLambda([=](Register*, Activation& a) { a.slot(to) = a.slot(from); });
  }
  emitLambda([=](Register*, Activation& a) {
    View* view = a.viewAt(from);
    std::shared_ptr<Buffer> buffer = view != nullptr ? std::move(view->buffer) : nullptr;
    a.slot(to) = a.slot(from);
    if (view != nullptr) a.viewAt(to)->buffer = std::move(buffer);
  });
}

void Compiler::emitRelease(ArrayRef<uint32_t> dead) {
  for (const uint32_t slot : dead) {
    if (program.info[slot].lanes != 0) continue;
    const size_t kept = isTensor_[slot] && open_.size() > 1 ? kKeptTensorBytes : 0;
    emitLambda([=](Register*, Activation& a) {
      View* view = a.viewAt(slot);
      if (view == nullptr || !view->buffer) return;
      if (view->buffer->size() >= kept || !view->ownsBuffer()) view->buffer.reset();
    });
  }
}

}  // namespace oplens::exec::registers
