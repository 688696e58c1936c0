#include "lsp/features/markup.h"

#include <gtest/gtest.h>

namespace oplens::lsp {
namespace {

TEST(Prose, KeepsAUsersTextFromBecomingMarkup) {
  EXPECT_EQ(Prose().paragraph("[a](command:x) <b> *c*\n    # d").markdown(),
            "\\[a\\]\\(command\\:x\\) \\<b\\> \\*c\\*\n\\# d");
  EXPECT_EQ(Prose().code("a\n```\nb").markdown(), "``````\na\n```\nb\n``````");
}

TEST(Snippet, ReadsAsItsPlaceholders) {
  EXPECT_EQ(snippetAsText("f(${1:a ${2:b}}) {$0}" + escapeSnippet("${x}\\")), "f(a b) {}${x}\\");
}

}  // namespace
}  // namespace oplens::lsp
