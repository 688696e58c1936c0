#include <gtest/gtest.h>

#include "tests/core/ir/parse/parsing.h"

namespace oplens::ir::test {
namespace {

using enum FaultKind;

TEST(Values, MustBeDefinedInScope) {
  expectFault(UndefinedValue, inFunction("arith.negf «%nothing» : f32"), "not defined");
  expectFault(UndefinedValue, inFunction("arith.negf «%f#1» : f32"), "stands for 1 value");
  expectFault(UndefinedValue,
              inFunction("scf.if %c { %x = arith.negf %f : f32 } arith.negf «%x» : f32"),
              "not defined");
  expectFault(UndefinedValue, "%x = arith.constant 1 : i8\nfunc.func @f() { return «%x» : i8 }",
              "outside");
  expectFault(UndefinedValue, inFunction("cf.br «^nowhere» ^next:"), "no block");
}

TEST(Values, MustDominateTheirUses) {
  expectFault(UndefinedValue, inFunction("arith.negf «%x» : f32  %x = arith.negf %f : f32"),
              "before");
  expectFault(UndefinedValue, inFunction("%x = scf.execute_region -> f32 { scf.yield «%x» : f32 }"),
              "before");
  expectFault(
      UndefinedValue,
      inFunction(
          "cf.cond_br %c, ^a, ^b ^a: %x = arith.negf %f : f32 cf.br ^b ^b: arith.negf «%x» : f32"),
      "every path");
  expectSound(inFunction(
      "cf.br ^b ^a: arith.negf %x : f32 return ^b: %x = arith.negf %f : f32 cf.br ^a ^c:"));
  expectSound(inFunction("return ^dead: arith.negf %x : f32  %x = arith.negf %f : f32"));
  expectSound("%a = arith.negf %b : f32\n%b = arith.constant 1.0 : f32");
  expectSound(
      inFunction(R"("a.b"() ({ arith.negf %x : f32  %x = arith.negf %f : f32 }) : () -> ())"));
}

TEST(Values, AreDefinedOnce) {
  expectFault(Redefinition, inFunction("scf.if %c { «%f» = arith.constant 1 : i8 }"), "already");
  expectFault(Redefinition, inFunction("cf.br ^a ^a: return «^a»:"), "already");
  expectFault(Redefinition, "#a = {k = 1, «\"k\"» = 2}", "twice");
  expectSound(inFunction(
      "%x = scf.execute_region -> f32 { %x = arith.negf %f : f32  scf.yield %x : f32 }"));
}

TEST(Values, KeepTheirType) {
  expectFault(UseTypeMismatch, inFunction("arith.negf «%n» : f32"),
              "is i32, but is used here as f32");
  expectFault(UseTypeMismatch, inFunction("memref.load %m[«%n»] : memref<4xf32>"), "takes index");
  expectSound("!t = memref<4xf32, affine_map<(i) -> (i)>, 0>\n" +
              inFunction("memref.dealloc %m : !t"));
}

TEST(Values, GetTheTypesThatTheOpImplies) {
  const Parsed parsed(R"(func.func @f(%t: tensor<4xf32, "e">, %m: memref<*xf32>) {
    %a = arith.cmpf oeq, %t, %t : tensor<4xf32, "e">
    %b = linalg.map { math.exp } ins(%t : tensor<4xf32, "e">) outs(%t : tensor<4xf32, "e">)
    %c = bufferization.to_tensor %m : memref<*xf32> })",
                      Release::V19);
  EXPECT_EQ(parsed.op("arith.cmpf").results[0].type.str(), "tensor<4xi1, \"e\">");
  EXPECT_EQ(parsed.op("linalg.map").results[0].type.str(), "tensor<4xf32, \"e\">");
  EXPECT_TRUE(parsed.op("linalg.map").results[0].typeRange.empty());
  EXPECT_EQ(parsed.op("bufferization.to_tensor").results[0].type.str(), "tensor<*xf32>");
  EXPECT_EQ(parsed.at(parsed.op("arith.cmpf").operands[1].typeRange), "tensor<4xf32, \"e\">");
  EXPECT_EQ(parsed.op("func.func").regions[0].slotCount, 8U);
}

TEST(Aliases, AreDefinedOnceAndFirst) {
  expectFault(UndefinedAlias, "#b = [«#a»]\n#a = 1", "before its definition");
  expectFault(UndefinedAlias, "module {} loc(«#nowhere»)", "not defined");
  expectFault(Redefinition, "!a = f32\n«!a» = f32", "twice");
  expectSound("module {} loc(#later)\n#later = loc(unknown)");
}

