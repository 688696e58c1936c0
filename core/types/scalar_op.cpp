#include "core/types/scalar_op.h"

#include <array>

namespace oplens {
namespace {

constexpr std::array kScalarOps{
#define OPLENS_SCALAR_OP(id, name, operands, signature) \
  ScalarOpInfo{name, operands, ScalarSignature::signature},
#include "core/types/scalar_ops.def"
};

constexpr std::array<StringRef, 10> kIntPredicates{"eq",  "ne",  "slt", "sle", "sgt",
                                                   "sge", "ult", "ule", "ugt", "uge"};
constexpr std::array<StringRef, 16> kFloatPredicates{"false", "oeq", "ogt", "oge", "olt", "ole",
                                                     "one",   "ord", "ueq", "ugt", "uge", "ult",
                                                     "ule",   "une", "uno", "true"};

bool packsInto(ScalarType complex, ScalarType whole) {
  return complex.isComplex() && (whole.isInteger() || whole.isFloat()) &&
         whole.width() == 2 * complex.width();
}

}  // namespace

const ScalarOpInfo& infoOf(ScalarOp op) { return kScalarOps[static_cast<size_t>(op)]; }

ArrayRef<ScalarOpInfo> allScalarOps() { return kScalarOps; }

bool castConnects(ScalarOp cast, ScalarType from, ScalarType to) {
  const bool integers = from.isSignless() && to.isSignless();
  const bool floats = from.isFloat() && to.isFloat();
  switch (cast) {
    case ScalarOp::ExtSI:
    case ScalarOp::ExtUI:
      return integers && from.width() < to.width();
    case ScalarOp::TruncI:
      return integers && from.width() > to.width();
    case ScalarOp::ExtF:
    case ScalarOp::ScalingExtF:
      return floats && from.width() < to.width();
    case ScalarOp::TruncF:
    case ScalarOp::ScalingTruncF:
      return floats && from.width() > to.width();
    case ScalarOp::ConvertF:
      return floats && from.width() == to.width() && from != to;
    case ScalarOp::SIToFP:
    case ScalarOp::UIToFP:
      return from.isSignless() && to.isFloat();
    case ScalarOp::FPToSI:
    case ScalarOp::FPToUI:
      return from.isFloat() && to.isSignless();
    case ScalarOp::IndexCast:
    case ScalarOp::IndexCastUI:
      return (from.isIndex() && to.isSignless()) || (from.isSignless() && to.isIndex());
    case ScalarOp::Bitcast:
      return (from.isSignless() || from.isFloat()) && (to.isSignless() || to.isFloat()) &&
             from.width() == to.width();
    case ScalarOp::ComplexBitcast:
      return from == to || packsInto(from, to) || packsInto(to, from);
    default:
      return false;
  }
}

ArrayRef<StringRef> predicateNames(ScalarOp comparison) {
  if (comparison == ScalarOp::CmpI) return kIntPredicates;
  return kFloatPredicates;
}

ArrayRef<StringRef> roundingModeNames() {
  static constexpr StringRef kNames[] = {"to_nearest_even", "downward", "upward", "toward_zero",
                                         "to_nearest_away"};
  return kNames;
}

}  // namespace oplens
