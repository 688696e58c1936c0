#include "core/exec/registers/scalar/arithmetic.h"

#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <optional>

#include <llvm/Support/MathExtras.h>

#include "core/exec/fast/lowering/builder.h"
#include "core/exec/registers/scalar/lanewise.h"

namespace oplens::exec::registers {
namespace {

using enum ScalarOp;
using Bits = uint64_t;
/// Nothing leaves the case to `apply`.
using MaybeBits = std::optional<Bits>;

class Applied : public Instruction {
 public:
  Applied(const Operation& operation, RegisterId result, ArrayRef<TypedRegister> operands,
          Origins& origins)
      : result_(result),
        first_(operands.front().id),
        last_(operands.back().id),
        operation_(operation),
        operands_(operands),
        origins_(&origins) {}

  void run(Register* r, Activation* /*activation*/) override { applyExactly(r); }

 protected:
  [[gnu::noinline]] void applyExactly(Register* r) const {
    std::array<Scalar, 3> values;
    SmallVector<const Scalar*, 3> pointers;
    for (const auto [value, operand] : llvm::zip(values, operands_)) {
      value = origins_->toScalar(r[operand.id], operand.type);
      pointers.push_back(&value);
    }
    r[result_] = origins_->toRegister(apply(operation_, pointers));
  }

  RegisterId result_;
  RegisterId first_;
  RegisterId last_;
  Operation operation_;
  SmallVector<TypedRegister, 3> operands_;
  Origins* origins_;
};

/// An op of one or two operands, from a lambda of their bits.
template <typename Function>
class Native final : public Applied {
 public:
  Native(const Applied& base, Function function) : Applied(base), function_(function) {}

  void run(Register* r, Activation* /*activation*/) override {
    const Register a = r[first_];
    const Register b = r[last_];
    if ((a.undefined | b.undefined) != 0) return applyExactly(r);
    const MaybeBits bits = function_(a.bits, b.bits);
    if (!bits) return applyExactly(r);
    r[result_] = {*bits};
  }

 private:
  Function function_;
};

class Selection final : public Applied {
 public:
  explicit Selection(const Applied& base) : Applied(base), second_(operands_[1].id) {}

  void run(Register* r, Activation* /*activation*/) override {
    if (r[first_].undefined != 0) return applyExactly(r);
    r[result_] = r[r[first_].bits != 0 ? second_ : last_];
  }

 private:
  RegisterId second_;
};

/// Any other op, as a strip of one value.
class ByKernels final : public Applied {
 public:
  explicit ByKernels(const Applied& base) : Applied(base) {}

  void run(Register* r, Activation* /*activation*/) override {
    if (!isPrepared_) prepare();
    const Register& middle = r[operands_[operands_.size() / 2].id];
    Bits bits = 0;
    if (!kernels_ || (r[first_].undefined | middle.undefined | r[last_].undefined) != 0 ||
        !kernels_->run(&bits, &r[first_].bits, &middle.bits, &r[last_].bits, 1) ||
        (bits & magnitudeMask_) > infinity_) {
      return applyExactly(r);
    }
    r[result_] = {bits};
  }

 private:
  void prepare() {
    isPrepared_ = true;
    SmallVector<ScalarType, 3> types;
    for (const TypedRegister& operand : operands_) types.push_back(operand.type);
    kernels_ = Lanewise::of(operation_, types, 1);
    // Narrower floats have no kernels of their own, and some have no infinity.
    if (!operation_.type.isFloat() || operation_.type.width() < 16) return;
    magnitudeMask_ = llvm::maxUIntN(operation_.type.width() - 1);
    infinity_ = Scalar::ofDouble(INFINITY, operation_.type).bits.getZExtValue();
  }

  bool isPrepared_ = false;
  std::optional<Lanewise> kernels_;
  Bits magnitudeMask_ = 0;
  Bits infinity_ = 0;
};

/// Reads bits of some width as a signed number.
struct Signed {
  unsigned shift = 0;

