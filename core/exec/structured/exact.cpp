#include "core/exec/structured/exact.h"

namespace oplens::exec {
namespace {

constexpr uint64_t kPointsBetweenPolls = 4096;

}  // namespace

Addressing::Addressing(const View& view, const AffineMap& map) : view_(view), map_(map) {
  AffineExpr position;
  for (const auto [result, stride] : llvm::zip(map.results, view.strides)) {
    position = position + result * AffineExpr::constant(stride);
  }
  linear_ = linearize(position, map.dimCount);
}

ProgramBody::ProgramBody(const ScalarProgram& program, Range where, ArrayRef<Range> ranges)
    : program_(program) {
  for (const auto [id, instruction] : llvm::enumerate(program.instructions)) {
    operations_.push_back({instruction.op, instruction.type, instruction.immediate,
                           ranges.empty() ? where : ranges[id]});
    values_.push_back({instruction.type, instruction.bits});
  }
}

void ProgramBody::operator()(ArrayRef<int64_t> point, ArrayRef<Scalar> elements,
                             SmallVectorImpl<Scalar>& yields) {
  SmallVector<const Scalar*, 3> operands;
  for (size_t id = 0; id < values_.size(); ++id) {
    const ScalarInstruction& instruction = program_.instructions[id];
    switch (instruction.kind) {
      case ScalarInstruction::Kind::Argument:
        values_[id] = elements[instruction.immediate];
        break;
      case ScalarInstruction::Kind::LoopIndex:
        values_[id] = Scalar::ofIndex(point[instruction.immediate]);
        break;
      case ScalarInstruction::Kind::Constant:
        break;
      case ScalarInstruction::Kind::Apply:
        operands.clear();
        for (const ScalarId operand : instruction.operands) operands.push_back(&values_[operand]);
        values_[id] = apply(operations_[id], operands);
        values_[id].stamp = 0;
        break;
    }
  }
  for (const ScalarId yielded : program_.yields) yields.push_back(values_[yielded]);
}

Indices accessedIndex(const AffineMap& map, ArrayRef<int64_t> point) {
  Indices index;
  for (const AffineExpr& result : map.results) index.push_back(result.evaluate(point).value_or(-1));
  return index;
}

bool runExact(const LoopNest& nest, PointBody body, KeepGoing keepGoing) {
  if (llvm::is_contained(nest.sizes, 0)) return true;
  double pointCount = 1;
  for (const int64_t size : nest.sizes) pointCount *= static_cast<double>(size);
  SmallVector<Addressing, 4> accesses;
  for (const auto [view, map] : llvm::zip(nest.operands, nest.maps)) {
    accesses.emplace_back(view, map);
  }

  Indices point(nest.sizes.size(), 0);
  Indices positions(accesses.size());
  SmallVector<Scalar, 4> elements(accesses.size());
  SmallVector<Scalar, 2> yields;
  uint64_t done = 0;
  do {
    for (size_t operand = 0; operand < accesses.size(); ++operand) {
      positions[operand] = accesses[operand].positionAt(point);
      elements[operand] = nest.operands[operand].load(positions[operand]);
    }
    yields.clear();
    body(point, elements, yields);
    for (size_t output = 0; output < yields.size(); ++output) {
      const size_t operand = nest.inputCount + output;
      nest.operands[operand].store(positions[operand], yields[output]);
    }
    ++done;
    if (done % kPointsBetweenPolls == 0 && !keepGoing(static_cast<double>(done) / pointCount)) {
      return false;
    }
  } while (advance(point, nest.sizes));
  return true;
}

}  // namespace oplens::exec