TEST(Aliases, KnowEveryMention) {
  const Parsed parsed(
      "#a = 1\n#b = #d.x<[#a], \"#a\", #d.y<#a>, #a.z>\nacme.op #a\n\"a.b\"() {k = #a} : () -> ()");
  EXPECT_EQ(parsed.unit().aliases[0].mentions.size(), 4U);
}

TEST(Symbols, AreMentionedInKnownAndUnknownOps) {
  const Parsed parsed("func.func private @\"a b\"()\nacme.op @x::@y");
  const std::vector<SymbolMention>& symbols = parsed.unit().symbols;
  ASSERT_EQ(symbols.size(), 3U);
  EXPECT_EQ(symbols[0].name, "a b");
  EXPECT_TRUE(symbols[0].isDefinition);
  EXPECT_FALSE(symbols[1].isNested);
  EXPECT_TRUE(symbols[2].isNested);
}

TEST(UnknownOps, KeepResultsUsesAndRegions) {
  const Parsed parsed(inFunction(R"(%r:2 = acme.launch blocks(%x, %y) in (%size = %i)
      {acme.key = [0, 1)} : tensor<?xf32>{%i},
      acme.more {
    %s = arith.addi %x, %size : index
    yield %s
  } else {
    acme.use %y
  }
  arith.negf %r#1 : f32)"));
  EXPECT_EQ(parsed.messages(), "");
  const Op& launch = parsed.op("acme.launch");
  EXPECT_EQ(launch.operands.size(), 2U);
  ASSERT_EQ(launch.regions.size(), 2U);
  const ArrayRef<Value> bound = launch.regions[0].blocks[0]->arguments;
  ASSERT_EQ(bound.size(), 3U);
  EXPECT_EQ(parsed.op("arith.addi").operands[1].value, &bound[2]);
  EXPECT_EQ(parsed.op("acme.use").operands[0].value, &bound[1]);
  EXPECT_EQ(parsed.op("arith.negf").operands[0].value, &launch.results[1]);
}

TEST(UnknownOps, MayBindOuterNamesAnew) {
  expectSound(inFunction("acme.dispatch(%n) = (%f: i32) { %t = arith.addi %f, %f : i32 }"));
  expectSound(inFunction("acme.dispatch as %f { arith.addi %f, %f : i32 }"));
  expectSound("acme.func @declared(%a: f32)\nacme.func @f(%a: i32) { return %a, %a }");
}

TEST(UnknownOps, StillHaveTheirKnownOpsChecked) {
  expectFault(UseTypeMismatch, inFunction("acme.region { arith.negf «%n» : f32 }"), "i32");
  expectFault(UndefinedValue, inFunction("acme.op %f\n  arith.negf «%nothing» : f32"),
              "not defined");
}

TEST(UnknownOps, AreFaultsOnlyInKnownDialects) {
  expectFault(UnknownOp, "«linalg.nothing»", "no release has", std::nullopt);
  expectFault(UnknownOp, "«memref.forked»", "no release has");
  expectSound("memref.forked", std::nullopt);
  expectFault(UnknownOp, "func.func @f() { «retrun» }", "did you mean 'return'");
}

TEST(RegisteredOps, ReadLikeNamedOps) {
  const auto definition = std::make_shared<op::StructuredOp>();
  const auto dialects = DialectSet::builtin()->with({{"dsp.gain", definition}});
  const Parsed parsed(inFunction("dsp.gain ins(%f : f32) outs(%m : memref<4xf32>)"), Release::V22,
                      dialects);
  const Op& gain = parsed.op("dsp.gain");
  EXPECT_EQ(gain.kind, OpKind::LinalgNamed);
  EXPECT_EQ(gain.model, definition.get());
  EXPECT_EQ(gain.outputs()[0].type.str(), "memref<4xf32>");
}

TEST(SplitFiles, HaveOnlyTheFaultsOfBothReadings) {
  expectSound("#a = 1\n%x = a.b\n// -----\n#a = 2\n%x = a.b");
  expectSound("!t = f32\n%x = a.b\n// -----\narith.negf %x : !t");
  EXPECT_EQ(Parsed("module {\n// -----\n}\n// -----\n// ----------\n")->units().size(), 2U);
  expectFault(SyntaxError, "module «{»\n// -----\nmodule {}\n", "never closed");
}

}  // namespace
}  // namespace oplens::ir::test
