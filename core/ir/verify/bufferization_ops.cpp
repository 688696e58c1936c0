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
  const Use& buffer = check.op.operand("buffer");
  const Type tensor = check.result().type;
  if (!check.has(Feature::ToTensorTakesCompatibleShapes)) {
    return checkTensorAndBuffer(check, tensor, buffer.type);
  }
  // Either side may know more of the shape.
  const Range place = check.op.nameRange;
  return check.expectSameElement(FaultKind::InvalidCast, buffer, tensor, place) &&
         check.expectCompatibleShapes(FaultKind::InvalidCast, buffer.type, tensor, place);
}

bool checkToBuffer(Check& check) {
  return checkTensorAndBuffer(check, check.op.operand("tensor").type, check.result().type);
}

bool checkTensorStore(Check& check) {
  const Op& op = check.op;
  return checkTensorAndBuffer(check, op.operand("source").type, op.operand("dest").type);
}

bool checkAllocTensor(Check& check) {
  const ArrayRef<Use> sizes = check.op.operandGroup("sizes");
  if (check.op.operandGroup("copy").empty()) return check.expectDynamicSizes(sizes);
  return sizes.empty() || check.fail(FaultKind::OperandCount, sizes.front().range,
                                     "a copy takes its sizes from what it copies");
}

bool checkBufferDealloc(Check& check) {
  const Op& op = check.op;
  return (op.operandGroup("memrefs").size() == op.operandGroup("conditions").size() &&
          op.operandGroup("retained").size() == op.results.size()) ||
         check.fail(
             FaultKind::OperandCount, op.nameRange,
             "'{0}' needs a condition for each memref, and a result for each that it retains",
             op.name);
}

bool checkMaterialize(Check& check) {
  const Op& op = check.op;
  const Use& source = op.operand("source");
  const Use& destination = op.operand("dest");
  if (!check.expectSameElement(FaultKind::WrongType, source, destination.type, destination.range) ||
      !check.expectCompatibleShapes(FaultKind::ShapeMismatch, source.type, destination.type,
                                    destination.range) ||
      !checkResultsAreOutputs(check, destination)) {
    return false;
  }
  if (source.type.isRanked() != destination.type.isRanked()) {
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
    OpCheck{OpKind::BufferizationDealloc, checkBufferDealloc},
    OpCheck{OpKind::BufferizationMaterializeInDestination, checkMaterialize},
    OpCheck{OpKind::BufferizationToBuffer, checkToBuffer},
    OpCheck{OpKind::BufferizationToTensor, checkToTensor},
};

}  // namespace

ArrayRef<OpCheck> bufferizationChecks() { return kBufferizationChecks; }

}  // namespace oplens::ir
