// The ops that compute on vectors. Each is made of three steps: picking lanes, an op on all lanes,
// and folding rows into one. A contraction spreads both factors to one row for each reduced point,
// multiplies those, and folds the rows into the accumulator.
#include <array>
#include <cstring>

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/MathExtras.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/activation.h"
#include "core/exec/registers/scalar/lanewise.h"
#include "core/exec/registers/vectors/vectors.h"
#include "core/ir/shapes/vector.h"

namespace oplens::exec::registers {
namespace {

using ir::OpKind;

/// Of the loops of one reduction.
constexpr int64_t kMaxReductionPoints = 1 << 14;

/// Kernels that are made when they first run, since most of a large function runs once or never.
class LazyKernels {
 public:
  LazyKernels(const Operation& operation, ArrayRef<ScalarType> operands, size_t count)
      : operation_(operation), operands_(operands), count_(count) {}

  Lanewise& get() {
    if (!kernels_) {
      const size_t padded = llvm::alignTo(count_, Lanes::kPadding);
      kernels_ = Lanewise::of(operation_, operands_, padded);
      // The rest of a vectorized loop is done a lane at a time.
      if (kernels_->isCheap() && count_ > 4) count_ = padded;
    }
    return *kernels_;
  }
  bool run(void* out, const void* a, const void* b, const void* c = nullptr) {
    Lanewise& kernels = get();
    return kernels.run(out, a, b, c, count_);
  }

 private:
  Operation operation_;
  SmallVector<ScalarType, 3> operands_;
  size_t count_;
  std::optional<Lanewise> kernels_;
};

class Elementwise final : public Instruction {
 public:
  /// `op` takes over if the operation fails; it is null for one that cannot.
  Elementwise(const Operation& operation, ArrayRef<Lanes> operands, const Lanes& result,
              const ir::Op* op)
      : a_(operands.front()),
        b_(operands[operands.size() / 2]),
        c_(operands.back()),
        result_(result),
        op_(op),
        selects_(operation.op == ScalarOp::Select),
        kernels_(operation,
                 llvm::map_to_vector(operands, [](const Lanes& lanes) { return lanes.element; }),
                 result.count) {}

  void run(Register* r, Activation* activation) override {
    const bool hasPoison = a_.hasPoison(r) || b_.hasPoison(r) || c_.hasPoison(r);
    if ((hasPoison && op_ != nullptr) ||
        !kernels_.run(result_.dataIn(r), a_.dataIn(r), b_.dataIn(r), c_.dataIn(r))) {
      return activation->handle(*op_);
    }
    result_.setDefined(r);
    if (hasPoison) passPoison(r);
  }

 private:
  void passPoison(Register* r) const {
    OriginId* origins = result_.trackOrigins(r);
    for (size_t lane = 0; lane < result_.count; ++lane) {
      OriginId origin = a_.originAt(r, lane);
      if (origin == 0 && selects_) {
        origin = (a_.bitsAt(r, lane) != 0 ? b_ : c_).originAt(r, lane);
      } else if (origin == 0) {
        origin = (b_.originAt(r, lane) != 0 ? b_ : c_).originAt(r, lane);
      }
      origins[lane] = origin;
    }
  }

  Lanes a_;
  Lanes b_;
  Lanes c_;
  Lanes result_;
  const ir::Op* op_;
  bool selects_;
  LazyKernels kernels_;
};

/// Combines an accumulator with each row of the terms in turn, where the mask allows.
class Fold final : public Instruction {
 public:
  Fold(ScalarOp combiner, const Lanes& start, const Lanes& terms, std::optional<Lanes> mask,
       const Lanes& result)
      : start_(start),
        terms_(terms),
        mask_(mask),
        result_(result),
        rows_(terms.count / result.count),
        rowBytes_(size_t{result.count} * result.laneBytes),
        combine_({combiner, result.element}, {result.element, result.element}, result.count),
        spare_{fast::AlignedBytes(rowBytes_ + 8 * Lanes::kPadding),
               fast::AlignedBytes(rowBytes_ + 8 * Lanes::kPadding)} {}

  void run(Register* r, Activation* /*activation*/) override {
    const bool isMasked = mask_ && !mask_->isAllTrue(r);
    const std::byte* terms = terms_.dataIn(r);
    if (!isMasked && result_.count == 1 && combine_.get().canFold()) {
      result_.setBits(r, 0, start_.bitsAt(r, 0));
      combine_.get().fold(result_.dataIn(r), terms, rows_);
    } else {
      const std::byte* total = start_.dataIn(r);
      for (size_t row = 0; row < rows_; ++row) {
        std::byte* next = row + 1 == rows_ ? result_.dataIn(r) : spare_[row % 2].data();
        combine_.run(next, total, terms + row * rowBytes_);
        if (isMasked) undoUnselected(r, row, total, next);
        total = next;
      }
    }
    result_.setDefined(r);
    if (start_.hasPoison(r) || terms_.hasPoison(r) || (mask_ && mask_->hasPoison(r))) passPoison(r);
  }

