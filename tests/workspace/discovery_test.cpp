#include "workspace/discovery.h"

#include <gtest/gtest.h>

namespace oplens::workspace {
namespace {

TEST(Discovery, FindsTheDecoratorUnderAnyName) {
  for (const StringRef text :
       {"@linalg_structured_op\n", "  @opdsl.lang.linalg_structured_op(op_name='a')\n",
        "from lang import linalg_structured_op as op\n"}) {
    EXPECT_TRUE(looksLikeInput(Language::OpDsl, text)) << text.str();
  }
  EXPECT_FALSE(looksLikeInput(Language::OpDsl, "@cache\ndef linalg_structured_op(f): pass\n"));
}

}  // namespace
}  // namespace oplens::workspace
