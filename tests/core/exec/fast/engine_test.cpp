#include "core/exec/fast/engine.h"

#include <gtest/gtest.h>

#include "core/exec/scalar/apply.h"
#include "core/exec/stop.h"
#include "core/exec/structured/exact.h"
#include "tests/core/exec/fast/random_nest.h"
#include "tests/core/exec/running.h"

namespace oplens::exec::test {
namespace {

using fast::Tuning;

bool carryOn(double /*done*/) { return true; }

/// Tiny strips, tiles and blocks, so that small nests have ragged edges and several threads.
Tuning tuningFor(uint64_t seed) {
  Tuning tuning;
  if (seed % 2 == 1) tuning.instructions = fast::InstructionSet::Portable;
  if (seed % 3 == 0) return tuning;
  tuning.threads = seed % 7 == 0 ? 3 : 1;
  tuning.stripLength = 2 + seed % 5;
  tuning.tilePoints = 1 + seed % 29;
  tuning.blockRows = 6;
  tuning.blockColumns = 16;
  tuning.blockDepth = 1 + seed % 11;
  return tuning;
}

bool sameValue(const Scalar& a, const Scalar& b) {
  if (a.type.isComplex()) {
    return sameValue(a.real(), b.real()) && sameValue(a.imaginary(), b.imaginary());
  }
  const bool bothNan = a.type.isFloat() && a.asFloat().isNaN() && b.asFloat().isNaN();
  return !a.undefined && !b.undefined && (bothNan || a.bits == b.bits);
}

/// Also compares the elements that lie between those of a strided view.
void expectSameMemory(const View& fast, const View& exact) {
  const auto count = static_cast<int64_t>(exact.buffer->size() / bytesOf(exact.element));
  const View got{fast.buffer, fast.element, {count}, {1}};
  const View wanted{exact.buffer, exact.element, {count}, {1}};
  for (int64_t i = 0; i < count; ++i) {
    ASSERT_TRUE(sameValue(got.load(i), wanted.load(i)))
        << "element " << i << " is " << std::hex << got.load(i).bits.getLimitedValue() << ", not "
        << wanted.load(i).bits.getLimitedValue();
  }
}

/// Whether the exact engine meets poison or undefined behaviour in any instruction.
bool runExactAndWatch(const OwnedNest& made) {
  ProgramBody body(made.body, {});
  bool metFault = false;
  const auto watch = [&](ArrayRef<int64_t> point, ArrayRef<Scalar> elements,
                         SmallVectorImpl<Scalar>& yields) {
    body(point, elements, yields);
    for (ScalarId id = 0; id < made.body.instructions.size(); ++id) {
      metFault |= static_cast<bool>(body.valueOf(id).undefined);
    }
  };
  runExact(made.nest(), watch, carryOn);
  return metFault;
}

FastResult expectSameAsExact(uint64_t seed, function_ref<OwnedNest(NestMaker)> make) {
  const OwnedNest forFast = make(NestMaker(seed));
  const OwnedNest forExact = make(NestMaker(seed));
  const FastResult result = fast::run(forFast.nest(), carryOn, tuningFor(seed));
  bool stopped = false;
  bool metFault = false;
  try {
    // A nest that is declined must be left as it was.
    if (result != FastResult::Declined) metFault = runExactAndWatch(forExact);
  } catch (const Stop&) {
    stopped = true;
  }
  if (result == FastResult::Faulted) {
    EXPECT_TRUE(stopped || metFault) << "a fault that the exact engine does not meet";
  } else {
    EXPECT_FALSE(stopped) << "undefined behaviour went unnoticed";
    for (const auto& [got, wanted] : llvm::zip_equal(forFast.operands, forExact.operands)) {
      expectSameMemory(got, wanted);
    }
  }
  if (::testing::Test::HasFailure()) ADD_FAILURE() << "seed " << seed << "\n" << forFast.describe();
  return result;
}

/// It would prove little if the engine handed most nests back.
void expectMostAgree(uint64_t count, function_ref<OwnedNest(NestMaker)> make) {
  uint64_t done = 0;
  for (uint64_t seed = 0; seed < count && !::testing::Test::HasFailure(); ++seed) {
    done += expectSameAsExact(seed, make) == FastResult::Done ? 1 : 0;
  }
  EXPECT_GT(done, count * 2 / 3);
}

TEST(FastEngine, EqualsExactOnRandomNests) {
  expectMostAgree(seeds(600), [](NestMaker maker) { return maker.anyNest(); });
}

TEST(FastEngine, EqualsExactOnReductions) {
  expectMostAgree(seeds(200), [](NestMaker maker) { return maker.reduction(); });
}

TEST(FastEngine, EqualsExactOnContractions) {
  expectMostAgree(seeds(50), [](NestMaker maker) { return maker.contraction(); });
}

TEST(FastEngine, EqualsExactOnEachOpAndType) {
  uint64_t seed = 0;
  for (size_t index = 0; index < allScalarOps().size(); ++index) {
    const auto op = static_cast<ScalarOp>(index);
    const bool hasManyForms = infoOf(op).signature == ScalarSignature::Cast ||
                              op == ScalarOp::CmpI || op == ScalarOp::CmpF;
    for (const ScalarType type : NestMaker::types()) {
      const auto make = [&](NestMaker maker) { return maker.singleOp(op, type); };
      if (make(NestMaker(0)).body.yields.front() == 0) continue;
      for (uint64_t round = seeds(canFail(op) ? 20 : hasManyForms ? 4 : 1); round > 0; --round) {
        EXPECT_NE(expectSameAsExact(seed++, make), FastResult::Declined);
        if (HasFailure()) return;
      }
    }
  }
}

/// `out[i] = 1` for a row of that length.
OwnedNest fillOf(int64_t length, ScalarType type) {
  OwnedNest made{.sizes = {length},
                 .operands = {*View::allocate(std::make_shared<MemoryBudget>(), type, {length})},
                 .maps = {AffineMap::identity(1)}};
  made.body.argument(0, type);
  made.body.yields = {made.body.constant({type, Scalar::ofInteger(1, type).bits})};
  return made;
}

TEST(FastEngine, DeclinesIntegersWiderThanALane) {
  EXPECT_EQ(runFast(fillOf(4, ScalarType::integer(65)).nest(), carryOn), FastResult::Declined);
}

TEST(FastEngine, ReportsRisingProgressForEveryBox) {
  std::vector<double> reports;
  const auto record = [&](double done) {
    reports.push_back(done);
    return true;
  };
  for (const unsigned threads : {3, 1}) {
    reports.clear();
    const Tuning tuning{.threads = threads, .tilePoints = 10};
    EXPECT_EQ(fast::run(fillOf(1000, ScalarType::f32()).nest(), record, tuning), FastResult::Done);
    EXPECT_TRUE(llvm::is_sorted(reports));
    ASSERT_EQ(reports.size(), 100U);
    EXPECT_EQ(reports.back(), 1.0);
  }
}

TEST(FastEngine, StopsWhenCancelled) {
  const OwnedNest made = fillOf(1000, ScalarType::integer(8));
  const auto untilHalfway = [](double done) { return done < 0.5; };
  EXPECT_EQ(fast::run(made.nest(), untilHalfway, {.threads = 1, .tilePoints = 10}),
            FastResult::Cancelled);
  EXPECT_EQ(made.operands[0].load(499).bits, 1);
  EXPECT_EQ(made.operands[0].load(500).bits, 0);
}

}  // namespace
}  // namespace oplens::exec::test
