// Vectors to and from tensors and memrefs.
#include <cstring>
#include <limits>

#include <llvm/Support/MathExtras.h>

#include "core/exec/registers/activation.h"
#include "core/exec/registers/operands.h"
#include "core/exec/registers/vectors/vectors.h"

namespace oplens::exec::registers {
namespace {

/// `Word` holds an element in memory.
template <typename Word>
class Transfer final : public Instruction {
 public:
  Transfer(Compiler& compiler, const VectorOp& site, const VectorAccess& access)
      : op_(site.op),
        outer_(site.outer),
        depth_(compiler.depth()),
        base_(*access.base),
        dims_(access.dims),
        shape_(compiler.shapeOf(*access.vector)),
        vector_(compiler.lanesOf(*access.vector)),
        bitMask_(llvm::maxUIntN(vector_.element.width())),
        writes_(access.writes),
        isMemRef_(base_.value->type.isMemRef()),
        isShared_(writes_ ? isMemRef_ : isSharedBetweenIterations(base_)),
        isLastUse_(compiler.liveness.isLast(base_)),
        reaches_(access.indices.size(), 1) {
    for (const ir::Use& use : access.indices) indices_.push_back(compiler.indexIn(use));
    for (const auto [dim, size] : llvm::zip(dims_, shape_)) {
      if (dim.source) reaches_[*dim.source] = size;
    }
    if (access.padding != nullptr) padding_ = compiler.lanesOf(*access.padding);
    if (access.mask == nullptr) return;
    mask_ = compiler.lanesOf(*access.mask);
    const Indices maskShape = compiler.shapeOf(*access.mask);
    const Indices maskStrides = denseStrides(maskShape);
    Indices strides;
    for (const auto [dim, size] : llvm::zip(dims_, shape_)) {
      if (dim.ofMask && maskShape[*dim.ofMask] != size) throw NotCompilable();
      strides.push_back(dim.ofMask ? maskStrides[*dim.ofMask] : 0);
    }
    maskLanes_ = positionsOf(shape_, strides);
  }

  void run(Register* r, Activation* a) override {
    const View* view = a->liveViewAt(base_.value->slot);
    if (view == nullptr || !place(*view, r)) return a->interpret(outer_, depth_);
    if (writes_ && !isMemRef_) {
      a->claimTensor(base_, isLastUse_, outer_.results.front().slot);
      view = a->viewAt(outer_.results.front().slot);
    }
    Buffer& buffer = *view->buffer;
    // It lies outside the buffer only if no lane is selected.
    const size_t start = view->byteShift + (view->offset + position_) * sizeof(Word);
    if (isShared_ && a->races.isWatching()) note(a->races, buffer, start);
    writes_ ? write(r, *a, buffer, start) : read(r, *a, buffer, start);
  }

 private:
  using Lane = std::conditional_t<sizeof(Word) == 8, uint64_t, uint32_t>;

  /// Finds the lanes to move. False if something may be wrong.
  bool place(const View& view, Register* r) {
    if (isMemRef_ && ((writes_ && view.buffer->life.isReadOnly) || !view.fitsBuffer()))
      return false;
    if (mask_ && mask_->hasPoison(r)) return false;
    isWhole_ = !mask_ || mask_->isAllTrue(r);
    position_ = 0;
    for (size_t dim = 0; dim < indices_.size(); ++dim) {
      const Register index = r[indices_[dim]];
      if (index.undefined != 0 || index.bits >= static_cast<uint64_t>(view.shape[dim]))
        return false;
      isWhole_ &= static_cast<int64_t>(index.bits) + reaches_[dim] <= view.shape[dim];
      position_ += index.bits * view.strides[dim];
    }
    if (offsets_.empty() || view.strides != strides_) findOffsets(view);
    return isWhole_ || selectLanes(view, r);
  }

