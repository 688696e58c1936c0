// Elements, dims and slices of tensors and memrefs.
#include <llvm/Support/MathExtras.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/activation.h"
#include "core/exec/registers/compiler.h"
#include "core/exec/registers/operands.h"

namespace oplens::exec::registers {
namespace {

using ir::OpKind;
using Registers = SmallVector<RegisterId, 4>;

constexpr size_t kNoElement = SIZE_MAX;

/// The byte of the buffer at which the element starts, if it is in bounds.
template <typename Word>
[[gnu::always_inline]] inline size_t findElement(const View* view, const Register* r,
                                                 ArrayRef<RegisterId> indices) {
  if (view == nullptr) return kNoElement;
  int64_t position = view->offset;
  bool fails = false;
  for (size_t dim = 0; dim < indices.size(); ++dim) {
    const Register index = r[indices[dim]];
    int64_t distance = 0;
    fails |= index.undefined != 0 || index.bits >= static_cast<uint64_t>(view->shape[dim]);
    fails |=
        __builtin_mul_overflow(static_cast<int64_t>(index.bits), view->strides[dim], &distance);
    fails |= __builtin_add_overflow(position, distance, &position);
  }
  const size_t size = view->buffer->size();
  const size_t byte = static_cast<size_t>(position) * sizeof(Word) + view->byteShift;
  return fails || static_cast<size_t>(position) >= size || byte + sizeof(Word) > size ? kNoElement
                                                                                      : byte;
}

template <typename Word>
void emitLoad(Compiler& compiler, const ir::Op& op, const ir::Use& source,
              const Registers& indices) {
  const auto [result, type] = compiler.registerOf(op.results.front());
  compiler.emitLambda([&op, indices, result = result, slot = source.value->slot,
                       isShared = isSharedBetweenIterations(source),
                       mask = llvm::maxUIntN(type.width())](Register* r, Activation& a) {
    const View* view = a.liveViewAt(slot);
    const size_t byte = findElement<Word>(view, r, indices);
    if (byte == kNoElement) return a.handle(op);
    Buffer& buffer = *view->buffer;
    if (isShared) a.races.note(op, Access::Read, buffer, byte, sizeof(Word));
    r[result] = {readWord<Word>(buffer.data() + byte) & mask,
                 buffer.isDefined() ? 0 : a.origins.idOf(buffer.originAt(byte, sizeof(Word)))};
  });
}

template <typename Word>
void put(Activation& a, Buffer& buffer, size_t byte, Register value) {
  writeWord(buffer.data() + byte, static_cast<Word>(value.bits));
  if (value.undefined != 0 || !buffer.isDefined()) {
    buffer.setOrigin(byte, sizeof(Word), a.origins[value.undefined]);
  }
}

template <typename Word>
void emitStore(Compiler& compiler, const ir::Op& op, const ir::Use& target,
               const Registers& indices) {
  const RegisterId value = compiler.registerOf(op.operand("value")).id;
  const uint32_t slot = target.value->slot;
  if (op.kind == OpKind::TensorInsert) {
    return compiler.emitLambda(
        [&op, &target, indices, value, slot, result = op.results.front().slot,
         isLast = compiler.liveness.isLast(target)](Register* r, Activation& a) {
          const size_t byte = findElement<Word>(a.liveViewAt(slot), r, indices);
          if (byte == kNoElement) return a.handle(op);
          a.claimTensor(target, isLast, result);
          put<Word>(a, *a.viewAt(result)->buffer, byte, r[value]);
        });
  }
  compiler.emitLambda([&op, indices, value, slot](Register* r, Activation& a) {
    const View* view = a.liveViewAt(slot);
    const size_t byte = findElement<Word>(view, r, indices);
    if (byte == kNoElement || view->buffer->life.isReadOnly) return a.handle(op);
    Buffer& buffer = *view->buffer;
    buffer.life.wasWritten = true;
    a.races.note(op, Access::Write, buffer, byte, sizeof(Word));
    put<Word>(a, buffer, byte, r[value]);
  });
}

bool compileDim(Compiler& compiler, const ir::Op& op) {
  const ir::Value& source = *op.operand("source").value;
  const RegisterId position = compiler.indexIn(op.operand("position"));
  const uint64_t dim = compiler.program.initial[position].bits;
  if (!compiler.program.info[position].isConstant || dim >= source.type.rank()) return false;
  const RegisterId result = compiler.registerOf(op.results.front()).id;
  compiler.emitLambda([&op, dim, result, slot = source.slot](Register* r, Activation& a) {
    const View* view = a.viewAt(slot);
    if (view == nullptr) return a.handle(op);
    r[result] = {static_cast<uint64_t>(view->shape[dim])};
  });
  return true;
}

/// The offsets, sizes and strides of an op, in registers.
class CompiledSlice {
 public:
  CompiledSlice(Compiler& compiler, const ir::Op& op, const StaticSlice& slice)
      : offsets_(compiler.mixedList(slice.offsets, op.operandGroup("offsets"))),
        sizes_(compiler.mixedList(slice.sizes, op.operandGroup("sizes"))),
        strides_(compiler.mixedList(slice.strides, op.operandGroup("strides"))),
        keptDims_(slice.keptDims) {}

