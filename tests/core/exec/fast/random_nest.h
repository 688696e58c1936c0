// Seeded loop nests of any shape, with any body that type-checks.
#pragma once

#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "core/exec/structured/loop_nest.h"

namespace oplens::exec::test {

/// A nest with all that it refers to.
struct OwnedNest {
  Indices sizes;
  std::vector<View> operands;
  unsigned inputCount = 0;
  std::vector<AffineMap> maps;
  ScalarProgram body;

  LoopNest nest() const { return {sizes, operands, inputCount, maps, &body}; }
  std::string describe() const;
};

class NestMaker {
 public:
  /// The same seed gives the same nest, in memory of its own.
  explicit NestMaker(uint64_t seed) : random_(seed) {}

  /// Any maps, views and body.
  OwnedNest anyNest();
  /// Outputs that take in a value with a commutative op, as reductions and pooling do.
  OwnedNest reduction();
  /// A sum of products of converted inputs.
  OwnedNest contraction();
  /// One op on a row of awkward values; nothing but the inputs if it does not take the type.
  OwnedNest singleOp(ScalarOp op, ScalarType type);

  static ArrayRef<ScalarType> types();

 private:
  int64_t between(int64_t low, int64_t high);
  bool oneIn(int64_t count) { return between(1, count) == 1; }
  template <typename T>
  T pick(ArrayRef<T> choices) {
    return choices[between(0, choices.size() - 1)];
  }

  Scalar anyValue(ScalarType type);
  ScalarType anyType() { return pick(types()); }
  void chooseSizes(int64_t maxLoops);
  AffineExpr anyIndex(bool mayDivide);
  AffineMap anyMap(bool isOutput);
  AffineMap shuffledMap(SmallVector<unsigned> loops);
  void addOperand(AffineMap map, ScalarType type);
  void addArguments();

  ScalarId valueOf(ScalarType type);
  ScalarId converted(ScalarId value, ScalarType to);
  std::optional<ScalarId> tryOp(ScalarOp op, ScalarId first);
  void addOps(int64_t count);

  std::mt19937_64 random_;
  std::shared_ptr<MemoryBudget> budget_ = std::make_shared<MemoryBudget>();
  OwnedNest made_;
  /// The values that ops may take.
  std::vector<ScalarId> usable_;
  bool tameValues_ = false;
};

}  // namespace oplens::exec::test
