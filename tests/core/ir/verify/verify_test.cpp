// Each case is a sound function and one replacement that breaks it. MLIR is asked about both.

#include "core/ir/verify/verify.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "core/ir/lexer.h"
#include "tests/support/project.h"

namespace oplens::ir {
namespace {

struct Case {
  StringRef arguments;
  StringRef body;
  StringRef sound;  ///< Wherever it occurs, it gives way to `broken`.
  StringRef broken;
  FaultKind kind;
  StringRef message;             ///< A part of it.
  Release since = Release::V19;  ///< Releases from 19 up to this one accept the broken text.

  std::string soundText(StringRef name = "f") const {
    return ("func.func @" + name + "(" + arguments + ") {\n" + body + "\nreturn\n}\n").str();
  }
  std::string brokenText(StringRef name = "f") const {
    const std::string text = soundText(name);
    SmallVector<StringRef, 4> parts;
    StringRef(text).split(parts, sound);
    return llvm::join(parts, broken);
  }
};

using enum FaultKind;

// clang-format off
const std::vector<Case> kCases{
  {"%a: i32", "%r = arith.addi %a, %a : i32", "i32", "f32", UnsupportedElementType, "did you mean 'arith.addf'"},
  {"%a: i8", "%r = arith.extsi %a : i8 to i32", "i32", "f32", InvalidCast, "use 'arith.sitofp' or 'arith.uitofp'"},
  {"%a: tensor<4xf16>", "%r = arith.extf %a : tensor<4xf16> to tensor<4xf32>", "4xf32", "?xf32", InvalidCast, "shape"},
  {"%a: tensor<4xf32>, %b: tensor<?xf32>", R"(%r = "arith.addf"(%a, %b) : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>)", "?", "5", SameTypeRequired, "one type"},
  {"%a: i32", R"(%r = "arith.cmpi"(%a, %a) <{predicate = 9}> : (i32, i32) -> i1)", "= 9", "= 10", BadAttribute, "no predicate 10"},
  {"%c: vector<2xi1>, %a: vector<2xf32>", "%r = arith.select %c, %a, %a : vector<2xi1>, vector<2xf32>", "2xi1", "3xi1", WrongType, "condition"},
  {"", "%c = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>", "2.0 : f32", "2.0 : f64", BadConstant, "part type"},
  {"%t: tensor<4xf32>, %i: index", "%r = tensor.extract %t[%i] : tensor<4xf32>", "[%i]", "[%i, %i]", OperandCount, "rank 1, but is given 2 indices"},
  {"%t: tensor<4xf32>, %i: index", "%r = tensor.extract %t[%i] : tensor<4xf32>", "tensor<4xf32>", "f32", WrongType, "ranked tensor"},
  {"%t: tensor<4xf32>", "%r = tensor.cast %t : tensor<4xf32> to tensor<?xf32>", "?", "5", InvalidCast, "one shape"},
  {"%t: tensor<4x3xf32>", "%r = tensor.concat dim(0) %t, %t : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<8x3xf32>", "dim(0)", "dim(1)", ResultTypeMismatch, "join into 4x6"},
  {"%t: tensor<4xf32>, %v: f32", "%r = tensor.pad %t low[1] high[2] {\n^bb0(%i: index):\ntensor.yield %v : f32\n} : tensor<4xf32> to tensor<7xf32>", "7x", "?x", ResultTypeMismatch, "gives the shape 7"},
  {"%v: f32", "%r = tensor.generate {\n^bb0(%i: index):\ntensor.yield %v : f32\n} : tensor<2xf32>", "2xf32", "2xf64", YieldMismatch, "needs f64"},
  {"%t: tensor<4x5xf32>, %x: tensor<3x1xindex>", "%r = tensor.gather %t[%x] gather_dims([0]) : (tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<3x5xf32>", "[0]", "[1]", ShapeMismatch, "3x4x1 or 3x4"},
  {"%t: tensor<8x4xf32>", "%r = tensor.extract_slice %t[1, 3] [4, 1] [2, 1] : tensor<8x4xf32> to tensor<4xf32>", "[1, 3]", "[2, 3]", BadSlice, "position 8 in dim 0", Release::V21},
  {"%m: memref<8x4xf32>", "%r = memref.subview %m[1, 2] [3, 2] [2, 1] : memref<8x4xf32> to memref<3x2xf32, strided<[8, 1], offset: 6>>", "[8, 1]", "[4, 1]", BadSlice, "expected memref<3x2xf32, strided<[8, 1], offset: 6>>"},
  {"%m: memref<?xf32>, %n: index", "%r = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32>", "[4]", "[%n]", BadSlice, "sizes make the shape ?", Release::V20},
  {"%t: tensor<2x3x4xf32>", "%r = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>", "[0, 1]", "[1, 0]", BadReshape, "in order"},
  {"%m: memref<2x3xf32, strided<[3, 1]>>", "%r = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32, strided<[3, 1]>> into memref<6xf32, strided<[1]>>", "[3, 1]", "[4, 1]", BadReshape, "not contiguous"},
  {"%m: memref<2x3xf32>", "%r = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>", "[1, 3]", "[1, 2]", BadReshape, "layout"},
  {"%m: memref<4xf32>", "%r = memref.cast %m : memref<4xf32> to memref<?xf32, strided<[?]>>", "[?]", "[2]", InvalidCast, "layout"},
  {"", "%r = memref.alloc() {alignment = 8} : memref<4xf32>", "= 8", "= 3", BadAttribute, "power of 2", Release::V22},
  {"%n: index", "%r = memref.alloc()[%n] : memref<4xf32, strided<[1], offset: ?>>", "[%n]", "", OperandCount, "1 value"},
  {"%m: memref<4xf32>, %i: index, %v: f32", "%r = memref.atomic_rmw addf %v, %m[%i] : (f32, memref<4xf32>) -> f32", "addf", "addi", UnsupportedElementType, "'addi' does not take f32"},
  {"%t: tensor<4xf32>, %m: memref<4xf32>", "bufferization.materialize_in_destination %t in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()", "writable", "", BadAttribute, "writable"},
  {"%n: index, %v: f32", "%r = scf.for %i = %n to %n step %n iter_args(%x = %v) -> f32 {\nscf.yield %x : f32\n}", "scf.yield %x : f32", "", YieldMismatch, "must end in 'scf.yield'"},
  {"%c: i1, %v: f32", "%r = scf.while : () -> f32 {\nscf.condition(%c) %v : f32\n} do {\n^bb0(%y: f32):\nscf.yield\n}", "%y: f32", "%y: f64", BlockArgumentMismatch, "'%y' is f64"},
  {"%n: index", "scf.index_switch %n\ncase 1 {\nscf.yield\n}\ncase 2 {\nscf.yield\n}\ndefault {\n}", "case 2", "case 1", Redefinition, "two cases for 1"},
  {"%t: tensor<1xf32>", "%r = scf.forall (%i) in (1) shared_outs(%o = %t) -> tensor<1xf32> {\nscf.forall.in_parallel {\ntensor.parallel_insert_slice %t into %o[%i] [1] [1] : tensor<1xf32> into tensor<1xf32>\n}\n}", "into %o", "into %t", BadLoop, "shared_outs"},
  {"%k: i32", "cf.switch %k : i32, [default: ^b, 1: ^b]\n^b:", "1: ^b", "1: ^b(%k : i32)", BranchMismatch, "'^b' takes 0"},
  {"%c: i1", "scf.if %c {\nscf.yield\n}", "scf.yield", "func.return", MisplacedOp, "use 'scf.yield'"},
  {"%n: index", "affine.for %i = 0 to 8 {\naffine.for %j = 0 to %n {\n}\n}", "to %n", "to %i", BadAffineOperand, "symbol"},
  {"%m: memref<8xf32>", "affine.parallel (%i) = (0) to (8) {\n%x = affine.load %m[%i] : memref<8xf32>\n}", "[%i]", "[symbol(%i)]", BadAffineOperand, "symbol", Release::V21},
  {"%m: memref<4xf32>", "linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]} outs(%m : memref<4xf32>) {\n^bb0(%x: f32):\n%i = linalg.index 0 : index\nlinalg.yield %x : f32\n}", "index 0", "index 1", BadIndexAttribute, "has 1 loop"},
  {"%m: memref<4xi32>", "linalg.map { arith.addi } ins(%m, %m : memref<4xi32>, memref<4xi32>) outs(%m : memref<4xi32>)", "addi", "addf", UnsupportedElementType, "takes floats"},
  {"%m: memref<2x4xf32>", "linalg.softmax dimension(1) ins(%m : memref<2x4xf32>) outs(%m : memref<2x4xf32>)", "(1)", "(2)", BadIndexAttribute, "no dim 2"},
  {"%t: tensor<8xf32>, %o: tensor<4x2xf32>", "%r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %o : tensor<8xf32> -> tensor<4x2xf32>", "8x", "7x", BadPack, "padding_value"},
  {"%t: tensor<8xf32>, %o: tensor<4x2xf32>", "%r = linalg.unpack %o inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<4x2xf32> -> tensor<8xf32>", "4x2", "5x2", BadPack, "8 packs into 4x2", Release::V22},
  {"%a: f32", "%r = arith.addf %a, %a {fastmath = #arith.fastmath<nnan, ninf>} : f32", "ninf", "ninv", BadAttribute, "did you mean 'ninf'"},
  {"%a: f32", "%r = math.exp %a {fastmath = #arith.fastmath<fast>} : f32", "#arith.fastmath<fast>", R"("fast")", BadAttribute, "must be an #arith.fastmath"},
  {"%a: i32", "%r = arith.addi %a, %a {fastmath = 1} : i32", "fastmath", "overflowFlags", BadAttribute, "must be an #arith.overflow"},
  {"%a: i32", R"(%r = "arith.cmpi"(%a, %a) {predicate = 1 : i64} : (i32, i32) -> i1)", "i64", "i8", BadAttribute, "needs an i64"},
  {"%a: tensor<2xi8, 7>", R"(%r = "arith.cmpi"(%a, %a) {predicate = 1} : (tensor<2xi8, 7>, tensor<2xi8, 7>) -> tensor<2xi1, 7>)", "i1, 7", "i1", ResultTypeMismatch, "encoding"},
  {"", "%c = arith.constant sparse<[[0, 1]], [7]> : tensor<2x2xi8>", "[0, 1]", "[0, 2]", BadConstant, "dim 1 of tensor<2x2xi8> has no position 2"},
  {"", "%c = arith.constant sparse<[[0, 1]], [7]> : tensor<2x2xi8>", "[0, 1]", "[0]", BadConstant, "a list of 2 numbers"},
  {"", "%c = arith.constant sparse<[[0, 1]], [7]> : tensor<2x2xi8>", "[7]", "[7, 8]", BadConstant, "the shape 2"},
  {"", "%c = arith.constant dense<1> : tensor<2xi8>", "i8", "vector<2xi8>", BadConstant, "no element", Release::V21},
  {"%t: tensor<4x5xf32>, %x: tensor<3x1xindex>", "%r = tensor.gather %t[%x] gather_dims([0]) : (tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<3x5xf32>", "4x5xf32", "4x5xf32, 7", WrongType, "encoding"},
  {"", "%r = memref.alloc() {alignment = 8 : i64} : memref<4xf32>", "i64", "i32", BadAttribute, "needs an i64"},
  {"%m: memref<4xf32>, %i: index", "%r = memref.load %m[%i] {alignment = 8} : memref<4xf32>", "= 8", "= 6", BadAttribute, "power of 2", Release::V22},
  {"%m: memref<4xf32>", "affine.prefetch %m[0], read, locality<3>, data : memref<4xf32>", "<3>", "<5>", BadAttribute, "0 to 3"},
  {"%m: memref<4xf32>, %n: index", "%r = affine.for %i = 0 to 4 iter_args(%k = %n) -> index {\n%x = affine.load %m[%i] : memref<4xf32>\naffine.yield %k : index\n}", "[%i]", "[%k]", BadAffineOperand, "dim", Release::V21},
  {"%m: memref<4xf32>, %t: tensor<4xindex>", "affine.for %i = 0 to 4 {\n%k = tensor.extract %t[%i] : tensor<4xindex>\n%x = affine.load %m[%i] : memref<4xf32>\n}", "%m[%i]", "%m[%k]", BadAffineOperand, "dim"},
  {"", "scf.forall (%i) in (4) {\n} {mapping = [#gpu.thread<x>]}", "#gpu.thread<x>", R"("x")", BadAttribute, "must list attributes"},
  {"%m: memref<4xf32>", "linalg.add ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)", "f32", "vector<2xf32>", UnsupportedElementType, "'add' takes only numbers"},
  {"%m: memref<4xf32>", "linalg.exp ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)", "f32", "vector<2xf32>", UnsupportedElementType, "'exp' takes only numbers", Release::V21},
  {"%a: memref<4xf32>, %c: memref<f64>", "linalg.dot ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%c : memref<f64>)", "f64", "complex<f32>", UnsupportedElementType, "is a contraction"},
};
// clang-format on

/// An op that the release lacks is not counted.
std::string faultsIn(StringRef text, Release release = kNewestRelease) {
  std::string messages;
  const auto file = File::parse(text, {release});
  for (const Fault& fault : verify(*file)) {
    if (fault.kind != OpNotInRelease) messages += fault.message + "\n";
  }
  return messages;
}

TEST(Verify, FindsTheOneFaultOfEachCase) {
  for (const Case& each : kCases) {
    const std::string text = each.brokenText();
    SCOPED_TRACE(text);
    EXPECT_EQ(faultsIn(each.soundText()), "");
    const auto file = File::parse(text, {kNewestRelease});
    const std::vector<Fault> faults = verify(*file);
    ASSERT_EQ(faults.size(), 1U) << faultsIn(text);
    EXPECT_EQ(faults[0].kind, each.kind) << faults[0].message;
    EXPECT_THAT(faults[0].message, testing::HasSubstr(each.message.str()));
  }
}

TEST(Verify, KnowsWhenACheckWasAdded) {
  for (const Case& each : kCases) {
    if (each.since == Release::V19) continue;
    const auto before = static_cast<Release>(static_cast<unsigned>(each.since) - 1);
    EXPECT_EQ(faultsIn(each.brokenText(), before), "") << each.brokenText();
    EXPECT_NE(faultsIn(each.brokenText(), each.since), "") << each.brokenText();
  }
}

TEST(Verify, AgreesWithMlir) {
  const auto tool = oplens::test::findProgram("mlir-opt-22");
  if (!tool) GTEST_SKIP() << "mlir-opt-22 is not on PATH";
  // A name made of letters is safe from every replacement.
  const auto nameOf = [](size_t position) { return "q" + std::string(position, 'z') + "q"; };
  std::string input;
  for (const auto [position, each] : llvm::enumerate(kCases)) {
    input += each.soundText("sound" + nameOf(position)) + "// -----\n" +
             each.brokenText("broken" + nameOf(position)) + "// -----\n";
  }
  const std::string accepted = oplens::test::runProgram({*tool, "--split-input-file"}, input).out;
  for (const auto [position, each] : llvm::enumerate(kCases)) {
    EXPECT_TRUE(StringRef(accepted).contains("sound" + nameOf(position))) << each.soundText();
    EXPECT_FALSE(StringRef(accepted).contains("broken" + nameOf(position))) << each.brokenText();
  }
}

TEST(Verify, SaysNothingThatRestsOnAnUnknownDialect) {
  EXPECT_EQ(faultsIn(R"(
    acme.func @made_elsewhere
    func.func @f(%a: !acme.real, %t: tensor<2x!acme.real>, %i: index, %m: memref<2xf32>) {
      %sum = arith.addf %a, %a : !acme.real
      %n = tensor.dim %a, %i : !acme.real
      %e = linalg.exp ins(%t : tensor<2x!acme.real>) outs(%t : tensor<2x!acme.real>) -> tensor<2x!acme.real>
      func.call @made_elsewhere() : () -> ()
      acme.launch {
        func.call @nowhere() : () -> ()
        scf.for %j = %i to %i step %i {
          %x = affine.load %m[%j] : memref<2xf32>
        }
        scf.yield
      }
      acme.exit
    })"),
            "");
}

TEST(Verify, LetsAForeignOpNameKnownOnes) {
  EXPECT_EQ(faultsIn(R"(
    func.func @f(%a: f32) {
      acme.match %a with memref.alloc : f32
      acme.lower %a through
          linalg.matmul (%a, %a) then
          tensor.empty
          func.call -> f32
      return
    })"),
            "");
  // Indentation alone does not hide an op.
  EXPECT_THAT(faultsIn("acme.start\n  func.call @nowhere() : () -> ()"),
              testing::HasSubstr("no function '@nowhere'"));
}

TEST(Verify, LooksSymbolsUpInTheNearestModule) {
  constexpr StringRef kCaller = "func.func @f() {\n  call @g() : () -> ()\n  return\n}\n";
  constexpr StringRef kCallee = "func.func private @g()\n";
  EXPECT_EQ(faultsIn((kCaller + kCallee).str()), "");
  EXPECT_EQ(faultsIn((kCaller + "// -----\n" + kCallee + "// -----\n" + kCallee).str()), "");
  EXPECT_EQ(faultsIn(("module {\n" + kCaller + "}\n" + kCallee).str()),
            "this module has no function '@g'\n");
  EXPECT_EQ(faultsIn((kCallee + kCallee).str()), "'@g' is already defined\n");
}

TEST(Verify, DoesNotMixUpOpsThatDifferOnlyInAnAlias) {
  const auto unit = [](StringRef result) {
    return ("#map = affine_map<(i) -> (" + result + R"()>
      func.func @f(%m: memref<4xf32>) {
        linalg.generic {indexing_maps = [#map, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
            ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
        ^bb0(%x: f32, %y: f32):
          linalg.yield %x : f32
        }
        return
      }
)")
        .str();
  };
  EXPECT_THAT(faultsIn(unit("i") + "// -----\n" + unit("i + 1")), testing::HasSubstr("needs 5"));
}

TEST(Verify, GivesAnOpAtMostOneFaultWhateverItsTokens) {
  std::mt19937 random(7);
  for (unsigned round = 0; round < 1500; ++round) {
    std::string text = kCases[random() % kCases.size()].soundText();
    std::vector<Token> tokens;
    Lexer lexer(text);
    for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
      tokens.push_back(token);
    }
    const Token victim = tokens[random() % tokens.size()];
    std::ranges::shuffle(tokens, random);
    const Token donor =
        *llvm::find_if(tokens, [&](Token token) { return token.kind == victim.kind; });
    text = applyEdits(text, {Edit::replace(victim.range, donor.range.in(text))});
    const auto file = File::parse(text);
    std::vector<const Op*> blamed;
    for (const Fault& fault : verify(*file)) {
      ASSERT_LE(fault.range.end, text.size()) << text;
      ASSERT_TRUE(fault.op == nullptr || !llvm::is_contained(blamed, fault.op)) << text;
      blamed.push_back(fault.op);
    }
  }
}

}  // namespace
}  // namespace oplens::ir
