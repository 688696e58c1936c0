#include "core/exec/scalar/rounding_probe.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <llvm/ADT/Hashing.h>

#include "core/exec/scalar/libm.h"

namespace oplens::exec {
namespace {

using llvm::APFloat;

thread_local RoundingProbe* currentProbe = nullptr;

/// How the operation went, if it is one that rounds.
std::optional<APFloat::opStatus> statusOf(ScalarOp op, ArrayRef<const Scalar*> operands) {
  using enum ScalarOp;
  if (llvm::is_contained({AddF, SubF, MulF, DivF, Fma}, op)) {
    constexpr auto kNearest = APFloat::rmNearestTiesToEven;
    APFloat a = operands[0]->asFloat();
    const APFloat b = operands[1]->asFloat();
    if (op == AddF) return a.add(b, kNearest);
    if (op == SubF) return a.subtract(b, kNearest);
    if (op == MulF) return a.multiply(b, kNearest);
    if (op == DivF) return a.divide(b, kNearest);
    return a.fusedMultiplyAdd(b, operands[2]->asFloat(), kNearest);
  }
  const bool rounds =
      operands[0]->type.isComplex()
          ? !llvm::is_contained({ComplexNeg, ComplexConj, ComplexRe, ComplexIm, ComplexBitcast}, op)
          : libmFunction(op) || op == Rsqrt || op == SinCos || op == FPowI;
  return rounds ? std::optional(APFloat::opInexact) : std::nullopt;
}

double magnitudeOf(const Scalar& value) {
  if (!value.type.isComplex()) return std::abs(value.asDouble());
  return std::max(magnitudeOf(value.real()), magnitudeOf(value.imaginary()));
}

/// What a sum is made of may be much larger than the sum.
double largestTermOf(ScalarOp op, ArrayRef<const Scalar*> operands) {
  using enum ScalarOp;
  if (op == Fma) return magnitudeOf(*operands[2]);
  if (!llvm::is_contained({AddF, SubF, ComplexAdd, ComplexSub}, op)) return 0;
  return std::max(magnitudeOf(*operands[0]), magnitudeOf(*operands[1]));
}

}  // namespace

RoundingProbe::RoundingProbe(const Options& options)
    : options_(options),
      outer_(std::exchange(currentProbe, this)),
      random_(options.jitterSeed.value_or(0)) {}

RoundingProbe::~RoundingProbe() { currentProbe = outer_; }

RoundingProbe* RoundingProbe::current() { return currentProbe; }

void RoundingProbe::observe(const Operation& operation, ArrayRef<const Scalar*> operands,
                            Scalar& result) {
  if (result.undefined || !result.type.part().isFloat()) return;
  const bool isRoundingCast = options_.includesCasts && operation.op == ScalarOp::TruncF;
  const std::optional<APFloat::opStatus> status =
      isRoundingCast ? APFloat::opInexact : statusOf(operation.op, operands);
  if (!status) return;
  ++summary_.operations;
  // A division by zero magnifies the sign of that zero, which the order of a sum may decide.
  if ((*status & (APFloat::opInexact | APFloat::opDivByZero)) != 0) ++summary_.inexact;
  summary_.hasOverflowed |= (*status & APFloat::opOverflow) != 0;
  summary_.largestEpsilon = std::max(summary_.largestEpsilon, epsilonOf(result.type));
  if (!options_.jitterSeed) {
    uint64_t operandsInAnyOrder = 0;
    for (const Scalar* operand : operands) operandsInAnyOrder += hash_value(operand->bits);
    summary_.fingerprint += llvm::hash_combine(operation.op, operandsInAnyOrder, result.bits);
    return;
  }
  double term = largestTermOf(operation.op, operands);
  // Below the normal numbers, an ulp gets no smaller.
  if ((*status & APFloat::opInexact) != 0) term = std::max(term, smallestNormalOf(result.type));
  result = jittered(result, term);
  const bool isSum = operation.op == ScalarOp::AddF || operation.op == ScalarOp::SubF;
  if (isSum && (random_() % 2 == 0) != options_.isMirrored && result.asFloat().isZero()) {
    result = Scalar::ofFloat(-result.asFloat(), result.type);
  }
}

Scalar RoundingProbe::jittered(const Scalar& value, double term) {
  const double size = std::max(magnitudeOf(value), term);
  if (value.type.isComplex()) {
    const Scalar real = jittered(value.real(), size);
    return Scalar::ofParts(real, jittered(value.imaginary(), size));
  }
  const uint64_t bits = random_();
  if (size == 0 || !std::isfinite(size)) return value;
  const double ulps = 1 + static_cast<double>(bits >> 11) * 0x1p-53;
  const double move = ulps * size * std::min(epsilonOf(value.type), options_.largestEpsilon);
  const bool goesUp = (bits % 2 == 0) != options_.isMirrored;
  const APFloat moved =
      value.asFloat() + Scalar::ofDouble(goesUp ? move : -move, value.type).asFloat();
  return moved.isFinite() ? Scalar::ofFloat(moved, value.type) : value;
}

double smallestNormalOf(ScalarType type) {
  return std::ldexp(1, APFloat::semanticsMinExponent(*type.semantics()));
}

double epsilonOf(ScalarType type) {
  return std::ldexp(1, 1 - static_cast<int>(APFloat::semanticsPrecision(*type.semantics())));
}

}  // namespace oplens::exec
