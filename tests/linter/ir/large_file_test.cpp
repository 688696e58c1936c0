// A large file is read and checked on several cores, which must make no difference.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "core/ir/file.h"
#include "linter/lint.h"

namespace oplens::linter {
namespace {

constexpr int kFunctions = 8;

/// With `@@` wherever blanks can make it large. Function `odd` holds `extra`.
std::string functions(const std::string& indent, int odd, const std::string& extra) {
  std::string text;
  for (int n = 0; n < kFunctions; ++n) {
    text += formatted(R"({0}func.func @f{1}(%x: !row) -> !row {{ // Calls the first.
    %y = func.call @f0(%x) : (!row) -> tensor<4xf32> loc(#later) @@
    {2}
    return %y : !row
{0}}
)",
                      indent, n, n == odd ? extra : "");
  }
  return text;
}

/// All that was found, by line, since the blanks move the offsets.
std::string outline(const std::string& marked, size_t blanks) {
  std::string text;
  for (const StringRef piece : llvm::split(marked, "@@"))
    text += piece.str() + std::string(blanks, ' ');
  const auto file = ir::File::parse(text);
  EXPECT_TRUE(ir::print(*file) == text);
  const auto lineOf = [&](Range range) {
    return StringRef(text).take_front(range.begin).count('\n');
  };

  const ir::Unit& unit = file->units().front();
  std::string found = formatted("{0} comments, {1} symbols, {2} spellings", file->comments().size(),
                                unit.symbols.size(), unit.spellings.size());
  for (const ir::AliasDef& alias : unit.aliases)
    found += formatted(", {0} mentions", alias.mentions.size());
  for (const Diagnostic& finding : lint(*file, {})) {
    found += formatted("\n{0}: {1}", lineOf(finding.range), finding.message);
    for (const Fix& fix : finding.fixes) found += " -> " + fix.edits.back().text;
  }
  return found;
}

void expectSameWhenLarge(const std::string& body, const std::string& finding) {
  const std::string text = "!row = tensor<4xf32>\n" + body + "#later = loc(unknown)\n";
  const std::string small = outline(text, 0);
  EXPECT_THAT(small, testing::HasSubstr(finding));
  EXPECT_EQ(outline(text, 270'000), small);
}

TEST(LargeFile, ReadsAsASmallOne) {
  expectSameWhenLarge(functions("", -1, ""), "8 comments");
  expectSameWhenLarge("module {\n" + functions("  ", -1, "") + "}\n", "8 comments");
}

TEST(LargeFile, DrawsTheSameFindings) {
  expectSameWhenLarge(functions("", 6, "%z = arith.negf %none : f32"), "'%none'");
  expectSameWhenLarge(functions("", 1, "%z = arith.addi %x, %x : !row"), "'arith.addi'");
  expectSameWhenLarge(functions("", 7, "func.call @f9() : () -> ()"), "f9");
  expectSameWhenLarge(functions("", -1, "") + "func.func private @f1()\n", "f1");
}

TEST(LargeFile, RecoversAsASmallOne) {
  expectSameWhenLarge(functions("", 2, "%z = arith.negf %x :"), "expected a type");
  expectSameWhenLarge("module {\n" + functions("  ", 2, "acme.loop {\n      acme.step %x") + "}\n",
                      "never closed");
  expectSameWhenLarge(functions("", 4, "acme.op {a = \"}\", b = #acme.x<{//}>} // }"),
                      "9 comments");
}

TEST(LargeFile, ReadsFunctionsInWhatFollowsABodyByMistake) {
  expectSameWhenLarge("func.func @g() { @@\n  return\n}, {\n" + functions("  ", -1, "") + "}\n",
                      "complete before");
}

TEST(LargeFile, KeepsItsLimitsWhenAliasesAndFunctionsAlternate) {
  std::string text = "@@@@\n";
  for (int n = 0; n < 40; ++n) {
    text += formatted("!t{0} = f32\nfunc.func @f{0}() {{\n  %x:60000 = acme.op\n  return\n}\n", n);
  }
  EXPECT_THAT(outline(text, 270'000), testing::HasSubstr("more values than a file of this size"));
}

TEST(LargeFile, SeesOnlyWhatIsDefinedBeforeABody) {
  expectSameWhenLarge(functions("", 3, "%z = arith.negf %x : !late") + "!late = f32\n",
                      "before its definition");
  expectSameWhenLarge("%top = acme.value\n" + functions("", 3, "%z = arith.negf %top : f32"),
                      "outside this function");
}

TEST(LargeFile, ReadsAliasesAndResourcesBetweenItsFunctions) {
  const auto function = [](StringRef name, StringRef op) {
    return formatted("func.func @{0}() {{ @@\n  {1}\n  return\n}\n", name, op);
  };
  std::string text;
  for (int n = 0; n < 3; ++n) {
    text += formatted("!t{0} = tensor<1xi8>\n", n);
    for (const char* name : {"a", "b", "c"}) {
      text += function(formatted("{0}{1}", name, n),
                       formatted("%c = arith.constant dense_resource<{0}> : !t{1}", name, n));
    }
  }
  text += function("early", "%e = tensor.empty() : !last") + "!last = tensor<f32>\n";
  text += "{-# dialect_resources: {builtin: {a: \"0x0100000007\", b: \"0x0100000008\"}} #-}\n";
  expectSameWhenLarge(text, "'!last' is used before its definition");
}

TEST(LargeFile, NumbersTheNamesOfFixesInOrder) {
  const std::string sum = R"(%e = tensor.empty() : tensor<f32>
    %d = linalg.dot ins(%x, %x : !row, !row) outs(%e : tensor<f32>) -> tensor<f32>)";
  std::string text;
  for (int n = 0; n < kFunctions; ++n) {
    text += formatted("func.func @f{0}(%x: !row) {{ @@\n{1}\nreturn\n}\n", n, sum);
  }
  expectSameWhenLarge(text, "-> %zeros_7");
}

TEST(LargeFile, ReportsWhatLiesBetweenFunctionsOnce) {
  const std::string stray = "%a = arith.constant 1.0 : f32\n%b = arith.addi %a, %a : f32\n";
  expectSameWhenLarge("@@" + stray + functions("", 5, "%z = arith.addf %x %x : !row"),
                      "'arith.addi'");
}

TEST(LargeFile, ChecksAFunctionInsideAnother) {
  const std::string inner =
      "@@ module { func.func @g(%a: f32) { %b = arith.addi %a, %a : f32 return } }";
  expectSameWhenLarge(functions("", 3, inner), "'arith.addi'");
}

TEST(LargeFile, JudgesWhatFollowsByTheFunctionsBefore) {
  expectSameWhenLarge(
      "func @old() { return }\n" + functions("", -1, "") + "acme.func @x { return %u }\n",
      "8 comments");
}

TEST(LargeFile, FindsATypoAfterManyOpsOfAFork) {
  std::string ops;
  for (int n = 0; n < 300; ++n) ops += formatted("arith.frobnicate_{0}\n", n);
  expectSameWhenLarge(functions("", 2, ops + "%z = arith.addff %x, %x : !row"), "'arith.addff'");
}

TEST(LargeFile, TakesItsReleaseFromAnyFunction) {
  expectSameWhenLarge(functions("", 6, "%z = linalg.init_tensor [4] : !row"), "init_tensor");
}

}  // namespace
}  // namespace oplens::linter
