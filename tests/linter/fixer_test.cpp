#include "linter/fixer.h"

#include <gmock/gmock.h>

namespace oplens::linter {
namespace {

void expectUncoversSyntaxError(StringRef op, StringRef mended) {
  const Fixed fixed = fixAll(
      formatted("func.func @f(%t: tensor<8xf32>, %out: tensor<2x4xf32>) {{\n{0}\nreturn\n}", op),
      {.target = Release::V19}, Safety::Unsafe);
  EXPECT_EQ(fixed.trouble, "");
  EXPECT_THAT(fixed.text, testing::HasSubstr(mended.str()));
  ASSERT_FALSE(fixed.remaining.empty());
  EXPECT_EQ(fixed.remaining.front().rule, "syntax-error");
}

TEST(Fixer, KeepsAFixThatOnlyUncoversASyntaxError) {
  expectUncoversSyntaxError(
      "%p = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4]\n"
      "    inqo %out : tensor<8xf32> -> tensor<2x4xf32>",
      "tensor.pack");
}

}  // namespace
}  // namespace oplens::linter
