#include "core/exec/scalar/apply.h"

#include "core/exec/scalar/families.h"
#include "core/exec/scalar/rounding_probe.h"
#include "core/exec/stop.h"

namespace oplens::exec {
namespace {

bool isDivision(ScalarOp op) {
  using enum ScalarOp;
  return op == DivSI || op == DivUI || op == CeilDivSI || op == CeilDivUI || op == FloorDivSI ||
         op == RemSI || op == RemUI;
}

}  // namespace

Scalar apply(const Operation& operation, ArrayRef<const Scalar*> operands) {
  if (operation.op == ScalarOp::Select && !operands[0]->undefined) {
    return *operands[operands[0]->bits.isOne() ? 1 : 2];
  }
  if (isDivision(operation.op)) {
    const Scalar& divisor = *operands[1];
    if (divisor.undefined) usedUndefined(operation.range, "the divisor", divisor.undefined);
    if (divisor.bits.isZero()) undefinedBehaviour(operation.range, "division by zero");
  }
  for (const Scalar* operand : operands) {
    if (operand->undefined) return undefinedResult(operation, operand->undefined);
  }
  const ScalarSignature signature = infoOf(operation.op).signature;
  if (signature == ScalarSignature::PartsToComplex) {
    return Scalar::ofParts(*operands[0], *operands[1]);
  }
  const ScalarType type = operands[0]->type;
  const bool isCast = signature == ScalarSignature::Cast;
  if (!isCast && !type.isComplex() && !type.isFloat()) return applyInteger(operation, operands);
  Scalar result = isCast             ? applyCast(operation, operands)
                  : type.isComplex() ? applyComplex(operation, operands)
                                     : applyFloat(operation, operands);
  if (RoundingProbe* probe = RoundingProbe::current()) probe->observe(operation, operands, result);
  return result;
}

bool canTrap(ScalarOp op) { return isDivision(op) || op == ScalarOp::IPowI; }

bool canFail(ScalarOp op) {
  using enum ScalarOp;
  return canTrap(op) || op == ShLI || op == ShRSI || op == ShRUI || op == FPToSI || op == FPToUI ||
         op == ClampF;
}

}  // namespace oplens::exec
