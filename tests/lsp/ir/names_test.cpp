#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/lsp/ir/marked_ir.h"

namespace oplens::test {
namespace {

/// The marked ranges are the definition and the uses of the name at the cursor.
void expectMentions(StringRef marked) {
  const MarkedIr ir(marked);
  const std::optional<lsp::Name> name = ir.analysis->nameAt(ir.cursor());
  ASSERT_TRUE(name) << marked.str();
  std::vector<Range> found = name->uses;
  found.push_back(*name->definition);
  EXPECT_EQ(withMarks(ir.text, found), withMarks(ir.text, ir.ranges));
}

/// The text after the rename, or the reason for refusing it.
std::string renamed(StringRef marked, StringRef newName) {
  const MarkedIr ir(marked);
  const Result<std::vector<Edit>> edits = ir.analysis->rename(ir.cursor(), newName);
  return edits ? applyEdits(ir.text, *edits) : edits.error().message;
}

TEST(IrNames, ValuesReachUnknownOpsAndPassErrors) {
  expectMentions(R"(func.func @f(«%x»: f32) {
  %y = acme.thing "é" «%x», %missing : f32
  %z = arith.addf «%x»,, : f32
  %w = arith.negf «%‸x» : f32
  return
}
func.func @g(%x: f32) { return })");
}

TEST(IrNames, ResultsOfOneNameGoTogether) {
  expectMentions(
      "«%r»:2 = \"a.b\"() : () -> (f32, f32)\n\"a.c\"(«%r»#0, «%r»#‸1) : (f32, f32) -> ()");
}

TEST(IrNames, BlocksAndAliases) {
  expectMentions(
      "func.func @f(%x: i1) {\n  cf.br «^n‸ext»(%x : i1)\n«^next»(%y: i1):\n  cf.br «^next»(%y : "
      "i1)\n}");
  expectMentions("«!t» = f32\nfunc.func private @f(«!‸t») -> tensor<2x«!t»>\nacme.op «!t»");
}

TEST(IrNames, SymbolsKeepToTheirModule) {
  expectMentions(R"(module @inner {
  func.func @f() { return }
}
func.func «@f»() {
  call «@‸f»() : () -> ()
  acme.launch @inner::@f
  return
})");
}

TEST(IrNames, SymbolsReachIntoDialectBodies) {
  expectMentions(R"(acme.global «@gpu» : i32
func.func @f() {
  acme.run on(#acme.place<"me@gpu", #acme.device<«@g‸pu»>>)
  return
})");
}

TEST(IrNames, ACallWithNoResultDefinesNothing) {
  expectMentions(R"(acme.func «@g»(%p: i8)
acme.func @f(%p: i8) {
  acme.call «@‸g»(%p) : (i8) -> ()
}
acme.initializer {
  acme.call «@g»() : () -> ()
})");
  expectMentions(R"(acme.executable «@‸ex» {
  acme.export @entry
}
acme.func @f(%p: i8) {
  acme.dispatch «@ex»::@entry(%p : i8) {
    acme.read %p
  }
})");
}

TEST(IrNames, AnExportGoesWithTheFunctionOfItsName) {
  expectMentions(R"(acme.executable @ex {
  acme.export «@entry»
  builtin.module {
    func.func «@‸entry»() { return }
  }
}
acme.dispatch @ex::«@entry»)");
}

TEST(IrNames, SkimmedOpsKeepTheirOwnArgumentsTogether) {
  expectMentions(R"(acme.func @f(«%a»: i8) -> («%‸a») {
  acme.return «%a» : i8
}
acme.func @g(%a: i8) -> (%a) {
  acme.return %a : i8
})");
  expectMentions(R"(func.func @f(%n: index) {
  acme.dispatch(%n) = («%a»: i8) {
    acme.use «%a» : i8
  } count(«%a»: index) -> index {
    acme.return «%‸a» : index
  }
  return
})");
}

TEST(IrRename, AddsTheSigilIfItIsLeftOut) {
  EXPECT_EQ(renamed("func.func @f(%‸x: f32) -> f32 { return %x : f32 }", "y"),
            "func.func @f(%y: f32) -> f32 { return %y : f32 }");
  EXPECT_EQ(renamed("!‸t = f32\nfunc.func private @f(!t)", "!real"),
            "!real = f32\nfunc.func private @f(!real)");
}

TEST(IrRename, ReachesASymbolDefinedInGenericForm) {
  EXPECT_EQ(
      renamed("\"a.def\"() {sym_name = \"old\"} : () -> ()\n\"a.use\"() {s = @‸old} : () -> ()",
              "new"),
      "\"a.def\"() {sym_name = \"new\"} : () -> ()\n\"a.use\"() {s = @new} : () -> ()");
}

TEST(IrRename, ReachesTheRunCommentsOfThatFunction) {
  const auto program = [](StringRef name, StringRef cursor) {
    return formatted(R"(// oplens: run --entry {0} --input f
// oplens: run --entry='@{0}'
// oplens: run --entry \
//   {0}
func.func @{1}{0}() {{ return }
// -----
// oplens: run --entry f
func.func @f() {{ return })",
                     name, cursor);
  };
  EXPECT_EQ(renamed(program("f", "‸"), "main"), program("main", ""));
}

TEST(IrRename, ReachesTheInputsOfASavedTest) {
  const auto program = [](StringRef name, StringRef cursor) {
    return formatted(R"(func.func @f(%{1}{0}: tensor<2xi8>) {{
  // oplens: run --op next --input %{0}=2xi8=1,2
  %r = linalg.copy ins(%{0} : tensor<2xi8>) outs(%{0} : tensor<2xi8>) -> tensor<2xi8>
  return
})",
                     name, cursor);
  };
  EXPECT_EQ(renamed(program("a", "‸"), "b"), program("b", ""));
}

TEST(IrRename, RefusesWhatWouldChangeTheProgram) {
  EXPECT_EQ(renamed(inFunction("%‸n = arith.negf %s : f32"), "a"), "'%a' is already in use here");
  EXPECT_EQ(renamed(inFunction("%‸n = arith.negf %s : f32\n  acme.use %free"), "free"),
            "'%free' is already in use here");
  EXPECT_EQ(renamed("func.func private @‸f()\nfunc.func private @g()", "g"),
            "'@g' is already in use here");
  EXPECT_EQ(renamed(inFunction("acme.loop(%‸i: f32) {\n    acme.use %i\n  }"), "s"),
            "'%s' is already in use here");
  EXPECT_EQ(renamed(inFunction("%‸n = arith.negf %s : f32"), "a b"), "'a b' is not a valid name");
  EXPECT_EQ(renamed("!‸t = f32", "a.b"), "'a.b' is not a valid name");
}

}  // namespace
}  // namespace oplens::test