 private:
  void undoUnselected(Register* r, size_t row, const std::byte* old, std::byte* next) const {
    const size_t bytes = result_.laneBytes;
    for (size_t lane = 0; lane < result_.count; ++lane) {
      if (mask_->bitsAt(r, row * result_.count + lane) != 0) continue;
      std::memcpy(next + lane * bytes, old + lane * bytes, bytes);
    }
  }

  void passPoison(Register* r) const {
    OriginId* origins = result_.trackOrigins(r);
    for (size_t lane = 0; lane < result_.count; ++lane) {
      OriginId origin = start_.originAt(r, lane);
      for (size_t term = lane; term < terms_.count; term += result_.count) {
        if (mask_ && mask_->originAt(r, term) != 0) {
          origin = mask_->originAt(r, term);
        } else if (origin == 0 && (!mask_ || mask_->bitsAt(r, term) != 0)) {
          origin = terms_.originAt(r, term);
        }
      }
      origins[lane] = origin;
    }
  }

  Lanes start_;
  Lanes terms_;
  std::optional<Lanes> mask_;
  Lanes result_;
  size_t rows_;
  size_t rowBytes_;
  LazyKernels combine_;
  std::array<fast::AlignedBytes, 2> spare_;
};

class LaneCompiler {
 public:
  LaneCompiler(Compiler& compiler, const VectorOp& site)
      : compiler_(compiler), site_(site), op_(site.op), result_(compiler.lanesOf(site.result())) {}

  bool compileElementwise() {
    const Operation operation{op_.scalarOp, result_.element, immediateOf(op_, 0)};
    if (hasFlags(operation.op, operation.immediate) || !site_.result().type.isVector())
      return false;
    SmallVector<Lanes, 3> operands;
    for (const ir::Use& use : op_.operands) {
      if (!compiler_.program.lanesOf(*use.value)) return compileChoice();
      operands.push_back(compiler_.lanesOf(*use.value));
    }
    if (!canFail(operation.op)) {
      apply(operation, operands, result_);
      return true;
    }
    compiler_.emit(std::make_unique<Elementwise>(operation, operands, result_, &op_));
    return true;
  }

  void compileFma() {
    apply({ScalarOp::Fma, result_.element}, {operand("lhs"), operand("rhs"), operand("acc")},
          result_);
  }

  bool compileOuterProduct() {
    const ScalarType element = result_.element;
    const Indices shape = compiler_.shapeOf(site_.result());
    const std::optional<ScalarOp> combiner = ir::combinerOf(ir::combiningKindOf(op_), element);
    const bool accumulates = !op_.operandGroup("acc").empty();
    if (!combiner || shape.empty() || shape.size() > 2 || (site_.mask != nullptr && !accumulates))
      return false;
    if (operand("lhs").count != shape.front() ||
        operand("rhs").count * shape.front() != result_.count)
      return false;
    const Lanes lhs = spread(operand("lhs"), positionsOf(shape, {1, 0}));
    const Lanes rhs = spread(operand("rhs"), positionsOf(shape, {0, 1}));
    const Lanes updated = site_.mask != nullptr ? temporary() : result_;
    if (isFused(op_)) {
      apply({ScalarOp::Fma, element}, {lhs, rhs, operand("acc")}, updated);
    } else {
      const Lanes product = accumulates ? temporary() : updated;
      apply({element.isFloat() ? ScalarOp::MulF : ScalarOp::MulI, element}, {lhs, rhs}, product);
      if (accumulates) apply({*combiner, element}, {product, operand("acc")}, updated);
    }
    if (site_.mask != nullptr) {
      apply({ScalarOp::Select, element},
            {compiler_.lanesOf(*site_.mask->value), updated, operand("acc")}, result_);
    }
    return true;
  }