  void findOffsets(const View& view) {
    strides_ = view.strides;
    offsets_.assign(1, 0);
    for (size_t dim = shape_.size(); dim-- > 0;) {
      // These wrap only for lanes that are out of bounds.
      const size_t step = dims_[dim].source ? strides_[*dims_[dim].source] * sizeof(Word) : 0;
      const size_t inner = offsets_.size();
      offsets_.resize(inner * shape_[dim]);
      for (size_t n = inner; n < offsets_.size(); ++n) offsets_[n] = offsets_[n - inner] + step;
    }
    const bool hasRows = !shape_.empty() && shape_.back() >= 4 && offsets_[1] == sizeof(Word);
    rowLength_ = hasRows ? shape_.back() : 1;
  }

  bool selectLanes(const View& view, Register* r) {
    selected_.clear();
    Indices lane(shape_.size(), 0);
    for (uint32_t n = 0; n < vector_.count; ++n, advance(lane, shape_)) {
      if (mask_ && mask_->bitsAt(r, maskLanes_[n]) == 0) continue;
      bool isInside = true;
      for (size_t dim = 0; dim < dims_.size(); ++dim) {
        const std::optional<unsigned> source = dims_[dim].source;
        if (!source ||
            static_cast<int64_t>(r[indices_[*source]].bits) + lane[dim] < view.shape[*source])
          continue;
        if (!dims_[dim].mayLeave) return false;
        isInside = false;
      }
      if (isInside) selected_.push_back(n);
    }
    return true;
  }

  template <typename Visit>
  void forEachLane(Visit visit) const {
    if (!isWhole_) return void(llvm::for_each(selected_, visit));
    for (uint32_t lane = 0, count = vector_.count; lane < count; ++lane) visit(lane);
  }

  void note(Races& races, Buffer& buffer, size_t start) const {
    const auto noteRun = [&](size_t lane, size_t length) {
      races.note(op_, writes_ ? Access::Write : Access::Read, buffer, start + offsets_[lane],
                 length * sizeof(Word));
    };
    if (!isWhole_) return forEachLane([&](uint32_t lane) { noteRun(lane, 1); });
    for (size_t lane = 0; lane < vector_.count; lane += rowLength_) noteRun(lane, rowLength_);
  }

  bool copiesRows() const {
    return isWhole_ && rowLength_ > 1 && bitMask_ == std::numeric_limits<Lane>::max();
  }

  void read(Register* r, Activation& a, const Buffer& buffer, size_t start) const {
    std::byte* lanes = vector_.dataIn(r);
    const std::byte* memory = buffer.data();
    const size_t* offsets = offsets_.data();
    vector_.setDefined(r);
    if (!isWhole_) pad(r);
    if (copiesRows()) {
      for (size_t lane = 0; lane < vector_.count; lane += rowLength_) {
        std::memcpy(lanes + lane * sizeof(Lane), memory + (start + offsets[lane]),
                    rowLength_ * sizeof(Lane));
      }
    } else {
      forEachLane([=, mask = bitMask_](uint32_t lane) {
        writeWord<Lane>(lanes + lane * sizeof(Lane),
                        readWord<Word>(memory + (start + offsets[lane])) & mask);
      });
    }
    if (buffer.isDefined() && !vector_.mayHavePoison(r)) return;
    OriginId* origins = vector_.trackOrigins(r);
    forEachLane([&](uint32_t lane) {
      origins[lane] = a.origins.idOf(buffer.originAt(start + offsets[lane], sizeof(Word)));
    });
  }

  void pad(Register* r) const {
    if (padding_->count == vector_.count) return copyLanes(r, *padding_, vector_);
    for (size_t lane = 0; lane < vector_.count; ++lane)
      vector_.setBits(r, lane, padding_->bitsAt(r, 0));
    if (const OriginId origin = padding_->originAt(r, 0))
      std::fill_n(vector_.trackOrigins(r), vector_.count, origin);
  }

