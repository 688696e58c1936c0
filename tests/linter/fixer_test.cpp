#include "linter/fixer.h"

#include <gmock/gmock.h>

namespace oplens::linter {
namespace {

TEST(Fixer, KeepsAFixThatOnlyUncoversASyntaxError) {
  const Fixed fixed = fixAll(R"(func.func @f(%t: tensor<8xf32>, %out: tensor<2x4xf32>) {
  %p = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4]
      inqo %out : tensor<8xf32> -> tensor<2x4xf32>
  return
})",
                             {.target = Release::V19}, Safety::Safe);
  EXPECT_EQ(fixed.trouble, "");
  EXPECT_THAT(fixed.text, testing::HasSubstr("tensor.pack"));
  ASSERT_FALSE(fixed.remaining.empty());
  EXPECT_EQ(fixed.remaining.front().rule, "syntax-error");
}

}  // namespace
}  // namespace oplens::linter