  /// Sets all of `part` but its buffer. False if the slice is empty or may be out of bounds.
  bool cut(const View& whole, const Register* r, View& part) const {
    part.element = whole.element;
    part.byteShift = whole.byteShift;
    part.shape.resize_for_overwrite(keptDims_.size());
    part.strides.resize_for_overwrite(keptDims_.size());
    // These wrap only in a dim with one element, whose stride is never used.
    auto start = static_cast<uint64_t>(whole.offset);
    for (size_t dim = 0; dim < offsets_.size(); ++dim) {
      const Register offset = r[offsets_[dim]];
      const Register size = r[sizes_[dim]];
      const Register stride = r[strides_[dim]];
      if ((offset.undefined | size.undefined | stride.undefined) != 0 ||
          !llvm::isUInt<31>(offset.bits | (size.bits - 1) | stride.bits) ||
          offset.bits + (size.bits - 1) * stride.bits >= static_cast<uint64_t>(whole.shape[dim])) {
        return false;
      }
      start += offset.bits * whole.strides[dim];
    }
    part.offset = static_cast<int64_t>(start);
    for (size_t kept = 0; kept < keptDims_.size(); ++kept) {
      const unsigned dim = keptDims_[kept];
      part.shape[kept] = static_cast<int64_t>(r[sizes_[dim]].bits);
      part.strides[kept] = static_cast<int64_t>(r[strides_[dim]].bits * whole.strides[dim]);
    }
    return true;
  }

