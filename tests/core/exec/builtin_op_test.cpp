// `--op`, and inputs from NumPy's files.
#include <gmock/gmock.h>

#include "core/exec/values/npy.h"
#include "core/exec/values/value_syntax.h"
#include "tests/core/exec/running.h"

namespace oplens::exec::test {
namespace {

using testing::HasSubstr;
using Texts = std::vector<std::string>;

/// Its files are named after what they hold: `@2xui8:1,2`.
const Host kHost{.readFile = [](StringRef path) -> Result<std::string> {
  const auto [type, content] = path.split(':');
  const ValueSpec spec = *ValueSpec::split(type);
  const View view = *View::allocate(std::make_shared<MemoryBudget>(), *spec.element, *spec.shape);
  fillFrom(view, content, 0);
  return writeNpy(view);
}};

std::string runOp(const std::string& name, Texts inputs, Texts attributes = {}) {
  return summaryOf(evaluate(
      {}, {.builtin = name, .inputs = std::move(inputs), .attributes = std::move(attributes)},
      kHost));
}

TEST(BuiltinOp, OneNumberStandsForAllOfAnIndexAttribute) {
  EXPECT_EQ(runOp("pooling_nhwc_max", {"1x3x3x1xi8=iota", "1x1xi8=0", "i8"}, {"strides=2"}),
            "1x2x2x1xi8=0,2,6,8");
}

TEST(BuiltinOp, Softmax) {
  EXPECT_EQ(runOp("softmax", {"2x4xf32=7"}), "2x4xf32=0.25");
  EXPECT_EQ(runOp("softmax", {"2x4xf32=7"}, {"dimension=0"}), "2x4xf32=0.5");
  EXPECT_THAT(runOp("softmax", {"2x4xf32=7"}, {"dimension=2"}), HasSubstr("below the rank"));
}

TEST(BuiltinOp, PackAndUnpack) {
  const Texts tiled{"inner_dims_pos=1", "inner_tiles=2", "outer_dims_perm=1,0"};
  EXPECT_EQ(runOp("pack", {"2x3xi8=iota", "i8", "9"}, tiled), "2x2x2xi8=0,1,3,4,2,9,5,9");
  EXPECT_EQ(runOp("unpack", {"2x2x2xi8=0,1,3,4,2,9,5,9", "2x3xi8"}, tiled), "2x3xi8=0,1,2,3,4,5");
  EXPECT_EQ(runOp("unpack", {"2x2xi8=iota"}, {"inner_dims_pos=0"}), "4xi8=0,1,2,3");
  EXPECT_THAT(runOp("pack", {"2x3xi8=iota"}, tiled), HasSubstr("give a padding value"));
  EXPECT_THAT(runOp("pack", {"2x3xi8=iota"}), HasSubstr("needs --attr inner_dims_pos"));
  EXPECT_THAT(runOp("unpack", {"2x2x2xi8", "2x9xi8"}, tiled), HasSubstr("does not pack into"));
}

TEST(BuiltinOp, TheWinogradTransformsMakeAConvolution) {
  const Texts size{"m=2", "r=3"};
  EXPECT_EQ(runOp("winograd_filter_transform", {"1x3x1x1xf32=1,2,3"}, size),
            "4x1x1x1xf32=-1,1,3,3");
  EXPECT_EQ(runOp("winograd_input_transform", {"1x4x1x1xf32=1,2,3,4"}, size),
            "4x1x1x1x1x1xf32=2,1,5,2");
  // From the products of those two come 1*1 + 2*2 + 3*3 and 1*2 + 2*3 + 3*4.
  EXPECT_EQ(runOp("winograd_output_transform", {"4x1x1x1x1x1xf32=-2,1,15,6"}, size),
            "1x2x1x1xf32=14,20");
  EXPECT_THAT(runOp("winograd_input_transform", {}, {"m=3"}), HasSubstr("only F(2, 3)"));
}

TEST(UnsignedFile, KeepsItsTypeInAnOpThatOnlyMovesElements) {
  EXPECT_EQ(runOp("copy", {"@2xui8:200,1"}), "2xui8=200,1");
}

TEST(UnsignedFile, IsNotReadAsNegativeUnasked) {
  const Texts inputs{"@1x1xui8:200", "@1x1xui8:2", "i32"};
  EXPECT_THAT(runOp("matmul", inputs), HasSubstr("would read its 200 as -56"));
  EXPECT_EQ(runOp("matmul", inputs, {"cast=cast_unsigned"}), "1x1xi32=400");
  EXPECT_EQ(runOp("matmul", {"i8=@1x1xui8:200", "@1x1xui8:2", "i32"}), "1x1xi32=-112");
}

TEST(UnsignedFile, FitsSignlessAndUnsignedArguments) {
  const char* text =
      R"(func.func @f(%a: tensor<1xi8>, %b: tensor<1xui8>) -> (tensor<1xi8>, tensor<1xui8>) {
    return %a, %b : tensor<1xi8>, tensor<1xui8> })";
  EXPECT_EQ(summaryOf(runIr(text, {.inputs = {"@1xui8:200", "@1xui8:200"}}, kHost)),
            "1xi8=-56 1xui8=200");
  EXPECT_THAT(summaryOf(runIr(text, {.inputs = {"", "@1xi16:-1"}}, kHost)),
              HasSubstr("ui8 cannot hold its element -1"));
}

TEST(InputFile, SettlesTheSizesThatAreMadeUp) {
  const char* text = R"(func.func @f(%a: memref<?xi8>, %b: memref<?xi8>) {
    linalg.copy ins(%a : memref<?xi8>) outs(%b : memref<?xi8>)
    return })";
  EXPECT_EQ(summaryOf(runIr(text, {.inputs = {"@9xi8:5"}}, kHost)), "9xi8=5");
}

}  // namespace
}  // namespace oplens::exec::test
