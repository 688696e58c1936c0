#include "lsp/features/markup.h"

#include <gtest/gtest.h>

namespace oplens::lsp {
namespace {

TEST(Prose, KeepsAUsersTextFromBecomingMarkup) {
  EXPECT_EQ(Prose().paragraph("[a](command:x) <b> *c*\n    # d").markdown(),
            "\\[a\\](command\\:x) \\<b> \\*c\\*\n\\# d");
  EXPECT_EQ(Prose().paragraph("1. _a_ www.b.c d://e f@g.h\n- i\n> j\n==").markdown(),
            "1\\. \\_a\\_ www\\.b.c d\\://e f\\@g.h\n\\- i\n\\> j\n\\==");
  EXPECT_EQ(Prose().code("a\n```\nb").markdown(), "``````\na\n```\nb\n``````");
}

TEST(Prose, LeavesOrdinaryPunctuationAlone) {
  const std::string sentence = "A 1-D op of @f: cast = cast_signed (default), m + k.";
  EXPECT_EQ(Prose().paragraph(sentence).markdown(), sentence);
}

TEST(Snippet, ReadsAsItsPlaceholders) {
  EXPECT_EQ(snippetAsText("f(${1:a ${2:b}}) {$0}" + escapeSnippet("${x}\\")), "f(a b) {}${x}\\");
}

}  // namespace
}  // namespace oplens::lsp
