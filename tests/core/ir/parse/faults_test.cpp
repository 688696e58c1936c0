#include <gtest/gtest.h>

#include "core/source/limits.h"
#include "tests/core/ir/parse/parsing.h"
#include "tests/support/marked_text.h"

namespace oplens::ir::test {
namespace {

using enum FaultKind;

std::string repeated(StringRef text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

TEST(Locations, AnAliasInOneIsALocation) {
  expectSound("#l = loc(unknown)\nfunc.func private @f() loc(#l)");
  expectFault(FaultKind::BadAttribute, "#l = 3 : i32\nfunc.func private @f() loc(«#l»)",
              "not a location");
  expectFault(FaultKind::BadAttribute, "func.func private @f() loc(«#l»)\n#l = 3 : i32",
              "not a location");
}

TEST(Syntax, SaysWhatItExpected) {
  expectFault(SyntaxError, inFunction("%r = arith.addf %f «%f» : f32"), "expected ',', found '%f'");
  expectFault(SyntaxError, inFunction("%r = arith.cmpi «lt», %n, %n : i32"), "'slt'");
  expectFault(SyntaxError, inFunction("%r = arith.addf %f«,»\n%s = arith.negf %r : f32"),
              "expected a value such as '%x' after ','");
  expectFault(SyntaxError, inFunction("«%r» = memref.dealloc %m : memref<4xf32>"),
              "1 result is named");
  expectFault(SyntaxError, "#m = affine_map<(i) -> («j»)>", "'j' is not declared");
  expectFault(SyntaxError, "#a = «\"never closed»\n#b = 1", "not closed");
  expectFault(SyntaxError, "#a = «#d.a<»(>\n#b = 1", "do not balance");
  expectFault(SyntaxError, "#a = \"«\\»r\"", "escapes");
  expectFault(SyntaxError, "«}»\nmodule {}", "expected an op");
  expectFault(SyntaxError, "a.b «$» 1", "unexpected character");
  expectFault(SyntaxError, "«\xEF\xBB\xBF»module {}", "byte order mark");
}

TEST(Syntax, ExplainsHabitsFromOtherLanguages) {
  expectFault(SyntaxError, inFunction("%r = tensor.extract %t[«0»] : tensor<4xf32>"),
              "'arith.constant'");
  expectFault(SyntaxError, inFunction("linalg.add ins(%m : memref<4xf32>, «%m» : memref<4xf32>)"),
              "all values come first");
  expectFault(SyntaxError, inFunction("linalg.add«(»%m, %m, %m)"), "expected 'ins'");
  expectFault(SyntaxError, "#m = «(»d0) -> (d0)", "affine_map<");
  expectFault(SyntaxError, "#a = «inf»", "bits");
  expectFix("#a = 1e-5 : f32", "#a = 1.0e-5 : f32");
  expectFix("#a = [parallel]", "#a = [\"parallel\"]");
  expectFix("#a = cast_unsigned", "#a = #linalg.type_fn<cast_unsigned>");
  expectFix(inFunction("scf.if %c { yield }"), inFunction("scf.if %c { scf.yield }"));
  expectFault(UndefinedValue,
              inFunction("scf.if %c { %r = arith.negf %f : f32 }\narith.negf «%r» : f32"),
              "not defined here");
}

TEST(Syntax, BlamesLeftoverTextOnItsOp) {
  expectFault(SyntaxError, inFunction("%r = arith.constant true «:» i1"),
              "'arith.constant' is complete");
  expectFault(SyntaxError, "func.func @f() «:» f32 { func.return }", "'func.func' is complete");
  const std::string fill = "%r = linalg.fill ins(%f : f32) outs(%t : tensor<4xf32>) ";
  expectFix(inFunction(fill + ": tensor<4xf32>"), inFunction(fill + "-> tensor<4xf32>"));
}

TEST(Syntax, RestsNoFaultOnAForeignOpOrType) {
  for (const StringRef body :
       {"%r = a.map { arith.addf } ins(%t : tensor<4xf32>)",
        "%r = a.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%t : tensor<4xf32>)",
        "%r = a.reduce(%t) applies arith.addf across [0]", "a.mark %t {linalg.generic}",
        "a.jump ^next ^next: cf.br ^next ^last:", "%r = arith.constant 1.0 : !a.float"}) {
    expectSound(inFunction(body));
  }
}

TEST(Syntax, ReadsTheSpellingsOf23) {
  for (const StringRef body :
       {"%r = arith.extui %n «nneg» : i32 to i64",
        "%r = arith.addf %f, %f «downward» fastmath<fast> : f32",
        "%r = \"a.b\"() {type = «token»} : () -> f32",
        "%r = arith.constant «dense<tensor<2xi8> : [1 : i8, 2 : i8]>»",
        "%r = \"a.b\"() {value = «dense<tensor<2x!a.b> : #a.c<1>>»} : () -> f32",
        "linalg.pack %m inner_dims_pos = [] inner_tiles = [] into %m : «memref<4xf32>» -> "
        "memref<4xf32>"}) {
    expectFault(SyntaxNotInRelease, inFunction(body), "LLVM 23 and later", Release::V22);
    expectSound(oplens::test::MarkedText(inFunction(body)).text, Release::V23);
  }
}

TEST(Syntax, ReadsElementsAfterTheirType) {
  const auto valueOf = [](StringRef value) {
    return Parsed(inFunction("arith.constant " + value.str()))
        .op("arith.constant")
        .attr("value")
        .str();
  };
  EXPECT_EQ(valueOf("dense<tensor<1x2xi8> : [[1 : i8, -2 : i8]]>"),
            valueOf("dense<[[1, -2]]> : tensor<1x2xi8>"));
  EXPECT_EQ(valueOf("dense<vector<2xf32> : 0.5 : f32>"), valueOf("dense<0.5> : vector<2xf32>"));
  EXPECT_EQ(valueOf("dense<tensor<2xcomplex<f32>> : [1.0 : f32, 2.0 : f32]>"),
            valueOf("dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>"));
  expectFault(BadConstant, "#a = dense<tensor<2xi8> : «[1 : i8]»>", "in the shape of");
  expectFault(BadConstant, "#a = dense<tensor<2xi8> : «1 : i16»>", "expected one i8");
  expectFault(BadConstant, "#a = dense<«tensor<?xi8>» : 1 : i8>", "static shape");
}

TEST(Syntax, ReadsIntegersOfNoBits) { expectSound("#a = array<si0: 0, 0>"); }

TEST(Syntax, MainRefusesAnInherentAttributeInTheDictionary) {
  for (const StringRef body : {"%r = memref.alloc() {tag, «alignment = 64»} : memref<4xf32>",
                               "%r = arith.divsi %n, %n {«isExact»} : i32",
                               "%r = call @g(%f) {«no_inline»} : (f32) -> f32"}) {
    expectFault(SyntaxNotInRelease, inFunction(body), "inherent attribute", Release::Main);
    expectSound(oplens::test::MarkedText(inFunction(body)).text, Release::V23);
  }
  expectSound(inFunction("%r = arith.addi %n, %n {alignment = 64} : i32"), Release::Main);
  expectSound(inFunction("%r = \"arith.divsi\"(%n, %n) {isExact} : (i32, i32) -> i32"),
              Release::Main);
}

TEST(Syntax, ReadsTheSpellingsOfMain) {
  for (const StringRef body :
       {"%r = call @g(%f) «<{no_inline}>» : (f32) -> f32",
        "%r = bufferization.alloc_tensor() «<{memory_space = 1}>» : tensor<4xf32>",
        "%r = math.isnan %f «fastmath<fast>» : f32",
        "%r = memref.alloc() «alignment = 64» : memref<4xf32>",
        "%r = memref.load %m[%i] «nontemporal(true) alignment(16)» : memref<4xf32>",
        "memref.store %f, %m[%i] «alignment(16)» : memref<4xf32>",
        "memref.global @g : memref<2xf32> = dense<1.0> «alignment = 64»"}) {
    expectFault(SyntaxNotInRelease, inFunction(body), "main");
    const Parsed parsed(oplens::test::MarkedText(inFunction(body)).text, std::nullopt);
    EXPECT_EQ(parsed.messages(), "");
    EXPECT_EQ(parsed.unit().release, Release::Main);
  }
}

TEST(Syntax, RefusesTypesThatCannotExist) {
  expectFault(SyntaxError, "!t = tensor<«99999999999999999999»xf32>", "64 bits");
  expectFault(SyntaxError, "!t = vector<«?»xf32>", "positive constants");
  expectFault(SyntaxError, "!t = tensor<4x«tensor<f32>»>", "cannot hold");
  expectFault(SyntaxError, "!t = complex<«index»>", "floats or integers");
  expectFault(SyntaxError, "!t = memref<4x4xf32, «strided<[1]>»>", "for 1 dim");
}

TEST(Syntax, JudgesLiteralsByTheirType) {
  expectFault(BadConstant, "#a = «300» : i8", "i8");
  expectFault(BadConstant, "#a = dense<[1, «2.5»]> : tensor<2xi8>", "i8");
  expectFault(BadConstant, "#a = dense<«[1, 2]»> : tensor<3xi8>", "have the shape 2");
  expectFault(SyntaxError, "#a = dense<[[1, 2], «[3]»]> : tensor<2x2xi8>", "another shape");
  expectFault(BadConstant, "#a = dense<«\"0x010203\"»> : tensor<2xi8>", "3 bytes");
  expectFault(BadConstant, "#a = dense<1> : «tensor<?xi8>»", "static shape");
}

TEST(Syntax, OffersTheOneFix) {
  const std::string fill = "%r = linalg.fill ins(%f : f32{0} outs(%t : tensor<4xf32>){1}";
  const std::string sound = inFunction(formatted(fill.c_str(), ")", " -> tensor<4xf32>"));
  expectFix(inFunction(formatted(fill.c_str(), "", " -> tensor<4xf32>")), sound);
  expectFix(inFunction(formatted(fill.c_str(), ")", "")), sound);
  expectFix(inFunction("linalg.fill ins(%f : f32) out(%m : memref<4xf32>)"),
            inFunction("linalg.fill ins(%f : f32) outs(%m : memref<4xf32>)"));
  expectFix("#a = 1 : f32", "#a = 1.0 : f32");
  expectFix("!t = tensr<4xf32>", "!t = tensor<4xf32>");
  expectFix(inFunction("arith.adf %f, %f : f32"), inFunction("arith.addf %f, %f : f32"));
  expectFix(inFunction("%sum = arith.negf %f : f32 arith.negf %smu : f32"),
            inFunction("%sum = arith.negf %f : f32 arith.negf %sum : f32"));
}

TEST(Syntax, CountsTheOperandsOfGenericForms) {
  expectFault(OperandCount, inFunction(R"(«"arith.addf"»(%f) : (f32) -> f32)"),
              "2 operands, not 1");
  expectFault(OperandCount, inFunction(R"(«"scf.if"»(%c) : (i1) -> ())"), "2 regions");
  expectFault(OperandCount, inFunction(R"(«"memref.alloc"»() : () -> memref<f32>)"),
              "operandSegmentSizes");
  expectFault(
      OperandCount,
      inFunction(
          R"("memref.alloc"() <{operandSegmentSizes = «array<i32: 1, -1>»}> : () -> memref<f32>)"),
      "cannot be split");
  expectFault(OperandCount, inFunction("linalg.copy ins(%m, %m : «memref<4xf32>»)"),
              "2 values but 1 type");
}

TEST(Recovery, KeepsWhatAHalfTypedOpHas) {
  const Parsed parsed(
      inFunction("%r = linalg.matmul {a = 1} ins(%tt, %t\n"
                 "%s = arith.negf %r : f32"));
  ASSERT_EQ(parsed->faults().size(), 1U);
  const Op& matmul = parsed.op("linalg.matmul");
  EXPECT_TRUE(matmul.isBroken);
  EXPECT_EQ(matmul.attr("a").asInteger(), 1);
  ASSERT_EQ(matmul.inputs().size(), 2U);
  EXPECT_EQ(matmul.inputs()[1].value->type.str(), "tensor<4xf32>");
  EXPECT_EQ(parsed.op("arith.negf").operands[0].value, matmul.results.data());
}

TEST(Recovery, ChecksTheBodyOfABrokenOp) {
  const Parsed parsed(
      "func.func @f(%a: tensor<4x>, %b: f32) {\n"
      "  arith.addf %b, %nothing : f32\n  a.b %a\n  return\n}\n");
  EXPECT_EQ(parsed.messages(), "expected a type, found '>'\n'%nothing' is not defined\n");
}

TEST(Recovery, FindsALostBraceByIndentation) {
  expectFault(SyntaxError,
              "func.func @f(%c: i1) {\n  scf.if %c «{»\n    scf.yield\n  return\n}\n"
              "func.func @g(%c: i1) {\n  return\n}\n",
              "never closed");
  expectFault(SyntaxError,
              "func.func @f(%c: i1) «{»\n  return\nfunc.func @g(%c: i1) {\n  return\n}\n",
              "never closed");
  expectSound("func.func @f(%c: i1) {\n  scf.if %c {\n    a.b\nscf.yield\n}\nreturn\n}\n");
}

TEST(Limits, RefusesDeepNestingWithOneFault) {
  constexpr size_t kDeep = 20'000;
  for (const std::string& text :
       {repeated("\"a.b\"() ({", kDeep), repeated("a.b {\n", kDeep), repeated("module {", kDeep),
        "!t = " + repeated("tuple<", kDeep), "!t = " + repeated("(", kDeep),
        "!t = " + repeated("tensor<f32, ", kDeep), "#a = " + repeated("[", kDeep),
        "#a = " + repeated("{a = ", kDeep), "#a = dense<" + repeated("[", kDeep),
        "#a = " + std::string("array<") + repeated("complex<", kDeep),
        "#a = loc(" + repeated("\"n\"(", kDeep), "#a = affine_map<() -> " + repeated("(", kDeep)}) {
    const Parsed parsed(text);
    ASSERT_EQ(parsed->faults().size(), 1U) << text.substr(0, 30);
    EXPECT_NE(parsed.messages().find("deeper than 500"), std::string::npos) << parsed.messages();
    EXPECT_TRUE(print(*parsed) == text) << text.substr(0, 30);
  }
  expectSound(repeated("module {", kMaxNesting) + repeated("}", kMaxNesting));
}

TEST(Limits, RefusesEndlessShapes) {
  EXPECT_EQ(Parsed("!t = tensor<" + repeated("1x", 2000) + "f32>").messages(),
            "a type may have at most 500 dims\n");
}

TEST(Limits, RefusesMoreResultsThanAFileCouldUse) {
  expectFault(SyntaxError, "%r:«4000000000» = a.b", "more values");
  const Parsed expanded("!f = (" + repeated("i1, ", 999) + "i1) -> ()\n" +
                        repeated("\"a.b\"() : !f\n", 100));
  EXPECT_NE(expanded.messages().find("more values"), std::string::npos);
}

}  // namespace
}  // namespace oplens::ir::test
