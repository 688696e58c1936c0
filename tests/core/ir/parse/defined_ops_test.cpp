// Ops, types and attributes that exist only as records.
#include <gmock/gmock.h>

#include "core/ir/parse/forms/hooks.h"
#include "tests/core/ir/parse/parsing.h"
#include "tests/support/marked_text.h"

namespace oplens::ir::test {
namespace {

constexpr StringRef kRecords = R"(
dialect d
complete

enum d.Mode
cases low, high = 4

enum d.Flags
cases none, a = 1, b = 2
separator |

attribute d.mode
parameters value: enum(d.Mode)
format $value

attribute d.tile
parameters rows: number, name?: string
format `<` struct(params) `>`

type d.ptr
parameters space?: number default("0")
format (`<` $space^ `>`)?

type d.box
parameters element: type
format `<` $element `>`

type d.odd
parameters text: unknown
format `<` $text `>`

op d.scale
operands input, factor?
results result
attributes mode?: enum(d.Mode), exact?: unit
types same(input, result), factor = element(input)
format (`exact` $exact^)? $input (`by` $factor^ (`as` $mode^)?) : (`once`)? attr-dict `:` type($input)

op d.clauses
operands a?: index, b*
attributes flags?: enum(d.Flags), now?: unit
format oilist(`a` `(` $a `)` | `b` `(` $b `:` type($b) `)` | `flags` $flags | `now` $now) attr-dict

op d.many
operands a, b, c, d, e, f, g, h, rest*
results first, others*
format operands attr-dict `:` functional-type(operands, results)

op d.lists
operands lists**
format $lists `:` type($lists) attr-dict

op d.stripped
results result: dialectType(d.box)
attributes mode: dialectAttribute(d.mode), tile?: dialectAttribute(d.tile)
format $mode ($tile^)? attr-dict `->` type($result)

op d.two
regions first, second
format (`second` $second^)? `first` $first attr-dict-with-keyword

op d.jump
traits Terminator
operands values*
successors target
format $target (`(` $values^ `:` type($values) `)`)? attr-dict

op d.slice
operands source, offsets*: index
results result
attributes static_offsets
format $source custom<DynamicIndexList>($offsets, $static_offsets) attr-dict `:`
  custom<SameOperandsAndResultType>(type($source), type($result))

op d.window
operands source
results result
attributes sizes
format $source custom<Window>($sizes) attr-dict `:` type($source) `->` type($result)

op d.gather
operands source, indices*
results result
attributes static_indices
format $source `[` custom<Indices>($indices, $static_indices) `]` attr-dict `:`
  functional-type(operands, results)

op d.yield
traits Terminator
operands values*
format $values attr-dict (`:` type($values)^)?

op d.opaque
operands values*
results result: is(i8)

op d.func
traits FunctionLike, Symbol, IsolatedFromAbove
regions body
default-dialect d

op d.global
traits Symbol

op d.call
traits CallLike
operands operands*
results results*

op d.constant
traits ConstantLike
results result

op d.return
traits Terminator
format attr-dict
)";

std::shared_ptr<const DialectSet> definedDialect(bool isUncertain = false) {
  const auto catalog =
      std::make_shared<Catalog>(kRecords.str(), DialectSet::builtinCatalog(), isUncertain);
  EXPECT_THAT(catalog->mistakes(), testing::IsEmpty());
  return DialectSet::builtin()->with(catalog);
}

std::string amongValues(StringRef body) {
  return "func.func @main(%t: tensor<4xf32>, %f: f32, %i: index) {\n" + body.str() +
         "\nreturn\n}\n";
}

Parsed readDefined(StringRef body) {
  Parsed parsed(amongValues(body), kNewestRelease, definedDialect());
  EXPECT_EQ(parsed.messages(), "") << body.str();
  return parsed;
}

/// Its one fault is at the marked range, and there is none if the definitions are uncertain.
void expectDefinedFault(StringRef marked, StringRef words, bool restsOnDefinition = true) {
  const oplens::test::MarkedText input(amongValues(marked));
  const Parsed parsed(input.text, kNewestRelease, definedDialect());
  ASSERT_EQ(parsed->faults().size(), 1U) << marked.str() << "\n" << parsed.messages();
  EXPECT_EQ(oplens::test::withMarks(input.text, {parsed->faults().front().range}),
            amongValues(marked));
  EXPECT_THAT(parsed.messages(), testing::HasSubstr(words.str()));
  if (!restsOnDefinition) return;
  EXPECT_EQ(Parsed(input.text, kNewestRelease, definedDialect(true)).messages(), "")
      << marked.str();
}

TEST(DefinedOps, FollowNestedGroupsAndInferTypes) {
  const Parsed parsed = readDefined("%r = d.scale exact %t by %f as high : tensor<4xf32>");
  const Op& scale = parsed.op("d.scale");
  EXPECT_EQ(scale.operand("factor").type.str(), "f32");
  EXPECT_EQ(scale.results[0].type.str(), "tensor<4xf32>");
  EXPECT_EQ(scale.attr("mode").asInteger(), 4);
  EXPECT_TRUE(scale.attr("exact"));
  EXPECT_TRUE(
      readDefined("d.scale %t once : tensor<4xf32>").op("d.scale").operandGroup("factor").empty());
  expectDefinedFault("d.scale %t «:» tensor<4xf32>", "expected 'once'");
  expectDefinedFault("d.scale %t by «%i» : tensor<4xf32>", "takes f32");
  expectDefinedFault("d.scale %t by %f as «hihg» : tensor<4xf32>", "did you mean 'high'");
  expectDefinedFault("«d.scael» %t once : tensor<4xf32>", "did you mean 'd.scale'");
}

TEST(DefinedOps, TakeClausesInAnyOrderOnce) {
  const Parsed parsed = readDefined("d.clauses flags a|b now b(%f, %f : f32, f32) a(%i)");
  const Op& op = parsed.op("d.clauses");
  EXPECT_EQ(op.attr("flags").asInteger(), 3);
  EXPECT_TRUE(op.attr("now"));
  EXPECT_EQ(op.operandGroup("b").size(), 2U);
  EXPECT_EQ(op.operand("a").type.str(), "index");
  expectDefinedFault("d.clauses a(%i) «a»(%i)", "given twice");
}

TEST(DefinedOps, SplitListsIntoAnyNumberOfGroups) {
  const Parsed parsed = readDefined(
      "%r:2 = d.many %f, %f, %f, %f, %f, %f, %f, %i, %t : (f32, f32, f32, f32, f32, f32, f32, "
      "index, tensor<4xf32>) -> (i1, i8)\nd.lists (%f, %i), () : (f32, index), ()");
  EXPECT_EQ(parsed.op("d.many").operand("h").type.str(), "index");
  EXPECT_EQ(parsed.op("d.many").operandGroup("rest").size(), 1U);
  EXPECT_EQ(parsed.op("d.lists").operands.size(), 2U);
  expectDefinedFault("«d.many» %f : (f32) -> i1", "at least 8 operands, not 1");
  expectDefinedFault("«\"d.scale\"»() : () -> f32", "at least 1 operand, not 0");
}

TEST(DefinedOps, ReadTypesAndAttributesWithoutTheirNames) {
  const Parsed parsed = readDefined("%r = d.stripped low <name = \"x\", rows = 2> -> <f32>");
  const Op& op = parsed.op("d.stripped");
  EXPECT_EQ(op.results[0].type.str(), "!d.box<f32>");
  EXPECT_EQ(op.attr("tile").dialectName(), "d.tile");
  EXPECT_EQ(readDefined("d.stripped #d<mode low> -> !d.box<i1>")
                .op("d.stripped")
                .attr("mode")
                .dialectBody(),
            "low");
  expectDefinedFault("d.stripped low «<»name = \"x\"> -> <f32>", "needs its 'rows'");
  expectDefinedFault("d.return {x = #d.tile<«row» = 2>}", "did you mean 'rows'");
  expectDefinedFault("d.return {x = !d.box<«4»>}", "expected a type");
}

TEST(DefinedOps, CompareTypesByTheirParameters) {
  const auto faultsOf = [](StringRef a, StringRef b) {
    const std::string text = formatted("func.func @f(%p: {0}) {{\nreturn %p : {1}\n}", a, b);
    return Parsed(text, kNewestRelease, definedDialect())->faults().size();
  };
  EXPECT_EQ(faultsOf("!d.ptr<1>", "!d.ptr<3>"), 1U);
  EXPECT_EQ(faultsOf("tensor<!d.box<!d.ptr<1>>>", "tensor<!d.box<!d.ptr>>"), 1U);
  EXPECT_EQ(faultsOf("tensor<f32, #d.short<1>>", "tensor<f32, #d.long<a = 1>>"), 0U);
  EXPECT_EQ(faultsOf("!d.ptr<0>", "!d.ptr"), 0U);
  EXPECT_EQ(faultsOf("!d.ptr<0x10>", "!d<ptr< 16 >>"), 0U);
  EXPECT_EQ(faultsOf("!d.odd<a>", "!d.odd<b>"), 0U);
  EXPECT_EQ(faultsOf("!d.box<!d.odd<a>>", "!d.box<!d.odd<b>>"), 0U);
}

TEST(DefinedOps, KeepRegionsAndSuccessorsInTheirPlaces) {
  const Parsed both =
      readDefined("d.two second {\nd.return\n} first {\nd.jump ^a(%f : f32)\n^a(%x: f32):\n}");
  EXPECT_EQ(both.op("d.two").regions[0].blocks.size(), 2U);
  EXPECT_EQ(both.op("d.jump").successors[0].operands.size(), 1U);
  EXPECT_TRUE(readDefined("d.two first {}").op("d.two").regions[1].blocks.empty());
}

TEST(DefinedOps, SkimOnlyWhatNoHookReads) {
  const auto readingOf = [](StringRef body, StringRef name) {
    return readDefined(body).op(name).reading;
  };
  EXPECT_EQ(readingOf("d.slice %t[%i, 4] : tensor<4xf32>", "d.slice"), Reading::Exact);
  EXPECT_EQ(readingOf("d.slice %t[%i : index] : tensor<4xf32>", "d.slice"), Reading::Skimmed);
  EXPECT_EQ(readingOf("d.window %t size = [2 : i8] : tensor<4xf32> -> f32", "d.window"),
            Reading::Approximate);
  EXPECT_EQ(readingOf("d.window %t size 2 : i8 : tensor<4xf32> -> f32", "d.window"),
            Reading::Skimmed);
  expectDefinedFault("d.window «%f» size = [2] : tensor<4xf32> -> f32", "is f32");
  expectDefinedFault("d.opaque any(«%nothing») thing", "not defined");
  expectDefinedFault("«%a, %b» = d.opaque thing", "2 results are named");
  expectDefinedFault("%a = d.opaque\narith.negf «%a» : f32", "is i8", /*restsOnDefinition=*/false);
  EXPECT_TRUE(isReadExactly(*definedDialect()->findOp("d.slice")));
  EXPECT_FALSE(isReadExactly(*definedDialect()->findOp("d.window")));
}

TEST(DefinedOps, StaySureAfterADirectiveInBrackets) {
  const Parsed parsed = readDefined("d.gather %t[0, (%i)] : (tensor<4xf32>, index) -> f32");
  EXPECT_EQ(parsed.op("d.gather").operand("indices").type.str(), "index");
  expectDefinedFault("d.gather %t[0] «(»tensor<4xf32>) -> f32", "expected ':'");
  expectDefinedFault("d.yield «%f»", "1 value but 0 types");
}

TEST(DefinedOps, LeaveOtherOpsTheirWords) {
  readDefined("acme.reduce %f applies d.scale across [0] : f32");
  readDefined("%r = d.opaque %f -> %any as f32");
  readDefined("\"d.made_up_for_a_test\"() : () -> ()");
}

TEST(DefinedOps, GuessTheFamiliesThatCppParses) {
  const Parsed parsed = readDefined(
      "d.global mutable @g = @h\nd.func fast private @h(%x: f32) -> f32 {\n"
      "%c = d.constant 1.0 : f16\n%r = d.call @h(%x) : (f32) -> f32\nreturn\n}");
  EXPECT_EQ(parsed.op("d.global").attr("sym_name").asString(), "g");
  EXPECT_EQ(parsed.op("d.func").attr("function_type").asType().str(), "(f32) -> f32");
  EXPECT_EQ(parsed.op("d.constant").results[0].type.str(), "f16");
  EXPECT_EQ(parsed.op("d.call").attr("callee").asSymbolPath().front(), "h");
  EXPECT_EQ(parsed.op("d.return").nameRange.size(), 6U);
  const Parsed tied =
      readDefined("d.func @h(%x: f32, %n: index) -> %x as f32{%n} {\narith.negf %x : f32\n}");
  EXPECT_EQ(tied.op("d.func").reading, Reading::Skimmed);
  EXPECT_EQ(tied.op("arith.negf").operands[0].value->type.str(), "f32");
  expectDefinedFault("d.func @h() {\narith.negf «%f» : f32\n}", "outside this function");
}

}  // namespace
}  // namespace oplens::ir::test
