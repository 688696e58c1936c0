#include "core/rewrite/ir/equivalence.h"

#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace oplens::rewrite {
namespace {

using Kind = ScalarInstruction::Kind;

unsigned placeOf(unsigned operand, bool swapsInputs) {
  return swapsInputs && operand < 2 ? 1 - operand : operand;
}

/// The loops, numbered in the order in which the maps first index a dim by each alone.
struct LoopNest {
  LoopNest(const op::Instance& instance, bool swapsInputs) : numbers(instance.loops.size()) {
    SmallVector<bool, 8> seen(instance.loops.size());
    const auto meet = [&](unsigned loop) {
      if (std::exchange(seen[loop], true)) return;
      numbers[loop] = AffineExpr::dim(iterators.size());
      iterators.push_back(instance.loops[loop].loop.iterator);
    };
    for (unsigned i = 0; i < instance.maps.size(); ++i) {
      maps.push_back(instance.maps[placeOf(i, swapsInputs)].results);
      for (const AffineExpr& result : maps.back()) {
        if (const std::optional<unsigned> loop = result.asDim()) meet(*loop);
      }
    }
    for (unsigned loop = 0; loop < seen.size(); ++loop) meet(loop);
    for (std::vector<AffineExpr>& results : maps) {
      for (AffineExpr& result : results) result = result.replace(numbers, {});
    }
  }

  std::vector<AffineExpr> numbers;
  std::vector<op::Iterator> iterators;
  std::vector<std::vector<AffineExpr>> maps;
};

bool sameIndex(const AffineExpr& a, const AffineExpr& b, unsigned loopCount) {
  const std::optional<LinearForm> left = linearize(a, loopCount);
  const std::optional<LinearForm> right = linearize(b, loopCount);
  if (!left || !right) return a == b;
  return left->coefficients == right->coefficients && left->offset == right->offset;
}

bool sameNest(const LoopNest& a, const LoopNest& b) {
  if (a.iterators != b.iterators || a.maps.size() != b.maps.size()) return false;
  for (const auto& [left, right] : llvm::zip(a.maps, b.maps)) {
    if (left.size() != right.size()) return false;
    for (const auto& [x, y] : llvm::zip(left, right)) {
      if (!sameIndex(x, y, a.iterators.size())) return false;
    }
  }
  return true;
}

bool commutes(ScalarOp op) {
  return llvm::is_contained({ScalarOp::AddI, ScalarOp::AddF, ScalarOp::MulI, ScalarOp::MulF}, op);
}

/// LLVM 13 spells an integer maximum or minimum as a comparison and a selection.
ScalarInstruction simplified(const ScalarProgram& program, ScalarInstruction step) {
  if (step.kind != Kind::Apply || step.op != ScalarOp::Select) return step;
  const ScalarInstruction& test = program.instructions[step.operands[0]];
  const auto predicate = static_cast<IntPredicate>(test.immediate);
  if (test.kind == Kind::Apply && test.op == ScalarOp::CmpI &&
      ArrayRef(test.operands) == ArrayRef(step.operands).drop_front() &&
      (predicate == IntPredicate::Sgt || predicate == IntPredicate::Slt)) {
    step.op = predicate == IntPredicate::Sgt ? ScalarOp::MaxSI : ScalarOp::MinSI;
    step.operands = test.operands;
  }
  return step;
}

/// Gives equal computations equal numbers.
class ValueNumbers {
 public:
  std::vector<uint64_t> ofYields(const ScalarProgram& program, const LoopNest& nest,
                                 bool swapsInputs) {
    std::vector<uint64_t> values;
    for (const ScalarInstruction& written : program.instructions) {
      const ScalarInstruction step = simplified(program, written);
      std::vector<uint64_t> key;
      for (const ScalarId operand : step.operands) key.push_back(values[operand]);
      if (commutes(step.op)) llvm::sort(key);
      key.insert(key.end(), step.bits.getRawData(),
                 step.bits.getRawData() + step.bits.getNumWords());
      const unsigned immediate = step.kind == Kind::Argument ? placeOf(step.immediate, swapsInputs)
                                 : step.kind == Kind::LoopIndex
                                     ? *nest.numbers[step.immediate].asDim()
                                     : step.immediate;
      key.insert(key.end(), {static_cast<uint64_t>(step.kind), static_cast<uint64_t>(step.op),
                             step.type.key(), immediate});
      values.push_back(numbers_.try_emplace(std::move(key), numbers_.size()).first->second);
    }
    std::vector<uint64_t> yields;
    for (const ScalarId value : program.yields) yields.push_back(values[value]);
    return yields;
  }

 private:
  std::map<std::vector<uint64_t>, uint64_t> numbers_;
};

}  // namespace

bool indexAlike(const op::Instance& first, const op::Instance& second) {
  return sameNest(LoopNest(first, false), LoopNest(second, false));
}

bool computeTheSame(const op::Instance& first, const op::Instance& second, bool swapsInputs) {
  const LoopNest a(first, false);
  const LoopNest b(second, swapsInputs);
  if (!sameNest(a, b)) return false;
  ValueNumbers numbers;
  return numbers.ofYields(*first.body, a, false) == numbers.ofYields(*second.body, b, swapsInputs);
}

}  // namespace oplens::rewrite
