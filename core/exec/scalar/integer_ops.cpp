#include "core/exec/scalar/families.h"
#include "core/exec/stop.h"
#include "core/exec/values/value_text.h"

namespace oplens::exec {
namespace {

using llvm::APInt;
using Overflowing = APInt (APInt::*)(const APInt&, bool&) const;

bool compare(IntPredicate predicate, const APInt& a, const APInt& b) {
  switch (predicate) {
    case IntPredicate::Eq:
      return a == b;
    case IntPredicate::Ne:
      return a != b;
    case IntPredicate::Slt:
      return a.slt(b);
    case IntPredicate::Sle:
      return a.sle(b);
    case IntPredicate::Sgt:
      return a.sgt(b);
    case IntPredicate::Sge:
      return a.sge(b);
    case IntPredicate::Ult:
      return a.ult(b);
    case IntPredicate::Ule:
      return a.ule(b);
    case IntPredicate::Ugt:
      return a.ugt(b);
    case IntPredicate::Uge:
      return a.uge(b);
  }
  return false;
}

/// The wrapped result, which is poison if the op's flags promise that it does not wrap.
Scalar wrapped(const Operation& operation, APInt result, const APInt& a, const APInt& b,
               Overflowing asSigned, Overflowing asUnsigned) {
  bool signedWrap = false;
  bool unsignedWrap = false;
  if ((operation.immediate & kNoSignedWrap) != 0) (void)(a.*asSigned)(b, signedWrap);
  if ((operation.immediate & kNoUnsignedWrap) != 0) (void)(a.*asUnsigned)(b, unsignedWrap);
  if (signedWrap || unsignedWrap) return poison(operation, Cause::Overflow);
  return {operation.type, std::move(result)};
}

Scalar shift(const Operation& operation, const APInt& a, const APInt& amount) {
  if (amount.uge(a.getBitWidth())) return poison(operation, Cause::ShiftTooFar);
  if (operation.op == ScalarOp::ShLI) {
    return wrapped(operation, a.shl(amount), a, amount, &APInt::sshl_ov, &APInt::ushl_ov);
  }
  if ((operation.immediate & kExact) != 0 && amount.ugt(a.countr_zero())) {
    return poison(operation, Cause::Inexact);
  }
  return {operation.type, operation.op == ScalarOp::ShRSI ? a.ashr(amount) : a.lshr(amount)};
}

Scalar divideUnsigned(const Operation& operation, const APInt& a, const APInt& b) {
  if (operation.op == ScalarOp::RemUI) return {operation.type, a.urem(b)};
  if ((operation.immediate & kExact) != 0 && !a.urem(b).isZero()) {
    return poison(operation, Cause::Inexact);
  }
  const auto rounding =
      operation.op == ScalarOp::DivUI ? APInt::Rounding::DOWN : APInt::Rounding::UP;
  return {operation.type, llvm::APIntOps::RoundingUDiv(a, b, rounding)};
}

Scalar divideSigned(const Operation& operation, const APInt& a, const APInt& b) {
  if (a.isMinSignedValue() && b.isAllOnes()) {
    undefinedBehaviour(operation.range, formatted("dividing {0} by -1 overflows {1}",
                                                  scalarText({operation.type, a}), operation.type));
  }
  if (operation.op == ScalarOp::RemSI) return {operation.type, a.srem(b)};
  if ((operation.immediate & kExact) != 0 && !a.srem(b).isZero()) {
    return poison(operation, Cause::Inexact);
  }
  const auto rounding = operation.op == ScalarOp::DivSI       ? APInt::Rounding::TOWARD_ZERO
                        : operation.op == ScalarOp::CeilDivSI ? APInt::Rounding::UP
                                                              : APInt::Rounding::DOWN;
  return {operation.type, llvm::APIntOps::RoundingSDiv(a, b, rounding)};
}

APInt power(const Operation& operation, APInt base, const APInt& exponent) {
  APInt result(base.getBitWidth(), 1);
  if (exponent.isNegative()) {
    if (base.isZero()) undefinedBehaviour(operation.range, "0 to a negative power divides by zero");
    if (base.isAllOnes()) return exponent[0] ? base : result;
    return base.isOne() ? result : APInt::getZero(base.getBitWidth());
  }
  for (unsigned bit = 0; bit < exponent.getActiveBits(); ++bit, base *= APInt(base)) {
    if (exponent[bit]) result *= base;
  }
  return result;
}

}  // namespace

Scalar applyInteger(const Operation& operation, ArrayRef<const Scalar*> operands) {
  const APInt& a = operands.front()->bits;
  const APInt& b = operands.back()->bits;
  const ScalarType type = operation.type;
  const bool wantsSecond = operation.immediate == 1;
  switch (operation.op) {
    case ScalarOp::AddI:
      return wrapped(operation, a + b, a, b, &APInt::sadd_ov, &APInt::uadd_ov);
    case ScalarOp::SubI:
      return wrapped(operation, a - b, a, b, &APInt::ssub_ov, &APInt::usub_ov);
    case ScalarOp::MulI:
      return wrapped(operation, a * b, a, b, &APInt::smul_ov, &APInt::umul_ov);
    case ScalarOp::DivSI:
    case ScalarOp::CeilDivSI:
    case ScalarOp::FloorDivSI:
    case ScalarOp::RemSI:
      return divideSigned(operation, a, b);
    case ScalarOp::DivUI:
    case ScalarOp::CeilDivUI:
    case ScalarOp::RemUI:
      return divideUnsigned(operation, a, b);
    case ScalarOp::AndI:
      return {type, a & b};
    case ScalarOp::OrI:
      return {type, a | b};
    case ScalarOp::XOrI:
      return {type, a ^ b};
    case ScalarOp::ShLI:
    case ScalarOp::ShRSI:
    case ScalarOp::ShRUI:
      return shift(operation, a, b);
    case ScalarOp::MaxSI:
      return {type, llvm::APIntOps::smax(a, b)};
    case ScalarOp::MaxUI:
      return {type, llvm::APIntOps::umax(a, b)};
    case ScalarOp::MinSI:
      return {type, llvm::APIntOps::smin(a, b)};
    case ScalarOp::MinUI:
      return {type, llvm::APIntOps::umin(a, b)};
    case ScalarOp::AddUIExtended:
      return wantsSecond ? Scalar::ofBool((a + b).ult(a)) : Scalar{type, a + b};
    case ScalarOp::SubUIExtended:
      return wantsSecond ? Scalar::ofBool(a.ult(b)) : Scalar{type, a - b};
    case ScalarOp::MulSIExtended:
      return {type, wantsSecond ? llvm::APIntOps::mulhs(a, b) : a * b};
    case ScalarOp::MulUIExtended:
      return {type, wantsSecond ? llvm::APIntOps::mulhu(a, b) : a * b};
    case ScalarOp::CmpI:
      return Scalar::ofBool(compare(static_cast<IntPredicate>(operation.immediate), a, b));
    case ScalarOp::AbsI:
      return {type, a.abs()};
    case ScalarOp::CtLz:
      return Scalar::ofInteger(a.countl_zero(), type);
    case ScalarOp::CtTz:
      return Scalar::ofInteger(a.countr_zero(), type);
    case ScalarOp::CtPop:
      return Scalar::ofInteger(a.popcount(), type);
    case ScalarOp::IPowI:
      return {type, power(operation, a, b)};
    default:
      refuseType(operation, type);
  }
}

}  // namespace oplens::exec