  int64_t operator()(Bits bits) const { return static_cast<int64_t>(bits << shift) >> shift; }
};

class NativeChooser {
 public:
  NativeChooser(const Applied& base, const Operation& operation, ScalarType operandType)
      : base_(base), operation_(operation), from_(operandType) {}

  /// Null if the op has no native form.
  std::unique_ptr<Instruction> choose() const {
    const ScalarOp op = operation_.op;
    if (op == AddI) return wrapping(std::plus<>());
    if (op == SubI) return wrapping(std::minus<>());
    if (op == MulI) return wrapping(std::multiplies<>());
    if (hasFlags(op, operation_.immediate)) return nullptr;
    if (op == Bitcast) return native([](Bits a, Bits) { return a; });
    const ScalarType real = from_.isFloat() ? from_ : operation_.type;
    if (real == ScalarType::f32()) return floatOp<float, uint32_t>();
    if (real == ScalarType::f64()) return floatOp<double, uint64_t>();
    return real.isFloat() ? nullptr : integerOp();
  }

 private:
  template <typename Function>
  std::unique_ptr<Instruction> native(Function function) const {
    return std::make_unique<Native<Function>>(base_, function);
  }

  Bits resultMask() const { return llvm::maxUIntN(operation_.type.width()); }
  Signed operandSign() const { return {64 - from_.width()}; }

  template <typename Function>
  std::unique_ptr<Instruction> wrapping(Function function) const {
    const Bits mask = resultMask();
    const uint32_t flags = operation_.immediate;
    if (flags == 0) return native([=](Bits a, Bits b) { return function(a, b) & mask; });
    return native([=, sign = operandSign()](Bits a, Bits b) -> MaybeBits {
      // With operands of 32 bits, 64 hold the true result.
      const auto isSmall = [](int64_t value) { return llvm::isInt<32>(value); };
      if (!isSmall(sign(a)) || !isSmall(sign(b))) return std::nullopt;
      const int64_t exact = function(sign(a), sign(b));
      const Bits bits = static_cast<Bits>(exact) & mask;
      const bool isNegative = sign(a) < 0 || sign(b) < 0 || exact < 0;
      if (sign(bits) != exact || ((flags & kNoUnsignedWrap) != 0 && isNegative))
        return std::nullopt;
      return bits;
    });
  }

  /// Only a positive divisor is sure not to trap.
  template <typename Function>
  std::unique_ptr<Instruction> signedDivision(Function function) const {
    return native([=, sign = operandSign(), mask = resultMask()](Bits a, Bits b) {
      return sign(b) > 0 ? MaybeBits(function(sign(a), sign(b)) & mask) : std::nullopt;
    });
  }

  template <typename Function>
  std::unique_ptr<Instruction> shift(Function function) const {
    return native([=, width = from_.width(), mask = resultMask()](Bits a, Bits b) {
      return b < width ? MaybeBits(function(a, b) & mask) : std::nullopt;
    });
  }

  std::unique_ptr<Instruction> integerOp() const {
    const Signed sign = operandSign();
    const Bits mask = resultMask();
    switch (operation_.op) {
      case AndI:
        return native(std::bit_and<Bits>());
      case OrI:
        return native(std::bit_or<Bits>());
      case XOrI:
        return native(std::bit_xor<Bits>());
      case MaxUI:
        return native([](Bits a, Bits b) { return std::max(a, b); });
      case MinUI:
        return native([](Bits a, Bits b) { return std::min(a, b); });
      case MaxSI:
        return native([=](Bits a, Bits b) { return sign(a) > sign(b) ? a : b; });
      case MinSI:
        return native([=](Bits a, Bits b) { return sign(a) < sign(b) ? a : b; });
      case DivUI:
        return native([](Bits a, Bits b) { return b != 0 ? MaybeBits(a / b) : std::nullopt; });
      case RemUI:
        return native([](Bits a, Bits b) { return b != 0 ? MaybeBits(a % b) : std::nullopt; });
      case DivSI:
        return signedDivision(std::divides<>());
      case RemSI:
        return signedDivision(std::modulus<>());
      case FloorDivSI:
        return signedDivision([](int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); });
      case CeilDivSI:
        return signedDivision([](int64_t a, int64_t b) { return a / b + (a % b > 0 ? 1 : 0); });
      case ShLI:
        return shift([](Bits a, Bits b) { return a << b; });
      case ShRUI:
        return shift([](Bits a, Bits b) { return a >> b; });
      case ShRSI:
        return shift([=](Bits a, Bits b) { return sign(a) >> b; });
      case ExtSI:
      case IndexCast:
        return native([=](Bits a, Bits) { return static_cast<Bits>(sign(a)) & mask; });
      case ExtUI:
      case IndexCastUI:
      case TruncI:
        return native([=](Bits a, Bits) { return a & mask; });
      case CmpI:
        return compareIntegers();
      default:
        return nullptr;
    }
  }