  bool compileReduction(const VectorReduction& reduction) {
    const ScalarType element = result_.element;
    if (elementCount(reduction.sizes).value_or(INT64_MAX) > kMaxReductionPoints) return false;
    SmallVector<unsigned, 8> order(ArrayRef(reduction.reducedLoops));
    order.append(reduction.accumulator.loops);
    const auto inRows = [&](const Lanes& lanes, ArrayRef<unsigned> loops) {
      const Indices own = denseStrides(
          llvm::map_to_vector(loops, [&](unsigned loop) { return reduction.sizes[loop]; }));
      Indices shape;
      Indices strides;
      for (const unsigned loop : order) {
        const auto* found = llvm::find(loops, loop);
        shape.push_back(reduction.sizes[loop]);
        strides.push_back(found != loops.end() ? own[found - loops.begin()] : 0);
      }
      return spread(lanes, positionsOf(shape, strides));
    };

    SmallVector<Lanes, 2> factors;
    for (const VectorReduction::Operand& input : reduction.inputs) {
      Lanes lanes = compiler_.lanesOf(*input.value);
      if (lanes.element != element) {
        lanes = apply({reduction.widener(), element}, lanes,
                      compiler_.temporaryLanes(element, lanes.count));
      }
      factors.push_back(inRows(lanes, input.loops));
    }
    Lanes terms = factors.front();
    if (factors.size() == 2) {
      terms = apply({reduction.multiplier(), element}, factors,
                    compiler_.temporaryLanes(element, terms.count));
    }
    std::optional<Lanes> mask;
    if (site_.mask != nullptr) {
      mask = inRows(compiler_.lanesOf(*site_.mask->value),
                    llvm::to_vector(llvm::seq<unsigned>(order.size())));
    }
    const Lanes start = reduction.accumulator.value != nullptr
                            ? compiler_.lanesOf(*reduction.accumulator.value)
                            : identity(reduction.combiner);
    if (start.count != result_.count || terms.count % result_.count != 0) throw NotCompilable();
    compiler_.hoist(std::make_unique<Fold>(reduction.combiner, start, terms, mask, result_),
                    result_.header, {start.header, terms.header, mask.value_or(terms).header});
    return true;
  }

 private:
  Lanes operand(StringRef name) const { return compiler_.lanesOf(*op_.operand(name).value); }
  Lanes temporary() const { return compiler_.temporaryLanes(result_.element, result_.count); }

  /// A `select` of whole vectors.
  bool compileChoice() const {
    if (op_.scalarOp != ScalarOp::Select) return false;
    compiler_.emitLambda([&op = op_, condition = compiler_.registerOf(op_.operand("condition")).id,
                          first = operand("a"), second = operand("b"),
                          result = result_](Register* r, Activation& a) {
      if (r[condition].undefined != 0) return a.handle(op);
      copyLanes(r, r[condition].bits != 0 ? first : second, result);
    });
    return true;
  }

  /// For an operation that cannot fail.
  Lanes apply(const Operation& operation, ArrayRef<Lanes> operands, const Lanes& result) const {
    SmallVector<RegisterId, 3> headers;
    for (const Lanes& lanes : operands) {
      if (lanes.count != result.count) throw NotCompilable();
      headers.push_back(lanes.header);
    }
    compiler_.hoist(std::make_unique<Elementwise>(operation, operands, result, nullptr),
                    result.header, headers);
    return result;
  }

  Lanes spread(const Lanes& lanes, Positions picks) const {
    if (*std::ranges::max_element(picks) >= lanes.count) throw NotCompilable();
    if (picks.size() == lanes.count && llvm::is_sorted(picks)) return lanes;
    const Lanes spread = compiler_.temporaryLanes(lanes.element, picks.size());
    emitPicks(compiler_, lanes, std::move(picks), spread);
    return spread;
  }

  Lanes identity(ScalarOp combiner) const {
    const Lanes lanes = temporary();
    const uint64_t bits = identityOf(combiner, lanes.element).bits.getZExtValue();
    for (size_t lane = 0; lane < lanes.count; ++lane)
      lanes.setBits(compiler_.program.initial.data(), lane, bits);
    compiler_.program.info[lanes.header].level = 0;
    return lanes;
  }

  Compiler& compiler_;
  const VectorOp& site_;
  const ir::Op& op_;
  const Lanes result_;
};

}  // namespace

bool compileLaneArithmetic(Compiler& compiler, const VectorOp& site) {
  LaneCompiler lanes(compiler, site);
  switch (site.op.kind) {
    case OpKind::Scalar:
      return lanes.compileElementwise();
    case OpKind::VectorFMA:
      lanes.compileFma();
      return true;
    case OpKind::VectorOuterProduct:
      return lanes.compileOuterProduct();
    default: {
      const auto reduction = VectorReduction::of(compiler.machine.context, site);
      return reduction && lanes.compileReduction(*reduction);
    }
  }
}

}  // namespace oplens::exec::registers
