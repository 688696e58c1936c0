#include "core/source/formatted.h"

#include <gtest/gtest.h>

namespace oplens {
namespace {

TEST(Formatted, FillsAPatternWithAnyKindOfValue) {
  const std::string owned = "b";
  EXPECT_EQ(formatted("{0} {1} {2} {3} {0}", "a", owned, llvm::StringRef("cd", 1), -4),
            "a b c -4 a");
  EXPECT_EQ(formatted("{0:F1} {1:x} {2,3}", 0.75F, 255U, 7), "0.8 0xff   7");
  EXPECT_EQ(formatted("{8}{0}", 0, 1, 2, 3, 4, 5, 6, 7, 8), "80");
}

TEST(Formatted, ReadsBracesOnlyInThePattern) {
  EXPECT_EQ(formatted("{{ {0} }", "{1}", "unused"), "{ {1} }");
}

}  // namespace
}  // namespace oplens
