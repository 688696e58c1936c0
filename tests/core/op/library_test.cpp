#include "core/op/library.h"

#include <gmock/gmock.h>

#include "core/op/explain.h"
#include "core/op/formula.h"
#include "tests/core/op/support.h"

namespace oplens::op::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Library, HasAsManyOpsAsEachRelease) {
  using enum Release;
  for (const auto& [release, count] : {std::pair{V13, 69},
                                       {V14, 40},
                                       {V15, 48},
                                       {V16, 63},
                                       {V17, 81},
                                       {V19, 98},
                                       {V20, 101},
                                       {V21, 103},
                                       {V22, 99},
                                       {V23, 99},
                                       {Main, 78}}) {
    const auto isIn = [at = release](const BuiltinOp& op) { return op.releases.contains(at); };
    EXPECT_EQ(llvm::count_if(builtinOps(), isIn), count) << describe(release);
  }
}

TEST(Library, SaysWhatReplacesEachRemovedOp) {
  for (const BuiltinOp& op : builtinOps()) {
    SCOPED_TRACE(op.name.str());
    EXPECT_TRUE(op.summary.ends_with("."));
    ASSERT_EQ(op.replacement.has_value(), !op.releases.contains(Release::Main));
    if (op.replacement && op.replacement->op.starts_with("linalg.")) {
      EXPECT_NE(findBuiltinOp(op.replacement->op), nullptr);
    }
  }
}

TEST(Library, ARenamedOpIndexesItsOperandsAsBefore) {
  for (const BuiltinOp& op : builtinOps()) {
    const StructuredOp* before = op.definitionIn(op.releases.newest());
    if (before == nullptr || !op.replacement || !op.replacement->isRename) continue;
    const StructuredOp& after = *findBuiltinOp(op.replacement->op)->definitionIn(kNewestRelease);
    ASSERT_EQ(before->operands.size(), after.operands.size());
    for (unsigned operand = 0; operand < after.operands.size() && !before->attributes.empty();
         ++operand) {
      EXPECT_EQ(accessOf(*before, operand), accessOf(after, operand)) << op.name.str();
    }
  }
}

TEST(Library, FollowsTheRelease) {
  const BuiltinOp& matmul = *findBuiltinOp("linalg.matmul");
  EXPECT_THAT(matmul.attributeNames(Release::V14), ElementsAre());
  EXPECT_THAT(matmul.attributeNames(Release::Feb2022), ElementsAre("cast"));
  EXPECT_THAT(matmul.attributeNames(Release::V20), ElementsAre("cast", "indexing_maps"));
  EXPECT_NE(findBuiltinOp("matmul_unsigned")->definitionIn(Release::V22), nullptr);
  EXPECT_EQ(findBuiltinOp("matmull"), nullptr);
}

TEST(Explain, ShowsFormulaLoopsAttributesAndReleases) {
  EXPECT_EQ(explain(*findBuiltinOp("matmul_transpose_b")).str(), R"(linalg.matmul_transpose_b
A matrix product whose second input is stored transposed.

    matmul_transpose_b(A: T1[M, K], B: T2[N, K]) -> (C: U[M, N]) {cast = cast_signed}
      C[m, n] += cast<U>(A[m, k]) * cast<U>(B[n, k])

Loops
  parallel: m, n
  reduction: k

Attributes
  cast: a type function (cast_signed, cast_unsigned), by default cast_signed

Releases
  In LLVM 16 to 21.
  In later releases, use linalg.matmul with 'indexing_maps' that read B[n, k].
)");
}

TEST(Explain, ShowsWhatIsInForceAtOneUse) {
  const StructuredOp& op = *findBuiltinOp("matmul")->definitionIn(kNewestRelease);
  const auto instance = instantiate(op, argumentsOf("4x8xi8 8x?xf32 4x5xf32 cast=cast_unsigned"));
  const std::string text = explain(op, "linalg", *instance).str();
  EXPECT_THAT(text, HasSubstr("C[m, n] += cast_unsigned<U>(A[m, k]) * cast_unsigned<U>(B[k, n])"));
  EXPECT_THAT(text, HasSubstr("parallel: m = 4, n = ?"));
  EXPECT_THAT(text, HasSubstr("A: i8 to f32, as unsigned"));
}

TEST(Library, KnowsTheTypesThatOldOpsWereWrittenFor) {
  const auto refusal = [](StringRef name, StringRef arguments) {
    const auto instance = instantiateBuiltin(name, argumentsOf(arguments));
    return instance ? "" : instance.error().message;
  };
  EXPECT_EQ(refusal("conv_1d", "4xi32 2xi32 3xi32 llvm=13"),
            "I holds i32, but conv_1d takes only floats in LLVM 13");
  EXPECT_EQ(refusal("conv_1d", "4xi32 2xi32 3xi32 llvm=14"), "");
  EXPECT_EQ(refusal("dot_i8_i8_i32", "4xi16 4xi16 xi32 llvm=13"), "");
  EXPECT_THAT(refusal("dot_i8_i8_i32", "4xi32 4xi32 xi32 llvm=13"), HasSubstr("under 32 bits"));
  EXPECT_EQ(refusal("copy", "xf32 4xf32 llvm=13"), "I has rank 0, but O has rank 1");
  EXPECT_EQ(refusal("copy", "xf32 4xf32 llvm=15"), "");
  EXPECT_THAT(refusal("fill", "index 4xindex llvm=14"), HasSubstr("signless"));
  EXPECT_EQ(refusal("fill", "index 4xindex llvm=22"), "");
}

}  // namespace
}  // namespace oplens::op::test
