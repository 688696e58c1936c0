#include "core/op/instantiate.h"

#include <gtest/gtest.h>

#include "core/op/derived.h"
#include "core/op/formula.h"
#include "tests/core/op/support.h"

namespace oplens::op::test {
namespace {

using enum Refusal::Kind;

template <typename T>
Refusal refusalIn(const Result<T, Refusal>& result) {
  return result ? Refusal{.message = "accepted"} : result.error();
}

Refusal expectRefusal(StringRef op, const Arguments& arguments, Refusal::Kind kind,
                      StringRef message) {
  Refusal refusal = refusalIn(instantiateBuiltin(op, arguments));
  EXPECT_EQ(refusal.message, message);
  EXPECT_EQ(refusal.kind, kind) << refusal.message;
  return refusal;
}

Refusal expectRefusal(StringRef op, StringRef arguments, Refusal::Kind kind, StringRef message) {
  return expectRefusal(op, argumentsOf(arguments), kind, message);
}

void expectAccepted(StringRef op, StringRef arguments) {
  EXPECT_EQ(refusalIn(instantiateBuiltin(op, argumentsOf(arguments))).message, "accepted");
}

TEST(Instantiate, GivesLoopSizesAndCasts) {
  const auto matmul =
      instantiateBuiltin("matmul", argumentsOf("4x8xi8 8x?xf32 4x5xf32 cast=cast_unsigned"));
  ASSERT_TRUE(matmul);
  EXPECT_EQ(matmul->loops[0].size, 4);
  EXPECT_EQ(matmul->loops[1].size, kDynamic);
  EXPECT_EQ(matmul->loops[1].source.operand, 1U);
  ASSERT_EQ(matmul->casts.size(), 1U);
  EXPECT_EQ(matmul->casts[0].operand, 0U);
  EXPECT_EQ(matmul->casts[0].fn->name, "cast_unsigned");
  EXPECT_FALSE(matmul->uncheckedMismatch);
}

TEST(Instantiate, NamesTheLoopAndBothOperands) {
  const Refusal refusal =
      expectRefusal("matmul", "4x8xf32 6x5xf32 4x5xf32", ShapeMismatch, "`k` is 8 in A but 6 in B");
  EXPECT_EQ(refusal.operand, 1U);
  EXPECT_EQ(refusal.otherOperand, 0U);
}

TEST(Instantiate, NamesTheLayoutLetterOfAWindow) {
  expectRefusal("conv_1d_nwc_wcf", "1x6x2xf32 3x2x4xf32 1x3x4xf32 strides=2", ShapeMismatch,
                "`w` is 6 in I, but `ow * 2 + kw` needs 7, as `ow` is 3 in O and `kw` is 3 in K");
  expectRefusal("conv_1d_nwc_wcf", "1x6x2xf32 3x2x4xf32 1x4x4xf32 strides=-1", ShapeMismatch,
                "`-ow + kw` reaches -1 in `w` of I, before its first element, as `ow` is 4 in O "
                "and `kw` is 3 in K");
}

TEST(Instantiate, OneDynamicLoopTurnsTheSizeCheckIntoARemark) {
  const auto matmul = instantiateBuiltin("matmul", argumentsOf("?x5xf32 6x4xf32 3x4xf32"));
  ASSERT_TRUE(matmul && matmul->uncheckedMismatch);
  EXPECT_EQ(matmul->uncheckedMismatch->message, "`k` is 5 in A but 6 in B");
}

TEST(Instantiate, RefusesCountsAndRanks) {
  expectRefusal("dot", "4xf32 xf32", OperandCount,
                "dot takes 2 inputs (A, B) and 1 output (C), but has 2 operands");
  expectRefusal("matmul", "4xf32 4x4xf32 4x4xf32", OperandRank,
                "A has rank 1, but is indexed as A[m, k], with rank 2");
  expectRefusal("add", "4xf32 4x4xf32 4x4xf32", OperandRank, "lhs has rank 1, but O has rank 2");
  expectRefusal("fill", "xf32 4xf32", OperandRank,
                "value must be a scalar, not a tensor or a memref");
  expectAccepted("add", "f32 xf32 4x4xf32");
}

TEST(Instantiate, OnlySomeReleasesCheckTheSplitIntoInputsAndOutputs) {
  Arguments arguments = argumentsOf("4xf32 4xf32 xf32 llvm=17");
  arguments.inputCount = 1;
  EXPECT_TRUE(instantiateBuiltin("dot", arguments));
  arguments.release = Release::V19;
  expectRefusal("dot", arguments, OperandCount,
                "dot takes 2 inputs (A, B) and 1 output (C), but has 1 input and 2 outputs");
}

TEST(Instantiate, RefusesAttributes) {
  EXPECT_EQ(expectRefusal("copy", "f32 xf32 cast=cast_unsinged", FunctionAttribute,
                          "unknown type function 'cast_unsinged'; did you mean 'cast_unsigned'?")
                .suggestion,
            "cast_unsigned");
  expectRefusal("copy", "f32 xf32 cast=exp", FunctionAttribute,
                "'cast' must name a type function, but 'exp' is a unary function");
  expectRefusal("pooling_nwc_sum", "1x4x1xf32 2xf32 1x3x1xf32 strides=1,1", IndexAttribute,
                "'strides' of pooling_nwc_sum takes 1 value, not 2");
  expectRefusal("conv_1d_nwc_wcf", "1x4x1xf32 2x1x1xf32 1x3x1xf32 llvm=14", IndexAttribute,
                "conv_1d_nwc_wcf needs 'strides', with 1 value: it has no default in LLVM 14");
  expectAccepted("matmul", "1x1xi8 1x1xi8 1x1xf32 cast=cast llvm=2022-02");
}

TEST(Instantiate, RefusesElementTypes) {
  expectRefusal("copy", "4xf16 4xbf16", ElementType,
                "cannot convert I: no implicit cast takes f16 to bf16");
  expectRefusal(
      "add", "4xf32 4xf16 4xf32", ElementType,
      "'add' needs values of one type, but gets f32 and f16: lhs holds f32 and rhs holds f16");
  expectRefusal("fill", "i8 4xf32", ElementType,
                "value holds i8 but O holds f32, and fill does not convert between them");
  expectAccepted("fill", "i8 4xf32 llvm=21");
}

TEST(Instantiate, SaysNothingAboutArithmeticOnADialectsType) {
  const auto add = instantiateBuiltin("add", argumentsOf("4xopaque 4xopaque 4xopaque"));
  ASSERT_TRUE(add);
  EXPECT_FALSE(add->body);
}

TEST(Instantiate, LimitsOwnMaps) {
  Arguments arguments = argumentsOf("4xf32 4x4xf32 4x4xf32");
  arguments.indexingMaps = mapsOf(3, {"0", "21", "01"});
  expectRefusal("matmul", arguments, IndexingMaps,
                "matmul cannot index A[m]; it allows only A[m, k], A[k, m], A[k]");
  expectRefusal("contract", arguments, IndexingMaps,
                "loop `d2` indexes only B; it must also index A or C");
}

TEST(Instantiate, ExpandsAForksFunctions) {
  StructuredOp op = *parseFormula("act(I: T[*]) -> (O: T[*]) {fun: unary = relu} O = fun(I)");
  op.ownFunctions = std::make_shared<std::vector<OwnFunction>>(
      std::vector{*parseOwnFunction("relu(x) = max_signed(x, 0)"), OwnFunction{.name = "rec"}});
  const auto relu = instantiate(op, argumentsOf("4xf16 4xf16"));
  ASSERT_TRUE(relu && relu->body);
  EXPECT_EQ(relu->body->instructions.back().op, ScalarOp::MaximumF);
  const auto rec = instantiate(op, argumentsOf("4xf16 4xf16 fun=rec"));
  ASSERT_TRUE(rec && !rec->body);
  EXPECT_EQ(rec->undefinedFunction, "rec");
}

TEST(Derived, ComparesSizesAsWritten) {
  expectRefusal("transpose", "2x3xf32 3x?xf32 permutation=1,0", ShapeMismatch,
                "`d1` is 2 in input but ? in init");
  expectRefusal("map", "2xf32 3xf32 2xf32", ShapeMismatch, "`d0` is 2 in input0 but 3 in input1");
  expectAccepted("reduce", "2x?xf32 2xf32 dimensions=1");
}

TEST(Derived, RefusesDimsAndKinds) {
  expectRefusal("transpose", "2x2xf32 2x2xf32 permutation=0,0", IndexAttribute,
                "'permutation' names dim 0 twice");
  expectRefusal("broadcast", "2xf32 2x2xf32 dimensions=2", IndexAttribute,
                "'dimensions' names dim 2, but init has rank 2");
  expectRefusal("reduce", "2x2xf32 xf32 dimensions=1,0", IndexAttribute,
                "'dimensions' must be in rising order");
  expectRefusal("elementwise", "2xf32 2xf32 kind=add", OperandCount,
                "elementwise takes 2 inputs and 1 output for 'add', but has 1 input and 1 output");
  expectRefusal("elementwise", "2xf32 2xf32 2xf32 kind=max", FunctionAttribute,
                "unknown elementwise kind 'max'; did you mean 'max_signed'?");
}

TEST(Derived, GenericFollowsItsRelease) {
  Arguments arguments = argumentsOf("4xf32 llvm=15");
  arguments.indexingMaps = mapsOf(1, {"0"});
  EXPECT_EQ(refusalIn(deriveGeneric(arguments, {Iterator::Reduction})).message,
            "the reduction loop `d0` indexes out0, which LLVM 15 refuses");
  EXPECT_EQ(refusalIn(deriveGeneric(arguments, {})).message,
            "the map of out0 has 1 dim, but the op has 0 loops");
  arguments.inputCount = 1;
  EXPECT_FALSE(deriveGeneric(arguments, {Iterator::Parallel}));
  arguments.release = Release::V17;
  EXPECT_TRUE(deriveGeneric(arguments, {Iterator::Parallel}));
}

}  // namespace
}  // namespace oplens::op::test