  std::unique_ptr<Instruction> compareIntegers() const {
    const auto predicate = static_cast<IntPredicate>(operation_.immediate);
    const bool isSigned = predicate >= IntPredicate::Slt && predicate <= IntPredicate::Sge;
    // Flipping the sign bit turns the signed order into the unsigned one.
    const Bits flip = isSigned ? Bits{1} << (from_.width() - 1) : 0;
    const uint64_t relations = fast::relationsOf(predicate);
    return native([=](Bits a, Bits b) -> Bits {
      const uint64_t relation = a == b                    ? fast::Equal
                                : (a ^ flip) < (b ^ flip) ? fast::Less
                                                          : fast::Greater;
      return (relation & relations) != 0;
    });
  }

  template <typename Float, typename Word>
  std::unique_ptr<Instruction> floatOp() const {
    static constexpr auto kRead = [](Bits bits) {
      return std::bit_cast<Float>(static_cast<Word>(bits));
    };
    const auto arithmetic = [&](auto function) {
      return native([=](Bits a, Bits b) {
        const Float value = function(kRead(a), kRead(b));
        return std::isnan(value) ? std::nullopt : MaybeBits(std::bit_cast<Word>(value));
      });
    };
    // What is left for `apply` is a NaN, or two zeros of different signs.
    const auto extreme = [&](auto prefers) {
      return native([=](Bits a, Bits b) {
        const bool isFirst = prefers(kRead(a), kRead(b));
        const bool isSecond = prefers(kRead(b), kRead(a));
        const bool isClear = isFirst || isSecond || (a == b && !std::isnan(kRead(a)));
        return isClear ? MaybeBits(isFirst ? a : b) : std::nullopt;
      });
    };
    switch (operation_.op) {
      case AddF:
        return arithmetic(std::plus<>());
      case SubF:
        return arithmetic(std::minus<>());
      case MulF:
        return arithmetic(std::multiplies<>());
      case DivF:
        return arithmetic(std::divides<>());
      case MaximumF:
      case MaxNumF:
        return extreme(std::greater<>());
      case MinimumF:
      case MinNumF:
        return extreme(std::less<>());
      case SIToFP:
        return native([sign = operandSign()](Bits a, Bits) -> Bits {
          return std::bit_cast<Word>(static_cast<Float>(sign(a)));
        });
      case FPToSI: {
        const Float limit = std::ldexp(Float{1}, static_cast<int>(operation_.type.width()) - 1);
        return native([=, mask = resultMask()](Bits a, Bits) {
          return std::abs(kRead(a)) < limit ? MaybeBits(static_cast<int64_t>(kRead(a)) & mask)
                                            : std::nullopt;
        });
      }
      default:
        return nullptr;
    }
  }

  const Applied& base_;
  const Operation& operation_;
  ScalarType from_;
};

}  // namespace

std::unique_ptr<Instruction> scalarInstruction(const Operation& operation, RegisterId result,
                                               ArrayRef<TypedRegister> operands, Origins& origins) {
  const Applied base(operation, result, operands, origins);
  if (operation.op == Select) return std::make_unique<Selection>(base);
  if (auto native = NativeChooser(base, operation, operands.front().type).choose()) return native;
  return std::make_unique<ByKernels>(base);
}

}  // namespace oplens::exec::registers
