#include "core/ir/tokens.h"

#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>

#include "tests/core/ir/parse/parsing.h"
#include "tests/support/marked_text.h"

namespace oplens::ir::test {
namespace {

using oplens::test::MarkedText;
using testing::ElementsAre;

std::string textOf(const Parsed& file, const Statement& statement) {
  const Tokens& tokens = file->tokens();
  return file.at(tokens[statement.first].range.through(tokens[statement.end - 1].range));
}

std::vector<std::string> statementsOf(StringRef text) {
  const Parsed file(text.str());
  std::vector<std::string> found;
  for (const Statement& each : file->tokens().statements()) found.push_back(textOf(file, each));
  return found;
}

/// Each token of that role, or the whole group that it opens.
std::vector<std::string> withRole(TokenRole role, StringRef text) {
  const Parsed file(text.str());
  const Tokens& tokens = file->tokens();
  std::vector<std::string> found;
  for (TokenId id = Tokens::kFirst; id < tokens.end(); ++id) {
    if (tokens[id].role != role || tokens.closes(id)) continue;
    found.push_back(file.at(tokens[id].range.through(tokens[tokens.after(id) - 1].range)));
  }
  return found;
}

TEST(Tokens, JoinShapesAndLeaveOutComments) {
  const Parsed file("a.b : tensor<4 x f32>, // c\n memref<?x2xi8, 1>");
  std::vector<StringRef> spellings;
  for (const FileToken& token : file->tokens().in({6, 99})) {
    spellings.push_back(token.range.in(file->text()));
  }
  EXPECT_THAT(spellings,
              ElementsAre("tensor<4 x f32>", ",", "memref", "<", "?x2x", "i8", ",", "1", ">"));
  EXPECT_EQ(file->tokens().comments(), file->comments());
}

TEST(Tokens, BoundEveryKindOfStatement) {
  EXPECT_THAT(statementsOf("a.b { ^bb(%x: i1): c.d %x }\n#m = 1\n%r = e.f\n// -----\n{-# #-}"),
              ElementsAre("a.b { ^bb(%x: i1): c.d %x }", "^bb(%x: i1):", "c.d %x", "#m = 1",
                          "%r = e.f", "{-# #-}"));
}

TEST(Tokens, TellOpsWithNoDialectByTheirIndent) {
  EXPECT_THAT(statementsOf("a.b {\n  replace %a\n    with %b\n  erase %c\n  into %d\n}"),
              ElementsAre(testing::_, "replace %a\n    with %b", "erase %c\n  into %d"));
}

TEST(Tokens, TakeALoneForeignTerminatorForARegion) {
  EXPECT_THAT(withRole(TokenRole::Region,
                       "a.f @f(f32 {a.return}) attributes {a.yield} {a.flag} { a.terminator }"),
              ElementsAre("{ a.terminator }"));
}

TEST(Tokens, FindTheStatementAroundARegionThatHasEnded) {
  const MarkedText input("a.b { c.d { ‸e.f %x } ‸key } ‸last\n");
  const Parsed file(input.text);
  const Tokens& tokens = file->tokens();
  std::vector<StringRef> names;
  for (const Offset offset : input.points) {
    names.push_back(tokens.statementOf(tokens.firstFrom(offset))->op->name);
  }
  EXPECT_THAT(names, ElementsAre("e.f", "c.d", "a.b"));
  EXPECT_EQ(tokens.statementOf(tokens.end()), nullptr);
}

TEST(Tokens, TellRegionsFromDictionaries) {
  const StringRef text =
      "%r:2 = scf.execute_region -> (i1, i1) {} {fast}\n"
      "linalg.map { math.exp } ins(%a : !t) outs(%a : !t)\na.b {k = 1} {%r}";
  EXPECT_THAT(withRole(TokenRole::Region, text), ElementsAre("{}"));
  EXPECT_THAT(withRole(TokenRole::Dictionary, text), ElementsAre("{fast}", "{k = 1}"));
  EXPECT_THAT(withRole(TokenRole::Payload, text), ElementsAre("{ math.exp }"));
  EXPECT_THAT(withRole(TokenRole::Result, text), ElementsAre("%r", ":", "2"));
  EXPECT_THAT(withRole(TokenRole::OpName, text),
              ElementsAre("scf.execute_region", "linalg.map", "a.b"));
}

TEST(Tokens, PairBracketsPastOneThatDoesNotClose) {
  const Parsed file("module { a.b(%x \n c.d [1] }");
  const Tokens& tokens = file->tokens();
  ASSERT_TRUE(tokens.unbalanced());
  EXPECT_EQ(tokens.unbalanced()->message, "this '(' has no ')'");
  EXPECT_EQ(tokens.after(tokens.firstFrom(7)), tokens.end());
  EXPECT_TRUE(tokens.closes(tokens.end() - 2));
}

TEST(Tokens, AreMadeOnceForAllThreads) {
  const Parsed file("a.b");
  const Tokens* theirs = nullptr;
  std::thread other([&] { theirs = &file->tokens(); });
  const Tokens* ours = &file->tokens();
  other.join();
  EXPECT_EQ(ours, theirs);
}

}  // namespace
}  // namespace oplens::ir::test
