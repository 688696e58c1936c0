#include "core/ir/lexer.h"

#include <string>

#include <gtest/gtest.h>

namespace oplens::ir {
namespace {

/// The tokens, with a blank after each and a `?` before each that no valid text has.
std::string tokens(StringRef text) {
  std::string all;
  Lexer lexer(text);
  for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
    all += (token.kind >= Tok::UnclosedString ? "?" : "") + token.range.in(text).str() + " ";
  }
  return all;
}

TEST(Lexer, KnowsWhereNamesEnd) {
  EXPECT_EQ(tokens("%i-1 d0-1 %0a %0#1 @a::@\"b c\""), "%i-1 d0 - 1 %0 a %0 #1 @a : : @\"b c\" ");
  EXPECT_EQ(tokens("% 0 @0"), "?% 0 ?@ 0 ");
}

TEST(Lexer, KnowsWhereNumbersEnd) {
  EXPECT_EQ(tokens("0xf32 0XF 1.e3 1e3 1.5e 4floordiv"), "0xf32 0 XF 1.e3 1 e3 1.5 e 4 floordiv ");
}

TEST(Lexer, KeepsLongPunctuationWhole) {
  EXPECT_EQ(tokens("->- >{-##-}...>=/"), "-> - > {-# #-} ... > = / ");
}

TEST(Lexer, TakesADialectBodyWithItsName) {
  EXPECT_EQ(tokens("!d.t<\">\" -> [http://x]>, #d <a>"), "!d.t<\">\" -> [http://x]> , #d < a > ");
  EXPECT_EQ(tokens("#d<(> #e<f>"), "?#d< ( > #e<f> ");
}

TEST(Lexer, EndsStringsAndCommentsWithTheirLine) {
  EXPECT_EQ(tokens("\"a\\\"\n// b\rc"), "?\"a\\\" // b c ");
  EXPECT_EQ(unescape(R"("\41\n\\")"), "A\n\\");
}

}  // namespace
}  // namespace oplens::ir
