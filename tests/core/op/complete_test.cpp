#include "core/op/complete.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/core/op/support.h"

namespace oplens::op::test {
namespace {

std::string completed(StringRef op, StringRef given, FreeSizes freeSizes = FreeSizes::Refuse) {
  const auto result = completeBuiltin(*findBuiltinOp(op), argumentsOf(given), freeSizes);
  if (!result) return result.error().message;
  return llvm::join(llvm::map_range(result->arguments.operands, textOf), " ");
}

TEST(Complete, TakesScalarsAloneAsRankZero) {
  EXPECT_EQ(completed("fill", "f32 f32"), "f32 xf32");
  EXPECT_EQ(completed("elementwise", "f32 kind=exp"), "xf32 xf32");
  EXPECT_EQ(completed("broadcast", "f32 2xf32 dimensions=0"), "xf32 2xf32");
}

TEST(Complete, GivesBooleanInputsABooleanOutput) {
  EXPECT_EQ(completed("copy", "2xi1"), "2xi1 2xi1");
  EXPECT_EQ(completed("select", "2xi1", FreeSizes::MakeUp), "2xi1 2xf32 2xf32 2xf32");
}

TEST(Complete, InfersOutputShapes) {
  EXPECT_EQ(completed("matmul", "4x16xi8 16x8xf32 f32"), "4x16xi8 16x8xf32 4x8xf32");
  EXPECT_EQ(completed("dot", "4xi8 4xi8 i32"), "4xi8 4xi8 xi32");
  EXPECT_EQ(completed("add", "f32 2x5xf32"), "f32 2x5xf32 2x5xf32");
  EXPECT_EQ(completed("transpose", "2x3x4xi8 i8 permutation=2,0,1"), "2x3x4xi8 4x2x3xi8");
}

TEST(Complete, FitsAsManyWindowsAsTheInputHolds) {
  EXPECT_EQ(completed("pooling_nwc_max", "1x10x2xf32 3xf32 f32 strides=2 dilations=2"),
            "1x10x2xf32 3xf32 1x3x2xf32");
}

TEST(Complete, SaysWhatItCannotInfer) {
  EXPECT_EQ(completed("broadcast", "2xf32 f32 dimensions=0"),
            "cannot infer the shape of init: no other operand gives the size of `d0`");
  EXPECT_EQ(completed("map", ""), "linalg.map needs a region; write it in a function and run that");
}

TEST(Complete, MakesUpWhatIsFree) {
  EXPECT_EQ(completed("matmul", "", FreeSizes::MakeUp), "2x4xf32 4x3xf32 2x3xf32");
  EXPECT_EQ(completed("matmul", "?x7xi8", FreeSizes::MakeUp), "2x7xi8 7x3xi8 2x3xi8");
  EXPECT_EQ(completed("select", "", FreeSizes::MakeUp), "2x3xi1 2x3xf32 2x3xf32 2x3xf32");
  EXPECT_EQ(completed("conv_1d", "2xf32", FreeSizes::MakeUp), "2xf32 2xf32 1xf32");
}

TEST(Complete, MakesUpSmallSoundArgumentsForEveryFormula) {
  for (const BuiltinOp& builtin : builtinOps()) {
    if (builtin.form != BuiltinOp::Form::Formula) continue;
    const auto made =
        completeBuiltin(builtin, {.release = builtin.releases.preferred()}, FreeSizes::MakeUp);
    ASSERT_TRUE(made) << made.error().message;
    const auto instance = instantiate(made->op, made->arguments);
    EXPECT_TRUE(instance) << builtin.name.str() << ": " << instance.error().message;
    for (const OperandType& type : made->arguments.operands)
      EXPECT_LE(*elementCount(type.shape), 64);
  }
}

}  // namespace
}  // namespace oplens::op::test