 private:
  Registers offsets_;
  Registers sizes_;
  Registers strides_;
  SmallVector<unsigned, 4> keptDims_;
};

void compileSubview(Compiler& compiler, const ir::Op& op, const CompiledSlice& slice) {
  compiler.emitLambda([&op, slice, source = op.operand("source").value->slot,
                       result = op.results.front().slot](Register* r, Activation& a) {
    const View* whole = a.viewAt(source);
    View* part = a.viewAt(result);
    if (part == nullptr) part = &a.slot(result).emplace<View>();
    if (whole == nullptr || !slice.cut(*whole, r, *part)) return a.handle(op);
    part->buffer = whole->buffer;
    part->viewedAt = op.nameRange;
  });
}

void compileExtractSlice(Compiler& compiler, const ir::Op& op, const CompiledSlice& slice) {
  compiler.emitLambda([&op, &source = op.operand("source"), slice, part = View()](
                          Register* r, Activation& a) mutable {
    const View* whole = a.liveViewAt(source.value->slot);
    if (whole == nullptr || !slice.cut(*whole, r, part)) return a.handle(op);
    const Borrowed borrowed(part, *whole);
    a.frame.noteAccess(source, Access::Read, part);
    a.freshTensor(op.results.front().slot, part.element, part.shape, op.nameRange).copyFrom(part);
  });
}

void compileInsertSlice(Compiler& compiler, const ir::Op& op, const CompiledSlice& slice) {
  const ir::Use& target = op.operand("dest");
  compiler.emitLambda([&op, &target, slice, source = op.operand("source").value->slot,
                       isLast = compiler.liveness.isLast(target),
                       part = View()](Register* r, Activation& a) mutable {
    const View* tile = a.liveViewAt(source);
    const View* whole = a.liveViewAt(target.value->slot);
    const bool isParallel = op.kind == OpKind::TensorParallelInsertSlice;
    if (tile == nullptr || whole == nullptr || !slice.cut(*whole, r, part) ||
        part.shape != tile->shape || (isParallel && !whole->ownsBuffer())) {
      return a.handle(op);
    }
    if (!isParallel) {
      a.claimTensor(target, isLast, op.results.front().slot);
      whole = a.viewAt(op.results.front().slot);
    }
    const Borrowed borrowed(part, *whole);
    if (isParallel) a.frame.noteAccess(target, Access::Write, part);
    part.copyFrom(*tile);
  });
}

bool compileSlice(Compiler& compiler, const ir::Op& op) {
  const std::optional<StaticSlice> statics = staticSliceOf(op);
  if (!statics) return false;
  const CompiledSlice slice(compiler, op, *statics);
  (op.kind == OpKind::MemRefSubview        ? compileSubview
   : op.kind == OpKind::TensorExtractSlice ? compileExtractSlice
                                           : compileInsertSlice)(compiler, op, slice);
  return true;
}

bool compileReinterpretation(Compiler& compiler, const ir::Op& op) {
  const ir::Slice layout = ir::sliceOf(op);
  const ir::Value& source = *op.operand("source").value;
  const Type type = op.results.front().type;
  if (!holdsNumbers(type) || source.type.element() != type.element() ||
      layout.offsets.size() != 1 || layout.sizes.size() != type.rank() ||
      layout.strides.size() != type.rank()) {
    return false;
  }
  compiler.emitLambda(
      [&op, type, source = source.slot, result = op.results.front().slot,
       offset = compiler.mixedList(layout.offsets, op.operandGroup("offsets")).front(),
       sizes = compiler.mixedList(layout.sizes, op.operandGroup("sizes")),
       strides = compiler.mixedList(layout.strides, op.operandGroup("strides"))](Register* r,
                                                                                 Activation& a) {
        const View* base = a.viewAt(source);
        if (base == nullptr) return a.handle(op);
        View& view = *std::get_if<View>(&(a.slot(result) = *base));
        OriginId undefined = 0;
        const auto valueOf = [&](RegisterId id) {
          undefined |= r[id].undefined;
          return static_cast<int64_t>(r[id].bits);
        };
        view.offset = valueOf(offset);
        view.shape.clear();
        view.strides.clear();
        for (const RegisterId id : sizes) view.shape.push_back(valueOf(id));
        for (const RegisterId id : strides) view.strides.push_back(valueOf(id));
        view.viewedAt = view.offset == 0 ? Range() : op.nameRange;
        if (undefined != 0 || llvm::any_of(view.shape, [](int64_t size) { return size < 0; }) ||
            !compatibleShapes(type.shape(), view.shape)) {
          a.handle(op);
        }
      });
  return true;
}

bool compileCopy(Compiler& compiler, const ir::Op& op) {
  const ir::Value& source = *op.operand("source").value;
  const ir::Value& target = *op.operand("dest").value;
  if (!holdsNumbers(source.type) || source.type.element() != target.type.element()) return false;
  compiler.emitLambda([&op, source = source.slot, target = target.slot](Register*, Activation& a) {
    const View* from = a.liveViewAt(source);
    const View* to = a.liveViewAt(target);
    if (from == nullptr || to == nullptr || from->shape != to->shape ||
        to->buffer->life.isReadOnly || !from->fitsBuffer() || !to->fitsBuffer()) {
      return a.handle(op);
    }
    to->buffer->life.wasWritten = true;
    if (from->data() == to->data() && from->strides == to->strides) return;
    a.races.note(op, Access::Read, *from);
    a.races.note(op, Access::Write, *to);
    to->copyFrom(*from);
  });
  return true;
}

}  // namespace

bool compileAccess(Compiler& compiler, const ir::Op& op, ArrayRef<RegisterId> indices) {
  const std::optional<ElementAccess> access = elementAccessOf(op);
  if (!access || access->shaped->value->type.rank() != indices.size()) return false;
  withWordOf(bytesOf(access->shaped->value->type.element().scalar()), [&]<typename Word>(Word) {
    (access->stored != nullptr ? emitStore<Word> : emitLoad<Word>)(compiler, op, *access->shaped,
                                                                   Registers(indices));
  });
  return true;
}

bool compileMemory(Compiler& compiler, const ir::Op& op) {
  switch (op.kind) {
    case OpKind::MemRefLoad:
    case OpKind::MemRefStore:
    case OpKind::TensorExtract:
    case OpKind::TensorInsert: {
      Registers indices;
      for (const ir::Use& use : op.operandGroup("indices"))
        indices.push_back(compiler.indexIn(use));
      return compileAccess(compiler, op, indices);
    }
    case OpKind::MemRefDim:
    case OpKind::TensorDim:
      return compileDim(compiler, op);
    case OpKind::MemRefSubview:
    case OpKind::TensorExtractSlice:
    case OpKind::TensorInsertSlice:
    case OpKind::TensorParallelInsertSlice:
      return compileSlice(compiler, op);
    case OpKind::MemRefReinterpretCast:
      return compileReinterpretation(compiler, op);
    case OpKind::MemRefCopy:
      return compileCopy(compiler, op);
    default:
      return false;
  }
}

}  // namespace oplens::exec::registers
