#include <gtest/gtest.h>

#include "core/ir/verify/verify.h"
#include "tests/core/ir/parse/parsing.h"

namespace oplens::ir::test {
namespace {

using enum Release;

TEST(AcceptedFaults, AComparisonLostItsEncodingUpTo16) {
  constexpr StringRef kText = R"(func.func @f(%a: tensor<2xf32, "e">) -> tensor<2xi1> {
    %r = arith.cmpf oeq, %a, %a : tensor<2xf32, "e">
    return %r : tensor<2xi1>
  })";
  EXPECT_TRUE(verify(*Parsed(kText.str(), V16)).empty());
  EXPECT_EQ(Parsed(kText.str(), V17)->faults().size(), 1U);
  const Parsed untargeted(kText.str(), std::nullopt);
  ASSERT_EQ(untargeted->faults().size(), 1U);
  EXPECT_TRUE(isTolerated(*untargeted, untargeted->faults()[0]));
  EXPECT_EQ(untargeted->faults()[0].acceptedBy, ReleaseSet::between(V15, V16));
}

TEST(AcceptedFaults, AParallelBoundHadAnyTypeUpTo14) {
  constexpr StringRef kRest = " @f(%n: i32) {\naffine.parallel (%i) = (0) to (%n) {\n}\nreturn\n}";
  EXPECT_TRUE(verify(*Parsed("func" + kRest.str(), V14)).empty());
  EXPECT_EQ(Parsed("func.func" + kRest.str(), V15)->faults().size(), 1U);
}

TEST(AcceptedFaults, SparseIndicesHadNoBoundsIn13) {
  constexpr StringRef kText = "#a = sparse<[[5]], [1]> : tensor<2xi8>";
  expectSound(kText, V13);
  EXPECT_EQ(Parsed(kText.str(), V14)->faults().size(), 1U);
}

}  // namespace
}  // namespace oplens::ir::test