  void write(Register* r, const Activation& a, Buffer& buffer, size_t start) const {
    const std::byte* lanes = vector_.dataIn(r);
    std::byte* memory = buffer.data();
    const size_t* offsets = offsets_.data();
    buffer.life.wasWritten = true;
    if (copiesRows()) {
      for (size_t lane = 0; lane < vector_.count; lane += rowLength_) {
        std::memcpy(memory + (start + offsets[lane]), lanes + lane * sizeof(Lane),
                    rowLength_ * sizeof(Lane));
      }
    } else {
      forEachLane([=](uint32_t lane) {
        writeWord(memory + (start + offsets[lane]),
                  static_cast<Word>(readWord<Lane>(lanes + lane * sizeof(Lane))));
      });
    }
    if (isWhole_ && !vector_.hasPoison(r)) {
      for (size_t lane = 0; lane < vector_.count && !buffer.isDefined(); lane += rowLength_) {
        buffer.setOrigin(start + offsets[lane], rowLength_ * sizeof(Word), {});
      }
      return;
    }
    forEachLane([&](uint32_t lane) {
      buffer.setOrigin(start + offsets[lane], sizeof(Word), a.origins[vector_.originAt(r, lane)]);
    });
  }

  const ir::Op& op_;
  const ir::Op& outer_;
  const unsigned depth_;
  const ir::Use& base_;
  const SmallVector<VectorAccess::Dim, 4> dims_;
  const Indices shape_;
  const Lanes vector_;
  const uint64_t bitMask_;
  const bool writes_;
  const bool isMemRef_;
  const bool isShared_;
  const bool isLastUse_;
  /// How many elements it spans in each dim of the base.
  Indices reaches_;
  SmallVector<RegisterId, 4> indices_;
  std::optional<Lanes> padding_;
  std::optional<Lanes> mask_;
  /// For each lane, its lane of the mask.
  Positions maskLanes_;

  // For the strides that the base last had.
  Indices strides_;
  /// For each lane, the bytes from the first.
  std::vector<size_t> offsets_;
  /// How many lanes in a row are next to each other in memory.
  size_t rowLength_ = 1;

  // Of the run at hand.
  uint64_t position_ = 0;
  bool isWhole_ = true;
  Positions selected_;
};

/// A load or a store of an element that is a vector, which `convert-vector-to-scf` leaves.
bool compileWholeElement(Compiler& compiler, const ir::Op& op) {
  const bool stores = op.kind == ir::OpKind::MemRefStore;
  const ir::Value& memref = *op.operand(stores ? "memref" : "source").value;
  const ir::Value& vector = stores ? *op.operand("value").value : op.results.front();
  SmallVector<RegisterId, 4> indices;
  for (const ir::Use& use : op.operandGroup("indices")) indices.push_back(compiler.indexIn(use));
  if (!vector.type.isVector() || memref.type.element() != vector.type ||
      memref.type.rank() != indices.size())
    return false;
  const Lanes lanes = compiler.lanesOf(vector);
  compiler.emitLambda(
      [&op, stores, indices, lanes, slot = memref.slot,
       element = View{.element = lanes.element, .shape = {lanes.count}, .strides = {1}}](
          Register* r, Activation& a) mutable {
        const View* view = a.liveViewAt(slot);
        if (view == nullptr || !view->fitsBuffer() || (stores && view->buffer->life.isReadOnly))
          return a.handle(op);
        int64_t position = view->offset;
        for (size_t dim = 0; dim < indices.size(); ++dim) {
          const Register index = r[indices[dim]];
          if (index.undefined != 0 || index.bits >= static_cast<uint64_t>(view->shape[dim]))
            return a.handle(op);
          position += static_cast<int64_t>(index.bits) * view->strides[dim];
        }
        const Borrowed borrowed(element, *view);
        element.offset = position * view->lanes;
        element.byteShift = view->byteShift;
        a.races.note(op, stores ? Access::Write : Access::Read, element);
        view->buffer->life.wasWritten |= stores;
        stores ? lanes.write(r, element, a.origins) : lanes.read(r, element, a.origins);
      });
  return true;
}

}  // namespace

bool compileTransfer(Compiler& compiler, const VectorOp& site) {
  if (site.op.kind == ir::OpKind::MemRefLoad || site.op.kind == ir::OpKind::MemRefStore) {
    return compileWholeElement(compiler, site.op);
  }
  const std::optional<VectorAccess> access = VectorAccess::of(site);
  if (!access) return false;
  withWordOf(bytesOf(access->vector->type.element().scalar()), [&]<typename Word>(Word) {
    compiler.emit(std::make_unique<Transfer<Word>>(compiler, site, *access));
  });
  return true;
}

}  // namespace oplens::exec::registers
