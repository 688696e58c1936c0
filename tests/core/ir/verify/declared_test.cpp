// The checks of ops that exist only as records.
#include <memory>
#include <string>

#include <gmock/gmock.h>

#include "core/ir/verify/verify.h"
#include "tests/core/ir/parse/parsing.h"
#include "tests/support/marked_text.h"

namespace oplens::ir::test {
namespace {

constexpr StringRef kCheckedRecords = R"(
dialect d
complete

enum d.Mode
cases low, high = 4

type d.token
format

type d.handle
format

constraint floats
summary tensor of floats
holds tensor, element(float)

constraint positive
summary positive 32-bit integer
holds number, typed(i32), value(atLeast(1))

op d.scale
operands input: floats, factor?
results result
attributes steps: positive, mode?: enum(d.Mode)
types compatible(input, result), factor = element(input)
format $input (`by` $factor^)? attr-dict `:` functional-type(operands, results)

op d.wait
operands tokens*: dialectType(d.token)

op d.join
operands a, b
results result
types sameElement(a, b), sameRank(a, result), sameShape(b, result)

op d.pairs
operands inputs*
results outputs*
types same(inputs, outputs)

op d.constant
results result
attributes value
types same(result, value)

op d.map
traits Elementwise
operands inputs*
results result

op d.add
traits Broadcastable
operands a, b
results result

op d.update
traits DestinationStyle
operands inputs*
results result

op d.window
operands source
attributes sizes: array, strides: array
format $source custom<Window>($sizes) attr-dict `:` type($source)

op d.slice
operands offsets*: index
attributes static_offsets: array
format custom<DynamicIndexList>($offsets, $static_offsets) attr-dict

op d.opaque
operands source: floats
attributes steps: positive
regions body: oneBlock

op d.scope
regions body: oneBlock
format $body attr-dict

op d.loop
regions body: oneBlock implicit(d.yield)
format $body attr-dict

op d.yield
traits Terminator
parents d.loop, d.scope
format attr-dict

op d.exit
traits Terminator
format attr-dict

op d.nop
format attr-dict

op d.jump
traits Terminator, Branch
operands values*
successors target
format $target (`(` $values^ `:` type($values) `)`)? attr-dict

op d.module
traits SymbolTable, NoTerminator
regions body: oneBlock
format $body attr-dict

op d.func
traits FunctionLike, Symbol, IsolatedFromAbove
regions body

op d.loose_return
like d.return
traits Terminator, ReturnLike

op d.return
traits Terminator, ReturnLike, HandWrittenVerifier
operands values*
format attr-dict ($values^ `:` type($values))?

op d.call
traits CallLike, SymbolUser
operands values*
results results*
attributes callee: symbol
format $callee `(` $values `)` attr-dict `:` functional-type(operands, results)

op d.foreign_call
like d.call
traits CallLike
)";

std::vector<Fault> faultsWithRecords(const std::string& text, bool isUncertain = false) {
  const auto catalog =
      std::make_shared<Catalog>(kCheckedRecords.str(), DialectSet::builtinCatalog(), isUncertain);
  EXPECT_THAT(catalog->mistakes(), testing::IsEmpty());
  return verify(*Parsed(text, kNewestRelease, DialectSet::builtin()->with(catalog)));
}

std::string withValues(StringRef body) {
  return "func.func @test(%t: tensor<4xf32>, %u: tensor<?xf32>, %w: tensor<2x1xf32>, %v: "
         "tensor<3xf32>, %n: tensor<4xi8>, %x: f32, %i: i8, %h: !d.handle, %o: !other.type) {\n" +
         body.str() + "\nreturn\n}\n";
}

void expectFits(StringRef body) {
  for (const Fault& fault : faultsWithRecords(withValues(body))) {
    ADD_FAILURE() << body.str() << "\n" << fault.message;
  }
}

/// It has one fault, at the marked range, and none if its definition is uncertain.
void expectUnfit(FaultKind kind, StringRef body, StringRef message) {
  SCOPED_TRACE(body.str());
  const oplens::test::MarkedText marked(withValues(body));
  const std::vector<Fault> faults = faultsWithRecords(marked.text);
  ASSERT_EQ(faults.size(), 1U);
  EXPECT_EQ(faults[0].kind, kind);
  EXPECT_EQ(faults[0].message, message);
  EXPECT_EQ(faults[0].range, marked.ranges.front());
  EXPECT_THAT(faultsWithRecords(marked.text, /*isUncertain=*/true), testing::IsEmpty());
}

TEST(Declared, ConstraintsSpeakInTheirSummary) {
  expectFits("d.scale %t {steps = 1 : i32} : (tensor<4xf32>) -> tensor<?xf32>");
  expectUnfit(FaultKind::WrongType,
              "d.scale %n {steps = 1 : i32} : («tensor<4xi8>») -> tensor<4xi8>",
              "'%n' is tensor<4xi8>, but the 'input' of 'd.scale' must be tensor of floats");
  expectUnfit(FaultKind::WrongType, R"("d.wait"(%h) : («!d.handle») -> ())",
              "'%h' is !d.handle, which 'd.wait' does not take as its 'tokens'");
  expectFits(R"("d.wait"(%o) : (!other.type) -> ())");
}

TEST(Declared, AttributesAreThereAndFit) {
  const auto scale = [](StringRef name, StringRef attributes) {
    return formatted("{0} %t {1} : (tensor<4xf32>) -> tensor<4xf32>", name, attributes);
  };
  expectFits(scale("d.scale", "{steps = 2 : i32, mode = 4 : i32, extra}"));
  expectUnfit(FaultKind::BadAttribute, scale("«d.scale»", ""),
              "'d.scale' needs the attribute 'steps': positive 32-bit integer");
  expectUnfit(FaultKind::BadAttribute, scale("d.scale", "{«step» = 2 : i32}"),
              "'d.scale' has no attribute 'step'; did you mean 'steps'?");
  expectUnfit(FaultKind::BadAttribute, scale("d.scale", "{steps = «0 : i32»}"),
              "the 'steps' of 'd.scale' must be positive 32-bit integer");
  expectUnfit(FaultKind::BadAttribute, scale("d.scale", "{steps = 2 : i32, mode = «3 : i32»}"),
              "'d.scale' has no mode 3");
}

TEST(Declared, NothingRestsOnTextThatWasNotReadExactly) {
  expectFits("d.window %t 2x2 : tensor<4xf32>");
  expectFits("d.slice [1, 2]");
  expectFits("d.opaque %i with {\nd.nop\n^next:\nd.yield\n}");
}

TEST(Declared, RelationsHold) {
  expectUnfit(FaultKind::SameTypeRequired,
              "d.scale %t {steps = 1 : i32} : (tensor<4xf32>) -> «tensor<5xf32>»",
              "'d.scale' needs one type, but has tensor<4xf32> and tensor<5xf32>");
  expectUnfit(FaultKind::WrongType,
              "d.scale %t by %i {steps = 1 : i32} : (tensor<4xf32>, «i8») -> tensor<4xf32>",
              "'%i' is i8, but must be f32, the tensor's element type");
  expectFits(R"("d.join"(%t, %u) : (tensor<4xf32>, tensor<?xf32>) -> tensor<*xi1>)");
  expectUnfit(FaultKind::SameTypeRequired,
              R"("d.join"(%t, %n) : (tensor<4xf32>, «tensor<4xi8>») -> tensor<4xf32>)",
              "'d.join' needs one element type, but has tensor<4xf32> and tensor<4xi8>");
  expectUnfit(FaultKind::SameTypeRequired,
              R"("d.join"(%w, %t) : (tensor<2x1xf32>, tensor<4xf32>) -> «tensor<4xf32>»)",
              "'d.join' needs one rank, but has tensor<2x1xf32> and tensor<4xf32>");
  expectUnfit(FaultKind::SameTypeRequired,
              R"("d.join"(%t, %v) : (tensor<4xf32>, tensor<3xf32>) -> «tensor<4xf32>»)",
              "'d.join' needs one shape, but has tensor<3xf32> and tensor<4xf32>");
  expectFits(R"("d.pairs"(%x, %i) : (f32, i8) -> (f32, i8))");
  expectUnfit(FaultKind::ResultTypeMismatch, R"("d.pairs"(%x, %i) : (f32, i8) -> (f32, «f32»))",
              "the result is f32, but must be i8, the type of '%i'");
  expectUnfit(FaultKind::ResultTypeMismatch, R"("d.constant"() {value = 1 : i8} : () -> «i1»)",
              "the result is i1, but must be i8, the type of its 'value'");
}

TEST(Declared, TraitsRelateShapes) {
  expectFits(R"("d.map"(%x, %t, %u) : (f32, tensor<4xf32>, tensor<?xf32>) -> tensor<4xi1>)");
  expectUnfit(FaultKind::SameTypeRequired, R"("d.map"(%t) : (tensor<4xf32>) -> «f32»)",
              "'d.map' needs one shape, but has tensor<4xf32> and f32");
  expectUnfit(FaultKind::ResultTypeMismatch, R"("d.map"(%x) : (f32) -> «vector<2xf32>»)",
              "'d.map' is elementwise, so it cannot make vector<2xf32> of scalars");
  expectFits(R"("d.add"(%w, %u) : (tensor<2x1xf32>, tensor<?xf32>) -> tensor<2x7xf32>)");
  expectUnfit(FaultKind::ShapeMismatch,
              R"("d.add"(%t, %v) : (tensor<4xf32>, «tensor<3xf32>») -> tensor<4xf32>)",
              "'%v' is 3, which does not broadcast with 4");
  expectUnfit(FaultKind::ResultTypeMismatch,
              R"("d.add"(%w, %t) : (tensor<2x1xf32>, tensor<4xf32>) -> «tensor<2x1xf32>»)",
              "the operands broadcast to 2x4, but the result is tensor<2x1xf32>");
  expectFits(R"("d.update"(%x, %t) : (f32, tensor<4xf32>) -> tensor<4xf32>)");
  expectUnfit(FaultKind::ResultTypeMismatch,
              R"("d.update"(%t) : (tensor<4xf32>) -> «tensor<?xf32>»)",
              "the result is tensor<?xf32>, but 'd.update' has no destination of that type");
}

TEST(Declared, BlocksEndAsTheyShould) {
  expectFits("d.loop {\nd.nop\n}\nd.scope {\n}\nd.scope {\nother.end\n}\nd.scope {\nscf.yield\n}");
  expectUnfit(FaultKind::MissingTerminator, "d.scope {\n«d.nop»\n}",
              "the block must end in a terminator");
  expectUnfit(FaultKind::BadRegion, "d.scope {\nd.exit\n«^next»:\nd.exit\n}",
              "the body of 'd.scope' must be one block, but has 2");
  expectUnfit(FaultKind::MisplacedOp, "d.loop {\n«d.exit»\n}",
              "'d.exit' cannot end the body of 'd.loop'; use 'd.yield'");
  expectUnfit(FaultKind::MisplacedOp, "d.scope {\n«d.exit»\nd.nop\n}",
              "'d.exit' must be the last op of its block");
  expectUnfit(FaultKind::MisplacedOp, "scf.execute_region {\n«d.yield»\n}",
              "'d.yield' must stand in 'd.loop' or 'd.scope'");
}

TEST(Declared, BranchesPassTheArgumentsOfTheirBlock) {
  expectFits("d.jump ^next(%x : f32)\n^next(%y: f32):");
  expectUnfit(FaultKind::BranchMismatch,
              "d.jump ^next(«%i» : i8)\n^next(%y: f32):", "'%i' is i8, but '^next' takes f32");
  expectFits("\"d.jump\"(%x)[^next] : (f32) -> ()\n^next(%y: f32):");
}

TEST(Declared, FunctionsAreDefinedOnceAndCalledAsDefined) {
  const auto inFunction = [](StringRef body) {
    return "d.module {\nd.func @twice(%a: f32, %b: i8) -> f32 {\n" + body.str() + "\n}\n}";
  };
  expectFits(inFunction("%r = d.call @twice(%a, %b) : (f32, i8) -> f32\nd.return %r : f32"));
  expectFits(inFunction("d.loose_return"));
  expectFits(inFunction("d.foreign_call @elsewhere() : () -> ()\nd.exit"));
  expectUnfit(FaultKind::UndefinedSymbol, inFunction("d.call «@twise»() : () -> ()\nd.exit"),
              "this module has no function '@twise'; did you mean '@twice'?");
  expectUnfit(FaultKind::CallMismatch,
              inFunction("d.call @twice(%a, «%a») : (f32, f32) -> f32\nd.exit"),
              "'%a' is f32, but '@twice' takes i8");
  expectUnfit(FaultKind::ReturnMismatch, inFunction("d.return «%b» : i8"),
              "'%b' is i8, but '@twice' returns f32");
  expectUnfit(FaultKind::Redefinition, "d.module {\nd.func @g()\nd.func «@g»()\n}",
              "'@g' is already defined");
}

TEST(Declared, ADialectsTypeMayWrapWhatAFunctionReturns) {
  expectFits("d.module {\nd.func @g(%a: f32) -> (!d.token, !d.handle) {\nd.return %a : f32\n}\n}");
}

}  // namespace
}  // namespace oplens::ir::test
