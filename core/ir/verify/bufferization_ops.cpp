// The ops of bufferization, and the old ops of memref that they replaced.

#include <array>

#include "core/ir/verify/check.h"
#include "core/ir/verify/structured_ops.h"

namespace oplens::ir {
namespace {

bool checkTensorAndBuffer(Check& check, Type tensor, Type buffer) {
  return (tensor->ranked == buffer->ranked && tensor.shape() == buffer.shape() &&
          tensor.element() == buffer.element()) ||
         check.fail(FaultKind::InvalidCast, check.op.nameRange,
                    "{0} and {1} differ in shape or element type", tensor, buffer);
}

bool checkToTensor(Check& check) {
  const Use& buffer = check.operand(0);
  const Type tensor = check.result().type;
  if (!check.expect(buffer, Want::MemRef) || !check.expect(check.result(), Want::Tensor))
    return false;
  if (!check.has(Feature::ToTensorTakesCompatibleShapes)) {
    return checkTensorAndBuffer(check, tensor, buffer.type);
  }
  // Either side may know more of the shape.
  const Range place = check.op.nameRange;
  return check.expectSameElement(FaultKind::InvalidCast, buffer, tensor, place) &&
         check.expectCompatibleShapes(FaultKind::InvalidCast, buffer.type, tensor, place);
}

bool checkToBuffer(Check& check) {
  return check.expect(check.operand(0), Want::Tensor) &&
         check.expect(check.result(), Want::MemRef) &&
         checkTensorAndBuffer(check, check.operand(0).type, check.result().type);
}

bool checkTensorStore(Check& check) {
  return check.expect(check.operand(0), Want::Tensor) &&
         check.expect(check.operand(1), Want::MemRef) &&
         checkTensorAndBuffer(check, check.operand(0).type, check.operand(1).type);
}

bool checkAllocTensor(Check& check) {
  const Op& op = check.op;
  if (!check.expect(check.result(), Want::Tensor)) return false;
  if (op.segment(1).empty()) return check.expectDynamicSizes(op.segment(0));
  if (!op.segment(0).empty()) {
    return check.fail(FaultKind::OperandCount, op.segment(0)[0].range,
                      "a copy takes its sizes from what it copies");
  }
  return check.expectType(op.segment(1)[0], check.result().type, "the type of the result");
}

bool checkClone(Check& check) {
  return check.expect(check.operand(0), Want::MemRef) && check.expect(check.result(), Want::MemRef);
}

bool checkBufferDealloc(Check& check) {
  const Op& op = check.op;
  if (op.segment(0).size() != op.segment(1).size() || op.segment(2).size() != op.results.size()) {
    return check.fail(
        FaultKind::OperandCount, op.nameRange,
        "'{0}' needs a condition for each memref, and a result for each that it retains", op.name);
  }
  return check.expect(op.segment(0), Want::MemRef) && check.expect(op.segment(1), Want::Bool) &&
         check.expect(op.segment(2), Want::MemRef) && check.expect(op.results, Want::Bool);
}

bool checkDeallocTensor(Check& check) { return check.expect(check.operand(0), Want::Tensor); }

bool checkMaterialize(Check& check) {
  const Op& op = check.op;
  const Use& destination = check.operand(1);
  if (!check.expect(check.operand(0), Want::Tensor) ||
      !check.expect(destination, Want::TensorOrMemRef) ||
      !check.expectSameElement(FaultKind::WrongType, check.operand(0), destination.type,
                               destination.range) ||
      !check.expectCompatibleShapes(FaultKind::ShapeMismatch, check.operand(0).type,
                                    destination.type, destination.range) ||
      !checkResultsAreOutputs(check, destination)) {
    return false;
  }
  if (check.operand(0).type.isRanked() != destination.type.isRanked()) {
    return check.fail(FaultKind::OperandRank, destination.range,
                      "'{0}' needs a rank on both sides or on neither", op.name);
  }
  const bool isBuffer = destination.type.isMemRef();
  if (isBuffer == (op.findAttr("writable") != nullptr) &&
      (isBuffer || op.findAttr("restrict") == nullptr)) {
    return true;
  }
  return check.fail(FaultKind::BadAttribute, destination.range,
                    isBuffer ? "a memref destination must be marked 'writable'"
                             : "only a memref destination is 'writable' or 'restrict'");
}

constexpr std::array kBufferizationChecks{
    OpCheck{OpKind::MemRefTensorStore, checkTensorStore},
    OpCheck{OpKind::BufferizationAllocTensor, checkAllocTensor},
    OpCheck{OpKind::BufferizationClone, checkClone},
    OpCheck{OpKind::BufferizationDealloc, checkBufferDealloc},
    OpCheck{OpKind::BufferizationDeallocTensor, checkDeallocTensor},
    OpCheck{OpKind::BufferizationMaterializeInDestination, checkMaterialize},
    OpCheck{OpKind::BufferizationToBuffer, checkToBuffer},
    OpCheck{OpKind::BufferizationToTensor, checkToTensor},
};

}  // namespace

ArrayRef<OpCheck> bufferizationChecks() { return kBufferizationChecks; }

}  // namespace oplens::ir
