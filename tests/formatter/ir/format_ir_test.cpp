#include "formatter/ir/format_ir.h"

#include <random>
#include <string>

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "formatter/format.h"
#include "formatter/ir/pieces.h"
#include "tests/formatter/ir/samples.h"
#include "tests/support/marked_text.h"

namespace oplens::formatter {
namespace {

std::string tidied(StringRef text, std::optional<unsigned> maxWidth = std::nullopt) {
  const Result<std::string> result = format(text, {.maxWidth = maxWidth});
  return result ? *result : "refused: " + result.error().message;
}

void expectLayout(StringRef before, StringRef after, std::optional<unsigned> maxWidth = {}) {
  EXPECT_EQ(tidied(before, maxWidth), after);
  EXPECT_EQ(tidied(after, maxWidth), after) << "on a second pass";
}

void expectKept(StringRef text, std::optional<unsigned> maxWidth = {}) {
  EXPECT_EQ(tidied(text, maxWidth), text);
}

void expectRefusal(StringRef marked, StringRef message) {
  const test::MarkedText input(marked);
  const Result<std::string> result = format(input.text, {});
  ASSERT_FALSE(result);
  EXPECT_EQ(test::withMarks(input.text, {result.error().range}), marked);
  EXPECT_EQ(result.error().message, message);
}

/// Changes every run of blanks but keeps the lines, and drops or adds blanks beside punctuation.
std::string scrambled(StringRef text, std::mt19937& random) {
  const auto isOptional = [](Tok kind) {
    return llvm::is_contained({Tok::Comma, Tok::Colon, Tok::Equal, Tok::LParen, Tok::RParen,
                               Tok::RSquare, Tok::LBrace, Tok::RBrace},
                              kind);
  };
  const auto blanks = [&](unsigned least) {
    return std::string(least + random() % 3, random() % 4 == 0 ? '\t' : ' ');
  };
  std::string result;
  ir::Lexer lexer(text);
  ir::Token previous;
  for (ir::Token token = lexer.next();; previous = token, token = lexer.next()) {
    const StringRef gap = text.slice(previous.range.end, token.range.begin);
    for (size_t i = gap.count('\n'); i > 0; --i) result += blanks(0) + "\n";
    if (token.kind == Tok::End) return result;
    if (token.startsLine || isOptional(previous.kind) || isOptional(token.kind)) {
      result += blanks(0);
    } else if (!gap.empty()) {
      result += blanks(1);
    }
    result += token.range.in(text);
  }
}

TEST(FormatIr, TellsAUnitAttributeFromATerminator) {
  expectKept(
      "vm.import @f() attributes {vm.yield}\n"
      "func.func private @g(f32 {my.return}, f32 {my.yield}) attributes {noreturn}\n"
      "scf.if %c { scf.yield } else { scf.yield }\n"
      "\"my.op\"() ({ my.yield }, { my.yield }) : () -> ()\n");
}

TEST(FormatIr, HangsTheKeywordsOfAContinuedOp) {
  expectLayout(
      "%t = bufferization.to_tensor %m\nrestrict\nwritable : !m\n%c = arith.cmpf\nolt, %a, %a : "
      "f32\n",
      "%t = bufferization.to_tensor %m\n  restrict\n  writable : !m\n"
      "%c = arith.cmpf\n  olt, %a, %a : f32\n");
}

TEST(FormatIr, ClosesUpTheClausesOfKnownOps) {
  expectLayout(
      "%0 = arith.addf %a, %a fastmath <fast> : f32\n"
      "%1 = affine.apply affine_map<(i)[n] -> (i)> (%i) [%n]\n"
      "%2 = tensor.concat dim (0) %t : (!t) -> !t\n"
      "\"cf.br\"() [^next]<{a}> : () -> ()\n",
      "%0 = arith.addf %a, %a fastmath<fast> : f32\n"
      "%1 = affine.apply affine_map<(i)[n] -> (i)>(%i)[%n]\n"
      "%2 = tensor.concat dim(0) %t : (!t) -> !t\n"
      "\"cf.br\"()[^next] <{a}> : () -> ()\n");
}

TEST(FormatIr, BreaksBetweenAnOpsListsBeforeItBreaksOne) {
  expectLayout(
      "%p = linalg.pack %a padding_value(%z : f32) inner_dims_pos = [0, 1] inner_tiles = [8, 32] "
      "into %b : !a -> !b\n",
      "%p = linalg.pack %a padding_value(%z : f32)\n"
      "  inner_dims_pos = [0, 1] inner_tiles = [8, 32]\n  into %b\n  : !a -> !b\n",
      50);
  expectLayout(
      "%s = tensor.extract_slice %a[%row, %column] [%rows, %columns] [1, 1] : !a to !b\n",
      "%s = tensor.extract_slice %a[%row, %column]\n  [%rows, %columns] [1, 1]\n  : !a to !b\n",
      50);
}

TEST(FormatIr, TidiesAnOpByItsDefinition) {
  const auto dialects = ir::DialectSet::builtin()
                            ->with(std::make_shared<ir::Catalog>(R"(op d.tile
operands source: is(index), indices*: is(index), step: is(index)
attributes exact?: unit
regions body, rest
format $source `[` $indices `]` (`exact` $exact^)? `step` ` ` `(` $step `)` `like` `~` `(` `)`
  `sizes` `(` `)` $body `otherwise` $rest attr-dict

op d.kernel
traits FunctionLike
regions body
)"))
                            ->with({ir::SpecOp{.name = "spec.add"}});
  const auto tidy = [&](StringRef text) { return *format(text, {.dialects = dialects}); };
  EXPECT_EQ(tidy("d.tile%a [%i]exact step(%a)like ()sizes (){\n}\notherwise{\n}\n"),
            "d.tile %a[%i] exact step (%a) like () sizes() {\n}\notherwise {\n}\n");
  EXPECT_EQ(tidy("d.kernel @k (%a : i1)\n"), "d.kernel @k(%a: i1)\n");
  EXPECT_EQ(tidy("spec.add ins (%a : !t)outs (%b : !t)\n"),
            "spec.add ins(%a : !t) outs(%b : !t)\n");
  expectKept("spec.add ins (%a : !t)outs (%b : !t)\n");
}

TEST(FormatIr, LaysOutOpsThatHaveErrors) {
  expectLayout(
      "func.func @f( {%a}){\n%0=linalg.add ins (%a)outs (%b)\n->\nretrun %0:!t\n}\n",
      "func.func @f({%a}) {\n  %0 = linalg.add ins(%a) outs(%b)\n    ->\n    retrun %0 : !t\n}\n");
}

TEST(FormatIr, LaysOutALongFileAsItDoesAShortOne) {
  const std::string untidy = "a.b {\nc.d  %x }\n // é \n\n e.f {\n}\n";
  std::string text;
  std::string want;
  const std::string tidy = tidied(untidy);
  while (text.size() < size_t{600} << 10) {
    text += untidy;
    want += tidy;
  }
  EXPECT_TRUE(tidied(text) == want);
  EXPECT_TRUE(applyEdits(text, *formatEdits(text, {})) == want);
  EXPECT_EQ(tidied(text + "]"), "refused: this ']' closes nothing");
}

TEST(FormatIr, KeepsTidyText) { expectKept(kTidy); }

TEST(FormatIr, ScrambledWhiteSpaceFormatsToOneResult) {
  std::mt19937 random(5);
  for (const std::optional<unsigned> width : {std::optional<unsigned>(), {24U}, {50U}, {80U}}) {
    const std::string want = tidied(kTidy, width);
    for (int round = 0; round < 15; ++round) expectLayout(scrambled(kTidy, random), want, width);
  }
}

TEST(FormatIr, SettlesInOnePassWhereverLinesBreak) {
  std::mt19937 random(7);
  for (int round = 0; round < 60; ++round) {
    std::string text = kTidy.str();
    for (size_t i = 0; i < text.size(); ++i) {
      if (StringRef(text).substr(i).starts_with("//")) i = text.find('\n', i);
      if (text[i] == ' ' && random() % 9 == 0) text[i] = '\n';
    }
    const auto width = round % 2 == 0 ? std::optional<unsigned>(20 + round) : std::nullopt;
    const std::string once = tidied(text, width);
    ASSERT_EQ(tidied(once, width), once);
  }
}

TEST(FormatIr, ClosesUpDimensionLists) {
  expectLayout("!t = tuple<tensor < 4 x ? x f32 >, memref<* x f32>, tensor<0 x 10 x i1>>\n",
               "!t = tuple<tensor<4x?xf32>, memref<*xf32>, tensor<0x10xi1>>\n");
  expectLayout("!t = memref<2 x vector<2 x [ 4 ] x f32>>\n", "!t = memref<2xvector<2x[4]xf32>>\n");
  expectKept("!t = tensor<4 4xf32>\n");
}

TEST(FormatIr, NeverJoinsOrSplitsNames) {
  expectKept("%0 = affine.load %m[%i-1, %i - 1] : !t\n");
  expectKept("#a = [#d <a>, #d<a  b>, !d.t<http://x,y>, \"a ,b\"]\n");
  expectLayout("%0 : 2 = \"a.b\"(%1 #1) {s = @a: :@b}\n", "%0:2 = \"a.b\"(%1#1) {s = @a::@b}\n");
}

TEST(FormatIr, CopiesADialectBodyOfSeveralLines) {
  expectLayout("  #a=#d<[ \n     x ,y\n ]>\n", "#a = #d<[ \n     x ,y\n ]>\n", 20);
}

TEST(FormatIr, LeavesThePartsOfATestThatAreNotIr) {
  const std::string head = "// RUN: split-file %s %t\n//--- a.mlir\n";
  const std::string script = "#--- Makefile\nall:  (\n\techo 'a ,b  \n\n";
  expectLayout(head + " acme.op  %a\n" + script + "//--- b.mlir\n acme.op  %b\n" + script,
               head + "acme.op %a\n" + script + "//--- b.mlir\nacme.op %b\n" + script);
  expectKept(head + "  //--- indented, and so no header\nacme.op\n");
}

TEST(FormatIr, KeepsTheSplitMarkersOfRunLines) {
  expectKept("// RUN: acme-opt --split-input-file='// next '\nacme.a\n// next \nacme.b\n");
  expectLayout("// RUN: acme-opt --split-input-file==,=\n acme.a\n=,=\n acme.b\n",
               "// RUN: acme-opt --split-input-file==,=\nacme.a\n=,=\nacme.b\n");
}

TEST(FormatIr, KeepsTheSpacingThatAnUnknownOpMayHaveChosen) {
  expectKept("acme.run @f[%n](%a as %b: i32) key(\"a\" :: \"b\") ops{[\"x\"]} : !t{%d} => %e\n");
  expectKept("acme.take %a [0:4] dims: (1) where %i < %n\n");
  expectLayout("acme.op   ins( %a ,%b:i32,i32 )  {x=1}\n",
               "acme.op ins(%a, %b : i32, i32) {x = 1}\n");
  expectLayout("acme.loop %i <\t%n, %j > %m\n", "acme.loop %i < %n, %j > %m\n");
  expectLayout("acme.op keys(a: , b: )\n", "acme.op keys(a:, b:)\n");
}

TEST(FormatIr, KeepsTheSpacingOfVectorOpsAsItsFirstReleaseDid) {
  expectKept(
      "%0 = vector.insert %s, %v [0] : f32 into vector<4xf32>\n"
      "%1 = vector.insert %s, %v[0] : f32 into vector<4xf32>\n"
      "%2 = vector.multi_reduction <add>, %v, %s [0] : vector<4xf32> to f32\n");
  expectKept("%0 = index.add%i, %i\n%1 = vector.load %m [%i] : !m, !v\nvector.made_up %m [%i]\n");
}

TEST(FormatIr, JoinsNoTwoTokensIntoOne) {
  expectKept("#a = affine_map<(i) -> (- > i)>\n");
  expectKept("acme.op vector<- >\n");
}

TEST(FormatIr, FollowsTheAuthorWhereOnlyTheDialectKnows) {
  expectKept("pdl.rewrite {\n  replace %a\n    with %b\n  erase %c\n}\n");
  expectKept("acme.copy {\n  read %a : !t,\n  write %b : !t\n}\n");
  expectKept("acme.export @f\n  count(%d: index) {\n    acme.return\n  }\n");
}

TEST(FormatIr, TakesNoSuccessorForALabel) {
  expectKept("a.b {\n  a.try to ^ok or ^bad : () -> ()\n  a.try to ^ok or ^bad: () -> ()\n}\n");
}

TEST(FormatIr, IndentsCommentsButNotTheLinesOfTestTools) {
  expectLayout(
      " // RUN: opt %s | FileCheck --check-prefixes=A,gpu \nmodule {\n// TODO: a  b  \n"
      "//  CHECK: x \n     // gpu: y\n// TILE-NEXT: z\n      a.b    // expected-error {{c}}\n}\n"
      " // -----\n",
      " // RUN: opt %s | FileCheck --check-prefixes=A,gpu \nmodule {\n  // TODO: a  b\n"
      "//  CHECK: x \n     // gpu: y\n// TILE-NEXT: z\n  a.b // expected-error {{c}}\n}\n"
      " // -----\n");
}

TEST(FormatIr, KeepsALineWhoseColumnsAreChecked) {
  expectKept("// CHECK: [[@LINE+1]]:7: remark\n      a.b\n");
}

TEST(FormatIr, ObeysOffAndOn) {
  expectLayout("a.b  {\n// oplens: fmt off\n c.d [ 1,  0 ] \n// oplens: fmt on\nc.d [ 1 ]\n}\n",
               "a.b {\n  // oplens: fmt off\n c.d [ 1,  0 ] \n  // oplens: fmt on\n  c.d [1]\n}\n");
  expectKept("// oplens: fmt off\n  a.b  %x,%y,%z,%a,%b,%c,%d\n\n", 20);
}

TEST(FormatIr, KeepsBlankLinesButThoseAtTheEnd) {
  expectLayout("\n a.b\n \n\t\nc.d \n\n\n", "\na.b\n\n\nc.d\n");
  expectLayout("a.b // c", "a.b // c\n");
  expectLayout(" // c\n\n", "// c\n");
  expectLayout(" \n\n", "");
}

TEST(FormatIr, KeepsLineEndsAndAByteOrderMark) {
  expectLayout("\xEF\xBB\xBF a.b { \r\n// \xC3\xA9\xFF\r\nc.d\r\n}\r\n\r\n",
               "\xEF\xBB\xBF"
               "a.b {\r\n  // \xC3\xA9\xFF\r\n  c.d\r\n}\r\n");
  EXPECT_EQ(tidied(withLineBreaks(kTidy, "\r\n"), 40), withLineBreaks(tidied(kTidy, 40), "\r\n"));
}

TEST(FormatIr, IndentsMetadata) {
  expectLayout(
      "{-#\ndialect_resources : {\nbuiltin:{\nblob:\"0x00\"\n}\n}\n#-}\n",
      "{-#\n  dialect_resources: {\n    builtin: {\n      blob: \"0x00\"\n    }\n  }\n#-}\n");
}

TEST(FormatIr, RefusesAMergeConflict) {
  expectRefusal("module {\n  a.b %c\n«<»<<<<<< HEAD\n  a.d\n=======\n  a.e\n>>>>>>> topic\n}\n",
                "this is a merge conflict; resolve it first");
}

TEST(FormatIr, RefusesWhatDoesNotClose) {
  expectRefusal("module «{»\n a.b\n", "this '{' has no '}'");
  expectRefusal("module { a.b«(»%c }", "this '(' has no ')'");
  expectRefusal("a.b : (tensor«<»4xf32)", "this '<' has no '>'");
  expectRefusal("a.b «]»", "this ']' closes nothing");
  expectRefusal("#a = «\"b»\n", "this string does not close on its line");
  expectRefusal("#a = «#d<»(>\n", "the brackets and strings after this '<' do not close");
  EXPECT_THAT(tidied(std::string(100'000, '[')), testing::HasSubstr("nested more than"));
}

TEST(FormatIr, ItsSelfCheckSeesEveryKindOfChange) {
  const StringRef text = "%i - 1 : tensor<4 x f32> // a b\n#d <x>";
  const auto file = ir::File::parse(text);
  const Pieces pieces(file->tokens(), text, Range::at(0, text.size()));
  EXPECT_FALSE(pieces.firstDifference("%i -1:tensor<4xf32>// a b \n  #d <x>\n"));
  for (const char* other :
       {"%i- 1 : tensor<4xf32> // a b\n#d <x>", "%i - 1 : tensor<5xf32> // a b\n#d <x>",
        "%i - 1 : tensor<4xf32> // a  b\n#d <x>", "%i - 1 : tensor<4xf32>\n#d <x>",
        "%i - 1 : tensor<4xf32> // a b\n#d<x>", "%i - 1 : tensor<4xf32> // a b\n#d <x> y"}) {
    EXPECT_TRUE(pieces.firstDifference(other)) << other;
  }
}

TEST(MaxWidth, BreaksBeforeClausesThenArrowsThenItems) {
  const StringRef op =
      "%0 = linalg.add {a = 1, b = 2} ins(%x, %y : !lhs, !rhs) outs(%z : !out) -> !out\n";
  expectKept(op, 80);
  expectLayout(
      op,
      "%0 = linalg.add\n  {a = 1, b = 2}\n  ins(%x, %y : !lhs, !rhs)\n  outs(%z : !out) -> !out\n",
      60);
  expectLayout(op,
               "%0 = linalg.add\n  {a = 1, b = 2}\n  ins(%x, %y\n    : !lhs, !rhs)\n"
               "  outs(%z : !out)\n  -> !out\n",
               20);
}

TEST(MaxWidth, FillsLists) {
  expectLayout("func.func @f(%first: i32, %second: i32, %third: i32) {\n}\n",
               "func.func @f(\n    %first: i32, %second: i32,\n    %third: i32) {\n}\n", 32);
  expectLayout("#a = [100, 200, 300, 400, 500, 600, 700, 800, 900]\n",
               "#a = [100, 200, 300,\n  400, 500, 600,\n  700, 800, 900]\n", 20);
}

TEST(MaxWidth, NeverBreaksResultsATypeOrAMap) {
  expectKept("%first, %second = acme.op\n", 20);
  expectKept("#m = affine_map<(d0, d1, d2) -> (d0, d1, d2)>\n", 20);
  expectKept("!t = memref<4x4xf32, strided<[4, 1], offset: 2>>\n", 20);
}

TEST(MaxWidth, NeverMovesALineThatADirectiveCounts) {
  const std::string op = "linalg.copy ins(%a : !t) outs(%b : !t)\n";
  const std::string broken = "linalg.copy\n  ins(%a : !t)\n  outs(%b : !t)\n";
  const auto expectPinned = [&](const std::string& pinned) {
    expectLayout(op + pinned + op, broken + pinned + broken, 20);
  };
  expectPinned("// expected-error @+2 {{x}}\n" + op + op);
  expectPinned(op + op + "// expected-note@-2 {{x}}\n");
  expectPinned("// expected-error @below {{x}}\n// expected-note @below {{y}}\n" + op);
  expectPinned("// CHECK: [[#@LINE+2]]\n" + op + op);
  expectPinned("linalg.copy ins(%a : !t) outs(%b : !t) // expected-error {{x}}\n");
}

TEST(FormatEdits, TouchOnlyTheBlanksOfTheChosenLines) {
  const test::MarkedText input("a.b {\nc.d  %x\n«c.d %y,%z\n»c.d  %w\n}");
  const auto edits = formatEdits(input.text, {}, input.ranges[0]);
  ASSERT_TRUE(edits);
  EXPECT_EQ(edits->size(), 2U);
  EXPECT_EQ(applyEdits(input.text, *edits), "a.b {\nc.d  %x\n  c.d %y, %z\nc.d  %w\n}");
  EXPECT_EQ(applyEdits(input.text, *formatEdits(input.text, {})), tidied(input.text));
}

TEST(FormatEdits, MoveAlignedLinesTogetherOrNotAtAll) {
  const auto partly = [](StringRef marked) {
    const test::MarkedText input(marked);
    return applyEdits(input.text, *formatEdits(input.text, {}, input.ranges[0]));
  };
  EXPECT_EQ(partly("«  #a = [1,»\n        2,3]\n"), "  #a = [1,\n        2,3]\n");
  EXPECT_EQ(partly("  #a = [1,\n«        2,3]»\n"), "  #a = [1,\n        2, 3]\n");
  EXPECT_EQ(partly("«  #a = [1,\n        2,3]»\n"), "#a = [1,\n      2, 3]\n");
}

TEST(FormatIr, LinesUpItemsBelowABracketThatOpensItsLine) {
  expectLayout("a.b\n{x = 1,\ny = [\n2\n]}\n", "a.b\n  {x = 1,\n   y = [\n     2\n   ]}\n");
  expectKept("%c = arith.constant dense<\n  [[1, 2],\n   [3, 4]]> : tensor<2x2xi8>\n");
}

constexpr StringRef kAligned = R"(func.func @f(%a: !t,
             %b: !t) -> !t {
  %rows = arith.constant dense<[[[1, 2],
                                 [3, 4]],
                                // The second plane.
                                [[5, 6],
                                 [7, 8]]]> : tensor<2x2x2xi32>
  %padded = arith.constant dense<[[ 1.0,  0.25, -1.0],
                                  [12.5, 10.0,   2.0]]> : tensor<2x3xf32>
  %flat = arith.constant dense<[10, 200,
                                 3,   4]> : tensor<4xi32>
  %below = arith.constant dense<[
    [  1, 20],
    [300,  4]
  ]> : tensor<2x2xi32>
  %0 = linalg.matmul ins(%a, %b : !t,
                                  !t)
                     outs(%a : !t)
                     -> !t
  acme.op {name = "é", maps = [affine_map<(i) -> (i)>,
                               affine_map<(i) -> (0)>
                              ],
           more}
  return %0,
         %a : !t,
              !t
}
)";

TEST(Alignment, IsKept) { expectKept(kAligned); }

TEST(Alignment, MovesWithTheLineOfItsBracket) {
  for (const StringRef indent : {"   ", "\t"}) {
    std::string moved;
    for (const StringRef line : llvm::split(kAligned.rtrim(), '\n')) {
      moved += (indent + line + "\n").str();
    }
    expectLayout(moved, kAligned);
    expectLayout(withLineBreaks(moved, "\r\n"), withLineBreaks(kAligned, "\r\n"));
  }
  expectLayout("\xEF\xBB\xBF a.long(%a,\n        %b)\n",
               "\xEF\xBB\xBF"
               "a.long(%a,\n       %b)\n");
}

TEST(Alignment, FollowsABracketThatRespacingMoves) {
  expectLayout(
      "%0=a.b {t=tensor<4 x f32>,m=[ 1,\n"
      "                              2]}\n",
      "%0 = a.b {t = tensor<4xf32>, m = [1,\n"
      "                                  2]}\n");
  expectLayout(
      "#a=[[ 1,  2],\n"
      "    [30, 40]]\n",
      "#a = [[ 1,  2],\n"
      "      [30, 40]]\n");
  expectKept("#a = [#d<x,\n y>, [1,\n      2]]\n");
}

TEST(Alignment, TakesInARowThatSlipped) {
  expectLayout("#a = [1,\n       2,\n      3]\n", "#a = [1,\n      2,\n      3]\n");
}

TEST(Alignment, IsNotSeenWhereThereIsNone) {
  expectLayout("#a = [1,\n         2]\n", "#a = [1,\n  2]\n");
  expectLayout("a.b\n  ins(\n      %a)\n", "a.b\n  ins(\n    %a)\n");
  expectLayout("#a = [ 1,  2]\n", "#a = [1, 2]\n");
  expectLayout("#a = [[1,   2,  3],\n      [4,5,  6]]\n", "#a = [[1, 2, 3],\n      [4, 5, 6]]\n");
  expectLayout("#a = [[1,2],\n      [3,4]]\n", "#a = [[1, 2],\n      [3, 4]]\n");
}

TEST(Alignment, StaysUnderALineThatIsLeftAlone) {
  expectKept("// CHECK: [[@LINE+1]]:7: remark\n      a.b  [1,\n            2]\n");
}

TEST(Alignment, YieldsToTheWidth) {
  const StringRef rows = "#attribute = [[ 1,  2],\n              [30, 40]]\n";
  expectKept(rows, 23);
  const StringRef call = "a.b @function(%a,\n              %a_longer_name)\n";
  expectKept(call, 29);
  expectLayout(call, "a.b @function(%a,\n  %a_longer_name)\n", 28);
  expectLayout("a.b dense<[[ 1,  2],\n           [30, 40]]> : tensor<2x2xi8>\n",
               "a.b dense<[[ 1,  2],\n           [30, 40]]>\n  : tensor<2x2xi8>\n", 24);
}

TEST(Alignment, SettlesInOnePassHoweverLinesSlip) {
  std::mt19937 random(11);
  for (int round = 0; round < 150; ++round) {
    std::string text;
    for (const char c : kAligned) {
      text += c;
      if ((c == '\n' || c == ',') && random() % 6 == 0) text.append(1 + random() % 2, ' ');
      if (c == ',' && random() % 20 == 0) text += '\n';
    }
    const auto width = round % 2 == 0 ? std::optional<unsigned>(20 + round / 2) : std::nullopt;
    const std::string once = tidied(text, width);
    ASSERT_THAT(once, testing::StartsWith("func.func"));
    ASSERT_EQ(tidied(once, width), once) << text;
  }
}

TEST(FormatIr, KeepsPredecessorsAsMlirPrintsThem) {
  expectKept(
      "a.b {\n^bb0:  // no predecessors\n^bb1:  // pred: ^bb0\n^bb2:  // 2 preds: ^bb0, "
      "^bb1\n^bb3: // last\n}\n");
}

}  // namespace
}  // namespace oplens::formatter
